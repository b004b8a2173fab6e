"""Hand the links that a crawl meets to the checker, and spare it the pages that the crawl has fetched."""

from collections import Counter
from dataclasses import replace

from linksift.checking import Checker, Status
from linksift.crawling.pages import Page
from linksift.model import Kind, Link
from linksift.net.response import Failure, Response

MOST_PLACES = 20
"""Of one URL. A link in a site's menu stands on every page."""
AMPLE_PLACES = 50_000
"""In all. Beyond that, a page that works keeps only its first place, since no one has to mend the others."""


class Feeder:
    """`witness` is for `Crawler.pages`."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._places: Counter[tuple[str, Kind]] = Counter()
        self._kept = 0
        self._working: set[str] = set()

    def witness(self, url: str, response: Response, page: Page) -> None:
        """Take the answer to `url`, and the links of the page at which it ended."""
        if response.failure is not Failure.VETOED:
            self._checker.learn(url, response)
            if page.url != url:
                self._checker.learn(page.url, replace(response, hops=()))
        if page.url == url and page.status is Status.OK and page.redirect is None:
            self._working.add(url)
            if self._kept > AMPLE_PLACES:
                self._checker.keep_first_place(url)
        links = [link for link in page.links if self._has_room(link)]
        self._kept += len(links)
        self._checker.add(links, detached=True)

    def _has_room(self, link: Link) -> bool:
        most = 1 if self._kept > AMPLE_PLACES and link.url in self._working else MOST_PLACES
        self._places[link.url, link.kind] += 1
        return self._places[link.url, link.kind] <= most
