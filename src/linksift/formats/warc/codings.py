"""Undo the transfer and content codings of an archived HTTP body, as far as it goes."""

import io
import re
import zlib
from collections.abc import Callable, Iterator, Mapping

import brotli

from linksift.errors import FormatError
from linksift.formats.compression import gunzip, unzstd
from linksift.formats.context import ReadContext
from linksift.limits import Limits

# Small enough that little is lost with the piece in which a decoder fails.
_PIECE = 16 * 1024
_CHUNK_SIZE = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;[^\r\n]*)?\r?\n")


def _unchunk(body: bytes, limits: Limits) -> Iterator[bytes]:
    at = 0
    while line := _CHUNK_SIZE.match(body, at):
        size = int(line[1], 16)
        if not size:
            return
        at = min(line.end() + size, len(body))
        yield body[line.end() : at]
    raise FormatError("the last chunk is missing")


def _gunzip(body: bytes, limits: Limits) -> Iterator[bytes]:
    # `read` would drop what it had gathered when it met the damage.
    return iter(gunzip(io.BytesIO(body), limits).read1, b"")


def _inflate(body: bytes, limits: Limits) -> Iterator[bytes]:
    # Servers send "deflate" both with and without the zlib header that it should have.
    has_header = body[0] & 0x0F == zlib.DEFLATED and int.from_bytes(body[:2]) % 31 == 0
    inflater = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    for at in range(0, len(body), _PIECE):
        yield inflater.decompress(body[at : at + _PIECE])
        if inflater.eof:
            return
    raise FormatError("the deflate data is truncated")


def _unbrotli(body: bytes, limits: Limits) -> Iterator[bytes]:
    decoder = brotli.Decompressor()
    for at in range(0, len(body), _PIECE):
        packed = body[at : at + _PIECE]
        while piece := decoder.process(packed, output_buffer_limit=_PIECE):
            yield piece
            packed = b""
    if not decoder.is_finished():
        raise FormatError("the Brotli data is truncated")


def _unzstd(body: bytes, limits: Limits) -> Iterator[bytes]:
    return iter(unzstd(io.BytesIO(body), limits).read1, b"")


_DECODERS: dict[str, Callable[[bytes, Limits], Iterator[bytes]]] = {
    "chunked": _unchunk,
    "gzip": _gunzip,
    "x-gzip": _gunzip,
    "deflate": _inflate,
    "br": _unbrotli,
    "zstd": _unzstd,
}


def codings_of(fields: Mapping[str, str]) -> tuple[str, ...]:
    """Return the codings that an HTTP header names, in the order to undo them."""
    names = f"{fields.get('content-encoding', '')},{fields.get('transfer-encoding', '')}".lower().split(",")
    return tuple(coding for name in reversed(names) if (coding := name.strip()) not in ("", "identity", "none"))


def undo(coding: str, body: bytes, context: ReadContext) -> bytes:
    """Return what can be decoded of a body, and note what cannot."""
    if not body:
        return body
    if coding not in _DECODERS:
        context.note(f"the body has the unknown coding {coding[:40]!r}, and was read as it is")
        return body
    limits = context.options.limits
    decoded = bytearray()
    try:
        for piece in _DECODERS[coding](body, limits):
            context.spend(len(piece))
            decoded += piece
            if len(decoded) > limits.document_size:
                raise limits.exceeded("document_size")
    except (FormatError, brotli.error, zlib.error):
        if not decoded:
            # Some crawlers store the decoded body under the server's header.
            context.note(f"the body is not {coding} data as its header says, and was read as it is")
            return body
        context.note(f"the {coding} data of the body is damaged or cut short, and was read up to there")
    return bytes(decoded)
