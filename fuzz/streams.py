"""Reading a file piece by piece gives the links of the whole."""

import io
from unittest.mock import patch

import linksift
from linksift.formats.context import ReadContext
from linksift.formats.options import make_options
from linksift.formats.registry import reader_for
from linksift.formats.text import streaming

# Small, so that a short input is enough to move the window.
_CONTEXT = 600


class Trickle(io.RawIOBase):
    """A pipe that gives `size` bytes at a time."""

    def __init__(self, data, size):
        self._file = io.BytesIO(data)
        self._size = size

    def readable(self):
        return True

    def read(self, size=-1):
        return self._file.read(self._size)

    def readinto(self, buffer):
        return self._file.readinto(memoryview(buffer)[: self._size])


def check_stream(case, format):
    """Compare a stream with `extract`. With larger reads, the text is repeated until the window must move."""
    copies = 1 if case.number < 64 else 1 + 3 * _CONTEXT // (len(case.data) + 20)
    data, encoding = case.encoded("\n".join([case.text] * copies))
    if data.startswith(b"\x1f\x8b"):
        return
    context = ReadContext(make_options(limits=linksift.Limits(), **_searching(case)), None, None, encoding)
    with patch.object(streaming, "CONTEXT", _CONTEXT):
        pieces = list(reader_for(format).stream(Trickle(data, 7 + case.number), context))
    streamed = [link.as_dict() for piece in pieces for link in piece.links]
    whole = [link.as_dict() for link in linksift.extract(data, format=format, encoding=encoding, **_searching(case))]
    assert streamed == whole, ("a stream and the whole differ", streamed, whole)


def _searching(case):
    return {name: value for name, value in case.options.items() if name != "base"}
