"""How long the download of an archive waits for its server.

Common Crawl answers 503 to everyone when it is busy. Its advice is to try 1,000 times, at most once a second:
https://status.commoncrawl.org/. Its own cc-downloader waits up to an hour between two tries.
"""

import logging
import random

BUSY_RETRIES = 1000
OTHER_RETRIES = 4
SHORTEST_WAIT = 1.0
LONGEST_WAIT = 3600.0

_MOST_DOUBLINGS = {True: 2, False: 4}
_FIRST_WARNING = 5
_WARNINGS_APART = 100
_LONG_WAIT = 30


class Patience:
    """For one download, whose `source` may be shown. Only the tries since its last progress count."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._retries = {True: 0, False: 0}

    def renew(self) -> None:
        """Note that more of the file has come."""
        self._retries[True] = self._retries[False] = 0

    def wait_after(self, cause: str, *, busy: bool, asked: float = 0) -> float | None:
        """Return the seconds until the next try, or None to give up. `asked` is what `Retry-After` says."""
        retries = self._retries[busy]
        if retries >= (BUSY_RETRIES if busy else OTHER_RETRIES) or asked > LONGEST_WAIT:
            return None
        self._retries[busy] += 1
        wait = max(asked, SHORTEST_WAIT * 2.0 ** min(retries, _MOST_DOUBLINGS[busy]) * random.uniform(1, 1.5))
        if asked >= _LONG_WAIT or retries % _WARNINGS_APART == _FIRST_WARNING:
            logging.getLogger("linksift").warning("linksift: %s: %s; trying again in %.0f s", self._source, cause, wait)
        return wait
