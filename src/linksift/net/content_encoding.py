"""Unpack a body in pieces of a bounded size. aiohttp would take one that is cut short for whole."""

import zlib
from collections.abc import Iterator
from typing import Any

from linksift.formats.compression import GZIP_MAGIC, ZSTD_MAGIC, zstd_library
from linksift.lazy import importing

ACCEPTED = "gzip, deflate, br, zstd"

_PIECE = 256 * 1024
_MAGIC = {"gzip": GZIP_MAGIC[:2], "zstd": ZSTD_MAGIC}


class EncodingError(Exception):
    """A body is not what its `Content-Encoding` says."""


class Decoder:
    """For one body. An encoding that no browser knows, such as `UTF-8`, is taken for none, as they do."""

    def __init__(self, header: str) -> None:
        names = (name.strip().removeprefix("x-") for name in header.lower().split(","))
        self._names = [name for name in names if name in ACCEPTED.split(", ")]
        self._stream: Any = None

    def pieces(self, data: bytes) -> Iterator[bytes]:
        """Yield what more of the body unpacks to."""
        if len(self._names) > 1:
            raise EncodingError("the body is compressed more than once")
        try:
            yield from self._unpacked(self._names[0], data) if self._names else [data]
        except Exception as error:  # Each library has its own.
            raise EncodingError("the body is not compressed as its Content-Encoding says") from error

    def finish(self) -> None:
        """Raise `EncodingError` if the body should have gone on."""
        if self._stream and not (self._stream.is_finished() if self._names == ["br"] else self._stream.eof):
            raise EncodingError("the compressed body is cut short")

    def _unpacked(self, name: str, data: bytes) -> Iterator[bytes]:
        self._stream = self._stream or _opened(name, data)
        if name == "br":
            while piece := self._stream.process(data, output_buffer_limit=_PIECE):
                yield piece
                data = b""
            return
        while True:
            if self._stream.eof:
                # Another member may follow. Anything else is padding.
                if not (data and name in _MAGIC and _MAGIC[name].startswith(data[: len(_MAGIC[name])])):
                    return
                self._stream = _opened(name, data)
            yield (piece := self._stream.decompress(data, _PIECE))
            data = self._stream.unused_data or getattr(self._stream, "unconsumed_tail", b"")
            if not data and len(piece) < _PIECE:
                return


def _opened(name: str, start: bytes) -> Any:
    if name == "gzip":
        return zlib.decompressobj(16 + zlib.MAX_WBITS)
    if name == "deflate":  # Some servers leave out zlib's header.
        return zlib.decompressobj(zlib.MAX_WBITS if start[0] & 0x0F == 8 else -zlib.MAX_WBITS)
    if name == "zstd":
        return zstd_library().ZstdDecompressor()
    with importing():
        import brotli

    return brotli.Decompressor()
