"""The plain Python twin of search.pxd, and the description of what each primitive does.

Every function takes a range `start:end` of `data`, whose `end` is not negative, clamps it to the
buffer, and never reads outside it. A search returns the (clamped) `end` when it finds nothing, so
that loops need no special case.
"""

import re
from collections.abc import Mapping
from functools import cache

IS_COMPILED = False
_NOT_CONTINUATION = bytes(range(0x80)) + bytes(range(0xC0, 0x100))

# A name table is open-addressed. Each slot holds a name padded with zeros, its length and its number.
NAME_SLOTS = 1024 + 32
SLOT_SIZE = 32
LONGEST_NAME = SLOT_SIZE - 2


def _clamp(data: bytes, start: int, end: int) -> tuple[int, int]:
    end = max(0, min(end, len(data)))
    return max(0, min(start, end)), end


def _byte_set(values: bytes) -> bytes:
    return b"[" + re.escape(values) + b"]" if values else b"(?!)"


@cache
def _any_of(values: tuple[int, ...], suffix: bytes = b"") -> re.Pattern[bytes]:
    return re.compile(_byte_set(bytes(values)) + suffix)


@cache
def _outside_class(classes: bytes, mask: int) -> re.Pattern[bytes]:
    return re.compile(_byte_set(bytes(byte for byte in range(256) if not classes[byte] & mask)))


@cache
def _outside_range(low: int, high: int, others: tuple[int, ...]) -> re.Pattern[bytes]:
    return _any_of((*range(low), *range(high + 1, 0x100), *others))


@cache
def _unpaired(first: int, second: int, other: int) -> re.Pattern[bytes]:
    return re.compile(rb"\x%02x[^\x%02x]|\x%02x." % (first, second, other), re.DOTALL)


def _first(pattern: re.Pattern[bytes], data: bytes, start: int, end: int) -> int:
    start, end = _clamp(data, start, end)
    found = pattern.search(data, start, end)
    return found.start() if found else end


def _fits(data: bytes, start: int, end: int, word: bytes) -> bool:
    return start >= 0 and start + len(word) <= min(end, len(data))


def byte_at(data: bytes, at: int, end: int) -> int:
    """Return the byte at `at`, or -1 outside `0:end`."""
    return data[at] if 0 <= at < end and at < len(data) else -1


def find(data: bytes, start: int, end: int, byte: int) -> int:
    """Find `byte`."""
    start, end = _clamp(data, start, end)
    at = data.find(byte, start, end)
    return end if at < 0 else at


def find_far(data: bytes, start: int, end: int, byte: int) -> int:
    """Like `find`, but slower to start and faster over a long way."""
    return find(data, start, end, byte)


def find2(data: bytes, start: int, end: int, a: int, b: int) -> int:
    """Find either of two bytes."""
    return _first(_any_of((a, b)), data, start, end)


def find4(data: bytes, start: int, end: int, a: int, b: int, c: int, d: int) -> int:
    """Find any of four bytes; repeat one to look for three."""
    return _first(_any_of((a, b, c, d)), data, start, end)


def find6(data: bytes, start: int, end: int, a: int, b: int, c: int, d: int, e: int, f: int) -> int:
    """Find any of six bytes."""
    return _first(_any_of((a, b, c, d, e, f)), data, start, end)


def find_outside(
    data: bytes, start: int, end: int, low: int, high: int, a: int, b: int, c: int, d: int, e: int, f: int
) -> int:
    """Find a byte that is below `low`, above `high`, or one of six."""
    return _first(_outside_range(low, high, (a, b, c, d, e, f)), data, start, end)


def find_pair(data: bytes, start: int, end: int, first: int, a: int, b: int) -> int:
    """Find the byte `first` where `a` or `b` follows it."""
    return _first(_any_of((first,), _byte_set(bytes((a, b)))), data, start, end)


def find_unpaired(data: bytes, start: int, end: int, first: int, second: int, other: int) -> int:
    """Find, before the range's last byte, `first` where `second` does not follow it, or `other`."""
    return _first(_unpaired(first, second, other), data, start, end)


def find_last(data: bytes, start: int, end: int, a: int, b: int) -> int:
    """Find the last of either of two bytes, or return -1."""
    start, end = _clamp(data, start, end)
    return max(data.rfind(a, start, end), data.rfind(b, start, end))


def find_joiner(data: bytes, start: int, end: int, a: int, b: int, c: int) -> int:
    """Find any of three bytes where the next byte is no space and no control character."""
    return _first(_any_of((a, b, c), rb"[^\x00-\x20]"), data, start, end)


def skip(data: bytes, start: int, end: int, classes: bytes, mask: int) -> int:
    """Pass over the bytes whose entry in the 256-byte table `classes` has a bit of `mask`."""
    return _first(_outside_class(classes, mask), data, start, end)


def skip_back(data: bytes, start: int, end: int, classes: bytes, mask: int) -> int:
    """Like `skip`, leftwards from `end`: return where the run that ends there begins."""
    start, end = _clamp(data, start, end)
    while end > start and classes[data[end - 1]] & mask:
        end -= 1
    return end


def skip_ascii(data: bytes, start: int, end: int) -> int:
    """Find the first byte that is not ASCII."""
    return _first(_any_of((), rb"|[\x80-\xff]"), data, start, end)


def starts_with(data: bytes, start: int, end: int, word: bytes) -> bool:
    """Tell whether the lower-case `word`, which has no NUL, stands at `start`, in any ASCII case."""
    return _fits(data, start, end, word) and data[start : start + len(word)].lower() == word


def starts_exactly(data: bytes, start: int, end: int, word: bytes) -> bool:
    """Like `starts_with`, in the same case."""
    return _fits(data, start, end, word) and data.startswith(word, start)


def count_line_breaks(data: bytes, start: int, end: int) -> int:
    """Count LF, and each CR that no LF follows (also beyond `end`)."""
    start, end = _clamp(data, start, end)
    return data.count(b"\n", start, end) + data.count(b"\r", start, end) - data.count(b"\r\n", start, end + 1)


def count_characters(data: bytes, start: int, end: int) -> int:
    """Count the bytes that begin a UTF-8 character."""
    start, end = _clamp(data, start, end)
    return end - start - len(data[start:end].translate(None, _NOT_CONTINUATION))


def is_utf8(data: bytes) -> bool:
    """Tell whether all of `data` is valid UTF-8."""
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def cut(data: bytes, start: int, end: int) -> bytes:
    """Return the range. Compiled, it is several times as fast as a slice."""
    start, end = _clamp(data, start, end)
    return data[start:end]


def append(buffer: bytearray, data: bytes, start: int, end: int) -> None:
    """Add the range to the end of `buffer`."""
    buffer += cut(data, start, end)


def decode(data: bytes, start: int, end: int) -> str:
    """Decode the range as UTF-8, with U+FFFD for what is invalid."""
    start, end = _clamp(data, start, end)
    return data[start:end].decode("utf-8", "replace")


def join_ascii(prefix: bytes, data: bytes, start: int, end: int) -> str:
    """Return `prefix` and the range as one string. Both must be ASCII."""
    start, end = _clamp(data, start, end)
    return (prefix + data[start:end]).decode("ascii")


def _home_slot(name: bytes) -> int:
    word = (int.from_bytes(name[:8], "little") | 0x2020202020202020) + len(name)  # The same in any case.
    return (word * 0x9E3779B97F4A7C15 % 2**64) >> 54


def name_table(numbers: Mapping[str, int]) -> bytes:
    """Build the table for `look_up` from lower-case names and their numbers, 1 to 255."""
    table = bytearray(NAME_SLOTS * SLOT_SIZE)
    for text, number in numbers.items():
        name = text.encode()
        if not 0 < len(name) <= LONGEST_NAME:
            raise ValueError(f"no room in a name table for {text!r}")
        slot = _home_slot(name)
        while table[slot * SLOT_SIZE + LONGEST_NAME]:
            slot += 1
        table[slot * SLOT_SIZE : (slot + 1) * SLOT_SIZE] = name.ljust(LONGEST_NAME, b"\0") + bytes((len(name), number))
    return bytes(table)


@cache
def _names_of(table: bytes) -> dict[bytes, int]:
    slots = (table[at : at + SLOT_SIZE] for at in range(0, len(table), SLOT_SIZE))
    return {slot[: slot[LONGEST_NAME]]: slot[-1] for slot in slots}


def look_up(data: bytes, start: int, end: int, table: bytes) -> int:
    """Return the number that a `name_table` gives the range, in any ASCII case, or 0."""
    start, end = _clamp(data, start, end)
    return _names_of(table).get(data[start:end].lower(), 0) if end - start <= LONGEST_NAME else 0
