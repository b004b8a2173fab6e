"""The members of a WACZ file, read from front to back.

`zipfile` begins at the end, so it could read neither a pipe nor a download, and nothing of a file that was cut short.
https://specs.webrecorder.net/wacz/1.1.1/
https://pkware.cachefly.net/webdocs/casestudies/APPNOTE.TXT
"""

import io
import re
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from linksift.errors import FormatError
from linksift.formats.compression import as_file, check_expansion
from linksift.limits import MIB, Limits

MAGIC = b"PK"

_MEMBER, _DESCRIPTOR, _DIRECTORY, _END = b"PK\3\4", b"PK\7\x08", b"PK\1\2", b"PK\5\6"
_HEADER = struct.Struct("<2xHH4xIIIHH")
_ENCRYPTED, _SIZE_FOLLOWS = 0x1, 0x8
_STORED, _DEFLATED = 0, 8
_ZIP64_FIELD, _IN_ZIP64_FIELD, _MANY_MEMBERS = 1, 0xFFFFFFFF, 0xFFFF
_END_SIZE, _LONGEST_COMMENT = 22, 0xFFFF
_LONGEST_DESCRIPTOR = 24
_PIECE = 64 * 1024
_TRUNCATED = "the WACZ file is truncated"
_CORRUPT = "the WACZ file is corrupt"
_BOOKKEEPING = re.compile(
    r"(?i)(?:.*/)?(?:datapackage(?:-digest)?\.json|webarchive\.yaml|indexes/.*\.(?:cdxj?|idx)(?:\.gz)?"
    r"|(?:pages|reports)/.*\.jsonl?(?:\.gz)?|logs/.*\.(?:log|jsonl?)|\.DS_Store)|__MACOSX/.*|.*/"
)


def is_bookkeeping(name: str) -> bool:
    """Tell whether a member only lists what the archives hold, or is a folder."""
    return _BOOKKEEPING.fullmatch(name) is not None


def members(file: BinaryIO, limits: Limits) -> Iterator[tuple[str, io.BufferedReader]]:
    """Yield each member's name and content, then raise `FormatError` if the file is not whole."""
    source, count = _Source(file), 0
    while (signature := source.exactly(4)) == _MEMBER:
        count += 1
        if count > limits.parts:
            raise limits.exceeded("parts")
        member = _Member(source, limits)
        yield member.name, as_file(member.read)
        while member.read(MIB):
            pass
    if signature not in (_DIRECTORY, _END):
        raise FormatError(f"{_CORRUPT}: what follows member {count:,} is not a member")
    tail = signature
    while piece := source.some():
        tail = (tail + piece)[-_END_SIZE - _LONGEST_COMMENT :]
    end = tail[tail.rfind(_END) :]
    if len(end) < _END_SIZE:
        raise FormatError(_TRUNCATED)
    if int.from_bytes(end[10:12], "little") not in (count, _MANY_MEMBERS):
        raise FormatError(f"{_CORRUPT}: its directory lists other members than it has")


class _Source:
    """A file that takes back what was read too soon."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._waiting = b""

    def some(self, least: int = 1) -> bytes:
        """Return the next bytes, and fewer than `least` only at the end."""
        data, self._waiting = self._waiting, b""
        while len(data) < least and (more := self._file.read(_PIECE)):
            data += more
        return data

    def at_least(self, size: int) -> bytes:
        data = self.some(size)
        if len(data) < size:
            raise FormatError(_TRUNCATED)
        return data

    def exactly(self, size: int) -> bytes:
        return self.keep(self.at_least(size), size)

    def keep(self, data: bytes, size: int) -> bytes:
        """Return the first bytes of what was just read, and take back the others."""
        self._waiting = data[size:]
        return data[:size]


class _Member:
    """Damage ends `read` with the same error at every call, since the next member cannot be found after it."""

    def __init__(self, source: _Source, limits: Limits) -> None:
        flags, method, self._stated_checksum, size, _, *lengths = _HEADER.unpack(source.exactly(_HEADER.size))
        name, extra = map(source.exactly, lengths)
        self.name = name.decode("utf-8", "replace").replace("\\", "/")
        if flags & _ENCRYPTED:
            raise FormatError("the WACZ file is encrypted with a password")
        if method not in (_STORED, _DEFLATED):
            raise FormatError(f"{self.name} uses zip compression {method}, which WACZ does not allow")
        self._source, self._limits = source, limits
        self._size = None if flags & _SIZE_FOLLOWS else _zip64_size(extra) if size == _IN_ZIP64_FIELD else size
        self._checksum = self._packed = self._unpacked = 0
        self._pieces = self._inflated() if method == _DEFLATED else self._stored()
        self._piece = io.BytesIO()
        self._failure: Exception | None = None

    def read(self, size: int) -> bytes:
        if self._failure:
            raise self._failure
        try:
            while not (data := self._piece.read(size)) and (piece := next(self._pieces, None)) is not None:
                self._checksum = zlib.crc32(piece, self._checksum)
                self._piece = io.BytesIO(piece)
        except Exception as error:
            self._failure = error
            raise
        return data

    def _stored(self) -> Iterator[bytes]:
        if self._size is None:
            yield from self._up_to_descriptor()
        while self._size is not None and self._packed < self._size:
            yield self._take(self._source.at_least(1), self._size - self._packed)
        self._finish()

    def _up_to_descriptor(self) -> Iterator[bytes]:
        """A writer that streams gives the size only afterwards. The descriptor is known by that size being right."""
        while True:
            data = self._source.at_least(_LONGEST_DESCRIPTOR)
            clear = len(data) - _LONGEST_DESCRIPTOR + 1
            at = -1
            while 0 <= (at := data.find(_DESCRIPTOR, at + 1)) < clear:
                if int.from_bytes(data[at + 8 : at + 12], "little") == (self._packed + at) % 2**32:
                    yield self._take(data, at)
                    return
            yield self._take(data, clear)

    def _inflated(self) -> Iterator[bytes]:
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        while not inflater.eof:
            data = self._source.at_least(1)
            try:
                piece = inflater.decompress(data, _PIECE)
            except zlib.error as error:
                raise FormatError(f"{_CORRUPT} ({error})") from None
            self._take(data, len(data) - len(inflater.unused_data if inflater.eof else inflater.unconsumed_tail))
            self._unpacked += len(piece)
            check_expansion(self._packed, self._unpacked, self._limits)
            yield piece
        self._finish()

    def _take(self, data: bytes, size: int) -> bytes:
        piece = self._source.keep(data, size)
        self._packed += len(piece)
        return piece

    def _finish(self) -> None:
        if self._size is None:
            data = self._source.at_least(_LONGEST_DESCRIPTOR)
            at = len(_DESCRIPTOR) if data.startswith(_DESCRIPTOR) else 0
            self._stated_checksum = int.from_bytes(data[at : at + 4], "little")
            # The two sizes have four bytes each, or eight, and writers do not all say which.
            self._source.keep(data, at + (12 if data.startswith((_MEMBER, _DIRECTORY), at + 12) else 20))
        if self._checksum != self._stated_checksum:
            raise FormatError(f"{_CORRUPT}: the checksum of {self.name} is wrong")


def _zip64_size(extra: bytes) -> int:
    while extra:
        kind, length = int.from_bytes(extra[:2], "little"), int.from_bytes(extra[2:4], "little")
        if kind == _ZIP64_FIELD:
            return int.from_bytes(extra[4 : 4 + length][8:16] or extra[4:12], "little")
        extra = extra[4 + length :]
    return _IN_ZIP64_FIELD
