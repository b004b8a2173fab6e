"""Hand the links that a crawl meets to the checker: those of its pages, sitemaps and stylesheets."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from linksift.checking.bodies import PAGE_SIZE, challenge_size
from linksift.checking.checker import Checker
from linksift.checking.options import CheckOptions
from linksift.checking.results import Status
from linksift.crawling.crawler import Arrival
from linksift.errors import LinksiftError
from linksift.formats.loader import load
from linksift.formats.options import Options
from linksift.model import Kind, Link
from linksift.model.resource import Resource
from linksift.net.response import Failure, Hop
from linksift.net.targets import WEB_PREFIXES
from linksift.urls.parts import host_of, site_of, without_credentials

Warn = Callable[[str, str], None]
"""Is told what was not read, and of which address."""

MOST_PLACES = 20
"""Of one URL. A link in a site's menu stands on every page."""
MOST_STYLESHEETS = 1000
AMPLE_PLACES = 50_000
"""In all. Beyond that, a page that works keeps only its first place, since no one has to mend the others."""


class LinkFeed:
    """Spares the checker the pages that the crawl has fetched."""

    def __init__(self, checker: Checker) -> None:
        self.uses: Counter[str] = Counter()
        """How often each URL was met, also where its place was not kept."""
        self._checker = checker
        self._places: Counter[tuple[str, Kind]] = Counter()
        self._kept = 0
        self._working: set[str] = set()
        self._stylesheets: dict[str, None] = {}

    def add(self, arrival: Arrival) -> None:
        """Take an answer, and the links of the page at which it ended."""
        url, response, (*_, page), document, fault = arrival
        if fault or response.failure is not Failure.VETOED:
            self._checker.learn(url, response, document, fault)
            if page.url != url and not page.redirect:
                own_fault = None if page.status is Status.OK else fault
                self._checker.learn(page.url, replace(response, hops=()), document, own_fault)
        if page.url == url and page.status is Status.OK and page.redirect is None:
            self._working.add(url)
            if self._kept > AMPLE_PLACES:
                self._checker.keep_first_place(url)
        self._add_links(page.links)

    def add_listed(self, sitemap: str, links: list[Link], refusals: dict[str, str]) -> None:
        """Take the entries of a sitemap, but for those that are known to work."""
        self._add_links([link for link in links if link.url not in self._working])

    async def add_stylesheets(self, home: str, options: CheckOptions, warn: Warn) -> None:
        """Read the site's own stylesheets, and those that they import. Another site's are for its owner to mend."""
        site, seen, room = site_of(host_of(home)), set[str](), MOST_STYLESHEETS
        while new := [url for url in self._stylesheets if url not in seen]:
            seen.update(new)
            own = [url for url in new if site_of(host_of(url)) == site and not options.excludes(url)]
            for links in await asyncio.gather(*(self._read_stylesheet(url, options, warn) for url in own[:room])):
                self._add_links(links)
            if (room := room - len(own)) < 0:
                warn(f"only the first {MOST_STYLESHEETS:,} stylesheets were read", home)
                return

    async def _read_stylesheet(self, url: str, options: CheckOptions, warn: Warn) -> list[Link]:
        async def follow(hop: Hop) -> bool:
            return not options.excludes(hop.target)

        size = int(min(PAGE_SIZE, options.limits.document_size))
        response = await self._checker.client.fetch(
            url, body=lambda answer: size if answer.ok else challenge_size(answer), follow=follow
        )
        self._checker.learn(url, response, None)
        if response.code != 200 or response.content_type == "text/html":
            return []
        if response.truncated or response.failure:
            warn("the stylesheet could not be read to its end", without_credentials(url))
            return []
        resource = Resource.from_http(response.body, response.url, response.headers)
        resource.format = "css"
        try:
            return load(resource, Options(limits=options.limits)).links
        except LinksiftError as error:
            warn(error.cause, without_credentials(url))
            return []

    def _add_links(self, found: Sequence[Link]) -> None:
        self.uses.update(without_credentials(link.url) for link in found)
        sheets = (link.url.partition("#")[0] for link in found if link.kind is Kind.STYLESHEET)
        self._stylesheets.update((url, None) for url in sheets if url.startswith(WEB_PREFIXES))
        links = [link for link in found if self._has_room(link)]
        self._kept += len(links)
        self._checker.add(links, detached=True)

    def _has_room(self, link: Link) -> bool:
        most = 1 if self._kept > AMPLE_PLACES and link.url in self._working else MOST_PLACES
        self._places[link.url, link.kind] += 1
        return self._places[link.url, link.kind] <= most
