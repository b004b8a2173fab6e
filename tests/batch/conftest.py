import threading
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

import pytest

from linksift.batch.workers import Workers
from tests.batch.helpers import Server


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.ending.set()
        server.shutdown()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "links"


@pytest.fixture
def without_processes(monkeypatch):
    """Work in a thread, for the tests that are not about workers: a process takes long to start."""

    @contextmanager
    def pool(processes, on_pages):
        with ThreadPoolExecutor(1) as threads:
            yield Workers(processes, threads.submit, BrokenProcessPool)

    monkeypatch.setattr("linksift.batch.pool.local_pool", pool)
