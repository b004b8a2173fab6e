"""The documents of many sources, in order. What cannot be read is reported, and the rest is still read."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from linksift.cli.console import Console, counted, unexpected
from linksift.errors import LinksiftError, UnsupportedFormatError
from linksift.model import Document
from linksift.sources import Source, SourceKind, SourceReader, expand

Result = TypeVar("Result")
_Outcome = tuple[list[str], Result] | LinksiftError
"""A document's problems and what was made of it, or the failure that ended its source."""

_ALONE_FOR = 0.25
"""Seconds to read in this process before workers are worth the time that they take to start."""


def read_documents(
    names: Iterable[str], reader: SourceReader, console: Console, *, jobs: int | None = 1
) -> Iterator[Document]:
    """Yield the documents of the user's sources. `jobs` is the value of `--jobs`."""
    return read_digests(names, reader, console, _whole, jobs=jobs)


def read_digests(
    names: Iterable[str],
    reader: SourceReader,
    console: Console,
    digest: Callable[[Document], Result],
    *,
    jobs: int | None = 1,
) -> Iterator[Result]:
    """Yield `digest(document)` for each document. It may run in a worker process, so it must pickle.

    Passing a link between processes costs more than finding it, so return no more than is needed.
    """
    sources = list_sources(names, console)
    skipped = 0
    with console.progress("Reading", len(sources)) as advance:
        for source, outcomes in zip(sources, _run(partial(_read, reader, digest), sources, jobs), strict=True):
            for outcome in outcomes:
                if isinstance(outcome, UnsupportedFormatError) and source.relative:
                    skipped += 1
                elif isinstance(outcome, LinksiftError):
                    console.fail(outcome)
                else:
                    problems, result = outcome
                    for problem in problems:
                        console.warn(problem, source.name)
                    yield result
                    advance(0)
            advance()
    if skipped:
        console.note(f"skipped {counted(skipped, 'unsupported file')} (images, programs and the like)")


def list_sources(names: Iterable[str], console: Console) -> list[Source]:
    """Return what the user's sources stand for, with each folder as its files."""
    sources: list[Source] = []
    for name in names:
        found = list(expand([name]))
        if not found:
            console.warn("the folder has no files, other than hidden or git-ignored ones", name)
        elif found[0].kind is SourceKind.STDIN and sys.stdin and sys.stdin.isatty():
            console.note("reading standard input; end it with Ctrl-D, or see `linksift --help`")
        sources += found
    return sources


def _whole(document: Document) -> Document:
    return document


def _read(reader: SourceReader, digest: Callable[[Document], Result], source: Source) -> Iterator[_Outcome[Result]]:
    try:
        for document in reader.read(source):
            yield document.problems, digest(document)
    except Exception as error:
        yield unexpected(error, source.name)


def _run(
    read: Callable[[Source], Iterator[_Outcome[Result]]], sources: Sequence[Source], jobs: int | None
) -> Iterator[Iterable[_Outcome[Result]]]:
    """Yield the outcomes of each source in turn."""
    for source in sources:
        yield read(source)
