"""Run groups of inputs on local processes or on a Dask cluster, and put what they write into the table."""

import logging
import pickle
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

from linksift.batch.folder import OutputFolder
from linksift.batch.inputs import Input, grouped
from linksift.batch.reports import Totals
from linksift.errors import LinksiftError, SourceError
from linksift.lazy import importing
from linksift.pool import End, Pool, Send

Task = Callable[[], Any]
"""It must pickle. A `_Reading` is also asked for its progress."""
OnPages = Callable[[int], object]
"""Is told, from any thread, how many more pages have been read."""
Outcomes = Iterator[tuple[int, Any]]
"""The index of each task as it ends, with its result, or with None if its workers died at every try."""

_RETRIES = 2
_SECONDS_BETWEEN_COUNTS = 1.0
_KILLS_WORKERS = "every worker that read it crashed, or ran out of memory"


class Workers(NamedTuple):
    """How many tasks can run at once, and the function that runs some."""

    number: int
    run: Callable[[Sequence[Task]], Outcomes]


class _Reading(partial[Totals]):
    """`extract_to_parquet` with every argument bound but `progress`."""


class _Ended(NamedTuple):
    result: Any


def run_groups(
    extract: Callable[..., Totals], inputs: Sequence[Input], folder: OutputFolder, workers: Workers
) -> Iterator[Totals]:
    """Yield the totals of each group as it is finished. `extract` is `extract_to_parquet` with its options."""
    groups = grouped(inputs, workers.number)
    try:
        while groups:
            halves = []
            for index, totals in workers.run([_Reading(extract, group, folder.draft_for(group)) for group in groups]):
                group = groups[index]
                if totals is not None:
                    folder.publish(group)
                    yield totals
                elif len(group) == 1:
                    yield Totals(inputs=1, errors={group[0].name: _KILLS_WORKERS})
                else:
                    # Halving finds the input at fault, and saves the others.
                    halves += [group[: len(group) // 2], group[len(group) // 2 :]]
            groups = halves
    except LinksiftError:
        folder.check_owned()  # A later run deletes this one's drafts, and is then the real cause.
        raise


@contextmanager
def local_workers(processes: int, on_pages: OnPages) -> Iterator[Workers]:
    """Give workers on this machine, which end with the block."""

    def run(tasks: Sequence[Task]) -> Outcomes:
        for index, task in enumerate(tasks):
            pool.submit(index, task)
        deaths: Counter[int] = Counter()
        finished: dict[int, Any] = {}
        left = len(tasks)
        while left:
            for index, message in pool.receive():
                if message is End.KILLED and deaths[index] < _RETRIES:
                    deaths[index] += 1
                    pool.submit(index, tasks[index])
                elif isinstance(message, End):
                    left -= 1
                    yield index, finished.pop(index, None)
                elif isinstance(result := pickle.loads(message), LinksiftError):
                    raise result
                elif isinstance(result, _Ended):
                    finished[index] = result.result
                else:
                    on_pages(result)

    with closing(Pool(_run_locally, processes)) as pool:
        yield Workers(processes, run)


@contextmanager
def dask_workers(address: str, timeout: float, on_pages: OnPages) -> Iterator[Workers]:
    """Give the workers of the scheduler at `address`. The cluster goes on running after the block."""
    with importing("cluster", "--scheduler"):
        from distributed import Client, KilledWorker, as_completed

    topic = f"linksift-{uuid4().hex}"

    def run(tasks: Sequence[Task]) -> Outcomes:
        indexes: dict[str, int] = {}
        running: Any = as_completed(loop=client.loop)  # type: ignore[no-untyped-call]
        for index, task in enumerate(tasks):
            future = client.submit(_run_on_dask, topic, task, pure=False)
            indexes[future.key] = index
            running.add(future)
        for future in running:
            result = result_of(future)
            # Dask would compute a result that is still held all over again, if the worker that has it went away.
            future.release()
            yield indexes[future.key], result

    def result_of(future: Any) -> Any:
        try:
            return future.result()
        except KilledWorker:  # The scheduler has already tried it again.
            return None
        except MemoryError:
            return None
        except LinksiftError:
            raise
        except Exception as error:
            if future.cancelled():
                raise LinksiftError("the cluster gave up the work; run the command again to go on") from None
            raise LinksiftError(f"a worker failed ({error!r})") from None

    try:
        client: Any = Client(address, timeout=timeout, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise SourceError(f"no Dask scheduler could be reached there ({error})", address) from None
    with _without_tracebacks(logging.getLogger("distributed.client")), client:
        client.subscribe_topic(topic, lambda event: on_pages(event[1]))
        yield Workers(max(1, sum(client.nthreads().values())), run)


@contextmanager
def _without_tracebacks(logger: logging.Logger) -> Iterator[None]:
    """Dask logs several when its scheduler goes away, which the run reports as an error of its own."""

    def has_none(record: logging.LogRecord) -> bool:
        return not record.exc_info

    logger.addFilter(has_none)
    try:
        yield
    finally:
        logger.removeFilter(has_none)


def _run_locally(task: Task, send: Send) -> None:
    """Send counts of pages, and then the result or an error."""
    try:
        send(_Ended(_run_counting_pages(task, send)))
    except LinksiftError as error:
        send(error)
    except MemoryError:
        raise SystemExit(1) from None  # Dying makes the run look for the input at fault.
    except Exception as error:
        send(LinksiftError(f"a worker failed ({error!r})"))


def _run_on_dask(topic: str, task: Task) -> Any:
    with importing():
        from distributed import get_worker

    return _run_counting_pages(task, partial(get_worker().log_event, topic))


def _run_counting_pages(task: Task, on_pages: OnPages) -> Any:
    if not isinstance(task, _Reading):
        return task()
    pages, due = 0, time.monotonic() + _SECONDS_BETWEEN_COUNTS

    def count() -> None:
        nonlocal pages, due
        pages += 1
        if time.monotonic() >= due:
            on_pages(pages)
            pages, due = 0, time.monotonic() + _SECONDS_BETWEEN_COUNTS

    totals = task(progress=count)
    on_pages(pages)
    return totals
