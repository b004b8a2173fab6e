"""What a visitor meets behind a good status code: a refresh that leads nowhere, or an error page."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Container

from linksift.checking.bodies import page_in
from linksift.checking.moves import is_home
from linksift.checking.results import Status, Verdict
from linksift.checking.soft_404 import MADE_UP_NAME, Looks, is_like, lands_alike
from linksift.checking.verdicts import judge
from linksift.formats.html.refresh import NEVER, refresh_delay
from linksift.limits import Limits
from linksift.model import Document, Kind, Link
from linksift.model.document import is_built_by_scripts
from linksift.net.response import Failure, Response
from linksift.net.targets import WEB_PREFIXES
from linksift.urls.parts import without_credentials

Get = Callable[[str], Awaitable[Response]]

SOFT_404 = "a soft 404: the host answers a made-up address with the same page"
MOST_REFRESHES = 5
LONGEST_REFRESH = 30
"""Seconds. A later one ends a session, or reloads the news, and is no redirect."""

_SAME_SHELL = "the host answers any address with this page, which scripts build"
_BROKEN = (Status.DEAD, Status.UNSURE)


class Visitor:
    """Asks each host once for a made-up address, in its top folder or in `home`."""

    def __init__(self, get: Get, limits: Limits, accepted: Container[int] = (), home: str = "") -> None:
        """`home` is the address of the folder that is crawled. A crawl names the pages that scripts build itself."""
        self._get = get
        self._limits = limits
        self._accepted = accepted
        self._home = home
        self._made_up: dict[str, Looks | None] = {}
        self._asking: dict[str, asyncio.Lock] = {}

    async def visit(self, asked: str, response: Response, document: Document | None) -> Verdict | None:
        """Return what is wrong with the answer for `asked`, or with one that it sends its visitor on to."""
        if response.failure is Failure.VETOED and response.hops and self._home:
            return await self._fault_of_redirect(asked, response)
        if judge(response, self._accepted).status in _BROKEN or not response.ok:
            return None
        way = [response.url]
        while document and document.format == "html":
            if reason := await self._doubt_of(asked, response, document):
                return _fault(Status.UNSURE, reason, response, way)
            target = refresh_of(response, document)
            if not target:
                break
            if target in way or len(way) > MOST_REFRESHES:
                # A page may send its visitor away once, and remember that in the browser.
                return _fault(Status.UNSURE, "its refreshes do not end", response, way)
            asked, response = target, await self._get(target)
            way.append(without_credentials(target))
            verdict = judge(response, self._accepted)
            if verdict.status in _BROKEN:
                return _fault(verdict.status, verdict.reason, response, way)
            document = page_in(response, self._limits)
        return None

    async def _fault_of_redirect(self, asked: str, response: Response) -> Verdict | None:
        """A crawl stops at a redirect to a page that it has had, which may be the one that all else leads to."""
        made_up, target = await self._made_up_at(self._home), response.hops[-1].target
        if made_up and not self._is_home(asked) and lands_alike(made_up, asked, target):
            return Verdict(Status.UNSURE, SOFT_404, response.code, target)
        return None

    def _is_home(self, url: str) -> bool:
        return is_home(url) or bool(self._home and re.fullmatch(rf"{re.escape(self._home[:-1])}/?(?:index\.\w+)?", url))

    async def _doubt_of(self, asked: str, response: Response, document: Document) -> str:
        asked = without_credentials(asked)
        if self._is_home(asked):
            return ""
        made_up = await self._made_up_at(asked)
        if not (made_up and is_like(made_up, asked, response, document)):
            return ""
        if response.problems or is_built_by_scripts(document):  # Then every page looks the same.
            return "" if self._home else _SAME_SHELL + "; --render runs them" * (not response.rendered)
        return SOFT_404

    async def _made_up_at(self, address: str) -> Looks | None:
        """Return the looks of what the host of an address says for a made-up one, unless that is a proper error."""
        top = "/".join(address.split("/", 3)[:3]) + "/"
        async with self._asking.setdefault(top, asyncio.Lock()):
            if top not in self._made_up:
                url = (self._home if self._home.startswith(top) else top) + MADE_UP_NAME
                response = await self._get(url)
                document = page_in(response, self._limits) if response.ok else None
                self._made_up[top] = Looks.of(url, response, document) if document else None
        return self._made_up[top]


def refresh_of(response: Response, document: Document) -> str:
    """Return the other page to which one soon sends a visitor whose browser runs scripts, or ""."""
    for link in document.links:
        if link.kind is Kind.REDIRECT and _delay(link, response) <= LONGEST_REFRESH:
            target = link.url.partition("#")[0]
            return target if target.startswith(WEB_PREFIXES) and target != response.url else ""
    return ""


def _delay(link: Link, response: Response) -> float:
    if link.part != "Refresh":
        return NEVER if link.part else refresh_delay(link)
    found = re.match(r"\s*(\d{0,9})", response.headers.get("Refresh", ""))
    return float(found[1] or 0) if found else 0


def _fault(status: Status, reason: str, response: Response, way: list[str]) -> Verdict | None:
    if len(way) > 1:
        return Verdict(status, f"{reason}, after a refresh", response.code, response.url)
    return Verdict(status, reason, response.code, response.url if response.hops else None)
