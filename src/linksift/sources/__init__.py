"""Read files, folders, standard input and URLs."""

import io
import os
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from linksift.errors import LinksiftError, UnsupportedFormatError
from linksift.formats.options import make_options
from linksift.limits import DEFAULT_LIMITS, Limits
from linksift.model import Document
from linksift.sources.folders import expand, walk
from linksift.sources.locating import STDIN, Source, SourceKind, is_url, locate, open_source
from linksift.sources.reader import SourceReader

__all__ = [
    "STDIN",
    "Source",
    "SourceKind",
    "SourceReader",
    "expand",
    "is_url",
    "locate",
    "open_source",
    "read",
    "walk",
]


def read(
    source: str | os.PathLike[str] | BinaryIO,
    *,
    format: str | None = None,
    base: str | None = None,
    encoding: str | None = None,
    include: Iterable[str] = (),
    bare_domains: str = "likely",
    join_lines: bool = False,
    schemes: Iterable[str] = (),
    limits: Limits = DEFAULT_LIMITS,
) -> Iterator[Document]:
    """Yield the documents of a file, a folder, an http(s) URL, an open binary file or `-`, standard input.

    One source may give several documents: the messages of a mailbox, the pieces of a huge text.
    The options are those of `extract`. For a folder, `base` is the address of the folder itself.

    In a folder, hidden, git-ignored and unsupported files are skipped. A file that cannot be read
    there gives a document with no links, whose `problems` say why.

    Raises:
        LinksiftError: The source cannot be read, or an option is wrong.
    """
    options = make_options(include, bare_domains, join_lines, schemes, limits)
    reader = SourceReader(options, format=format, base=base, encoding=encoding)
    if isinstance(source, str | os.PathLike):
        located = locate(source)
        return _read_folder(located.name, reader) if located.kind is SourceKind.FOLDER else reader.read(located)
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise TypeError(
            f"a source is a path, a URL or a binary file, not {type(source).__name__}; "
            "linksift.parse takes a document that is in memory"
        )
    return reader.read_open(source)


def _read_folder(folder: str, reader: SourceReader) -> Iterator[Document]:
    for source in walk(folder):
        try:
            yield from reader.read(source)
        except UnsupportedFormatError:
            continue
        except LinksiftError as error:
            yield Document(source=source.name, problems=[error.cause])
