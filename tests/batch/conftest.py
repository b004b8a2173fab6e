import threading
from contextlib import contextmanager

import pytest

from linksift.batch.workers import Workers
from tests.batch.helpers import Server
from tests.net.servers import short_waits  # noqa: F401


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
    """Work in this process, for the tests that are not about workers: a process takes long to start."""

    @contextmanager
    def pool(processes, on_pages):
        yield Workers(processes, lambda tasks: enumerate(task() for task in tasks))

    monkeypatch.setattr("linksift.jobs.batch.local_workers", pool)
