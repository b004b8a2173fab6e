import gzip
import io
from datetime import UTC, datetime
from xml.etree import ElementTree

from linksift import Page, Status
from linksift.crawling import sitemaps as sitemap
from linksift.jobs.crawl import CrawlReport
from linksift.output.writer import Style, open_writer

HOME = "https://example.com/docs/"
SPACE = "{http://www.sitemaps.org/schemas/sitemap/0.9}"


def live(path, **fields):
    return Page(**{"url": HOME + path, "status": Status.OK, "indexable": True, **fields})


def written(path, pages):
    writer = sitemap.Sitemap(path)
    for each in pages:
        writer.add(each)
    writer.write(HOME)


def listed(path):
    data = path.read_bytes()
    root = ElementTree.fromstring(gzip.decompress(data) if path.suffix == ".gz" else data)
    return root.tag.removeprefix(SPACE), [[field.text for field in entry] for entry in root]


def test_a_sitemap_has_valid_addresses(tmp_path):
    dated = live("a", modified=datetime(2025, 3, 4, tzinfo=UTC))
    written(tmp_path / "map.xml", [live("b?x[]=1&y='|%"), dated, live("no", indexable=False), live("x" * 2048)])
    entries = [[f"{HOME}a", "2025-03-04T00:00:00+00:00"], [f"{HOME}b?x%5B%5D=1&y='%7C%25"]]
    assert listed(tmp_path / "map.xml") == ("urlset", entries)


def test_a_sitemap_is_split_past_50_000_pages(tmp_path):
    written(tmp_path / "my map.xml.gz", (live(str(number)) for number in range(50_001)))
    parts = [[f"{HOME}my%20map-1.xml.gz"], [f"{HOME}my%20map-2.xml.gz"]]
    assert listed(tmp_path / "my map.xml.gz") == ("sitemapindex", parts)
    assert [len(listed(tmp_path / f"my map-{number}.xml.gz")[1]) for number in (1, 2)] == [50_000, 1]


def test_a_sitemap_is_split_by_size_too(tmp_path, monkeypatch):
    monkeypatch.setattr(sitemap, "MOST_BYTES", 120)
    written(tmp_path / "map.xml", map(live, "abc"))
    assert listed(tmp_path / "map-2.xml") == ("urlset", [[f"{HOME}c"]])


def test_the_tree():
    out = io.StringIO()
    writer = open_writer("tree", out, Style("lines"))
    for each in (
        live("", title="Docs"),
        live("guide", status=Status.MOVED, redirect=f"{HOME}guide/"),
        live("guide/", title="Guide\x1b[2J"),
        live("guide/step-10"),
        live("guide/step-2", status=Status.DEAD, reason="404 Not Found"),
        live("api/caf%C3%A9%0A?v=a/b"),
        live("old", status=Status.MOVED, redirect="https://example.org/"),
    ):
        writer.write([each])
    writer.close(CrawlReport(title=HOME))
    assert out.getvalue().splitlines() == [
        "https://example.com/docs/  Docs",
        "├── api/",
        "│   └── café\\n",
        "│       └── ?v=a/b",
        "├── guide/  Guide\\x1b[2J",
        "│   ├── step-2  dead: 404 Not Found",
        "│   └── step-10",
        "└── old  -> https://example.org/",
    ]


def test_a_sitemap_has_the_one_scheme_of_most_pages(tmp_path, monkeypatch):
    monkeypatch.setattr(sitemap, "MOST_URLS", 1)
    plain = HOME.replace("https", "http")
    writer = sitemap.Sitemap(tmp_path / "map.xml")
    for each in (live("", url=plain), live(""), live("a")):
        writer.add(each)
    assert (writer.write(plain), len(writer)) == (1, 2)
    assert listed(tmp_path / "map.xml") == ("sitemapindex", [[f"{HOME}map-1.xml"], [f"{HOME}map-2.xml"]])
    assert [listed(tmp_path / f"map-{number}.xml")[1] for number in (1, 2)] == [[[HOME]], [[f"{HOME}a"]]]
