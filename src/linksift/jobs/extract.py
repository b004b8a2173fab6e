"""List the links of many sources."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any

from linksift.jobs.inputs import BATCH, map_documents, title_of
from linksift.jobs.report import Report, Reporter
from linksift.lazy import importing
from linksift.model import Document, Link
from linksift.model.link import with_url
from linksift.selection import Selection, first_seen
from linksift.sources import SourceReader

if TYPE_CHECKING:
    from linksift.settings import Settings


class LinkFilter:
    """Cleans the URLs of a document's links, then selects among them. It can be pickled."""

    def __init__(
        self, selection: Selection, *, unwrap: bool, strip_tracking: bool, own: "Settings | None" = None
    ) -> None:
        """`own` has the user's trackers and wrappers."""
        self.selection = selection
        self._cleaners: list[Callable[[str], str]] = []
        if unwrap or strip_tracking:
            with importing():
                from linksift.urls import tracking, wrappers

            # Unwrapping comes first, since the URL inside a wrapper has trackers of its own.
            self._cleaners += [partial(wrappers.unwrapped, own=own.wrappers if own else ())] * unwrap
            self._cleaners += [partial(tracking.strip_tracking, extra=own.trackers if own else ())] * strip_tracking

    def __call__(self, links: list[Link]) -> list[Link]:
        return self.selection.choose(self.cleaned(links))

    def cleaned(self, links: list[Link]) -> list[Link]:
        """Return every link, with its cleaned URL."""
        for clean in self._cleaners:
            links = [with_url(link, clean(link.url)) for link in links]
        return links


def run_extract(
    sources: Sequence[str],
    reader: SourceReader,
    link_filter: LinkFilter,
    encode: Callable[[Link], Any],
    emit: Callable[[list[Any]], None],
    reporter: Reporter,
    processes: int | None = 1,
) -> Report:
    """Give `emit` each document's chosen links, after `encode`, which may run in a worker process."""
    seen: set[str] = set()
    with closing(map_documents(sources, reader, reporter, partial(_rows, link_filter, encode), processes)) as documents:
        for rows, urls in documents:
            if new := first_seen(rows, urls, seen) if link_filter.selection.unique else rows:
                emit(new)
    return Report(title=title_of(sources), problems=reporter.problems)


def _rows(
    link_filter: LinkFilter, encode: Callable[[Link], Any], document: Document
) -> Iterator[tuple[list[Any], list[str]]]:
    """Yield a document's encoded links in batches, with their URLs if `unique` must compare them with others.

    The document is emptied, since a link grows as its fields are worked out.
    """
    batches = [document.links]
    if len(document.links) > BATCH:
        batches = [document.links[start : start + BATCH] for start in reversed(range(0, len(document.links), BATCH))]
        document.links.clear()
    while batches:
        links = link_filter(batches.pop())
        yield list(map(encode, links)), [link.url for link in links] if link_filter.selection.unique else []
