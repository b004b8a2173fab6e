import gzip
import json

import pytest
from click.testing import CliRunner
from multidict import CIMultiDict

from linksift import OptionError, SourceError, weigh
from linksift.cli import main
from linksift.weighing.results import cdn_of
from linksift.weighing.viewport import media_matches
from tests.net.servers import Server, no_proxies, page, redirect, reply  # noqa: F401
from tests.weighing.pages import PAGES, expected, names_of, routes


def command(*arguments):
    return CliRunner().invoke(main, ["weigh", *arguments], catch_exceptions=False)


@pytest.mark.parametrize("name", PAGES)
def test_it_fetches_what_a_browser_would_and_each_once(name):
    with Server(routes(name)) as site:
        report = weigh(site.url())
    assert names_of(each.url for each in report.resources) == expected(name)
    assert len(site.visits) == len(report.resources) == len(expected(name)) + 1


def test_a_record_has_the_bytes_as_transferred_and_who_sent_them():
    packed = gzip.compress(b"x" * 9000)
    with Server(
        {"/old.js": redirect("/a.js"), "/a.js": reply(body=packed, headers={"Content-Encoding": "gzip", "CF-Ray": "1"})}
    ) as site:
        site.routes["/"] = page(f"<script src={site.url('/old.js', 'localhost')}></script><img src=gone.png>")
        records = list(map(json.loads, command(site.url(), "--allow-private", "--to", "jsonl").stdout.splitlines()))
    assert [[each[name] for name in ("kind", "status", "host", "third_party", "cdn")] for each in records] == [
        ["page", "ok", "127.0.0.1", False, None],
        ["script", "moved", "localhost", True, None],
        ["script", "ok", "localhost", True, "Cloudflare"],
        ["image", "dead", "127.0.0.1", False, None],
    ]
    assert records[2]["bytes"] == len(packed)


def test_the_budget_gives_no_all_clear_over_what_was_not_weighed():
    with Server({"/": page("<img src=a>"), "/a": reply(body="x" * 2037)}) as site:
        assert [command(site.url(), "--budget", size).exit_code for size in ("2K", "2047")] == [0, 1]
        assert (
            "2.0 KiB in 2 requests: 1.0 KiB over the budget of 1.0 KiB" in command(site.url(), "--budget", "1k").stdout
        )
        site.routes["/a"] = reply(403)
        assert command(site.url(), "--budget", "1M").exit_code == 2
        site.routes["/"] = page(f"<img src={site.url('/a', 'localhost')}>")
        result = command(site.url(), "--budget", "1M")
    assert (result.exit_code, "At least" in result.stdout, "not weighed" in result.stderr) == (2, True, True)


def test_a_refresh_is_followed_and_frames_that_hold_each_other_end():
    frame = page("<iframe src=/b></iframe><iframe src=/c></iframe>" * 20)
    with Server({"/": page("<meta http-equiv=refresh content='0;url=/a'>"), "*": frame}) as site:
        report = weigh(site.url())
    assert (report.title, [each.kind for each in report.resources]) == (site.url("/a"), ["page"] * 2 + ["frame"] * 2)


def test_bad_input_is_named():
    with Server() as site, pytest.raises(SourceError, match="404"):
        weigh(site.url())
    with pytest.raises(OptionError, match="http or https URL"):
        weigh("page.html")


@pytest.mark.parametrize(
    ("query", "holds"),
    [
        ("", True),
        ("print, ONLY screen and (min-width:48em)", True),
        ("not all and (max-width: 1279.98px)", True),
        ("(600px < width <= 1280px) and (hover)", True),
        ("((max-width: 1px) or (orientation: landscape))", True),
        ("(min-aspect-ratio: 16/9)", True),
        ("(-webkit-min-device-pixel-ratio: 2), (min-resolution: 192dpi)", False),
        ("(prefers-reduced-motion)", False),
        ("(min-width: wide", False),
    ],
)
def test_media_queries(query, holds):
    assert media_matches(query) is holds


@pytest.mark.parametrize(
    ("headers", "cdn"),
    [
        ({"via": "1.1 a.cloudfront.net (CloudFront)"}, "CloudFront"),
        ({"X-Served-By": "cache-fra-etou8220-FRA"}, "Fastly"),
        ({"Server": "nginx", "Via": "1.1 varnish"}, None),
    ],
)
def test_a_cdn_is_known_by_its_headers(headers, cdn):
    assert cdn_of(CIMultiDict(headers)) == cdn
