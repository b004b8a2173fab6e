"""Character references, and the other changes that a browser makes to text and attribute values.

https://html.spec.whatwg.org/multipage/parsing.html#character-reference-state
"""

from functools import cache

from linksift.lazy import importing
from linksift.model.text import Escaper, Excerpt, ExcerptBuilder, Text
from linksift.native import search
from linksift.native.classes import DIGITS, HEX_DIGITS, LETTERS, class_table

DECIMAL, HEXADECIMAL, ALPHANUMERIC = 1, 2, 4
_CLASSES = class_table({DECIMAL: DIGITS, HEXADECIMAL: HEX_DIGITS, ALPHANUMERIC: LETTERS + DIGITS})
LONGEST_NAME = 32
LONGEST_BARE_NAME = 6
_ASCII = bytes(range(0x80))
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
    at = next_change(data, start, end)
    while search.starts_exactly(data, at, end, b"&amp;"):
        at = next_change(data, at + 5, end)
    if at == end:  # As in nearly every URL.
        return search.cut(data, start, end).replace(b"&amp;", b"&")
    output = bytearray()
    at = next_change(data, start, end)
    while at < end:
        search.append(output, data, start, at)
        start = _read_change(output, data, at, end, in_attribute)
        at = next_change(data, max(start, at + 1), end)
    search.append(output, data, start, end)
    return bytes(output)


def add_unescaped(builder: ExcerptBuilder, data: bytes, start: int, end: int, in_attribute: bool) -> None:
    """Like `unescape`, into an excerpt of the text whose UTF-8 is `data`."""
    at = next_change(data, start, end)
    while at < end:
        output = bytearray()
        after = _read_change(output, data, at, end, in_attribute)
        if after > at:
            builder.copy(start, at)
            builder.replace(at, after, bytes(output))
            start = after
        at = next_change(data, max(after, at + 1), end)
    builder.copy(start, end)


def attribute_excerpt(text: Text, start: int, end: int, escapers: tuple[Escaper, ...]) -> Excerpt:
    """Return an attribute's value as a text of its own."""
    builder = ExcerptBuilder(text)
    add_unescaped(builder, text.utf8, start, end, True)
    return builder.build(escapers)


def _read_change(output: bytearray, data: bytes, at: int, end: int, in_attribute: bool) -> int:
    """Append what is written at `at` and return where it ends; that is `at` for a `&` that stands for itself."""
    byte = search.byte_at(data, at, end)
    following = search.byte_at(data, at + 1, end)
    if byte == 0:
        return _put(output, _REPLACEMENT, at + 1)
    if byte == ord("\r"):
        return _put(output, b"\n", at + (2 if following == ord("\n") else 1))
    if search.starts_exactly(data, at, end, b"&amp;"):
        return _put(output, b"&", at + 5)
    if following == ord("#"):
        return _numeric(output, data, at + 2, end)
    return _named(output, data, at + 1, end, in_attribute)


def _put(output: bytearray, piece: bytes, after: int) -> int:
    search.append(output, piece, 0, len(piece))
    return after


def _numeric(output: bytearray, data: bytes, start: int, end: int) -> int:
    is_hex = search.byte_at(data, start, end) | 0x20 == ord("x")
    first = start + 1 if is_hex else start
    after = search.skip(data, first, end, _CLASSES, HEXADECIMAL if is_hex else DECIMAL)
    if after == first:
        return start - 2
    code = 0
    for at in range(first, after):
        digit = search.byte_at(data, at, end) | 0x20
        digit -= ord("0") if digit <= ord("9") else ord("a") - 10
        code = min(code * (16 if is_hex else 10) + digit, 0x110000)
    return _put(output, _character(code), after + 1 if search.byte_at(data, after, end) == ord(";") else after)


def _character(code: int) -> bytes:
    if 0 < code < 0x80:
        return search.cut(_ASCII, code, code + 1)
    if code == 0 or code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        return _REPLACEMENT
    if code <= 0x9F:
        return (bytes([code]).decode("cp1252", "ignore") or chr(code)).encode()
    return chr(code).encode()


def _named(output: bytearray, data: bytes, start: int, end: int, in_attribute: bool) -> int:
    after = search.skip(data, start, min(end, start + LONGEST_NAME), _CLASSES, ALPHANUMERIC)
    following = search.byte_at(data, after, end)
    if in_attribute and following == ord("="):
        return start - 1
    names = _names()
    if following == ord(";") and (characters := names.get(search.cut(data, start, after + 1))):
        return _put(output, characters, after + 1)
    # Some old names need no semicolon. In text they may run into a word, as in `&notit`.
    shortest = after if in_attribute else start + 2
    for stop in range(min(after, start + LONGEST_BARE_NAME), shortest - 1, -1):
        if characters := names.get(search.cut(data, start, stop)):
            return _put(output, characters, stop)
    return start - 1


@cache
def _names() -> dict[bytes, bytes]:
    with importing():
        from html.entities import html5

    return {name.encode(): characters.encode() for name, characters in html5.items()}
