import gzip

import pytest

from tests.crawling.helpers import asked, crawled, linking
from tests.net.servers import Server, no_proxies, page, redirect, reply  # noqa: F401


def sitemap(urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>\n {url}\n</loc></{entry}>" for url in urls)
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def test_indexes_gzip_text_and_feeds(caplog):
    with Server() as other, Server() as site:
        parts = [*map(site.url, ("/a.xml.gz", "/b.txt", "/feed", "/index.xml", "/lost")), other.url("/s", "localhost")]
        listed = [*map(site.url, ("/deep", "/orphan?a=1&amp;b=2", "/private")), other.url("/x")]
        site.routes = {
            "/robots.txt": reply(200, "Sitemap: /index.xml\nUser-agent: *\nDisallow: /private"),
            "/index.xml": reply(200, sitemap(parts, "sitemapindex", "sitemap")),
            "/a.xml.gz": reply(200, gzip.compress(sitemap(listed).encode())),
            "/b.txt": reply(200, f"{site.url('/plain')}\r\n"),
            "/feed": reply(200, f"<rss><channel><item><link>{site.url('/post')}</link></item></channel></rss>"),
            "/": linking("/near"),
            "/near": linking("/deep"),
            "/plain": linking("/beyond"),
        }
        pages = crawled(site)
    depths = {"/": 0, "/near": 1, "/deep": 2, "/orphan?a=1&b=2": 1, "/plain": 1, "/beyond": 2, "/post": 1}
    assert {path: each.depth for path, each in pages.items()} == depths
    assert pages["/plain"].parent == site.url("/b.txt")
    assert site.seen().count("GET /index.xml") == 1
    assert "/lost: the sitemap was not read: 404 Not Found" in caplog.text
    assert "localhost is a loopback address" in caplog.text
    assert other.visits == []


def test_the_usual_place_is_tried_unless_depth_has_cut_a_link():
    with Server({"/": linking("/a"), "/a": linking("/b"), "*": page("")}) as site:
        site.routes["/sitemap.xml"] = reply(
            200, sitemap([site.url("/b"), site.url("/orphan")]), {"Content-Type": "a/b"}
        )
        assert list(crawled(site)) == list(crawled(site, depth=2)) == ["/", "/a", "/b", "/orphan"]
        assert list(crawled(site, depth=1)) == ["/", "/a"]
        assert list(crawled(site, seeds=False)) == ["/", "/a", "/b"]
        assert list(crawled(site, "/sitemap.xml")) == ["/sitemap.xml", "/b", "/orphan"]


def test_a_page_in_place_of_a_sitemap_gives_nothing(caplog):
    with Server({"/": page(""), "/sitemap.xml": page("<html><a href=/x>Not found</a>")}) as site:
        assert list(crawled(site)) == ["/"]
    assert caplog.text == ""


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n\r\n"), ("utf-16", " \r")])
def test_each_line_of_a_text_sitemap_is_a_whole_url(pack, encoding, end):
    paths = ["/Inc.", "/Yahoo!", "/a,b", "/a;b", "/a'", "/a)"]
    with Server({"*": page("")}) as site:
        site.routes["/sitemap.xml"] = reply(200, pack(end.join(map(site.url, paths)).encode(encoding)))
        assert list(crawled(site)) == ["/", *paths]


def test_prose_is_no_sitemap():
    with Server({"*": page("")}) as site:
        site.routes["/sitemap.xml"] = reply(200, f"Not found. See {site.url('/help')}")
        assert list(crawled(site)) == ["/"]


def test_a_sitemap_that_breaks_off_is_named(caplog):
    with Server({"*": page("")}) as site:
        site.routes["/sitemap.xml"] = reply(200, sitemap([site.url("/a"), site.url("/b")])[:-30])
        assert list(crawled(site)) == ["/", "/a"]
    assert "sitemap.xml: the sitemap was read only in part: the XML is truncated" in caplog.text


def test_a_feed_lists_only_its_entries():
    links = "".join(f'<link rel="{rel}" href="/{rel}"/>' for rel in ("alternate", "replies", "related", "edit"))
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><entry>{links}</entry><entry><link href="/b"/></entry></feed>'
    with Server({"/sitemap.xml": reply(200, feed), "*": page("")}) as site:
        assert list(crawled(site)) == ["/", "/alternate", "/b"]


LOG_OUTS = ["/docs/sign-out/", "/logout", "/docs/logout?session=1", "/docs/logout;s=1"]


def with_log_outs(site, **headers):
    site.routes = {
        "/": page("".join(f'<a href="{path}">a</a>' for path in [*LOG_OUTS, "/docs/log-out/"]), headers=headers),
        "/sitemap.xml": reply(200, sitemap(map(site.url, [*LOG_OUTS, "/docs/v1/logout"]))),
        "/docs/v1/logout": redirect("/logout"),
        "/docs/sign-out/": page(""),
    }
    return site


def test_a_listed_page_of_a_manual_is_no_log_out_link():
    with Server() as site:
        assert crawled(with_log_outs(site))["/docs/sign-out/"].status == "ok"
    assert sorted(asked(site)) == ["/", "/docs/sign-out/", "/docs/v1/logout"]


@pytest.mark.parametrize("session", ["set", "header", "file"])
def test_it_is_not_asked_for_where_there_may_be_a_session(session, tmp_path):
    (tmp_path / "jar").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t1")
    options = {"header": {"headers": {"127.0.0.1": {"X-Token": "1"}}}, "file": {"cookies": tmp_path / "jar"}}
    with Server() as site:
        crawled(with_log_outs(site, **{"Set-Cookie": "id=1"} if session == "set" else {}), **options.get(session, {}))
    assert asked(site) == ["/"]
