"""What a run needs of its workers, whether they are local processes or a cluster's."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from linksift.batch.reports import Totals

Task = Callable[..., Totals]
"""`extract_to_parquet` with every argument bound but `progress`."""
OnPages = Callable[[int], object]
"""Is told, from any thread, how many more pages have been read."""

_SECONDS_BETWEEN_COUNTS = 1.0


class Workers(NamedTuple):
    """A task whose worker dies is tried again. If that keeps happening, its future raises `killed`."""

    number: int
    submit: Callable[[Task], Future[Totals]]
    killed: type[Exception]


def counting_pages(task: Task, tell: OnPages) -> Totals:
    """Do a task in a worker, and now and then `tell` the command how far it has come."""
    pages, due = 0, time.monotonic() + _SECONDS_BETWEEN_COUNTS

    def count() -> None:
        nonlocal pages, due
        pages += 1
        if time.monotonic() >= due:
            tell(pages)
            pages, due = 0, time.monotonic() + _SECONDS_BETWEEN_COUNTS

    totals = task(progress=count)
    tell(pages)
    return totals
