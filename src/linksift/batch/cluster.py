"""Workers of a Dask cluster, whose scheduler hands out the tasks and retries those of a dead worker."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import uuid4

from linksift.batch.reports import Totals
from linksift.batch.workers import SECONDS_BETWEEN_COUNTS, OnPages, Task, Workers
from linksift.errors import SourceError
from linksift.formats.extras import needing

with needing("cluster", "--scheduler"):
    from distributed import Client, KilledWorker, get_worker


@contextmanager
def dask_cluster(address: str, timeout: float, on_pages: OnPages) -> Iterator[Workers]:
    """Give the workers of the scheduler at `address`. The cluster goes on running after the block."""
    try:
        client: Any = Client(address, timeout=timeout, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise SourceError(f"no Dask scheduler could be reached there ({error})", address) from None
    with client:
        topic = f"linksift-{uuid4().hex}"
        client.subscribe_topic(topic, lambda event: on_pages(event[1]))
        executor = client.get_executor(pure=False)
        threads = max(1, sum(client.nthreads().values()))
        yield Workers(threads, partial(executor.submit, _extract_links, topic), KilledWorker)


def _extract_links(topic: str, task: Task) -> Totals:
    counter = _PageCounter(topic)
    totals = task(progress=counter.count)
    counter.send()
    return totals


class _PageCounter:
    def __init__(self, topic: str) -> None:
        self._topic = topic
        self._pages = 0
        self._due = time.monotonic() + SECONDS_BETWEEN_COUNTS

    def count(self) -> None:
        self._pages += 1
        if time.monotonic() >= self._due:
            self.send()

    def send(self) -> None:
        get_worker().log_event(self._topic, self._pages)
        self._pages = 0
        self._due = time.monotonic() + SECONDS_BETWEEN_COUNTS
