"""Let the format of a live pipe, such as `tail -f`, be told from what has come so far."""

import io
import select
import sys
from typing import BinaryIO, cast

_PAUSE = 0.5


class _LivePipe(io.BufferedIOBase):
    def __init__(self, pipe: io.BufferedReader) -> None:
        self._pipe = pipe
        self._is_after_line = False

    def sample(self, size: int) -> bytes:
        """Read for detection, which is told that there is no more when a pause follows a whole line."""
        if self._is_after_line and not select.select([self._pipe], [], [], _PAUSE)[0]:
            return b""
        piece = self._pipe.read1(size)
        self._is_after_line = piece.endswith(b"\n")
        return piece

    def read(self, size: int | None = -1) -> bytes:
        return self._pipe.read(size)

    def read1(self, size: int = -1) -> bytes:
        return self._pipe.read1(size)


def live(file: BinaryIO) -> BinaryIO:
    """Return a pipe, ready for `formats.dispatch.read_file`. Windows cannot wait on one with a timeout."""
    if isinstance(file, io.BufferedReader) and not file.seekable() and sys.platform != "win32":
        return cast(BinaryIO, _LivePipe(file))
    return file
