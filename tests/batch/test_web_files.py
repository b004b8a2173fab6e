import io
import zipfile

import pytest

from linksift import extract_to_parquet
from tests.net.servers import Server, no_proxies, redirect, reply, serve_file  # noqa: F401


@pytest.mark.parametrize("serve", [serve_file, lambda data: reply(200, data)])
@pytest.mark.parametrize(
    ("chain", "links"), [("zip://a.txt", 1), ("zip://*.txt", 2), ("zip://*.txt::simplecache", 2), ("simplecache", 2)]
)
def test_a_chain_may_end_in_http(tmp_path, serve, chain, links):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in "ab":
            archive.writestr(f"{name}.txt", f"https://example.com/{name}")
    with Server({"/x.zip?key=1": redirect("/moved"), "/moved": serve(data.getvalue())}) as site:
        totals = extract_to_parquet(f"{chain}::{site.url('/x.zip?key=1')}", tmp_path / "out.parquet")
    assert (totals.errors, totals.links) == ({}, links)
    assert all(visit.headers["User-Agent"].startswith("linksift/") for visit in site.visits)


def test_a_failure_at_the_end_of_a_chain_is_named(tmp_path):
    with Server() as site:
        totals = extract_to_parquet(f"zip://a.txt::{site.url('/x.zip')}", tmp_path / "out.parquet")
    assert list(totals.errors.values()) == ["the server answered 404 Not Found"]


def zipped(text):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", text)
    return data.getvalue()


def test_a_server_may_send_less_than_a_range(tmp_path):
    with Server({"*": serve_file(zipped("https://example.com/a"), most=40)}) as site:
        totals = extract_to_parquet(f"zip://a.txt::{site.url('/x.zip')}", tmp_path / "out.parquet")
    assert (totals.errors, totals.links) == ({}, 1)


def test_a_file_that_changes_between_ranges_is_an_error(tmp_path):
    versions = [serve_file(zipped(f"https://example.com/{number}"), ETag=f'"{number}"') for number in range(99)]
    with Server({"*": versions}) as site:
        totals = extract_to_parquet(f"zip://a.txt::{site.url('/x.zip')}", tmp_path / "out.parquet")
    assert list(totals.errors.values()) == ["the file changed on the server while it was read"]
