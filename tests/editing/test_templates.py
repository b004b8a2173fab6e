import json
import random
import string

import pytest

from linksift import extract
from linksift.editing.templates import MarkedEnds, _is_plain, has_marked_end, templates_among
from linksift.urls.placeholders import has_placeholder, has_variable, placeholder_follows, string_goes_on

CUT_SHORT = [
    *("URL/{{ name }}", "URL/a.{{ type }}", "URL/?a={% if b %}", "URL/<name>/a", "URL/?e=*|EMAIL|*", "`URL/${a + b}`"),
    *('"URL/" + name', '"URL/a"+name', '"URL/a" +\n  name', '"URL/a"\n  + name', "'URL/a' . $name", '"URL/"$name'),
    *('"URL/a" "?b=1"', '("URL/a"\n  "b/c")', '("URL/a"  # why\r\n  f"{b}")', '"URL/a" \\\n  "b"', '"URL/?q="'),
    *("'URL/' || name", '"URL/" .. name', '"URL/a?b=1" & "&c=2"', "URL/$name/a", "URL/users/:id", '"URL/a?" + query'),
]
WHOLE = [
    *("URL/a", 'See "URL/a". Then go.', '"URL/a" "Mozilla/5.0"', '("URL/a"\n "https://example.org/")', "URL/a/<br>"),
    *('"URL/a" + "\\n"', "'<a href=\"URL/a\">' + name", 'curl "URL/a/" || exit', 'a = "URL/a"\n+b = 1', "URL/:w:/g"),
    *('["URL/a",\n "b"]', "\\href{URL/a}{b}", 'msgid "URL/a"\nmsgstr "b"', "URL/$metadata", '"URL/a"\n"b": 1'),
]


def templates(text, format):
    links = extract(text.replace("URL", "https://example.com"), format=format)
    assert links
    return templates_among(links)


@pytest.mark.parametrize("text", CUT_SHORT)
def test_the_beginning_of_a_url(text):
    assert templates(text, "text")
    assert templates(json.dumps({"cells": [{"cell_type": "code", "source": text.splitlines(True)}]}), "notebook")


@pytest.mark.parametrize("text", WHOLE)
def test_a_whole_url(text):
    assert not templates(text, "text")


@pytest.mark.parametrize("text", ["URL/{{ a }}", "URL/<name>/a", "URL/{name}"])
def test_markdown(text):
    assert templates(text, "markdown")


@pytest.mark.parametrize(
    ("text", "format", "is_marked"),
    [
        ("<a href=URL>", "html", True),
        ("[a](URL)", "markdown", True),
        ("<URL>", "markdown", True),
        ('{"url": "URL"}', "json", True),
        ('["URL"]', "json", False),
        ("a { b: url(URL) }", "css", True),
        ("a URL b", "markdown", False),
        ('["a URL"]', "json", False),
        ('"URL"', "text", False),
        ("<URL>", "text", False),
    ],
)
def test_marked_ends(text, format, is_marked):
    [link] = extract(text.replace("URL", "https://example.com/"), format=format)
    assert has_marked_end(link) is is_marked


def test_the_screens_hide_no_template():
    generator = random.Random(1)
    pieces = [
        *string.punctuation,
        *"/:=a1 ",
        "NAME",
        "id",
        "{{",
        "%s",
        "%20",
        "%7B",
        "%7B%7B",
        "%02d",
        "%AB",
        "%d",
        "CD",
        "<a>",
        "\n",
    ]
    texts = ["".join(generator.choices(pieces, k=generator.randint(1, 5))) for _ in range(30_000)]
    plain = [text for text in texts if _is_plain(text)]
    assert len(plain) > 1000
    assert [text for text in plain if has_placeholder(text) or has_variable(text)] == []
    spaced = [b"?a=" + generator.choice([b" ", b"\n", b"\t"]) + text.encode() for text in texts]
    assert [data for data in spaced if placeholder_follows(data, 3) or string_goes_on(data, 3)] == []


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("markdown", "[a](URL) URL [b](URL) <URL> `URL` URL"),
        ("json", '{"url": "URL", "message": "URL", "link": "URL"}'),
        ("html", "<a href=URL>a</a> See URL now <a href=URL></a>"),
    ],
)
def test_links_that_share_a_role_and_a_place_share_their_kind_of_end(format, text):
    links = extract(text.replace("URL", "https://example.com/a"), format=format, include=["text", "code"])
    assert list(map(MarkedEnds().is_marked, links)) == list(map(has_marked_end, links))
    assert set(map(has_marked_end, links)) == {True, False}
