"""Character references, and the other changes that a browser makes to text and attribute values.

https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state
"""

from functools import cache

from linksift.model.text import Escaper, Excerpt, ExcerptBuilder, Text
from linksift.native import search
from linksift.native.classes import DIGITS, HEX_DIGITS, LETTERS, class_table

DECIMAL, HEXADECIMAL, ALPHANUMERIC = 1, 2, 4
_CLASSES = class_table({DECIMAL: DIGITS, HEXADECIMAL: HEX_DIGITS, ALPHANUMERIC: LETTERS + DIGITS})
LONGEST_NAME = 32
LONGEST_BARE_NAME = 6
_REPLACEMENT = "\ufffd".encode()


def next_change(data: bytes, at: int, end: int) -> int:
    """Find the next byte that may stand for something else."""
    return search.find4(data, at, end, ord("&"), ord("\r"), 0, 0)


def decode(data: bytes, start: int, end: int, in_attribute: bool) -> str:
    """Return what `data[start:end]` stands for."""
    if next_change(data, start, end) == end:
        return search.decode(data, start, end)
    decoded = unescape(data, start, end, in_attribute)
    return search.decode(decoded, 0, len(decoded))


def only_ampersands_change(data: bytes, at: int, end: int) -> bool:
    """Tell whether all that an attribute's value has to unescape is `&amp;` and `&#038;`, as in most URLs."""
    at = next_change(data, at, end)
    while at < end and (
        search.starts_exactly(data, at, end, b"&amp;") or search.starts_exactly(data, at, end, b"&#038;")
    ):
        at = next_change(data, at + 5, end)
    return at == end


def unescape(data: bytes, start: int, end: int, in_attribute: bool) -> bytes:
    """Like `decode`, as UTF-8."""
    pieces = []
    at = next_change(data, start, end)
    while at < end:
        replacement, after = _change_at(data, at, end, in_attribute)
        if replacement is not None:
            pieces.append(data[start:at])
            pieces.append(replacement)
            start = after
        at = next_change(data, after, end)
    pieces.append(data[start:end])
    return b"".join(pieces)


def add_unescaped(builder: ExcerptBuilder, data: bytes, start: int, end: int, in_attribute: bool) -> None:
    """Like `unescape`, into an excerpt of the text whose UTF-8 is `data`."""
    at = next_change(data, start, end)
    while at < end:
        replacement, after = _change_at(data, at, end, in_attribute)
        if replacement is not None:
            builder.copy(start, at)
            builder.replace(at, after, replacement)
            start = after
        at = next_change(data, after, end)
    builder.copy(start, end)


def attribute_excerpt(text: Text, start: int, end: int, escapers: tuple[Escaper, ...]) -> Excerpt:
    """Return an attribute's value as a text of its own."""
    builder = ExcerptBuilder(text)
    add_unescaped(builder, text.utf8, start, end, True)
    return builder.build(escapers)


def _change_at(data: bytes, at: int, end: int, in_attribute: bool) -> tuple[bytes | None, int]:
    """Return what is written at `at`, or None if it stands for itself, and where to go on."""
    byte = search.byte_at(data, at, end)
    following = search.byte_at(data, at + 1, end)
    if byte == 0:
        return _REPLACEMENT, at + 1
    if byte == ord("\r"):
        return b"\n", at + (2 if following == ord("\n") else 1)
    if search.starts_exactly(data, at, end, b"&amp;"):
        return b"&", at + 5
    return _numeric(data, at + 2, end) if following == ord("#") else _named(data, at + 1, end, in_attribute)


def _numeric(data: bytes, start: int, end: int) -> tuple[bytes | None, int]:
    is_hex = search.byte_at(data, start, end) | 0x20 == ord("x")
    first = start + 1 if is_hex else start
    after = search.skip(data, first, end, _CLASSES, HEXADECIMAL if is_hex else DECIMAL)
    if after == first:
        return None, start
    code = 0
    for at in range(first, after):
        digit = search.byte_at(data, at, end) | 0x20
        digit -= ord("0") if digit <= ord("9") else ord("a") - 10
        code = min(code * (16 if is_hex else 10) + digit, 0x110000)
    return _character(code), after + 1 if search.byte_at(data, after, end) == ord(";") else after


def _character(code: int) -> bytes:
    if code == 0 or code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        return _REPLACEMENT
    if 0x80 <= code <= 0x9F:
        return (bytes([code]).decode("cp1252", "ignore") or chr(code)).encode()
    return chr(code).encode()


def _named(data: bytes, start: int, end: int, in_attribute: bool) -> tuple[bytes | None, int]:
    after = search.skip(data, start, min(end, start + LONGEST_NAME), _CLASSES, ALPHANUMERIC)
    following = search.byte_at(data, after, end)
    if in_attribute and following == ord("="):
        return None, after
    names = _names()
    if following == ord(";") and data[start : after + 1] in names:
        return names[data[start : after + 1]], after + 1
    # Some old names need no semicolon. In text they may run into a word, as in `&notit`.
    shortest = after if in_attribute else start + 2
    for stop in range(min(after, start + LONGEST_BARE_NAME), shortest - 1, -1):
        if data[start:stop] in names:
            return names[data[start:stop]], stop
    return None, after


@cache
def _names() -> dict[bytes, bytes]:
    from html.entities import html5

    return {name.encode(): characters.encode() for name, characters in html5.items()}
