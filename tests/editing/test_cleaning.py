import pytest

from linksift import OptionError, rewrite
from linksift.editing.cleaning import Cleaning

BASE = "https://example.com/docs/"
WRAPPED = "https://www.google.com/url?q=https%3A%2F%2Fexample.org%2F%3Futm_source%3Dx%26a%3D1&sa=D"
UNTOUCHABLE = (
    '<html xmlns="http://www.w3.org/1999/xhtml"><a href="#top"></a>'
    '<svg><use href="#i"/></svg><p style="mask: url(#mask)">'
)


def cleaned(url, **steps):
    return rewrite(f"[a]({url})", Cleaning(**steps), format="markdown", base=BASE)[4:-1]


@pytest.mark.parametrize(
    ("url", "steps", "expected"),
    [
        ("../a?utm_source=x&b=1#c", {"strip_tracking": True}, "../a?b=1#c"),
        ("HTTP://Example.com:80/é?fbclid=1", {"strip_tracking": True}, "HTTP://Example.com:80/é"),
        ("HTTP://Example.com:80", {"strip_tracking": True, "unwrap": True, "absolute": True}, "HTTP://Example.com:80"),
        (WRAPPED, {"unwrap": True}, "https://example.org/?utm_source=x&a=1"),
        (WRAPPED, {"unwrap": True, "strip_tracking": True}, "https://example.org/?a=1"),
        ("../a#b", {"absolute": True}, "https://example.com/a#b"),
        ("//cdn.example/a", {"absolute": True}, "https://cdn.example/a"),
        ("{{site}}/a", {"absolute": True}, "{{site}}/a"),
        ("a", {"absolute": True, "prefixes": [(BASE, "/new/")]}, "/new/a"),
        ("a", {"prefixes": [(BASE, "/new/")]}, "a"),
        ("/img/a", {"prefixes": [("/x/", "/y/"), ("/img/", "/i/"), ("/i", "/z")]}, "/i/a"),
        ("https://OLD.example/a", {"prefixes": [("https://old.example", "https://n.example")]}, "https://n.example/a"),
        ("https://old.example.org/", {"prefixes": [("https://old.example", "/")]}, "https://old.example.org/"),
        ("http://a.example/", {"prefixes": [("http://", "https://")]}, "https://a.example/"),
    ],
)
def test_steps(url, steps, expected):
    assert cleaned(url, **steps) == expected


@pytest.mark.parametrize(
    "steps", [{"absolute": True}, {"prefixes": [("http://", "https://"), ("#", "x"), (BASE, "/")]}]
)
def test_namespaces_and_fragments_stay(steps):
    assert rewrite(UNTOUCHABLE, Cleaning(**steps), format="html", base=BASE) == UNTOUCHABLE


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_an_address_without_a_scheme_in_prose(format):
    text = "See www.example.com/a?utm_source=x&b=1, and www.example.com/b."
    stripped = rewrite(text, Cleaning(strip_tracking=True, absolute=True), format=format)
    assert stripped == "See www.example.com/a?b=1, and www.example.com/b."
    moved = rewrite(stripped, Cleaning(prefixes=[("https://www.example.com/", "https://example.org/")]), format=format)
    assert moved == "See https://example.org/a?b=1, and https://example.org/b."


def test_an_empty_prefix_is_refused():
    with pytest.raises(OptionError, match="empty"):
        Cleaning(prefixes=[("", "x")])
