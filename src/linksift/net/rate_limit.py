"""When a request may start: the limits in all and for each host, delays, and waits before a retry."""

import asyncio
import random
import time
from datetime import UTC
from email.utils import parsedate_to_datetime

from linksift.net.policy import Policy
from linksift.net.response import TOO_MANY_REQUESTS, Failure, Response

_TEMPORARY_FAILURES = {Failure.LOOKUP, Failure.UNREACHABLE, Failure.TIMEOUT, Failure.DROPPED}
_TEMPORARY_CODES = {408, TOO_MANY_REQUESTS, *range(500, 600)} - {501, 505}

# A host that says 429 gets its requests spaced: twice as far at each refusal, a little closer at each answer.
_MIN_SPACING = 0.1
_MAX_SPACING = 2.0
_SPACING_DECAY = 0.95

MAX_FAILING_URLS = 16
"""After this many URLs in a row fail at every try, a host gets no more retries until it answers well."""


class Host:
    """The rate limit of one host. A request holds one of its `slots` through all retries.

    `async with` waits for the host's turn, and holds one of the slots that all hosts share.
    """

    def __init__(self, policy: Policy, shared_slots: asyncio.Semaphore) -> None:
        self.slots = asyncio.Semaphore(policy.host_concurrency)
        self.delay = policy.delay
        self.requests = 0
        """Those that wait or are in flight."""
        self._policy = policy
        self._shared_slots = shared_slots
        self._queue = asyncio.Lock()
        self._last_start = self._paused_until = float("-inf")
        self._spacing = 0.0
        self._failing_urls = 0

    async def __aenter__(self) -> None:
        # One request of each host waits for a slot at a time, so hosts take turns.
        async with self._queue:
            while True:
                if (wait := self._wait()) > 0:
                    await asyncio.sleep(wait)
                await self._shared_slots.acquire()
                if self._wait() <= 0:
                    break
                self._shared_slots.release()
            self._last_start = time.monotonic()

    async def __aexit__(self, *_: object) -> None:
        self._shared_slots.release()

    def retry_wait(self, response: Response, attempt: int, persist: bool) -> float | None:
        """Learn from the outcome of try number `attempt` (from 0). Return the wait before the next, or None to stop."""
        if not is_temporary(response):
            self._failing_urls = 0
            self._spacing *= _SPACING_DECAY
            return None
        asked = retry_after(response.headers.get("Retry-After", ""))
        if self._failing_urls >= MAX_FAILING_URLS or asked > self._policy.max_wait:
            self._spacing = 0.0
            return None
        backoff = min(self._policy.backoff * 2.0 ** min(attempt, 30) * random.uniform(0.5, 1.5), self._policy.max_wait)
        limited = response.code == TOO_MANY_REQUESTS
        if limited or asked:
            self._pause(asked or backoff)
        if not (persist or limited):
            return None
        if attempt >= self._policy.retries:
            self._failing_urls += 1
            return None
        return asked or backoff

    def _pause(self, seconds: float) -> None:
        now = time.monotonic()
        if now >= self._paused_until:
            self._spacing = min(max(2 * self._spacing, _MIN_SPACING), _MAX_SPACING)
        self._paused_until = max(self._paused_until, now + seconds)

    def _wait(self) -> float:
        return max(self._paused_until, self._last_start + max(self.delay, self._spacing)) - time.monotonic()


def is_temporary(response: Response) -> bool:
    """Tell whether another try may go better."""
    return response.failure in _TEMPORARY_FAILURES or response.code in _TEMPORARY_CODES


def retry_after(value: str) -> float:
    """Return the seconds that a `Retry-After` header asks for, as a number or a date; 0 if it is neither."""
    try:
        return max(0.0, float(value))
    except ValueError:
        pass
    try:
        date = parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return 0.0
    return max(0.0, date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time())
