"""The pages that wait for their turn, each only once."""

from collections import deque
from typing import NamedTuple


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
