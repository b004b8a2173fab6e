"""Tag soup: the scanner against html5lib, and spans against the input."""

import html

import html5lib
from hypothesis import given, settings
from hypothesis import strategies as st

from linksift import extract

# html5lib predates today's rules for <select>, <template> and </p> in SVG, so the soup leaves them out.
SOUP = [
    *("<img src=", "<a href=", "<A HREF='", '<link href="', "<use href=", " src=", " title=", "<image src="),
    *("1", "2", "é", "'", '"', ">", ">", "/>", "<", "</", " ", "\r\n", "=", "&amp;", "&copy", "&#65", "&"),
    *("<!--", "-->", "--!>", "<!", "<?", "<![CDATA[", "]]>", "<script>", "</script>", "<script", "</script "),
    *("<title>", "</title>", "<style>", "</style>", "<textarea>", "</textarea>", "<xmp>", "</xmp>"),
    *("<svg>", "</svg>", "<math>", "<div>", "</div>", "<b>", "</b>", "<p>", "</a>"),
]
PAIRS = {
    "http://www.w3.org/1999/xhtml": {
        ("img", "src"),
        ("a", "href"),
        ("link", "href"),
        ("div", "src"),
        ("script", "src"),
    },
    "http://www.w3.org/2000/svg": {("a", "href"), ("use", "href"), ("image", "href"), ("script", "href")},
}
soups = st.lists(st.sampled_from(SOUP), max_size=25).map("".join)


def by_html5lib(page):
    for element in html5lib.parse(page).iter():
        if isinstance(element.tag, str):
            namespace, name = element.tag[1:].split("}", 1)
            for attribute, value in element.attrib.items():
                if (name, attribute) in PAIRS.get(namespace, ()) and value.strip(" \n"):
                    yield name, attribute, value


@settings(max_examples=1000)
@given(soups)
def test_the_same_links_as_html5lib(page):
    assert {(k.element, k.attribute, k.raw) for k in extract(page, format="html")} == set(by_html5lib(page))


PASSED_OVER = ["</b", "</b>", "</", "</>", " x=", ' class="', "=", '"', "'", ">", "<", "<b", " ", "/", "word " * 7]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from([*PASSED_OVER, "<img src=1>", '<a href="2"']), max_size=20).map("".join))
def test_end_tags_and_classes_hide_what_they_hide_from_html5lib(soup):
    page = f"Once the page shows text, <i>end tags are passed over. {soup}"
    assert {(k.element, k.attribute, k.raw) for k in extract(page, format="html")} == set(by_html5lib(page))


@settings(max_examples=300)
@given(soups, st.sampled_from([None, "utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]))
def test_a_span_is_the_url_as_written(page, encoding):
    data = page.encode(encoding) if encoding else page
    links = extract(data, format="html", encoding=encoding)
    assert [link.raw for link in links] == [link.raw for link in extract(page, format="html")]
    for link in links:
        written = data[link.start : link.end]
        written = written.decode("utf-16-le" if encoding == "utf-16" else encoding) if encoding else written
        assert html.unescape(written).split() == html.unescape(link.raw).split() or "&" in link.raw
        before = data[: link.start].decode(encoding) if encoding else data[: link.start]
        lines = before.replace("\r\n", "\n").split("\n")
        assert (link.line, link.column) == (len(lines), len(lines[-1]) + 1)
