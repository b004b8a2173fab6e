"""The crawler: from the start page through the frontier, and then through the sitemaps."""

import os
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import AsyncExitStack, aclosing
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol, Self

from linksift.checking.options import CheckOptions
from linksift.checking.results import Verdict
from linksift.checking.soft_404 import MADE_UP_NAME
from linksift.checking.visits import SOFT_404, Visitor
from linksift.crawling.addresses import Scope, page_address
from linksift.crawling.fetching import Fetcher, Frontier, Lead, Visit
from linksift.crawling.options import CrawlOptions
from linksift.crawling.pages import Page, PageReader, redirect_page, refreshes_to
from linksift.crawling.robots import PoliteClient
from linksift.crawling.sitemaps import listed_pages
from linksift.crawling.state import State
from linksift.crawling.url_filter import UrlFilter
from linksift.errors import SourceError
from linksift.model import Document, Link
from linksift.net.downloading import refused
from linksift.net.policy import Policy
from linksift.net.response import Failure, Hop, Response
from linksift.urls.parts import host_of, site_of


class Arrival(NamedTuple):
    """An address that was asked for, and what came of it."""

    url: str
    response: Response
    pages: list[Page]
    """A record for each address on the way."""
    document: Document
    fault: Verdict | None
    """What is wrong with the last page, if its status code does not say so."""


class Observer(Protocol):
    """Sees what a crawl meets."""

    def add(self, arrival: Arrival) -> None:
        """Take a visit."""

    def add_listed(self, sitemap: str, links: list[Link], refusals: dict[str, str]) -> None:
        """Take the entries of a sitemap that lie inside the crawl, and why others must not be fetched."""


class Crawler:
    """Make one inside an event loop, and read `pages` once, inside `async with`."""

    def __init__(
        self,
        options: CrawlOptions,
        policy: Policy,
        *,
        state: str | os.PathLike[str] | None,
        warn: Callable[[str], None],
        omit: Callable[[str], None] | None = None,
        checks: CheckOptions | None = None,
    ) -> None:
        """`omit` is told, in place of `warn`, of the pages that are left out. `checks` says which links are checked."""
        self.home = options.start
        """The address of the folder that is crawled, once the start page has answered."""
        self.is_cut_short = False
        """Whether the limit on pages, or a sitemap that could not be read, kept it from some."""
        self.is_whole = False
        """Whether it has ended with no page left out for its depth, or by being cut short."""
        self._options = options
        self._checks = checks
        self._warn = omit or warn
        self._frontier = Frontier(options.max_pages)
        self._reader = PageReader(options.limits, policy.user_agent, obeys_nofollow=options.robots)
        self._closing = AsyncExitStack()
        kept = None if state is None else State(state, options.start, render=policy.render)
        if kept is not None:
            self._closing.callback(kept.close)
        self.kept_answers = len(kept or ())
        """The number of answers that an earlier run left in the state."""
        self.client = self._closing.push_async_exit(PoliteClient(policy, warn))
        self._fetcher = Fetcher(self.client, self._reader.body_size, kept)
        self._closing.push_async_callback(self._fetcher.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._closing.aclose()

    def __len__(self) -> int:
        """The number of pages that are known so far."""
        return len(self._frontier)

    async def pages(self, *observers: Observer) -> AsyncGenerator[Page, None]:
        """Yield each page, breadth first. Raises `SourceError` if the start cannot be fetched."""
        first = await self._first_visit()
        document = self._reader.document(first.response, is_start=True)
        pages, onward = self._read(first, document, None)
        scope = Scope.around(self._options.start, pages[-1].url, onward)
        moved = refreshes_to(pages[-1].url, pages[-1].links)
        if moved and not scope.holds(moved) and site_of(host_of(moved)) == site_of(host_of(scope.url)):
            scope = Scope.around(self._options.start, moved, [])
            self._obey(moved)
        self.home = scope.url
        url_filter = UrlFilter(self._options, scope, self.client, self._frontier)
        visitor = Visitor(partial(self._look_ahead, scope), self._options.limits, home=scope.url)
        async with aclosing(self._visits(first, scope, url_filter, observers)) as visits:
            async for visit in visits:
                if visit is not first:
                    document = self._reader.document(visit.response, is_start=False)
                fault = await visitor.visit(visit.lead.url, visit.response, document)
                if visit is not first or fault:
                    pages, onward = self._read(visit, document, fault)
                last = pages[-1]
                await url_filter.offer(onward, visit.lead._replace(url=last.url), redirected=last.redirect is not None)
                for observer in observers:
                    observer.add(Arrival(visit.lead.url, visit.response, pages, document, fault))
                for page in pages:
                    yield page
        self.is_cut_short |= self._frontier.overflowed
        self.is_whole = not (self.is_cut_short or url_filter.too_deep)
        for omission in url_filter.omissions():
            self._warn(omission)

    async def _first_visit(self) -> Visit:
        start = self._options.start
        self._frontier.take(start)
        self._obey(start)
        response = await self._fetcher.answer(
            start, self._claim_for_start, lambda answer: answer.ok, self._reader.start_size
        )
        if response.failure is Failure.VETOED:
            raise SourceError(
                f"it redirects to another site; to crawl that, start at {response.hops[-1].target}", start
            )
        if not (response.ok or response.body):
            raise refused(response, start)
        # The answer may come from the state, while the site is down or has closed its doors.
        if refusal := await self.client.refusal(response.url):
            raise SourceError(refusal, start)
        return Visit(Lead(start, 0), response)

    async def _claim_for_start(self, address: str) -> bool:
        """The start may move within its site, as to `www.`, but not to another, such as a login service."""
        if site_of(host_of(address)) != site_of(host_of(self._options.start)):
            return False
        self._obey(address)
        self._frontier.pass_over(address)
        return True

    def _obey(self, address: str) -> None:
        if self._options.robots:
            self.client.obey(address)

    async def _visits(
        self, first: Visit, scope: Scope, url_filter: UrlFilter, observers: Sequence[Observer]
    ) -> AsyncGenerator[Visit, None]:
        """Sitemaps come last, so that each page that links lead to has its true depth."""
        yield first
        async with aclosing(
            listed_pages(self.client, scope, self._options.start, self._options.limits, self._miss_sitemap)
        ) as lists:
            while True:
                while self._fetcher.has_room and (lead := self._frontier.next()):
                    self._fetcher.begin(lead, url_filter.claim)
                if self._fetcher:
                    if visit := await self._fetcher.next():
                        yield visit
                    continue
                # Once `depth` has cut a link, a listed page may be one that lies too deep.
                wanted = self._options.seeds and not (url_filter.too_deep or self._frontier.overflowed)
                listed = await anext(lists, None) if wanted else None
                if listed is None:
                    return
                sitemap, links = listed
                self.client.note_listed(link.url for link in links)
                await url_filter.offer((link.url for link in links), Lead(sitemap, 0))
                if observers:
                    inside = [link for link in links if (page_address(link.url) or "") in self._frontier]
                    refusals = url_filter.refusals(page_address(link.url) or "" for link in links)
                    for observer in observers:
                        observer.add_listed(sitemap, inside, refusals)

    async def _look_ahead(self, scope: Scope, url: str) -> Response:
        """Where a page refreshes to is looked at only inside the crawl, unless all links are to be checked."""

        def is_wanted(url: str) -> bool:
            address = page_address(url) or ""
            if not address or not scope.holds(address):
                return self._checks is not None and not self._checks.excludes(url)
            return self._options.wants(address) or address.endswith(MADE_UP_NAME)

        async def follow(hop: Hop) -> bool:
            return is_wanted(hop.target)

        return await self._fetcher.look_ahead(url, follow) if is_wanted(url) else Response(url, failure=Failure.VETOED)

    def _miss_sitemap(self, message: str) -> None:
        self.is_cut_short = True
        self._warn(message)

    def _read(self, visit: Visit, document: Document, fault: Verdict | None) -> tuple[list[Page], list[str]]:
        """Return a record for each address on a visit's way, and the URLs that the last one leads to."""
        lead, response = visit
        last = page_address(response.url)
        pages: dict[str, Page] = {}
        for hop in response.hops:
            address = page_address(hop.url) or hop.url
            if address != last:
                pages[address] = redirect_page(lead._replace(url=address), hop)
                lead = lead._replace(parent=address)
        lead = lead._replace(url=last or lead.url, parent=visit.lead.parent if last == visit.lead.url else lead.parent)
        if response.failure is Failure.VETOED:
            page, onward = redirect_page(lead, response.hops[-1]), [response.hops[-1].target]
        else:
            # Where all else redirects to one page, the fault is the redirect's, and the page may be sound.
            is_redirects = bool(pages) and fault is not None and fault.reason == SOFT_404
            page, onward = self._reader.read(lead, response, document, None if is_redirects else fault)
        first, *rest = *pages.values(), page
        if fault and first.redirect and fault.reason == SOFT_404:
            first = replace(first, status=fault.status, reason=fault.reason)
        return [first, *rest], onward
