"""Every link of a crawl. Their statuses are known only at its end, so they wait in a temporary file."""

import marshal
import tempfile
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from linksift.checking.results import Status
from linksift.crawling.crawler import Arrival
from linksift.model import Link
from linksift.urls.parts import without_credentials


class Edge(NamedTuple):
    """One link, from `page` to `url`."""

    page: str
    url: str
    text: str
    kind: str
    rel: tuple[str, ...]
    status: Status

    def as_dict(self) -> dict[str, Any]:
        """Return the record of `--edges --to jsonl`."""
        return self._asdict() | {"rel": list(self.rel), "status": self.status.value}


class Edges:
    """An observer of a crawl. `close` it afterwards."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._pages = 0

    def close(self) -> None:
        """Delete the file."""
        self._file.close()

    def add(self, arrival: Arrival) -> None:
        """Take a visit. A redirect is a link too."""
        for page in arrival.pages:
            links = [(without_credentials(link.url), link.text, link.kind.value, link.rel) for link in page.links]
            data = marshal.dumps((page.url, [(page.redirect, "", "redirect", ())] if page.redirect else links))
            self._file.write(len(data).to_bytes(8) + data)
            self._pages += 1

    def add_listed(self, sitemap: str, links: list[Link], refusals: dict[str, str]) -> None:
        """The entries of a sitemap are no links of a page."""

    def by_page(self, status_of: Callable[[str], Status]) -> Iterator[list[Edge]]:
        """Yield the links of each page in turn."""
        self._file.seek(0)
        for _ in range(self._pages):
            page, links = marshal.loads(self._file.read(int.from_bytes(self._file.read(8))))
            yield [Edge(page, url, text, kind, rel, status_of(url)) for url, text, kind, rel in links]
