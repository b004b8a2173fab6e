"""Hand the links that a crawl meets to the checker, and spare it the pages that the crawl has fetched."""

from collections import Counter
from dataclasses import replace

from linksift.checking import Checker
from linksift.crawling.pages import Page
from linksift.model import Kind, Link
from linksift.net.response import Failure, Response

MOST_PLACES = 20
"""Of one URL. A link in a site's menu stands on every page."""


class Feeder:
    """`witness` is for `Crawler.pages`."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._places: Counter[tuple[str, Kind]] = Counter()

    def witness(self, url: str, response: Response, page: Page) -> None:
        """Take the answer to `url`, and the links of the page at which it ended."""
        if response.failure is not Failure.VETOED:
            self._checker.learn(url, response)
            if page.url != url:
                self._checker.learn(page.url, replace(response, hops=()))
        self._checker.add([link for link in page.links if self._has_room(link)], detached=True)

    def _has_room(self, link: Link) -> bool:
        self._places[link.url, link.kind] += 1
        return self._places[link.url, link.kind] <= MOST_PLACES
