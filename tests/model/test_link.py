import copy
import json
import pickle

import pytest

from linksift import Kind, Link, extract

PAGE = '<p>é\n <a rel="NoFollow" href="/tea?a=1&amp;b=2"> Green <b>tea</b></a>'


@pytest.fixture
def link():
    return extract(PAGE + "padding" * 1000, format="html", base="https://www.example.co.uk/")[0]


def test_every_field(link):
    assert json.loads(json.dumps(link.as_dict())) == {
        "url": "https://www.example.co.uk/tea?a=1&b=2",
        "absolute": True,
        "raw": "/tea?a=1&b=2",
        "text": "Green tea",
        "kind": "navigation",
        "element": "a",
        "attribute": "href",
        "rel": ["nofollow"],
        "page": "https://www.example.co.uk/",
        "source": None,
        "part": "",
        "start": 30,
        "end": 46,
        "line": 2,
        "column": 26,
        "scheme": "https",
        "host": "www.example.co.uk",
        "site": "example.co.uk",
    }


def test_it_is_immutable(link):
    for name in ("url", "text", "start", "anything"):
        with pytest.raises(AttributeError):
            setattr(link, name, "x")


def test_pickling_carries_only_values(link):
    pickled = pickle.dumps(link)
    assert b"padding" not in pickled
    assert {pickle.loads(pickled), copy.copy(link), link} == {link}


def test_two_occurrences_differ():
    first, second = extract("<img src=a><img src=a>", format="html")
    assert first != second


def test_repr(link):
    assert repr(link).startswith("Link('https://www.example.co.uk/tea?a=1&b=2', kind='navigation', text='Green tea'")


def test_made_from_values():
    link = Link("a.png", page="https://example.com", kind="image")
    assert (link.url, link.raw, link.absolute, link.kind, link.line) == (
        "https://example.com/a.png",
        "a.png",
        True,
        Kind.IMAGE,
        None,
    )


def test_an_unresolved_link_has_a_host_only_if_it_names_one():
    local, remote = extract("<img src=' a.png '><img src=//cdn.example.net/a.png>", format="html")
    assert (local.url, local.raw, local.absolute, local.scheme, local.host) == ("a.png", " a.png ", False, "", "")
    assert (remote.absolute, remote.site) == (False, "example.net")
