"""Write a whole document to standard output."""

import sys

from linksift.formats.encodings import decode
from linksift.output import safe


def write_document(data: bytes, encoding: str | None) -> None:
    """Write the very bytes to a file or a pipe, and to a terminal only text that cannot steer it."""
    if not sys.stdout.isatty():
        sys.stdout.buffer.write(data)
        return
    for line in decode(data, encoding).utf8.splitlines():
        print(*map(safe.terminal, line.decode("utf-8", "replace").split("\t")), sep="\t")
