"""What GitHub's code scanning asks of SARIF, beyond the schema."""

import gzip
import json
import random
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from linksift.cli import main
from tests.formats.pdf.building import column, hotspot, pdf
from tests.net.servers import Server, no_proxies, page  # noqa: F401


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    (tmp_path / "top/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "top")


def sarif(*arguments):
    return CliRunner().invoke(main, ["check", *map(str, arguments), "--to", "sarif"]).stdout


def results(*arguments):
    return json.loads(sarif(*arguments))["runs"][0]["results"]


def uri_of(result):
    return result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]


def test_no_location_has_a_scheme_and_a_page_is_still_named():
    with Server({"/a": page('<a href="/gone">')}) as site:
        dead, unread = results(site.url("/a"), site.url("/b"))
    assert [uri_of(dead), uri_of(unread)] == [f"127.0.0.1%3A{site.port}/{name}" for name in "ab"]
    assert dead["locations"][0]["logicalLocations"][0]["fullyQualifiedName"] == site.url("/a")
    assert f"({site.url('/a')}:1:" in dead["message"]["text"]


def test_a_place_without_a_line_is_in_the_message():
    with Server() as site:
        Path("a.pdf").write_bytes(pdf(column("Cover"), (column("Tea"), hotspot(site.url("/gone")))))
        (result,) = results("a.pdf", "--allow-private")
    assert "404 Not Found (a.pdf, page 2)" in result["message"]["text"]


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links need a privilege")
def test_symbolic_links_are_resolved_within_the_repository(tmp_path):
    for path in ("README.md", "../outside.md"):
        Path(path).write_text("[a](#gone)")
    Path("index.md").symlink_to("README.md")
    Path("other.md").symlink_to("../outside.md")
    (tmp_path / "way").symlink_to("top")
    sources = ["index.md", tmp_path / "way/README.md", "other.md"]
    assert [uri_of(results(source, "--offline")[0]) for source in sources] == ["README.md", "README.md", "other.md"]


def test_the_results_fit_the_size_of_an_upload(monkeypatch):
    monkeypatch.setattr("linksift.output.ci.MOST_PACKED", 18_000)
    noise = random.Random(1)
    Path("a.md").write_text("\n".join(f"[a](gone.md?{noise.randbytes(200).hex()})" for _ in range(200)))
    output = sarif("a.md", "--offline")
    (run,) = json.loads(output)["runs"]
    assert 10_000 < len(gzip.compress(output.encode())) < 20_000
    note = run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    assert f"{200 - len(run['results'])} more were left out" in note
