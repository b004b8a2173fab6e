"""Workers on this machine. A thread looks after each process, so a death costs only the task that ran there."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from queue import LifoQueue
from threading import Event

from linksift.batch.reports import Totals
from linksift.batch.workers import OnPages, Task, Workers, counting_pages
from linksift.errors import LinksiftError
from linksift.processes import Worker

_RETRIES = 2
_SECONDS_TO_NOTICE_THE_END = 0.1


class KilledError(Exception):
    """Every process that was given the task died, or the pool was closed."""


@contextmanager
def local_pool(processes: int, on_pages: OnPages) -> Iterator[Workers]:
    """Give workers that start when they are needed, and end with the block or with this process."""
    closed = Event()
    seats = [_Seat(on_pages, closed) for _ in range(processes)]
    idle: LifoQueue[_Seat] = LifoQueue()
    for seat in seats:
        idle.put(seat)

    def run(task: Task) -> Totals:
        seat = idle.get()
        try:
            return seat.run(task)
        finally:
            idle.put(seat)

    threads = ThreadPoolExecutor(processes)
    try:
        yield Workers(processes, lambda task: threads.submit(run, task), KilledError)
    finally:
        closed.set()
        threads.shutdown(cancel_futures=True)
        for seat in seats:
            seat.vacate()


class _Seat:
    """The place of one process, which gets an heir if it dies."""

    def __init__(self, on_pages: OnPages, closed: Event) -> None:
        self._on_pages = on_pages
        self._closed = closed
        self._worker: Worker | None = None

    def run(self, task: Task) -> Totals:
        for _ in range(1 + _RETRIES):
            self._worker = self._worker or Worker(_work)
            self._worker.give(task)
            with suppress(EOFError, OSError):
                return self._outcome(self._worker.connection)
            self.vacate()
        raise KilledError

    def vacate(self) -> None:
        if self._worker:
            self._worker.stop()
            self._worker = None

    def _outcome(self, connection: Connection) -> Totals:
        while not self._closed.is_set():
            if connection.poll(_SECONDS_TO_NOTICE_THE_END):
                message = connection.recv()
                if isinstance(message, Totals):
                    return message
                if isinstance(message, LinksiftError):
                    raise message
                self._on_pages(message)
        raise KilledError


def _work(task: Task, connection: Connection) -> None:
    """Send counts of pages, and then the totals or an error."""
    try:
        connection.send(counting_pages(task, connection.send))
    except LinksiftError as error:
        connection.send(error)
    except MemoryError:
        raise SystemExit(1) from None  # As if the system had ended it: the input at fault is then sought.
    except Exception as error:
        connection.send(LinksiftError(f"a worker failed ({error!r})"))
