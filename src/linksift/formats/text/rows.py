"""Rows of CSV that stand in plain text: a URL there ends with its cell."""

import re

from linksift.formats.text import lines

LONGEST_ROW = 2048

_QUOTED = re.compile(rb'"[^"]*"')
_FIRST_DELIMITER = re.compile(rb"[,;]")
# How URLs use the same characters: `@48.1,11.5`, `Paris,_Texas`, `;jsessionid=1`, `0,1518,00.html`, `w_9,h_9/a`.
_OWN_NUMBERS = re.compile(rb"[@=]-?[\d.]+\Z")
_OWN_REST = re.compile(rb"[_+%]|[^:]*[/=&?#]|.*\.s?html?\Z")


def cell_end(data: bytes, start: int, end: int) -> int:
    """Return where the cell of the link at `start:end` ends, if that is before `end` and its line is a row."""
    found = _FIRST_DELIMITER.search(data, start, end)
    if not found or end - start > LONGEST_ROW or _OWN_NUMBERS.search(data, start, found.start()):
        return end
    if _OWN_REST.match(data, found.end(), end):
        return end
    row_start, row_end = lines.line_start(data, start, LONGEST_ROW), lines.line_end(data, end, LONGEST_ROW)
    row = data[row_start:row_end]
    if row.count(b'"', 0, start - row_start) % 2:
        return end
    return found.start() if _cells(row, found[0]) == _cells(_neighbour(data, row_start, row_end), found[0]) > 1 else end


def _neighbour(data: bytes, start: int, end: int) -> bytes:
    """Return the line before, which a stream has already seen; only the first line looks at the next."""
    if start:
        end = lines.before_break(data, start)
        return data[lines.line_start(data, end, LONGEST_ROW) : end] if end < start else b""
    start = lines.after_break(data, end)
    return data[start : lines.line_end(data, start, LONGEST_ROW)]


def _cells(line: bytes, delimiter: bytes) -> int:
    unquoted = _QUOTED.sub(b"", line)
    return 0 if delimiter + b" " in unquoted else unquoted.count(delimiter) + 1
