"""`linksift.scrapy.LinkExtractor` is held to Scrapy's own."""

import copy
import gzip
import inspect
import json
import pickle
import re
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from random import Random

import pytest

pytest.importorskip("scrapy", reason="the scrapy extra is not installed")

from lxml import etree
from scrapy.http import HtmlResponse, TextResponse, XmlResponse
from scrapy.link import Link
from scrapy.linkextractors import LinkExtractor as ScrapysExtractor

from linksift.scrapy import LinkExtractor

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")
needs_html5 = pytest.mark.skipif(etree.LIBXML_VERSION < (2, 14), reason="this lxml does not tokenize by the Standard")

ROUNDS = 500
PAGE = "https://example.com/shop/index.html"
HTML = """<!doctype html><html><head><title>Tea</title><base href="/tea/"><link rel=stylesheet href=a.css></head>
<body><nav><a href="green#top"> Green <b>tea</b>\r\n</a><a href="green#end" rel="ugc nofollow">Again &amp; again</a>
<a href=" black?b=2&amp;a=1 "><img src="pot.png" alt="A pot"></a><a href="" rel=a,NoFollow>Here</a>
<a href="#">Top</a></nav>
<main><a href="https://Wiki.example.org">Wiki</a><a href="//shop.example.com:8080/prices.PDF">Prices</a>
<a href="thé vert?q=é">Thé</a><a href="mailto:ann@example.com">Write</a><a href="javascript:go('/oolong')">Go</a>
<div data-next="page/2">More <a href="old.tar.gz">files</a><!-- <a href="gone"> --></div><a href="http://[">Bad</a>
<tea-card LINK="card">Card</tea-card><map><area href="../east"></map><script>"<a href='no'>"</script></main>"""


def in_script(value):
    found = re.search(r"go\('(.*?)'", value)
    return found[1] if found else None if "black" in value else value


ARGUMENTS = [
    {},
    {"allow": r"/\w+/", "deny": [re.compile("(?i)BLACK"), "/tag/"]},
    {"allow_domains": ["Example.com", "de"], "deny_domains": "shop.example.com:8080", "deny_extensions": []},
    {"canonicalize": True, "deny_extensions": ["tar.gz", "html"]},
    {"unique": False, "strip": False},
    {"restrict_css": ["main", "nav a"], "restrict_xpaths": "//footer", "unique": False},
    {"restrict_text": r"[Aa]\w"},
    {"process_value": in_script},
    {"tags": ["img", "link", "script", "iframe"], "attrs": ["src", "href"], "deny_extensions": ()},
    {"tags": ["div", "tea-card", "a", "li"], "attrs": ["data-next", "link", "href", "data-href"]},
    {"tags": "*", "attrs": ["href", "data-src"]},
    {"tags": ["A", "a" * 40], "attrs": ["rel", "href", ""]},
    {"tags": None},
]


def html(body, url=PAGE, encoding="utf-8"):
    return HtmlResponse(url, body=body, encoding=encoding)


def assert_same(response, **arguments):
    """Each extractor gets a response of its own, since that keeps its tree."""
    found = LinkExtractor(**arguments).extract_links(response.replace())
    assert found == ScrapysExtractor(**arguments).extract_links(response.replace()), response.text[:500]
    return found


def test_the_arguments_are_scrapys_in_its_order():
    ours, theirs = (
        [(each.name, each.default) for each in inspect.signature(extractor).parameters.values()]
        for extractor in (LinkExtractor, ScrapysExtractor)
    )
    assert ours[: len(theirs)] == theirs


def test_links_have_text_and_nofollow_and_need_no_tree():
    response = html(HTML)
    assert LinkExtractor(allow="green").extract_links(response) == [
        Link("https://example.com/tea/green#top", " Green tea\n"),
        Link("https://example.com/tea/green#end", "Again & again", nofollow=True),
    ]
    assert response._cached_selector is None


@needs_html5
@pytest.mark.parametrize("arguments", ARGUMENTS, ids=lambda each: "-".join(each))
@pytest.mark.parametrize("kind", [HtmlResponse, TextResponse])
def test_same_as_scrapy(arguments, kind):
    assert_same(kind(PAGE, body=HTML, encoding="utf-8"), **arguments)


@pytest.mark.skipif("deny_tags" not in inspect.signature(ScrapysExtractor).parameters, reason="needs Scrapy 2.17")
def test_denied_tags_and_attributes():
    assert len(assert_same(html(HTML), tags="*", attrs="*", deny_tags="a", deny_attrs=["rel", "alt"])) == 4
    assert [link.url for link in assert_same(html(HTML), deny_tags="a")] == ["https://example.com/east"]


def test_a_region_keeps_the_base():
    links = LinkExtractor(restrict_css="tea-card", tags="tea-card", attrs="link").extract_links(html(HTML))
    assert links == [Link("https://example.com/tea/card", "Card")]


@pytest.mark.parametrize(("encoding", "query"), [("utf-8", "%D1%87"), ("cp1251", "%F7"), ("shift_jis", "%84%89")])
def test_a_query_is_in_the_responses_encoding(encoding, query):
    headers = {"Content-Type": f"text/html; charset={encoding}"}
    response = HtmlResponse(PAGE, body='<meta charset=koi8-r><a href="/ч?ч">ч</a>'.encode(encoding), headers=headers)
    assert assert_same(response) == [Link(f"https://example.com/%D1%87?{query}", "ч")]


def test_a_query_in_a_utf_16_page_is_in_utf_8():
    response = HtmlResponse(PAGE, body='<a href="/?a=1">a</a><a href="/?ч">b</a>'.encode("utf-16"))
    assert [link.url for link in LinkExtractor().extract_links(response)] == [
        "https://example.com/?a=1",
        "https://example.com/?%D1%87",
    ]


def test_xml():
    body = b"""<?xml version="1.0"?><feed xmlns:h="http://www.w3.org/1999/xhtml" xmlns:s="urn:s"><?pi?>
    <h:a href="one">1<![CDATA[<2>]]></h:a><A href="two"/><s:a href="three"/><link href="four"/></feed>"""
    response = XmlResponse(PAGE, body=body)
    assert assert_same(response) == [Link("https://example.com/shop/one", "1<2>")]
    assert len(assert_same(response, tags=["A", "{urn:s}a", "link"])) == 3


@pytest.mark.parametrize("body", ["", " ", "no markup", "<a", "<a href=x>\0y</a>", "\ufeff<a href=x>y</a>"])
def test_next_to_nothing(body):
    assert len(assert_same(html(body))) == body.count("href")


def test_what_was_dropped_from_the_tree_stays_dropped():
    response = html(HTML)
    response.css("main").drop()
    assert {link.text for link in LinkExtractor(deny="green|black").extract_links(response)} == {"Here"}


def test_a_subclass_may_override_scrapys_hooks():
    class WithMail(LinkExtractor):
        def _link_allowed(self, link):
            return link.url.startswith("mailto:")

    assert WithMail().extract_links(html(HTML)) == [Link("mailto:ann@example.com", "Write")]


def test_matches_and_later_changes():
    extractor = LinkExtractor("tea", allow_domains="example.com")
    assert [extractor.matches(url) for url in (PAGE, f"{PAGE}?tea", "https://example.org/tea")] == [False, True, False]
    extractor.deny_domains.add("example.com")
    assert extractor.extract_links(html(HTML)) == []


def test_pickle_copy_and_repr():
    extractor = LinkExtractor("green", tags=iter(["a"]), process_value=in_script)
    assert repr(extractor) == f"LinkExtractor(allow='green', tags=('a',), process_value={in_script!r})"
    for twin in (pickle.loads(pickle.dumps(extractor)), copy.deepcopy(extractor)):
        assert twin.extract_links(html(HTML)) == extractor.extract_links(html(HTML)) != []


TAGS = (
    "a a a a A area b br div span p li ul h1 table td tr img svg title script textarea x-y body html head form option"
)
PIECES = [*"xy \n\r", "&amp;", "&copy", "&#0;", "&#x80;", "é", "<!--c-->", "<![CDATA[d]]>", "<?p>", "<", "\r\n", "\f"]


def random_markup(random, depth=0):
    """Mostly well nested, since the rest goes to lxml."""
    parts = []
    for _ in range(random.randint(0, 3)):
        tag = random.choice(TAGS.split())
        attributes = random.choice(["", f" href={random.randrange(99)}", " HREF='?a&copy=&lt' rel=nofollow href=b"])
        start, end = f"<{tag}{attributes}>", f"</{tag}>"
        whole = start + random_markup(random, depth + 1) + end if depth < 3 else ""
        parts.append(random.choices([whole, random.choice(PIECES), start, end, f"{start[:-1]} />"], [9, 9, 1, 1, 1])[0])
    return "".join(parts)


@needs_html5
def test_random_markup():
    random = Random(1)
    for _ in range(ROUNDS * 3):
        tags = random.choice([("a", "area"), random.sample(TAGS.lower().split(), 3)])
        assert_same(html(random_markup(random)), tags=tags, unique=False)


URL_PIECES = [
    *"////..??##;;:%&=@'|[ é\\\tAaab",
    "../",
    "./",
    "//",
    "%2e",
    "%2F",
    "%7e",
    ".pdf",
    "http:",
    "x.com",
    ":80",
]
STARTS = ["", "", "", "/", "//x.com", "http://x.com", "https://example.com", "https://example.com/", "http://u@X.com/"]
BASES = [PAGE, "http://127.0.0.1:8000/a/?q#f", "https://example.com", "https://x.com/a//b/c;d", "https://x.com:443/a/."]


def test_random_urls():
    random = Random(1)
    for _ in range(ROUNDS):
        values = [random.choice(STARTS) + "".join(random.choices(URL_PIECES, k=random.randint(0, 5))) for _ in range(9)]
        body = "".join(f'<a href="{value.replace("&", "&amp;")}">{n}</a>' for n, value in enumerate(values))
        arguments = random.choice(
            [{}, {"canonicalize": True}, {"allow_domains": "x.com"}, {"process_value": str.lower}]
        )
        assert_same(html(body, random.choice(BASES)), unique=False, **arguments)


@needs_html5
@pytest.mark.parametrize("turn", range(3))
def test_real_pages(shared, turn):
    """Each page is read with the default arguments, and with two other sets."""
    folder = shared / "corpus" / "pages"
    for number, line in enumerate((folder / "index.tsv").read_text("utf-8").splitlines()[1:]):
        name, address = line.split("\t")
        response = HtmlResponse(address or PAGE, body=gzip.decompress((folder / name).read_bytes()))
        assert_same(response, **ARGUMENTS[turn and (number + 6 * turn) % len(ARGUMENTS)])


SPIDER = """
import json, sys
from scrapy.crawler import CrawlerProcess
from scrapy.spiders import CrawlSpider, Rule
from linksift.scrapy import LinkExtractor

class Shop(CrawlSpider):
    name, start_urls = "shop", [sys.argv[1]]
    rules = [
        Rule(LinkExtractor(allow="/tea/", deny="secret"), "tea", follow=True),
        Rule(LinkExtractor(restrict_css="nav")),
    ]

    def tea(self, response):
        print(json.dumps([response.url, response.meta["link_text"]]))

unwanted = ("TELNETCONSOLE", "REMOTE_CONTROL", "HTTPPROXY", "COOKIES")
process = CrawlerProcess({f"{name}_ENABLED": False for name in unwanted})
process.crawl(Shop)
process.start()
"""


def test_a_crawl_spider_follows_the_links(tmp_path):
    pages = {
        "index.html": '<base href="/shop/"><nav><a href="list.html">All</a></nav><a href="/about.html">About</a>',
        "shop/list.html": '<a href="../tea/green.html">Green</a><a href="/tea/secret.html">No</a>',
        "tea/green.html": '<a href="black.html"><b>Black</b> tea</a><a href="prices.pdf">Prices</a>',
        "tea/black.html": '<a href="green.html">Back</a>',
    }
    for name, body in pages.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(body)
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        home = f"http://127.0.0.1:{server.server_port}/"
        done = subprocess.run([sys.executable, "-c", SPIDER, home], capture_output=True, text=True, timeout=120)
        server.shutdown()
    items = list(map(json.loads, done.stdout.splitlines()))
    assert items == [[f"{home}tea/green.html", "Green"], [f"{home}tea/black.html", "Black tea"]], done.stderr
    assert asked == ["/", "/shop/list.html", "/tea/green.html", "/tea/black.html"]


def test_without_scrapy_the_extra_is_named():
    program = "import sys; sys.modules['scrapy'] = None; import linksift.scrapy"
    last_line = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr.splitlines()[-1]
    assert re.match(r"ImportError: linksift.scrapy needs the scrapy extra .*'linksift\[scrapy\]'", last_line)
