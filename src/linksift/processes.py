"""A worker process of this machine. The pools of `batch` and of the other commands are made of these.

The standard library's pools return only whole results, and lose all their work when one process dies.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any

Handler = Callable[[Any, Connection], object]
"""Works on one item in the worker, and sends what comes of it. It must pickle and must not raise."""


class Worker:
    """Handles items in the order given. It leaves Ctrl-C to this process, and ends with it, however that ends."""

    def __init__(self, handle: Handler) -> None:
        # Forking is unsafe once a thread has run, as one does for a download.
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        """Reading it raises `EOFError` or `OSError` once the worker is dead."""
        self._process = context.Process(target=_serve, args=(handle, theirs), daemon=True)
        with _holding_ctrl_c():
            self._process.start()
        theirs.close()

    def give(self, item: object) -> None:
        """Hand over an item. A dead worker is noticed when its answer is due."""
        with suppress(OSError):
            self.connection.send(item)

    def stop(self) -> None:
        """End the process at once."""
        self._process.kill()
        self._process.join()
        self.connection.close()


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """A process that starts in the block inherits this, and so prints no traceback while it is still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # If it started along with the first worker, it would lift the mask.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(handle: Handler, connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            handle(connection.recv(), connection)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
