import gzip

from tests.crawling.helpers import crawled, linking
from tests.net.servers import Server, no_proxies, page, reply  # noqa: F401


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
