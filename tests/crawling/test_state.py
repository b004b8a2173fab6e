import json
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from linksift import LinksiftError, OptionError, SourceError
from linksift.crawling.state import State
from tests.crawling.helpers import asked, crawled, linking
from tests.net.servers import Server, after, drop, no_proxies, page, redirect, reply  # noqa: F401


@pytest.fixture
def state(tmp_path):
    return tmp_path / "crawl.sqlite"


def change(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_crawl_resumes_and_loses_no_page(name, status, state):
    released = threading.Event()
    early, late = [f"/early-{number}" for number in range(20)], [f"/late-{number}" for number in range(20)]
    routes = {"/": linking(*early, "/held", "/b"), "/held": after(released, linking(*late)), "/b": linking("/c")}
    with Server({**routes, "*": page("")}) as site:
        command = [sys.executable, "-m", "linksift", "crawl", site.url(), "--state", state, "--to", "jsonl"]
        options = {"cwd": state.parent, "text": True, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        # A test run in the background would pass on its deafness to Ctrl-C.
        with subprocess.Popen(command, preexec_fn=lambda: signal.signal(2, signal.SIG_DFL), **options) as first:
            streamed = [json.loads(first.stdout.readline())["url"] for _ in range(21)]
            first.send_signal(getattr(signal, name))
            assert (first.wait(), first.stderr.read()) == (status, "")
        released.set()
        second = subprocess.run(command, check=True, **options)
    urls = [json.loads(line)["url"] for line in second.stdout.splitlines()]
    assert urls == [site.url(path) for path in ("/", *early, "/held", "/b", *late, "/c")]
    assert streamed == urls[:21]
    assert "resuming with the 2" in second.stderr
    assert all(asked(site).count(path) == 1 for path in ("/", *early, *late))


def test_kept_pages_are_the_same_and_only_passing_faults_are_tried_again(state):
    routes = {
        "/": linking("/old", "/again", "/gone", "/busy", "/dropped"),
        "/old": redirect("/new"),
        "/again": redirect("/"),
        "/new": page(
            "<title>Thé</title><a href=/>é</a>", headers={"X-Robots-Tag": "noindex", "Set-Cookie": "s=secret"}
        ),
        "/busy": [reply(503), linking("/behind")],
        "/dropped": drop,
    }
    with Server(routes) as site:
        first = crawled(site, state=state, headers={"127.0.0.1": {"X-Key": "secret"}})
        site.visits.clear()
        site.routes["/dropped"] = page("")
        second = crawled(site, state=state)
    assert sorted(asked(site)) == ["/behind", "/busy", "/dropped"]
    assert list(second.items())[:5] == list(first.items())[:5]
    assert b"secret" not in state.read_bytes()
    assert sys.platform == "win32" or state.stat().st_mode & 0o077 == 0


def test_limits_and_patterns_may_change(state):
    with Server({"/": linking("/old", "/b"), "/old": redirect("/new"), "*": page("")}) as site:
        assert list(crawled(site, state=state, max_pages=2)) == ["/", "/old"]
        assert list(crawled(site, state=state)) == ["/", "/old", "/b", "/new"]
        assert list(crawled(site, state=state, exclude="new")) == ["/", "/old", "/b"]
    assert sorted(asked(site)) == ["/", "/b", "/new", "/old"]


def test_a_bad_start_is_not_kept_and_a_kept_one_does_not_hide_that_the_site_is_down(state):
    with Server({"/": [reply(404), linking("/a")]}) as site:
        with pytest.raises(SourceError, match="404"):
            crawled(site, state=state)
        assert list(crawled(site, state=state)) == ["/", "/a"]
        site.routes["/robots.txt"] = reply(503)
        with pytest.raises(SourceError, match="503"):
            crawled(site, state=state)


def test_a_damaged_answer_is_asked_for_again(state):
    with Server({"/": linking("/a"), "/a": page("<title>A")}) as site:
        crawled(site, state=state)
        change(state, "UPDATE answers SET body = x'00' WHERE url LIKE '%/a'")
        assert crawled(site, state=state)["/a"].title == "A"
    assert asked(site) == ["/", "/a", "/a"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: change(path, "UPDATE crawl SET start = 'http://b.invalid/'"), "different crawl, of http://b"),
        (lambda path: change(path, "PRAGMA user_version = 2"), "has version 2; this linksift reads version 1"),
        (lambda path: change(path, "PRAGMA application_id = 7"), "not the state of a crawl"),
        (lambda path: path.write_text("My notes\n" * 50), "not the state of a crawl"),
        (lambda path: path.write_text("\n"), "not the state of a crawl"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
    ],
)
def test_a_file_that_is_not_this_crawls_is_refused_and_left_alone(spoil, message, state):
    State(state, "http://a.invalid/").close()
    spoil(state)
    before = state.read_bytes()
    with pytest.raises(OptionError, match=message):
        State(state, "http://a.invalid/")
    assert state.read_bytes() == before


def test_a_file_that_cannot_be_had(state):
    with closing(State(state, "http://a.invalid/")), pytest.raises(OptionError, match="another crawl is using"):
        State(state, "http://a.invalid/")
    for path in (state.parent, state.parent / "no" / "folder"):
        with pytest.raises(LinksiftError, match=path.name):
            State(path, "http://a.invalid/")
