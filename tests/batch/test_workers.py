"""Real processes and a real cluster, killed at a known moment: while the server holds back half an archive."""

import os
import re
import signal
import socket
import sys
from contextlib import suppress
from functools import partial

import psutil
import pytest
from distributed import Client, LocalCluster

from linksift import LinksiftError, extract_to_parquet
from linksift.batch.folder import OutputFolder
from linksift.batch.inputs import list_inputs
from linksift.batch.workers import dask_workers, local_workers, run_groups
from tests.batch.helpers import PATIENCE, archive, batch, edges, names, rows, start_batch, wait_until
from tests.formats.archives import page

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses signals and a terminal")

PAGES = 200
EXPECTED = sorted(f"{name}-{number}" for name in "abc" for number in range(PAGES))


def loopback_cluster(workers):
    # Dask's defaults would listen beyond loopback.
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        env={"no_proxy": "127.0.0.1"},
    )


@pytest.fixture(scope="module")
def cluster():
    with loopback_cluster(2) as cluster:
        processes = [psutil.Process(), *(psutil.Process(nanny.pid) for nanny in cluster.workers.values())]
        assert {each.laddr.ip for process in processes for each in process.net_connections()} == {"127.0.0.1"}
        yield cluster


@pytest.fixture(params=["pool", "cluster"])
def where(request):
    """The flags that say where to work."""
    if request.param == "pool":
        return ["--jobs", 2]
    return ["--scheduler", request.getfixturevalue("cluster").scheduler_address]


@pytest.fixture
def start_stalled(server, out):
    """Start the command, and wait until two archives are in the table and a worker is halfway through the third."""
    urls = [server.add(f"/{name}.warc.gz", archive(name, PAGES)) for name in "abc"]
    server.faults["/c.warc.gz"] = ["stall"]
    commands = []

    def start(*flags, **options):
        commands.append(start_batch(*urls, "--out", out, "--timeout", PATIENCE, *flags, **options))
        wait_until(lambda: server.stalled.is_set() and len(list(out.glob("*.parquet"))) == 2)
        return commands[-1], urls

    yield start
    for command in commands:
        command.kill()
        command.communicate()


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_cluster_gives_the_rows_of_the_local_pool(cluster, server, tmp_path, out):
    (tmp_path / "c.warc.gz").write_bytes(archive("c", PAGES))
    inputs = [*(server.add(f"/{name}.warc.gz", archive(name, PAGES)) for name in "ab"), tmp_path / "c.warc.gz"]
    flags = ["--strip-tracking", "--exclude", "a-7$", "--graph"]
    assert batch(*inputs, *flags, "--out", out).exit_code == 0
    assert batch(*inputs, *flags, "--out", tmp_path / "dask", "--scheduler", cluster.scheduler_address).exit_code == 0
    assert rows(tmp_path / "dask") == rows(out)
    assert names(out) == [name for name in EXPECTED if name != "a-7"]
    assert edges(tmp_path / "dask") == edges(out) == [("example.com", "example.com", 3 * PAGES - 1)]


def test_a_cluster_keeps_no_finished_task(cluster):
    """It would run that again, download and all, when the worker that holds the result goes away."""
    with dask_workers(cluster.scheduler_address, PATIENCE, print) as workers, Client(cluster) as client:
        outcomes = workers.run([partial(str, "a"), partial(str, "b")])
        assert sorted([next(outcomes), next(outcomes)]) == [(0, "a"), (1, "b")]
        wait_until(lambda: not any(client.has_what().values()))


def test_a_task_that_fails_on_a_cluster_is_told_as_it_is_locally(cluster):
    with dask_workers(cluster.scheduler_address, PATIENCE, print) as workers:
        assert list(workers.run([partial(bytearray, 2**62)])) == [(0, None)]
        with pytest.raises(LinksiftError, match=r"a worker failed \(ValueError"):
            list(workers.run([partial(int, "x")]))


def test_a_killed_workers_input_is_retried(where, start_stalled, server, out):
    command, _ = start_stalled(*where)
    (worker,) = (
        process
        for process in psutil.Process().children(recursive=True)
        if any(each.raddr and each.raddr.port == server.server_port for each in process.net_connections())
    )
    worker.kill()
    assert "read 3 inputs, 600 pages, 600 links" in command.communicate(timeout=PATIENCE)[1]
    assert (command.returncode, names(out), server.requests["/c.warc.gz"]) == (0, EXPECTED, 2)


def test_a_killed_command_goes_on_where_it_stopped(where, start_stalled, server, out):
    command, urls = start_stalled(*where)
    workers = psutil.Process(command.pid).children()
    command.kill()
    wait_until(lambda: all(map(has_ended, workers)))
    assert names(out) == EXPECTED[: 2 * PAGES]
    # A cluster's worker outlives the command, and now goes on to write what it has.
    server.ending.set()
    assert batch(*urls, "--out", out, *where, "--graph").exit_code == 0
    assert edges(out) == [("example.com", "example.com", 3 * PAGES)]
    assert (names(out), server.requests["/a.warc.gz"]) == (EXPECTED, 1)


def test_a_terminal_gets_a_bar_and_ctrl_c_ends_quietly(where, start_stalled, server, out):
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    command, _ = start_stalled(*where, stderr=terminal, env=environment, start_new_session=True)
    os.close(terminal)
    shown = bytearray()
    wait_until(lambda: shown.extend(os.read(screen, 65536)) or re.search(rb"inputs, [45]\d\d pages", shown))
    os.killpg(command.pid, signal.SIGINT)
    with suppress(OSError):
        while piece := os.read(screen, 65536):
            shown += piece
    os.close(screen)
    assert command.wait(PATIENCE) == 130
    assert (b"pages/s" in shown, b"Traceback" in shown, b"Warning" in shown) == (True, False, False)
    assert names(out) == EXPECTED[: 2 * PAGES]


def crash_on_poison(links):
    if links[0].text == "poison":
        os._exit(1)
    return links


def test_an_input_that_kills_every_worker_fails_alone(tmp_path, out, monkeypatch):
    monkeypatch.setattr("linksift.batch.workers._RETRIES", 0)
    for name in ("good", "poison"):
        (tmp_path / f"{name}.warc").write_bytes(page(name))
    inputs, folder = list_inputs([tmp_path]), OutputFolder(str(out))
    with folder.owned({}), local_workers(1, lambda pages: None) as workers:
        results = list(run_groups(partial(extract_to_parquet, transform=crash_on_poison), inputs, folder, workers))
    assert [source for totals in results for source in totals.errors] == [str(tmp_path / "poison.warc")]
    assert names(out) == ["good"]


def test_a_scheduler_that_does_not_answer(tmp_path, out):
    (tmp_path / "a.warc").write_bytes(page("a"))
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        done = batch(tmp_path / "a.warc", "--out", out, "--scheduler", address, "--timeout", 0.2)
    assert done.exit_code == 2
    assert f"{address}: no Dask scheduler could be reached" in done.stderr


def test_a_scheduler_that_goes_away(server, out):
    with loopback_cluster(0) as cluster:
        command = start_batch(server.add("/a.warc", page("a")), "--out", out, "--scheduler", cluster.scheduler_address)
        wait_until(lambda: cluster.scheduler.tasks)
        cluster.sync(cluster.scheduler.close)
        said = command.communicate(timeout=PATIENCE)[1]
    assert (command.returncode, "the cluster gave up the work" in said, "Traceback" in said) == (2, True, False)
