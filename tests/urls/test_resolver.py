import json

import ada_url
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linksift.urls.parts import host_of, site_of
from linksift.urls.resolver import Resolver, parse_url

BASES = [
    None,
    "https://example.com/",
    "http://user:pw@example.com:8080/a/b/c.html?q=/1#f/g",
    "https://example.com/a//b/?",
    "file:///C:/a/b",
    "mailto:a@example.com",
]
STARTS = [
    "",
    "/",
    "//",
    "https://",
    "http://",
    "HTTP://",
    "https:",
    "mailto:",
    "data:",
    "../",
    "./",
    "?",
    "#",
    "ftp://",
]
PIECES = [
    *"ab0_-.//:?#@%|^ '\"<>`{}[]\\\t\né&=",
    *(
        "..",
        "/./",
        "/../",
        "%2e",
        "%2E",
        "xn--",
        "0x",
        ".com",
        ":80",
        ":443",
        "example.org",
        "A",
        "a/../",
        "/a/../",
        "\x7f",
        "\0",
    ),
]


def by_ada(value, base):
    try:
        return ada_url.URL(value, base).href
    except ValueError:
        return None


@settings(max_examples=3000)
@given(st.sampled_from(STARTS), st.lists(st.sampled_from(PIECES), max_size=7), st.sampled_from(BASES))
def test_the_shortcut_agrees_with_ada(start, pieces, base):
    value = start + "".join(pieces)
    assert Resolver(base).resolve(value) == by_ada(value, base)


@pytest.mark.parametrize(
    "value",
    ["https://a.example/p?q#f", "https://a.example", "//a.example/", "/p", "p/q.png", "../p", "#f", "?q", "tel:+1"],
)
def test_ordinary_urls_take_the_shortcut(value):
    base = "https://example.com/a/b?c"
    assert Resolver(base).shortcut(value.encode(), 0, len(value)) == by_ada(value, base)


def test_a_base_need_not_be_in_final_form():
    assert parse_url("x", "HTTPS://Example.com") == "https://example.com/x"


def test_web_platform_tests(shared):
    rows = json.loads((shared / "conformance/wpt-url/urltestdata.json").read_text("utf-8"))
    for row in rows:
        if isinstance(row, dict):
            assert parse_url(row["input"], row["base"]) == row.get("href"), row


@pytest.mark.parametrize(
    ("url", "host", "site"),
    [
        ("https://a:b@shop.example.co.uk:8080/x", "shop.example.co.uk", "example.co.uk"),
        ("https://me.github.io/", "me.github.io", "me.github.io"),
        ("https://www.example.com./", "www.example.com.", "example.com"),
        ("http://192.0.2.1/", "192.0.2.1", "192.0.2.1"),
        ("http://[2001:db8::1]:81/", "[2001:db8::1]", "[2001:db8::1]"),
        ("http://localhost/?a@b", "localhost", "localhost"),
        ("mailto:a@example.com", "", ""),
    ],
)
def test_host_and_site(url, host, site):
    assert (host_of(url), site_of(host_of(url))) == (host, site)
