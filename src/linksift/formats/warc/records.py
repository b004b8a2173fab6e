"""Cut an archive into records, and say where it is cut short or damaged.

fastwarc's iterator is not used for this: it is silent about truncation, and at a damaged record it
either stops for good or drops records without a word.
https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/
"""

import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import BinaryIO

from linksift.errors import FormatError
from linksift.limits import MIB

_VERSION_LINE = re.compile(rb"WARC/\d\.\d+\r?\n")
_PADDING = b"\r\n \t\0"
_LONGEST_HEADER = MIB


class Record:
    """A record's header, and its block as a file that must be read before the next record is asked for."""

    def __init__(self, number: int, fields: dict[str, str], file: BinaryIO) -> None:
        self.number = number
        self.fields = fields
        length = fields.get("content-length", "")
        self.has_length = length.isdecimal() and len(length) < 20
        self.unread = int(length) if self.has_length else 0
        self._file = file

    def read(self, size: int) -> bytes:
        """Return the next `size` bytes of the block, or the rest if that is less."""
        size = min(size, self.unread)
        data = self._file.read(size)
        if len(data) < size:
            raise _truncated(self.number)
        self.unread -= size
        return data

    def readline(self, size: int) -> bytes:
        """Return the next line of the block, of at most `size` bytes."""
        line = self._file.readline(min(size, self.unread))
        self.unread -= len(line)
        return line

    def skip(self) -> None:
        """Pass over the rest of the block."""
        while self.unread:
            self.read(MIB)


def records(file: BinaryIO) -> Iterator[Record]:
    """Yield every record that can be found, then raise `FormatError` if the archive is not whole."""
    first = file.readline(_LONGEST_HEADER)
    if not _VERSION_LINE.fullmatch(first):
        raise FormatError("this is not a WARC archive" if first else "the archive is empty")
    damaged_after = 0
    for number in count(1):
        fields = read_fields(file.readline)
        if fields is None and not file.read(1):
            raise _truncated(number)
        record = Record(number, fields or {}, file)
        yield record
        record.skip()
        more, stray = _find_next(file, number)
        # Without a length, the block itself is what was passed over, and only that record is lost.
        if stray and record.has_length:
            damaged_after = damaged_after or number
        if not more:
            break
    if damaged_after:
        raise FormatError(f"the archive is corrupt: what follows record {damaged_after:,} is not a record")


def read_fields(readline: Callable[[int], bytes]) -> dict[str, str] | None:
    """Read a WARC or HTTP header into a dict by lower-case name. Return None if it does not end."""
    fields: dict[str, str] = {}
    name = ""
    room = _LONGEST_HEADER
    while (line := readline(room)).endswith(b"\n"):
        if line in (b"\r\n", b"\n"):
            return fields
        room -= len(line)
        text = line.decode("utf-8", "replace")
        if name and text[0] in " \t":
            fields[name] += " " + text.strip()
        else:
            name, _, value = text.partition(":")
            name = name.strip().lower()
            fields[name] = value.strip()
    return None


def _find_next(file: BinaryIO, number: int) -> tuple[bool, bool]:
    """Read past the next record's first line. Return whether there is one, and whether stray bytes came first."""
    stray = False
    line_ends = 0
    last = b""
    while line := file.readline(_LONGEST_HEADER):
        if version := _VERSION_LINE.search(line):
            return True, stray or bool(line[: version.start()].strip(_PADDING))
        last = line.strip(_PADDING)
        stray = stray or bool(last)
        line_ends += line.endswith(b"\n")
    if line_ends < 2:
        raise _truncated(number)
    if last and b"WARC/".startswith(last[:5]):
        raise _truncated(number + 1)
    return False, stray


def _truncated(number: int) -> FormatError:
    return FormatError(f"the archive is truncated in record {number:,}")
