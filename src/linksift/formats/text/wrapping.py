"""URLs that a line break splits: inside angle brackets, or at the margin of a hard-wrapped text."""

import re
from collections.abc import Iterator

from linksift.formats.text import lines
from linksift.formats.text.continuation import LINES_OF_EVIDENCE, Break, continues
from linksift.formats.text.spelling import Edit

WIDEST_LINE = 400
"""No text is wrapped at more bytes than this."""
MOST_PIECES = 40
BLANK = b"\0"
"""Stands for what a search must not see, such as other cells. No link, line or evidence reaches across it."""

_BREAK = rb"[ \t]{0,8}(?:\r\n|\r|\n)[ \t>]{0,80}+"
_PIECE = rb'[^\x00-\x20<>"]'
_BRACKETED = rb"<(?i:URL:\s?)?(?i:[a-z][a-z0-9+.-]{0,29}://|www\.|mailto:)%b*+" % _PIECE
_BROKEN_IN_BRACKETS = re.compile(rb"%b(?:%b%b++){1,%d}+>" % (_BRACKETED, _BREAK, _PIECE, MOST_PIECES))
_OPEN_BRACKET = re.compile(rb"%b(?:%b%b++){0,%d}+(?:%b)?\Z" % (_BRACKETED, _BREAK, _PIECE, MOST_PIECES, _BREAK))
_ANY_BREAK = re.compile(_BREAK)
_NEXT_PIECE = re.compile(rb"%b(%b{1,%d})" % (_BREAK, _PIECE, WIDEST_LINE))
_URL_TO_SPACE = re.compile(
    rb"(?i:https?:|s?ftps?:/|www\.|\.(?:com|org|net|edu|gov|io)/)%b*+|\bh(?:t|tt|ttps?)?(?=[\r\n])" % _PIECE
)


def bracket_mendings(data: bytes, start: int) -> Iterator[Edit]:
    """Drop the line breaks of each URL between `<` and `>`, as appendix C of RFC 3986 says."""
    for url in _BROKEN_IN_BRACKETS.finditer(data, start):
        for line_break in _ANY_BREAK.finditer(data, *url.span()):
            yield *line_break.span(), b""


def open_bracket(data: bytes, end: int) -> int:
    """Return where a URL in angle brackets begins that text after `end` may yet close, or `end`."""
    start = data.rfind(b"<", max(0, end - MOST_PIECES * WIDEST_LINE), end)
    return start if start >= 0 and _OPEN_BRACKET.match(data, start, end) else end


def margin_mendings(data: bytes) -> Iterator[Edit]:
    """Drop each line break, with the quoting after it, that cuts a URL at the margin."""
    at = 0
    while url := _URL_TO_SPACE.search(data, at):
        head, at = url[0], url.end()
        for _ in range(MOST_PIECES):
            piece = _next_piece(data, head, at)
            if piece is None:
                break
            yield at, piece.start(1), b""
            head, at = head + piece[1], piece.end()


def is_cut(data: bytes, start: int, end: int) -> bool:
    """Tell whether `margin_mendings` would join the next line to the link at `start`, whose line ends at `end`."""
    url = _URL_TO_SPACE.search(data, start, end)
    return url is not None and _next_piece(data, url[0], url.end()) is not None


def _next_piece(data: bytes, head: bytes, end: int) -> re.Match[bytes] | None:
    """Match the line break at `end` and the word after it, if that is the rest of the URL `head`."""
    piece = _NEXT_PIECE.match(data, end)
    if piece is None:
        return None
    start = lines.line_start(data, end, WIDEST_LINE)
    start = max(start, data.rfind(BLANK, start, end) + 1)
    if end - start == WIDEST_LINE:
        return None
    following = piece.start(1)
    line = data[start:end]
    next_line = data[lines.line_start(data, following, WIDEST_LINE) : lines.line_end(data, following, WIDEST_LINE)]
    next_line = next_line.partition(BLANK)[0]
    # A reply that re-wraps its quotation may drop a `>`, but a deeper one is another writer's.
    if _quoting(next_line) > _quoting(line):
        return None
    above = data[max(0, start - LINES_OF_EVIDENCE * WIDEST_LINE) : start].rpartition(BLANK)[2]
    cut = Break(_decoded(head), _decoded(piece[1]), _decoded(line), _decoded(next_line), above)
    return piece if continues(cut) else None


def _decoded(utf8: bytes) -> str:
    return utf8.decode("utf-8", "replace").rstrip()


def _quoting(line: bytes) -> int:
    return line.count(b">", 0, len(line) - len(line.lstrip(b" \t>")))
