"""CSV and its like: find the delimiter, and search each cell as plain text, so that a URL ends with its cell."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial

from linksift import lazy
from linksift.formats.context import ReadContext
from linksift.formats.text.collector import links_in
from linksift.formats.text.escaping import percent_encoded
from linksift.formats.text.streaming import Window
from linksift.formats.text.wrapped_lines import BLANK, bracket_joins
from linksift.model import Document, Link
from linksift.model.link import span_of
from linksift.model.text import ExcerptBuilder, Text

DELIMITERS = (b"\t", b";", b",", b"|")
"""Where two fit a file equally well, the earlier wins."""
SAMPLE_LINES = 12
SAMPLE_SIZE = 32 * 1024

_SAMPLE = lazy.pattern(rb"(?:[^\r\n]*+(?:\r\n|\r|\n|\Z)){0,%d}" % SAMPLE_LINES)
_EXCEL_HINT = lazy.pattern(rb'"?sep=([^\w\r\n"\x80-\xff])"?[\r\n]', re.IGNORECASE)
_ONE_COLUMN_OF_URLS = lazy.pattern(rb'[\w "-]+[\r\n]+"?https?://')

_HEADING = rb'"?(?:[A-Za-z\x80-\xff][\w .()/%#\x80-\xff-]{0,60}+)?"?'
_HEADER = rb"%b(?:[,;]%b)++(?<![,;])[\r\n]" % (_HEADING, _HEADING)
_URL_IN_LATER_CELL = rb'(?!https?:)(?>(?:"[^"\r\n]*+"|[^\r\n,;]*+)[,;](?! ))+?"?https?://'
# Not as URLs use these characters themselves: `?a=1,2`, `@48.1,11.5`, `Paris,_Texas`, `w_9,h_9/a`, `0,15,0.html`.
_URL_IN_FIRST_CELL = rb"https?://[^\s,;?#@]++[,;](?![_+%]|[^\s:]*(?:[/=]\D|\.[a-z]{3,4}\s))"
_FIRST_ROW = lazy.pattern(b"|".join([_HEADER, _URL_IN_LATER_CELL, _URL_IN_FIRST_CELL]))
_TERMINAL_OUTPUT = lazy.pattern(rb"[^\r\n\x1b]*+\x1b")

LONGEST_QUOTED_CELL = 8 * 1024 * 1024
"""A stream waits for no more than this before it takes an opening quote for a stray one."""


@cache
def quoted_cell(delimiters: bytes, *, unfinished: bool = False) -> re.Pattern[bytes]:
    """Match a cell in quotes, and capture it; `unfinished` also takes one that the end of the text cuts."""
    in_cell = rb"[^\r\n%b]" % re.escape(delimiters)
    opening = rb'"(?:(?<!%b")|(?<= ")(?<!%b "))' % (in_cell, in_cell)
    closing = rb'"[ ]*+(?!%b)' % in_cell + rb"|\Z" * unfinished
    return lazy.regex(rb'(%b(?:[^"]++|"")*+(?:%b))' % (opening, closing))


def has_whole_sample(data: bytes) -> bool:
    """Tell whether more text after `data` could not change its delimiter."""
    return len(_sample(data)) < len(data)


def delimiter_of(data: bytes) -> bytes:
    """Return the delimiter of which most of the first rows have the same number."""
    if hint := _EXCEL_HINT.match(data):
        return hint[1]
    if _ONE_COLUMN_OF_URLS.match(data):
        return b"\t"
    fit = partial(_fit, _sample_rows(data))
    best = max(DELIMITERS, key=fit)
    return best if fit(best)[0] else b","


def may_be_table(data: bytes) -> bool:
    """Tell whether plain text begins with a row of CSV."""
    # The semicolons of a terminal's colour codes and hyperlinks are no delimiters.
    return _FIRST_ROW.match(data, 0, SAMPLE_SIZE) is not None and not _TERMINAL_OUTPUT.match(data, 0, SAMPLE_SIZE)


def table_delimiter(data: bytes) -> bytes | None:
    """Return the delimiter of plain text that is CSV by the look of all its first lines, or None."""
    if not may_be_table(data):
        return None
    rows, delimiter = _sample_rows(data), delimiter_of(data)
    return delimiter if delimiter in b",;" and _fit(rows, delimiter)[0] == len(rows) > 1 else None


def _sample(data: bytes) -> bytes:
    found = _SAMPLE.match(data, 0, SAMPLE_SIZE)
    return found[0] if found else b""


def _sample_rows(data: bytes) -> list[bytes]:
    unquoted = quoted_cell(b"".join(DELIMITERS), unfinished=True).sub(b"", _sample(data))
    rows = [row for row in unquoted.splitlines() if row]
    # The sample may end inside its last row.
    return rows[:-1] if has_whole_sample(data) and len(rows) > 2 else rows


def _fit(rows: list[bytes], delimiter: bytes) -> tuple[int, bool, int]:
    """Return how many rows agree on a number of delimiters, whether they are tabs, and that number."""
    counts = Counter(row.count(delimiter) for row in rows if delimiter in row)
    agreeing, count = max([(agreeing, count) for count, agreeing in counts.items()], default=(0, 0))
    # A few URLs with a semicolon or a bar do not make it the delimiter.
    is_stray = delimiter in b";|" and 3 * counts.total() <= len(rows)
    return 0 if is_stray else agreeing, delimiter == b"\t", count


def links_in_cells(text: Text, end: int, delimiter: bytes, context: ReadContext) -> list[Link]:
    """Return the links of the cells before `end`."""
    # Plain and quoted cells are searched apart, since a new URL is escaped in another way for each.
    plain, quoted = _split(text.utf8[:end], quoted_cell(delimiter))
    plain = _with_rows_apart(plain.replace(delimiter, BLANK))
    links = links_in(_with_content(text, plain, delimiter + b'"'), context, join_lines=False, in_cells=True)
    if b'"' in quoted:
        links += links_in(_with_content(text, quoted.replace(b'"', BLANK), b'"'), context, in_cells=True)
        links.sort(key=span_of)
    return links


def table_pieces(window: Window, delimiter: bytes, context: ReadContext, format: str) -> Iterator[Document]:
    """Yield a document for the whole cells of each window."""
    for text in window:
        end = len(text.utf8) if window.is_last else _whole_cells_end(text.utf8, delimiter)
        piece = context.next_document()
        yield piece.document(format, links_in_cells(text, end, delimiter, piece), text)
        window.drop(text, end)


def _split(data: bytes, cell: re.Pattern[bytes]) -> tuple[bytes, bytes]:
    """Return the data twice: with its quoted cells blanked, and with all else blanked."""
    plain = cell.split(data)
    quoted = plain.copy()
    plain[1::2] = [BLANK * len(part) for part in plain[1::2]]
    quoted[::2] = [BLANK * len(part) for part in quoted[::2]]
    return b"".join(plain), b"".join(quoted)


def _with_rows_apart(plain: bytes) -> bytes:
    """Blank the line breaks between `<` and `>`, across which a URL in prose would go on."""
    if not (breaks := list(bracket_joins(plain, 0))):
        return plain
    view = bytearray(plain)
    for start, end, _ in breaks:
        view[start:end] = BLANK * (end - start)
    return bytes(view)


def _whole_cells_end(data: bytes, delimiter: bytes) -> int:
    """Return where the last row, or failing that the last cell, ends that is sure to be whole."""
    plain = _split(data, quoted_cell(delimiter, unfinished=True))[0]
    if len(plain) - len(plain.rstrip(BLANK)) > LONGEST_QUOTED_CELL:
        plain = _split(data, quoted_cell(delimiter))[0]
    # A last CR may be half of a CRLF.
    return max(plain.rfind(b"\n"), plain.rfind(b"\r", 0, -1)) + 1 or plain.rfind(delimiter) + 1


def _with_content(text: Text, view: bytes, reserved: bytes) -> Text:
    builder = ExcerptBuilder(text)
    builder.replace(0, len(view), view)
    return builder.build((partial(_escape, reserved),))


def _escape(reserved: bytes, url: str) -> str:
    for byte in reserved:
        url = url.replace(chr(byte), percent_encoded(bytes([byte])).decode())
    return url
