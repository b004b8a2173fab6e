"""`crawl --findings` and `--edges`."""

import json

import pytest

from tests.cli.test_crawl import crawl, project, sitemap_of  # noqa: F401
from tests.crawling.helpers import linking
from tests.net.servers import Server, no_proxies, page, redirect, reply  # noqa: F401
from tests.net.test_like_a_browser import CA


def titled(title, *urls, head=""):
    return linking(*urls, head=f"<title>{title}</title>{head}")


def translated(title, *urls):
    return titled(title, head="".join(f"<link rel=alternate hreflang=x href={url}>" for url in urls))


def records(site, flags):
    lines = crawl(site.url(), f"{flags} --retries 0 --to jsonl").stdout.replace(site.url(""), "").splitlines()
    return list(map(json.loads, lines))


def found(routes, listed=(), flags=""):
    with Server(routes) as site:
        if listed:
            site.routes["/sitemap.xml"] = reply(body=sitemap_of(site, *listed))
        return [(each["code"], each["url"], *each["pages"]) for each in records(site, f"--findings {flags}")]


def test_orphans_are_the_listed_pages_that_no_link_from_the_start_reaches():
    routes = {
        "/": titled("Home", "/a", head="<a rel=nofollow href=/shy>Shy</a>"),
        "/a": titled("A"),
        "/shy": titled("Shy", "/behind"),
        "/behind": titled("Behind"),
        "/x": titled("X", "/y", "/x"),
        "/y": titled("Y", "/x"),
        "/file.pdf": reply(headers={"Content-Type": "application/pdf"}),
    }
    listed = ["/", "/a", "/behind", "/shy", "/x", "/y", "/file.pdf"]
    assert found(routes, listed) == [("orphan", "/x", "/sitemap.xml"), ("orphan", "/y", "/sitemap.xml")]
    assert found(routes, listed, "--max-pages 6") == []


def test_redirects():
    routes = {
        "/": titled("Home", "/old", "/once", "/loop"),
        "/old": redirect("/older"),
        "/older": redirect("/new", 302),
        "/once": redirect("/new#part"),
        "/new": titled("New", "/once"),
        "/loop": redirect("/"),
    }
    assert found(routes) == [
        ("redirect-chain", "/old", "/"),
        ("links-to-redirect", "/loop", "/"),
        ("links-to-redirect", "/old", "/"),
        ("links-to-redirect", "/once", "/", "/new"),
    ]


def test_titles_of_pages_that_are_shown():
    routes = {
        "/": titled("Tea", "/a", "/copy", "/bare", "/stub", "/gone", "/file"),
        "/a": titled(" Tea\n"),
        "/copy": titled("Tea", head="<link rel=canonical href=/a>"),
        "/bare": page("<title> </title><svg><title>Logo</title></svg>"),
        "/stub": page("<meta http-equiv=refresh content='0;url=/a'>"),
        "/file": reply(headers={"Content-Type": "image/png"}),
    }
    assert found(routes) == [("missing-title", "/bare", "/bare"), ("duplicate-title", "/", "/", "/a")]


def test_what_a_sitemap_should_not_list():
    routes = {
        "/": titled("Home", "/hidden", "/copy"),
        "/robots.txt": reply(body="User-agent: *\nDisallow: /private"),
        "/hidden": titled("Hidden", head="<meta name=robots content=noindex>"),
        "/copy": titled("Copy", head="<link rel=canonical href=/>"),
        "/old": redirect("/"),
        "/lost": redirect("/gone"),
        "/busy": reply(503),
    }
    listed = ["/", "/gone", "/lost", "/hidden", "/copy", "/old", "/private", "/busy"]
    assert [each[:2] for each in found(routes, listed)] == [
        *(("sitemap-dead", path) for path in ("/gone", "/lost")),
        *(("sitemap-unindexable", path) for path in ("/copy", "/hidden", "/old", "/private")),
    ]


@pytest.mark.parametrize("flags", ["", "--check"])
def test_a_dead_canonical_address_inside_the_crawl_or_outside(flags):
    with Server() as other:
        routes = {
            "/": titled("Home", "/a", head="<link rel=canonical href=/gone>"),
            "/a": titled("A", head=f"<link rel=canonical href={other.url('/gone')}>"),
        }
        assert set(found(routes, flags=flags)) == {
            ("canonical-dead", "/gone", "/"),
            ("canonical-dead", other.url("/gone"), "/a"),
        }


def test_translations_name_each_other_in_markup_or_headers():
    routes = {
        "/": translated("Tea", "/", "/fr", "/de", "/it"),
        "/fr": translated("Thé", "/fr", "/"),
        "/de": page("<title>Tee</title>", headers={"Link": '</>; rel="alternate"; hreflang="en"'}),
        "/it": translated("Tè", "/it"),
    }
    assert found(routes) == [("hreflang-one-way", "/it", "/")]


def test_mixed_content_is_what_a_secure_page_loads():
    markup = """<title>Tea</title><img src=http://a.invalid/i><a href=http://a.invalid/a>Link</a>
        <meta property=og:image content=http://a.invalid/o><p style="background:url(http://a.invalid/b)">"""
    certificate = CA.issue_cert("127.0.0.1")
    with Server({"/": page(markup)}, certificate=certificate) as site:
        urls = [each["url"] for each in records(site, "--findings --insecure 127.0.0.1")]
    assert urls == ["http://a.invalid/b", "http://a.invalid/i"]
    assert found({"/": page(markup)}) == []


def test_findings_for_people_and_the_exit_status():
    with Server({"/": titled("Home", "/old"), "/old": redirect("/new"), "/new": titled("New")}) as site:
        result = crawl(site.url(), "--findings")
        assert (result.exit_code, crawl(site.url(), "--to html").exit_code) == (1, 0)
        assert crawl(site.url("/new"), "--findings").stdout == "No findings\n"
        assert "exclude each other" in crawl(site.url(), "--findings --edges").stderr
    assert result.stdout.replace(site.url(""), "").splitlines() == [
        "links-to-redirect  /old",
        "    it is linked to, but leads to /new (301 Moved Permanently)",
        "    /",
        "",
        "1 finding: 1 links-to-redirect",
    ]


@pytest.mark.parametrize(("flags", "anchor", "image"), [("", "ok", "skipped"), ("--check", "dead", "dead")])
def test_an_edge_for_each_link_with_the_status_at_its_end(flags, anchor, image):
    home = "<a href=/a#lost rel=help>Tea</a><a href=/old>Old</a><a href=/old>Again</a><img src=/i.png alt=Pot>"
    with Server({"/": page(home), "/a": page("Tea"), "/old": redirect("/gone")}) as site:
        assert [list(each.values()) for each in records(site, f"--edges {flags}")] == [
            ["/", "/a#lost", "Tea", "navigation", ["help"], anchor],
            ["/", "/old", "Old", "navigation", [], "dead"],
            ["/", "/old", "Again", "navigation", [], "dead"],
            ["/", "/i.png", "Pot", "image", [], image],
            ["/old", "/gone", "", "redirect", [], "dead"],
        ]
