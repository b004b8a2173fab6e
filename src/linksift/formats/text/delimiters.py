"""How delimited text is laid out: its delimiter, its quoted cells, and whether plain text is such a table."""

import re
from collections import Counter
from functools import cache, partial

DELIMITERS = (b"\t", b";", b",", b"|")
"""Where two fit a file equally well, the earlier wins."""
SAMPLE_LINES = 12
SAMPLE_SIZE = 32 * 1024

_SAMPLE = re.compile(rb"(?:[^\r\n]*+(?:\r\n|\r|\n|\Z)){0,%d}" % SAMPLE_LINES)
_EXCEL_HINT = re.compile(rb'"?sep=([^\w\r\n"\x80-\xff])"?[\r\n]', re.IGNORECASE)
_ONE_COLUMN_OF_URLS = re.compile(rb'[\w "-]+[\r\n]+"?https?://')

_HEADING = rb'"?(?:[A-Za-z\x80-\xff][\w .()/%#\x80-\xff-]{0,60}+)?"?'
_HEADER = rb"%b(?:[,;]%b)++(?<![,;])[\r\n]" % (_HEADING, _HEADING)
_URL_IN_LATER_CELL = rb'(?!https?:)(?>(?:"[^"\r\n]*+"|[^\r\n,;]*+)[,;](?! ))+?"?https?://'
# Not as URLs use these characters themselves: `?a=1,2`, `@48.1,11.5`, `Paris,_Texas`, `w_9,h_9/a`, `0,15,0.html`.
_URL_IN_FIRST_CELL = rb"https?://[^\s,;?#@]++[,;](?![_+%]|[^\s:]*(?:[/=]\D|\.[a-z]{3,4}\s))"
_FIRST_ROW = re.compile(b"|".join([_HEADER, _URL_IN_LATER_CELL, _URL_IN_FIRST_CELL]))


@cache
def quoted_cell(delimiters: bytes, *, unfinished: bool = False) -> re.Pattern[bytes]:
    """Match a cell in quotes, and capture it; `unfinished` also takes one that the end of the text cuts."""
    in_cell = rb"[^\r\n%b]" % re.escape(delimiters)
    opening = rb'"(?:(?<!%b")|(?<= ")(?<!%b "))' % (in_cell, in_cell)
    closing = rb'"[ ]*+(?!%b)' % in_cell + rb"|\Z" * unfinished
    return re.compile(rb'(%b(?:[^"]++|"")*+(?:%b))' % (opening, closing))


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
    return _FIRST_ROW.match(data, 0, SAMPLE_SIZE) is not None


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
