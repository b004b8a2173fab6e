"""Cut a WARC or ARC file into records, with a word on any damage.

fastwarc's iterator is silent about truncation, and at a damaged record it either stops for good or drops records.
https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/
https://archive.org/web/researcher/ArcFileFormat.php
"""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from itertools import count
from typing import BinaryIO

from linksift.errors import FormatError
from linksift.limits import MIB

_VERSION_LINE = re.compile(rb"WARC/\d\.\d+\r?\n")
# URL, IP address, date, media type and length. Version 2 has five more fields before the length.
# Against the specification, a URL or a media type may hold spaces.
_ARC_LINE = re.compile(r"([A-Za-z][\w+.-]{1,20}:.*?) [\w.:-]* \d{12,18} ([^ ]*)(?: .*)? ([^ ]+)")
_ARC_SCHEMES = (b"http:", b"https:", b"dns:", b"ftp:", b"whois:", b"news:", b"gopher:", b"filedesc:")
_LONGEST_ARC_LINE = 16 * 1024
_PADDING = b"\r\n \t\0"
_LONGEST_HEADER = MIB


class Record:
    """A record's header, and its block as a file that must be read before the next record is asked for.

    An ARC record has the fields that it would have in a WARC file.
    """

    def __init__(self, number: int, fields: dict[str, str], file: BinaryIO, *, is_arc: bool = False) -> None:
        self.number = number
        self.is_arc = is_arc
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
    first = file.readline(_LONGEST_HEADER).removeprefix(BOM_UTF8)
    while first.isspace():
        first = file.readline(_LONGEST_HEADER)
    if _VERSION_LINE.fullmatch(first.lstrip()):
        return _warc_records(file)
    if fields := _arc_fields(first):
        return _arc_records(fields, file)
    if first.startswith((b"WARC/", b"filedesc:")) and not first.endswith(b"\n"):
        raise _truncated(1)
    raise FormatError("this is not a WARC or ARC archive" if first else "the archive is empty")


def _warc_records(file: BinaryIO) -> Iterator[Record]:
    damaged_after = 0
    for number in count(1):
        fields = read_fields(file.readline)
        if fields is None and not file.read(1):
            raise _truncated(number)
        record = Record(number, fields or {}, file)
        yield record
        record.skip()
        more, stray = _find_next(file, record)
        # Without a length, the block itself is what was passed over, and only that record is lost.
        if stray and record.has_length:
            damaged_after = damaged_after or number
        if not more:
            break
    if damaged_after:
        raise _corrupt(damaged_after)


def _arc_records(fields: dict[str, str] | None, file: BinaryIO) -> Iterator[Record]:
    number = damaged_after = 0
    while fields:
        number += 1
        record = Record(number, fields, file, is_arc=True)
        yield record
        record.skip()
        fields, is_on_new_line = None, False
        while not fields and (line := file.readline(_LONGEST_HEADER)):
            # A length that is too great takes the start of the next URL, whose rest still looks like a header.
            fields = _arc_fields(line) if is_on_new_line or line.startswith(_ARC_SCHEMES) else None
            is_on_new_line = True
            if not fields and line.strip(_PADDING) and record.has_length:
                if not line.endswith(b"\n") and not damaged_after and len(line) < _LONGEST_HEADER:
                    raise _truncated(number + 1)
                damaged_after = damaged_after or number
    if damaged_after:
        raise _corrupt(damaged_after)


def _arc_fields(line: bytes) -> dict[str, str] | None:
    is_whole = line.endswith(b"\n") and len(line) <= _LONGEST_ARC_LINE
    found = _ARC_LINE.fullmatch(line.strip(_PADDING).decode("utf-8", "replace")) if is_whole else None
    if not found:
        return None
    url, media_type, length = found.groups()
    return {
        "warc-type": "warcinfo" if url.startswith("filedesc:") else "response",
        "warc-target-uri": url,
        "warc-identified-payload-type": media_type,
        "content-type": "application/http" if url.lower().startswith("http") else media_type,
        "content-length": length,
    }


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


def _find_next(file: BinaryIO, record: Record) -> tuple[bool, bool]:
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
    # Heritrix ends an empty record with only one.
    if line_ends < (1 if record.fields.get("content-length") == "0" else 2):
        raise _truncated(record.number)
    if last and b"WARC/".startswith(last[:5]):
        raise _truncated(record.number + 1)
    return False, stray


def _corrupt(number: int) -> FormatError:
    return FormatError(f"the archive is corrupt: what follows record {number:,} is not a record")


def _truncated(number: int) -> FormatError:
    return FormatError(f"the archive is truncated in record {number:,}")
