import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import linksift
from linksift.formats.context import ReadContext
from linksift.formats.options import DEFAULT_OPTIONS
from linksift.formats.text import links_in
from tests.deviations import deviations
from tests.formats.text.marks import cases, check, urls

SCHEMES = r"""
    ⸠ftp://files.example.org/pub/a.zip⸡, ⸠sftp://me@host:22/~/a⸡ and ⸠wss://example.com/socket⸡.
    pip install ⸠git+https://example.com/a/b.git@v1#egg=b⸡ ⸠git+ssh://git@example.com/a/b.git⸡
    ⸠postgresql+psycopg2://user:pw@db:5432/shop⸡ and ⸠s3://my_bucket/a/b.csv⸡.
    ⸠file:///home/me/a.txt⸡, ⸠file:///C:\notes\today.txt⸡ but file:name, file:/ and file://
    ⸠tel:+1-555-555-0100⸡, ⸠tel:(555)555-0100⸡ ⸠TEL:+15555550100⸡. ⸠sms:+15555550100?body=hi⸡
    hotel:12345, tel:none, tel:1
    ⸠skype:front.desk?call⸡ ⸠xmpp:me@example.org?message⸡ ⸠magnet:?xt=urn:btih:abc&dn=a+b⸡ ⸠geo:48.2,16.3⸡.
    {geo:data,skype:n,sip:true,magnet:1} skype: me, my_sip:x, javascript:alert(1), data:text/plain,a and hppt://example.com
    ⸠mailto:a@example.com,b@example.org?subject=Hi%20there⸡. ⸠mailto:a%40example.com⸡ ⸠mailto:?subject=Hi⸡ mailto:a
    quilt.⸠https://example.com/a⸡ see⸠https://example.com/b⸡ "a\n⸠https://example.com/c⸡"
    ⸠http://example.com⸡⸠http://example.org⸡ ⸠example.com⸡.⸠https://example.org⸡
    src="⸠//cdn.example.com/a.js⸡" but a//example.com and //self.id
"""
HOSTS = r"""
    ⸠http://[2001:db8::1]:8080/a⸡ ⸠http://[::1]⸡, ⸠http://192.0.2.1⸡. ⸠http://localhost:8000⸡? ⸠http://my_service/a⸡
    http://[zz]/ http://[::1 http://192.0.2.300/ http://example.com:99999/ http://... http:// 192.0.2.1
    ⸠https://user:p%40ss@example.com/⸡ ⸠https://bank.example@evil.example/⸡ ⸠https://bаnk.com@example.org/⸡
    ⸠https://example.com⸡,⸠me@example.org⸡ ⸠http://example.com⸡: ⸠http://example.com⸡:abc ⸠http://example.com:/a⸡
    ⸠http://example.com⸡--which is fine, ⸠example.com⸡- too, ⸠https://api.dev--site.example.app⸡
    ⸠http://example.com./a⸡ ⸠http://example.com⸡...and wait...⸠example.com⸡
    https://{host}/a https://api.{domain}/a http://host%s/ https://example\.com http://www. http://example[.]com
    请访问⸠www.example.com⸡获取，或⸠http://192.0.2.1⸡打开，联系⸠me@example.com⸡谢谢
    ⸠http://例子。中国/a⸡ ⸠http://example.com⸡。中国 ⸠bücher.de⸡ ⸠пример.рф⸡ ⸠xn--e1afmkfd.xn--p1ai⸡ ⸠gov.za⸡
    👉⸠example.com⸡👈 ⸠example.com⸡™ ⸠example.com⸡'s ⸠https://i❤.ws⸡
    /var/www/example.com $example.com @example.com %s.com C:\temp\notes.com a_b.com
    Try ⸠https://example.com⸡.Then ⸠example.org⸡.It works. ⸠www.a.com/b⸡,⸠www.c.com⸡
    Website:⸠example.com⸡ -⸠www.example.com⸡ "a\n⸠www.example.com⸡" ⸠www.shop.example⸡ www.nothing.nope
    _⸠example.com⸡_ _see ⸠http://example.com⸡_ my_http://example.com
"""
EMAILS = r"""
    ⸠first.name+tag@example.co.uk⸡, ⸠o'neil@example.ie⸡; <⸠josé@example.com⸡> '⸠me@example.com⸡' *⸠me@example.com⸡*
    user=⸠me@example.com⸡ /a?b=1&to=⸠me@example.com⸡ |⸠me@example.com⸡| `⸠me@example.com⸡` to='⸠me@example.com⸡'
    ⸠SRS0=ab=cd=example.org=me@example.com⸡ ⸠a@example.com⸡/⸠b@example.com⸡ _⸠me@example.com⸡_ "a\n⸠me@example.com⸡"
    ⸠example.com@example.org⸡ ⸠root@localhost.localdomain⸡ ⸠me@example.com⸡:secret well...⸠me@example.com⸡
    logo@2x.png icon@1.5x.ai lint@v4.2.0 react@18.x a@b.T x@self.data getty@tty1.service +@pytest.fixture me@host
    git@github.com:owner/repo.git me@example.com:/srv/www @me@social.example.com a..b@example.com
"""


@pytest.mark.parametrize("marked", cases(SCHEMES) + cases(HOSTS) + cases(EMAILS))
def test_addresses(marked):
    check(marked)


def test_a_link_without_a_scheme_gets_one_in_its_url_only():
    text = "é\r\n  Bücher.de/a, //example.com and 100%#1@Example.org"
    links = linksift.extract(text, format="text", base="http://example.net/")
    assert [(link.url, link.raw, link.text, link.line, link.column) for link in links] == [
        ("https://xn--bcher-kva.de/a", "Bücher.de/a", "Bücher.de/a", 2, 3),
        ("https://example.com/", "//example.com", "//example.com", 2, 16),
        ("mailto:100%25%231@Example.org", "100%#1@Example.org", "100%#1@Example.org", 2, 34),
    ]


@pytest.mark.parametrize(
    ("bare_domains", "marked"),
    [
        ("none", "⸠http://a.com⸡ www.b.com c.com setup.py 测试。中国 ⸠d@e.com⸡"),
        ("www", "⸠http://a.com⸡ ⸠www.b.com⸡ c.com setup.py 测试。中国 ⸠d@e.com⸡"),
        ("likely", "⸠http://a.com⸡ ⸠www.b.com⸡ ⸠c.com⸡ setup.py 测试。中国 ⸠d@e.com⸡"),
        ("all", "⸠http://a.com⸡ ⸠www.b.com⸡ ⸠c.com⸡ ⸠setup.py⸡ ⸠测试。中国⸡ ⸠d@e.com⸡"),
    ],
)
def test_bare_domains(bare_domains, marked):
    check(marked, bare_domains=bare_domains)


def test_the_user_adds_schemes():
    check("app://open/1 urn:isbn:1 com.example.app://back")
    check("⸠APP://open/1⸡, ⸠urn:isbn:1⸡. ⸠com.example.app://back⸡ turn:left", schemes=["app", "urn", "com.example.app"])


def test_another_reader_chooses_the_role_and_what_is_found():
    context = ReadContext(DEFAULT_OPTIONS).at("page 3", packed=True)
    text = "a@example.com example.org www.example.net"
    (link,) = links_in(text, context, element="script", kind=linksift.Kind.METADATA, bare_domains="www", emails=False)
    assert (link.raw, link.element, link.kind, link.part) == ("www.example.net", "script", "metadata", "page 3")
    assert link.start is None


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(codec, line_end):
    data = line_end.join(["Grüße für Köln", "Büro: https://example.de/größe.", ""]).encode(codec)
    (link,) = linksift.extract(data, format="text")
    assert (link.url, link.line, link.column) == ("https://example.de/gr%C3%B6%C3%9Fe", 2, 7)


def test_invalid_bytes_beside_a_link():
    assert urls(b"\xe3\x80example.com\xff \x80http://example.org/a\xc3", encoding="utf-8") == [
        "https://example.com/",
        "http://example.org/a",
    ]


NO_TLD = "a host with no scheme needs a real top-level domain, also after two slashes"
LIKE_CODE = "with no path and no prose around it, so short a name is more likely an attribute in code"
# Where linksift differs from the suites on purpose: the setting of `bare_domains`, how the text begins, and why.
DEVIATIONS = {
    ("all", "//localhost"): NO_TLD,
    ("all", "//test.123"): NO_TLD,
    ("likely", "//localhost"): NO_TLD,
    ("likely", "//test.123"): NO_TLD,
    ("likely", "a.ws"): LIKE_CODE,
    ("likely", "twitter.jp日本語it.so"): LIKE_CODE,
    ("likely", "http://twitter.com\nhttp://example.com\n"): LIKE_CODE,
    ("likely", "Lorem ipsum 普遍适用测试。我爱你 dolor"): "an ideographic full stop more likely ends a sentence",
}


@pytest.fixture(scope="module")
def suites(shared):
    """The links of each text. On a disputed one the suites contradict each other, or follow one site's rules."""
    rows = map(json.loads, (shared / "conformance/text-cases.jsonl").read_bytes().splitlines())
    return [(row["text"], row["expected"]) for row in rows if "disputed" not in row]


def raws(text, bare_domains):
    return [link.raw for link in linksift.extract(text, format="text", bare_domains=bare_domains)]


@pytest.mark.parametrize("bare_domains", ["all", "likely"])
def test_public_suites(suites, bare_domains):
    known = tuple(start for setting, start in DEVIATIONS if setting == bare_domains)
    cases = [(text, expected) for text, expected in suites if not text.startswith(known)]
    assert len(cases) == len(suites) - len(known)
    assert [text for text, expected in cases if raws(text, bare_domains) != expected] == []


@pytest.mark.parametrize(("bare_domains", "start"), deviations(DEVIATIONS))
def test_a_deviation_from_the_public_suites(suites, bare_domains, start):
    ((text, expected),) = (case for case in suites if case[0].startswith(start))
    assert raws(text, bare_domains) == expected


PARTS = [
    *("http://", "https:", "www.", "example", ".com", ".de", "a", "mailto:", "tel:", "123", "file:", "hxxp", "[.]"),
    *("\\/", "\\u0026", "\r\n", "\n> ", "中国", "。", "é", "😀", "&lt;", "xn--", *"/?#@:.,;()[]<>\"'_-*|\\ \n=&"),
]


@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join), st.booleans())
def test_spans_are_in_order_and_the_same_in_bytes(text, everything):
    options = {"bare_domains": "all", "join_lines": True, "include": "defanged"} if everything else {}
    links = linksift.extract(text, format="text", **options)
    bounds = [0, *(at for link in links for at in (link.start, link.end)), len(text)]
    assert bounds == sorted(bounds)
    data = text.encode()
    written = [data[link.start : link.end].decode() for link in linksift.extract(data, format="text", **options)]
    assert written == [text[link.start : link.end] for link in links]


@pytest.mark.parametrize(
    "marked",
    [
        "Tel:030 1234 567, Fax:0301234567, TEL:(030) 1234",
        "tel:030 1234, tel:+4930 1234, tel:030/1234, tel:030 - 1234",
        "⸠tel:+15555550100⸡ 24 hours, ⸠tel:112⸡ - free, ⸠tel:+49-61-51-405-0⸡",
    ],
)
def test_a_label_before_a_number_is_no_scheme(marked):
    check(marked)
