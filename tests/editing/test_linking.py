import html5lib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linksift import OptionError, extract, linkify
from linksift.editing.anchors import AnchorMaker
from linksift.editing.linking import link_html
from linksift.formats.context import ReadContext
from linksift.formats.options import Options

PIECES = [
    *"<>&\"'`()[]/\\.,:;@?#=_*- \t\r\n\f\0\x85\ufeffé😀，a",
    *("https://", "www.", "example.com", ".org", "ann@", "javascript:", "data:", "file:///a", "mailto:", "\r\n"),
    *("https://example.com/", "&amp;", "&lt", "&#46;", "<a href=x>", "</a>", "<b>", "</b>", "<!--", "-->", "<script>"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=14).map("".join)


def parsed(html):
    return html5lib.parseFragment(html, namespaceHTMLElements=False)


@settings(max_examples=300)
@given(texts)
def test_text_becomes_the_same_text_and_anchors_and_nothing_else(text):
    fragment = parsed(linkify(text, schemes=["javascript", "data"]))
    assert "".join(fragment.itertext()) == text.replace("\0", "\ufffd")
    assert all(element.tag == "a" and not len(element) and list(element.attrib) == ["href"] for element in fragment)
    links = extract(text, format="text", schemes=["javascript", "data"])
    safe = [link.url for link in links if link.absolute and link.scheme not in ("javascript", "data", "file")]
    assert [element.get("href") for element in fragment] == safe


@settings(max_examples=300)
@given(texts)
def test_html_only_gains_anchors_and_only_once(html):
    linked = linkify(html, format="html", css_class="new")
    assert linkify(linked, format="html") == linked
    assert "".join(parsed(linked).itertext()) == "".join(parsed(html).itertext())


def test_escapes_what_a_parser_would_change():
    assert linkify("\ufeff\n<a>\r\n'\0") == "&#65279;\n&lt;a&gt;&#13;\n&#39;\ufffd"


@pytest.mark.parametrize(
    "html",
    [
        *(f"<{name}>example.com</{name}>" for name in ("a", "code", "pre", "script", "style", "textarea", "title")),
        "<a href=x><b>example.com</b></a>",
        "<!-- example.com -->",
        '<img alt="> example.com">',
        "<select><option>example.com</select>",
    ],
)
def test_html_that_stays(html):
    assert linkify(html, format="html") == html


def test_html_keeps_its_own_spelling():
    assert linkify("<P>é &lt;https://example.com/?a&#38;b&gt;\r\n", format="html") == (
        '<P>é &lt;<a href="https://example.com/?a&amp;b">https://example.com/?a&#38;b</a>&gt;\r\n'
    )


def test_attributes():
    assert linkify("example.com", rel="nofollow", target="_blank", css_class='a "b"') == (
        '<a href="https://example.com/" rel="nofollow" target="_blank" class="a &quot;b&quot;">example.com</a>'
    )


@pytest.mark.parametrize("format", ["text", "html"])
@pytest.mark.parametrize(
    ("length", "shown"), [(27, "https://www.example.com/a&amp;b"), (15, "example.com/a&amp;b"), (14, "example.com/a…")]
)
def test_shorten(format, length, shown):
    address = "https://www.example.com/a&b" if format == "text" else "https://www.example.com/a&amp;b"
    assert linkify(address, format=format, shorten=length) == f'<a href="https://www.example.com/a&amp;b">{shown}</a>'


@pytest.mark.parametrize("format", ["text", "html"])
@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (None, "example.com"),
        ('/out?"', '<a href="/out?&quot;" rel="ugc">example.com</a>'),
        ({"rel": None, "title": "<", "text": "<b>"}, '<a href="https://example.com/" title="&lt;">&lt;b&gt;</a>'),
        (" \x01Java\nScript:alert(1)", "example.com"),
        ({"HREF": "data:text/html,a"}, "example.com"),
        ("file:///a", "example.com"),
    ],
)
def test_change(format, answer, expected):
    assert linkify("example.com", format=format, rel="ugc", change=lambda link: answer) == expected


def test_change_is_asked_once_for_each_link():
    asked = []
    linkify(
        "a.com b.com c.com",
        format="html",
        change=lambda link: asked.append(link.host) or (len(asked) == 2 and "x") or None,
    )
    assert asked == ["a.com", "b.com", "c.com"]


@pytest.mark.parametrize(
    "options", [{"format": "pdf"}, {"shorten": 0}, {"rel": ["nofollow"]}, {"change": lambda link: {"a b": "c"}}]
)
def test_wrong_options(options):
    with pytest.raises(OptionError):
        linkify("example.com", **options)


@pytest.mark.parametrize(
    "page",
    [
        '{% set home = "https://example.com/" %}',
        "https://example.com/{{ path }}",
        '{{ f("example.com") }}',
        '<%= link_to "https://example.com/" %>',
        '<?php if ($a->b) echo "https://example.com/"; ?>',
        "https://example.com/u?id=*|UNSUB|*",
    ],
)
def test_a_templates_code_gets_no_links(page):
    assert linkify(f"{page} example.org", format="html") == f'{page} <a href="https://example.org/">example.org</a>'


def test_what_the_encoding_lacks_is_written_as_a_reference():
    page = link_html(b"<p>https://example.com/green-tea", "iso-8859-2", AnchorMaker(shorten=14), ReadContext(Options()))
    assert page == b'<p><a href="https://example.com/green-tea">example.com/g&#8230;</a>'
