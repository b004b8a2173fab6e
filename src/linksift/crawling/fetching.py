"""The queue of a crawl, and its answers: from the state or the network, several at once, in the order of asking."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, NamedTuple

from linksift.checking.results import Status
from linksift.checking.verdicts import judge
from linksift.crawling.addresses import page_address
from linksift.limits import MIB
from linksift.net.client import Client, Follow
from linksift.net.response import Failure, Hop, Response
from linksift.net.transport import BodySize


class Lead(NamedTuple):
    """A page, and how the crawl came to it."""

    url: str
    depth: int
    parent: str | None = None
    calendar_steps: int = 0


class Frontier:
    """A queue that gives out at most `max_pages` addresses."""

    def __init__(self, max_pages: int) -> None:
        self.overflowed = False
        """Whether a page was left out for want of room."""
        self._room = max_pages
        self._queue: deque[Lead] = deque()
        self._waiting: set[str] = set()
        self._taken: set[str] = set()

    def __contains__(self, url: str) -> bool:
        return url in self._taken or url in self._waiting

    def __len__(self) -> int:
        """The pages that were given out, and those that will be."""
        return len(self._taken) + min(len(self._waiting), self._room)

    @property
    def is_full(self) -> bool:
        """Whether one more page would never have its turn."""
        return len(self._waiting) >= self._room

    def add(self, lead: Lead, *, first: bool = False) -> None:
        """Let a new page wait, behind the others unless it comes `first`."""
        self._waiting.add(lead.url)
        self._queue.insert(0 if first else len(self._queue), lead)

    def next(self) -> Lead | None:
        """Give out the page whose turn it is."""
        while self._queue:
            lead = self._queue.popleft()
            if self.take(lead.url):
                return lead
        return None

    def take(self, url: str) -> bool:
        """Give out an address, in its turn or not, unless it was given out before or there is no room."""
        if url in self._taken:
            return False
        if not self._room:
            self.overflowed = True
            return False
        self._room -= 1
        self.pass_over(url)
        return True

    def pass_over(self, url: str) -> None:
        """Never give out this address, and do not count it."""
        self._waiting.discard(url)
        self._taken.add(url)


if TYPE_CHECKING:
    from linksift.crawling.state import State

Claim = Callable[[str], Awaitable[bool]]
"""Says whether a redirect may lead on to a page, which is then this visit's to report."""

# How far the crawl runs ahead of a slow page.
_MOST_AHEAD = 1000
_MOST_BYTES_AHEAD = 16 * MIB


class Visit(NamedTuple):
    """A lead, and what came of it."""

    lead: Lead
    response: Response


class Fetcher:
    """Visits come out in the order in which they were begun, so depths are exact whichever answer is first."""

    def __init__(self, client: Client, body_size: BodySize, state: "State | None") -> None:
        self._client = client
        self._body_size = body_size
        self._state = state
        self._visits: deque[asyncio.Task[Visit]] = deque()
        self._running = self._bytes = 0
        self._changed = asyncio.Event()
        self._early: dict[str, Response] = {}

    def __len__(self) -> int:
        return len(self._visits)

    @property
    def has_room(self) -> bool:
        """Whether to `begin` another visit."""
        is_far_ahead = len(self._visits) >= _MOST_AHEAD or self._bytes >= _MOST_BYTES_AHEAD
        return not is_far_ahead and self._running < self._client.policy.host_concurrency

    def begin(self, lead: Lead, claim: Claim) -> None:
        """Begin a visit."""
        self._running += 1
        self._visits.append(asyncio.create_task(self._visit(lead, claim)))

    async def next(self) -> Visit | None:
        """Return the oldest visit; or None, if a later one ends first and so makes room."""
        if not self._visits[0].done():
            self._changed.clear()
            await self._changed.wait()
        if not self._visits[0].done():
            return None
        visit = self._visits.popleft().result()
        self._bytes -= len(visit.response.body)
        return visit

    async def close(self) -> None:
        """Abandon the visits that are under way."""
        for visit in self._visits:
            visit.cancel()
        await asyncio.gather(*self._visits, return_exceptions=True)

    async def look_ahead(self, url: str, follow: Follow) -> Response:
        """Return an answer out of turn. It is kept for the page's own visit, which may come later."""
        if self._state is not None and (kept := self._state.get(url)) and not kept.failure:
            return kept
        response = self._early.get(url) or await self._client.fetch(url, body=self._body_size, follow=follow)
        if not response.failure and sum(len(each.body) for each in self._early.values()) < _MOST_BYTES_AHEAD:
            self._early[url] = response
            if len(self._early) > _MOST_AHEAD:
                del self._early[next(iter(self._early))]
        return response

    async def answer(self, url: str, claim: Claim, keeps: Callable[[Response], bool], body: BodySize) -> Response:
        """Return the answer after the redirects that `claim` allows. The state stores it if `keeps` agrees."""
        claimed = {url}

        async def follow(hop: Hop) -> bool:
            address = page_address(hop.target)
            if address and (address in claimed or await claim(address)):
                claimed.add(address)
                return True
            return False

        if self._state is not None and (kept := self._state.get(url)):
            return await _retraced(kept, follow)
        if early := self._early.pop(url, None):
            response = await _retraced(early, follow)
        else:
            response = await self._client.fetch(url, body=body, follow=follow)
        if self._state is not None and keeps(response):
            self._state.put(url, response)
        return response

    async def _visit(self, lead: Lead, claim: Claim) -> Visit:
        try:
            response = await self.answer(lead.url, claim, _is_settled, self._body_size)
            self._bytes += len(response.body)
            return Visit(lead, response)
        finally:
            self._running -= 1
            self._changed.set()


async def _retraced(kept: Response, follow: Follow) -> Response:
    """Take the redirects of a kept answer again, and stop where this run would."""
    followed = kept.hops[:-1] if kept.failure else kept.hops
    for count, hop in enumerate(followed, 1):
        if not await follow(hop):
            return Response(hop.url, hop.code, hops=kept.hops[:count], failure=Failure.VETOED)
    return kept


def _is_settled(response: Response) -> bool:
    """What may have been a passing fault is not kept, so that a resumed crawl tries it again."""
    if response.failure or response.problems:
        return response.failure is Failure.VETOED
    return judge(response, ()).status is not Status.UNSURE
