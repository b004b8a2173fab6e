"""Try a PDF's compressed streams before PDFium does: it caps none, and passes over a corrupt one in silence."""

import re
import zlib

from linksift.formats.reading import Reading

_STREAM = re.compile(rb"stream(?<!endstream)\r?\n?")
_DEFLATED = re.compile(rb"/Filter\s*\[?\s*/Fl")
# Pictures are never unpacked, and attachments are counted when they are taken out.
_NOT_COUNTED = re.compile(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile")
_EMPTY = re.compile(rb"\s{0,4}endstream")
_LONGEST_DICTIONARY = 4096
_STEP = 8192


def count_corrupt_streams(data: bytes, reading: Reading) -> int:
    """Count what the streams unpack to against the limits, and return how many are corrupt."""
    corrupt = at = 0
    while stream := _STREAM.search(data, at):
        dictionary = data[max(at, stream.start() - _LONGEST_DICTIONARY) : stream.start()].rpartition(b" obj")[2]
        at = stream.end()
        if _DEFLATED.search(dictionary) and not _NOT_COUNTED.search(dictionary) and not _EMPTY.match(data, at):
            at, sound = _inflate(data, at, reading)
            corrupt += not sound
    # The streams of an encrypted file cannot be judged from outside.
    return corrupt if corrupt and b"/Encrypt" not in data else 0


def _inflate(data: bytes, at: int, reading: Reading) -> tuple[int, bool]:
    """Return how far the stream at `at` was read, and whether it is sound that far."""
    inflater = zlib.decompressobj()
    limits = reading.options.limits
    size = 0
    while not inflater.eof and (packed := data[at : at + _STEP]):
        try:
            unpacked = len(inflater.decompress(packed))
        except zlib.error:
            return at, False
        size += unpacked
        reading.spend(unpacked)
        if size > limits.document_size:
            raise limits.exceeded("document_size")
        at += len(packed) - len(inflater.unused_data)
    return at, True
