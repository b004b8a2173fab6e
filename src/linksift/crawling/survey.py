"""What a crawl has learnt of a site: its pages in brief, and what links to each."""

from collections import Counter
from sys import intern
from typing import NamedTuple

from linksift.checking.results import Status
from linksift.checking.visits import refresh_of
from linksift.crawling.addresses import page_address
from linksift.crawling.crawler import Arrival
from linksift.crawling.pages import Page, is_translation, leads_on, translations_in_headers
from linksift.model import Kind, Link
from linksift.model.document import NEEDS_SCRIPTS
from linksift.urls.parts import without_credentials

MOST_REFERRERS = 20
"""Of one address. A link in a site's menu stands on every page."""

_LONGEST_TITLE = 300
_LOADED = (Kind.IMAGE, Kind.MEDIA, Kind.SCRIPT, Kind.STYLESHEET, Kind.FONT, Kind.FRAME, Kind.OBJECT, Kind.FORM)


class Facts(NamedTuple):
    """A `Page` without its links."""

    status: Status
    reason: str
    title: str
    redirect: str | None
    refresh: str
    canonical: str | None
    indexable: bool
    is_shown: bool
    """Whether it is an HTML page that works, and that its visitor stays on."""
    needs_script: bool
    is_linked: bool
    """Whether links led to it from the start, and not only a sitemap."""


class Referrers:
    """The first pages that have a link to each address, and the number of all."""

    def __init__(self) -> None:
        self.first: dict[str, list[str]] = {}
        self._more: Counter[str] = Counter()

    def add(self, address: str, page: str) -> None:
        """Take a link. Each page gives an address once."""
        pages = self.first.setdefault(address, [])
        if len(pages) < MOST_REFERRERS:
            pages.append(page)
        else:
            self._more[address] += 1

    def count(self, address: str) -> int:
        """Return the number of pages that link to an address."""
        return len(self.first.get(address, ())) + self._more[address]


class Survey:
    """An observer of a crawl. All keys are a `page_address`, but for those of `insecure`."""

    def __init__(self) -> None:
        self.pages: dict[str, Facts] = {}
        self.referrers = Referrers()
        self.insecure = Referrers()
        """What `https` pages load, or send forms to, by `http`."""
        self.translations: dict[str, tuple[str, ...]] = {}
        self.listed: dict[str, str] = {}
        """The first sitemap that lists each address."""
        self.refused: dict[str, str] = {}
        """Why a listed address was not fetched."""
        self._has_read_sitemap = False

    def add(self, arrival: Arrival) -> None:
        """Take a visit."""
        page, document = arrival.pages[-1], arrival.document
        refresh = refresh_of(arrival.response, document)
        stays = document.format == "html" and not refresh
        for each in arrival.pages:
            is_shown = stays and each.status is Status.OK and each.redirect is None
            self.pages[each.url] = self._facts(each, is_shown, refresh)
        # An error page has the site's menu, but no one needs to mend that there.
        if page.status is not Status.OK:
            return
        for address in self._addresses([link.url for link in page.links if link.absolute and leads_on(link)]):
            if address != page.url:
                self.referrers.add(address, page.url)
        named = [link.url for link in page.links if link.rel and link.element == "link" and is_translation(link)]
        if translations := self._addresses(named + translations_in_headers(arrival.response)):
            self.translations[page.url] = translations
        if page.url.startswith("https:"):
            for url in dict.fromkeys(link.url for link in page.links if _is_insecure(link)):
                self.insecure.add(without_credentials(url), page.url)

    def add_listed(self, sitemap: str, links: list[Link], refusals: dict[str, str]) -> None:
        """Take the entries of a sitemap."""
        self._has_read_sitemap = True
        self.refused |= refusals
        for address in (*self._addresses([link.url for link in links]), *refusals):
            self.listed.setdefault(address, sitemap)

    def way_from(self, address: str) -> list[str]:
        """Return an address and each that it redirects to in turn. A loop ends with the first that comes again."""
        way = [address]
        while (facts := self.pages.get(way[-1])) and facts.redirect and way[-1] not in way[:-1]:
            way.append(page_address(facts.redirect) or facts.redirect)
        return way

    def outcome(self, address: str) -> tuple[Status, str]:
        """Return how a link to an address fares, and why: as its redirects end, or else as the first of them is."""
        way = self.way_from(address)
        if way[-1] in way[:-1]:
            return Status.DEAD, "redirect loop"
        known = [facts for each in way if (facts := self.pages.get(each))]
        if not known:
            return Status.SKIPPED, "not crawled"
        facts = next((each for each in known if each.status in (Status.DEAD, Status.UNSURE)), known[0])
        return facts.status, facts.reason

    def _facts(self, page: Page, is_shown: bool, refresh: str) -> Facts:
        canonical = None if page.canonical == page.url else page.canonical
        return Facts(
            page.status,
            intern(page.reason),
            page.title[:_LONGEST_TITLE],
            page.redirect,
            refresh,
            canonical,
            page.indexable,
            is_shown,
            NEEDS_SCRIPTS in page.problems,
            not self._has_read_sitemap,
        )

    def _addresses(self, urls: list[str]) -> tuple[str, ...]:
        known = self.referrers.first
        addresses = (url if url in known else page_address(url) for url in dict.fromkeys(urls))
        return tuple(intern(address) for address in dict.fromkeys(addresses) if address)


def _is_insecure(link: Link) -> bool:
    is_loaded = link.kind in _LOADED and link.element != "meta" and link.attribute not in ("ping", "pluginspage")
    return is_loaded and link.url.startswith("http:")
