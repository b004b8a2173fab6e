"""Run a generator for each of many items in worker processes, and pass on what they yield in order."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar

from linksift.limits import MIB
from linksift.processes import Worker

Item = TypeVar("Item")
Result = TypeVar("Result")

_READ_AHEAD = 16 * MIB
"""Once this much has arrived before its turn, only the worker whose turn it is may go on."""
_ITEMS_IN_HAND = 3
_END_OF_ITEM = b""


def in_order(
    produce: Callable[[Item], Iterable[Result]],
    items: Sequence[Item],
    processes: int,
    *,
    if_killed: Callable[[Item], Result],
) -> Iterator[Iterator[Result]]:
    """Yield the results of `produce(item)` for each item. Use up one item's results before asking for the next.

    `produce` must pickle and must not raise. Where a worker dies, its item ends with `if_killed(item)`.
    """
    pool = _Pool(produce, items, if_killed)
    try:
        pool.start(min(processes, len(items)))
        for index in range(len(items)):
            yield pool.results_of(index)
    finally:
        pool.stop()


class _Worker(Worker):
    def __init__(self, produce: Callable[[Any], Iterable[object]]) -> None:
        super().__init__(partial(_send_each, produce))
        self.in_hand: deque[int] = deque()

    def assign(self, index: int, item: object) -> None:
        self.in_hand.append(index)
        self.give(item)


class _Pool(Generic[Item, Result]):
    def __init__(
        self, produce: Callable[[Item], Iterable[Result]], items: Sequence[Item], if_killed: Callable[[Item], Result]
    ) -> None:
        self._produce = produce
        self._items = items
        self._if_killed = if_killed
        self._workers: list[_Worker] = []
        self._next = 0
        self._arrived: dict[int, deque[bytes]] = {}
        self._arrived_size = 0

    def start(self, processes: int) -> None:
        for _ in range(processes):
            self._workers.append(_Worker(self._produce))

    def stop(self) -> None:
        for worker in self._workers:
            worker.stop()

    def results_of(self, index: int) -> Iterator[Result]:
        while True:
            while not self._arrived.get(index):
                self._hand_out()
                self._receive(index)
            message = self._arrived[index].popleft()
            if message == _END_OF_ITEM:
                del self._arrived[index]
                return
            self._arrived_size -= len(message)
            yield pickle.loads(message)

    def _hand_out(self) -> None:
        while self._next < len(self._items):
            worker = min(self._workers, key=lambda worker: len(worker.in_hand))
            if len(worker.in_hand) >= _ITEMS_IN_HAND:
                return
            worker.assign(self._next, self._items[self._next])
            self._next += 1

    def _receive(self, due: int) -> None:
        has_room = self._arrived_size < _READ_AHEAD
        heard = [worker for worker in self._workers if worker.in_hand and (has_room or worker.in_hand[0] == due)]
        ready = wait([worker.connection for worker in heard])
        for worker in heard:
            if worker.connection in ready:
                try:
                    self._store(worker, worker.connection.recv_bytes())
                except (EOFError, OSError):
                    self._replace(worker)

    def _store(self, worker: _Worker, message: bytes) -> None:
        self._arrived.setdefault(worker.in_hand[0], deque()).append(message)
        self._arrived_size += len(message)
        if message == _END_OF_ITEM:
            worker.in_hand.popleft()

    def _replace(self, dead: _Worker) -> None:
        dead.stop()
        self._store(dead, pickle.dumps(self._if_killed(self._items[dead.in_hand[0]])))
        self._store(dead, _END_OF_ITEM)
        heir = self._workers[self._workers.index(dead)] = _Worker(self._produce)
        for index in dead.in_hand:
            heir.assign(index, self._items[index])


def _send_each(produce: Callable[[Any], Iterable[object]], item: object, connection: Connection) -> None:
    for result in produce(item):
        connection.send(result)
    connection.send_bytes(_END_OF_ITEM)
