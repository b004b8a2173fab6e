"""Workers on this machine.

When a process dies, the standard pool fails every task that it has. So each worker is a pool of one
process, and a death costs only the task that was running there.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from ctypes import c_int64
from multiprocessing.connection import Connection
from queue import LifoQueue

from linksift.batch.reports import Totals
from linksift.batch.workers import SECONDS_BETWEEN_COUNTS, OnPages, Task, Workers

_RETRIES = 2
# Forking is unsafe once a thread has run.
_SPAWN = multiprocessing.get_context("spawn")


@contextmanager
def local_pool(processes: int, on_pages: OnPages) -> Iterator[Workers]:
    """Give workers that start when they are needed, and end with the block or with this process."""
    lifeline, held_end = _SPAWN.Pipe(duplex=False)
    workers = [_Worker(lifeline, held_end, on_pages) for _ in range(processes)]
    idle: LifoQueue[_Worker] = LifoQueue()
    for worker in workers:
        idle.put(worker)

    def run(task: Task) -> Totals:
        worker = idle.get()
        try:
            return worker.run(task)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(processes)
    try:
        yield Workers(processes, lambda task: threads.submit(run, task), BrokenProcessPool)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        held_end.close()
        threads.shutdown()
        for worker in workers:
            worker.stop()
        lifeline.close()


class _Worker:
    def __init__(self, lifeline: Connection, held_end: Connection, on_pages: OnPages) -> None:
        self._lifeline = lifeline
        self._held_end = held_end
        self._on_pages = on_pages
        # Shared without a lock, which a killed process could take with it.
        self._pages = _SPAWN.RawValue(c_int64)
        self._told = 0
        self._pool: ProcessPoolExecutor | None = None

    def run(self, task: Task) -> Totals:
        for _ in range(_RETRIES):
            try:
                return self._attempt(task)
            except BrokenProcessPool:
                if self._held_end.closed:
                    raise
        return self._attempt(task)

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None

    def _attempt(self, task: Task) -> Totals:
        self._pool = self._pool or ProcessPoolExecutor(1, _SPAWN, _start, (self._lifeline, self._pages))
        # Ctrl-C is for the command to handle. A process inherits this thread's mask, so even its imports are safe.
        if hasattr(signal, "pthread_sigmask"):
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            future = self._pool.submit(_run, task)
            while wait([future], SECONDS_BETWEEN_COUNTS).not_done:
                self._tell_pages()
            self._tell_pages()
            return future.result()
        except BrokenProcessPool:
            self.stop()
            raise

    def _tell_pages(self) -> None:
        pages = self._pages.value
        self._on_pages(pages - self._told)
        self._told = pages


# The rest runs in a worker's process.

_pages = c_int64()


def _start(lifeline: Connection, pages: c_int64) -> None:
    global _pages
    _pages = pages
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()


def _end_with(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(0)


def _run(task: Task) -> Totals:
    return task(progress=_count_page)


def _count_page() -> None:
    _pages.value += 1
