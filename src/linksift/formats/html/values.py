"""The syntax of attribute values: whitespace, lists of URLs, `srcset` and refresh. Functions return offsets."""

import re

from linksift import lazy
from linksift.native import search
from linksift.native.classes import DIGITS, WHITESPACE, all_but, class_table

Span = tuple[int, int]

SPACE, WORD, COMMA, DIGIT = 1, 2, 4, 8
_CLASSES = class_table({SPACE: WHITESPACE, WORD: all_but(WHITESPACE), COMMA: b",", DIGIT: DIGITS})

_SIZE = rb"0*+[1-9]\d*+"
_DENSITY = rb"(?:\d*+\.\d++|\d++|-(?:0*+\.0++|0++))(?:[eE][-+]?\d++)?"
_DESCRIPTORS = lazy.pattern(rb"%sx|%sw(?:\s++%sh)?|%sh\s++%sw" % (_DENSITY, _SIZE, _SIZE, _SIZE, _SIZE))
# https://html.spec.whatwg.org/multipage/semantics.html#shared-declarative-refresh-steps
_BEFORE_REFRESH_URL = lazy.pattern(rb"""\s*+[\d.]++(?=[\s;,])\s*+[;,]?\s*+(?:url\s*+=\s*+)?(["']?)""", re.IGNORECASE)


def strip_start(data: bytes, start: int, end: int) -> int:
    """Return where the range begins without its whitespace."""
    return search.skip(data, start, end, _CLASSES, SPACE)


def strip_end(data: bytes, start: int, end: int) -> int:
    """Return where the range ends without its whitespace."""
    return search.skip_back(data, start, end, _CLASSES, SPACE)


def is_padded(data: bytes, start: int, end: int) -> bool:
    """Tell whether the range is empty or may have whitespace at either end."""
    return search.byte_at(data, start, end) <= ord(" ") or search.byte_at(data, end - 1, end) <= ord(" ")


def split_on_spaces(data: bytes, at: int, end: int) -> list[Span]:
    """Split `ping` and an object's `archive`."""
    spans = []
    at = strip_start(data, at, end)
    while at < end:
        word_end = search.skip(data, at, end, _CLASSES, WORD)
        spans.append((at, word_end))
        at = strip_start(data, word_end, end)
    return spans


def split_on_commas(data: bytes, at: int, end: int) -> list[Span]:
    """Split an applet's `archive`."""
    spans = []
    at = search.skip(data, at, end, _CLASSES, SPACE | COMMA)
    while at < end:
        comma = search.find(data, at, end, ord(","))
        spans.append((at, strip_end(data, at, comma)))
        at = search.skip(data, comma, end, _CLASSES, SPACE | COMMA)
    return spans


def split_srcset(data: bytes, at: int, end: int) -> list[Span]:
    """https://html.spec.whatwg.org/multipage/images.html#parsing-a-srcset-attribute"""
    spans = []
    start = search.skip(data, at, end, _CLASSES, SPACE | COMMA)
    while start < end:
        at = search.find6(data, start, end, ord(" "), ord("\t"), ord("\n"), ord("\f"), ord("\r"), ord(" "))
        url_end = search.skip_back(data, start, at, _CLASSES, COMMA)
        if url_end == at:
            at = _descriptors_end(data, at, end)
        if search.byte_at(data, url_end, end) == ord(",") or _are_descriptors(data, url_end, at):
            spans.append((start, url_end))
        start = search.skip(data, at, end, _CLASSES, SPACE | COMMA)
    return spans


def _descriptors_end(data: bytes, at: int, end: int) -> int:
    at = search.find2(data, at, end, ord(","), ord("("))
    while search.byte_at(data, at, end) == ord("("):
        at = search.find2(data, search.find(data, at, end, ord(")")), end, ord(","), ord("("))
    return at


def _are_descriptors(data: bytes, start: int, end: int) -> bool:
    start = strip_start(data, start, end)
    end = strip_end(data, start, end)
    if start == end:
        return True
    unit = search.skip(data, start, end, _CLASSES, DIGIT)
    if start < unit == end - 1 and search.byte_at(data, start, end) != ord("0"):  # The usual `640w` or `2x`.
        return search.byte_at(data, unit, end) == ord("w") or search.byte_at(data, unit, end) == ord("x")
    return _DESCRIPTORS.fullmatch(data, start, end) is not None


def split_refresh(data: bytes, at: int, end: int) -> list[Span]:
    """Find the URL in `5; url=next.html`, if there is one."""
    before = _BEFORE_REFRESH_URL.match(data, at, end)
    if before is None:
        return []
    if before[1]:
        end = search.find(data, before.end(), end, before[1][0])
    start = strip_start(data, before.end(), end)
    return [(start, strip_end(data, start, end))] if start < end else []
