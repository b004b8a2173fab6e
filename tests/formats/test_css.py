import json

import pytest
import tinycss2
from hypothesis import given, settings
from hypothesis import strategies as st

from linksift import extract, parse
from tests.deviations import deviations


def raws(sheet):
    return [link.raw for link in extract(sheet, format="css")]


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ("a{b:url( 1 ),URL('2'),url( \"3 (a)\" )}", ["1", "2", "3 (a)"]),
        ("/* url(0) */ a{content:'url(0)';b:myurl(0) #url(0) 1url(0) url(1)}", ["1"]),
        ('a{b:url(a b) url(a"b) url(a\\)b) url()}', ["a)b"]),
        ("a{b:url('\\2f a\\\nb\\'') u\\72l(c)}", ["/ab'", "c"]),
        ("a{b:url('cut\n) url(1)}", ["1"]),
        ("a{b:url(/*1*/) url(2", ["/*1*/", "2"]),
        ("@import '1' supports(a:'0');@import/**/url(2);@import x '0';a{b:'0'}", ["1", "2"]),
        ("a{b:-webkit-image-set('1' type('0') 1x,url(2) 2x,url('3'),'4');c:'0'}", ["1", "2", "3", "4"]),
        ("@namespace svg url(http://www.w3.org/2000/svg);a{b:url(1)}", ["1"]),
    ],
)
def test_urls(sheet, expected):
    assert raws(sheet) == expected


def test_kinds_and_spans():
    sheet = "@import 'a';\n@media x{@font-face{src:local(x);src:url(b) format('c')}d{e:url(\"f\\67\")}}"
    assert [(k.kind, sheet[k.start : k.end], k.line, k.element) for k in extract(sheet, format="css")] == [
        ("stylesheet", "a", 1, ""),
        ("font", "b", 2, ""),
        ("image", "f\\67", 2, ""),
    ]


def urls_in(tokens):
    for token in tokens:
        if token.type == "url":
            yield token.value
        elif token.type == "function" and token.lower_name == "url":
            first = next(argument for argument in token.arguments if argument.type != "whitespace")
            if first.type == "string":
                yield first.value
        yield from urls_in(getattr(token, "arguments", None) or getattr(token, "content", None) or [])


def by_tinycss2(sheet):
    return [url for url in urls_in(tinycss2.parse_component_value_list(sheet)) if url.strip("\t\n\f\r ")]


PIECES = ["url(", "URL(", "\\75 rl(", *"()\"'\\ \n{};#@-aé1", "/*", "*/", "\\41", "\r\n"]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_the_same_urls_as_tinycss2(sheet):
    assert raws(sheet) == by_tinycss2(sheet)


def expected_urls(values):
    for value in values:
        if isinstance(value, list) and value[:1] == ["url"]:
            yield value[1]
        elif isinstance(value, list) and value[:1] == ["function"] and value[1].lower() == "url":
            first = next(argument for argument in value[2:] if argument != " ")
            yield from [first[1]] * (first[0] == "string")
            yield from expected_urls(value[2:])
        elif isinstance(value, list):
            yield from expected_urls(value)


def suite(shared, name):
    rows = json.loads((shared / "conformance/css-parsing-tests" / name).read_text("utf-8"))
    assert rows
    return zip(rows[::2], rows[1::2], strict=True)


def test_component_value_suite(shared):
    for sheet, values in suite(shared, "component_value_list.json"):
        assert raws(sheet) == [url for url in expected_urls(values) if url.strip()], sheet


NOT_UTF8 = "where the suite falls back on UTF-8, linksift looks at the bytes, and these are not UTF-8"
NO_PAGE = "where the suite falls back on the referring page, linksift has none, and looks at the bytes"
# A sheet, and the encoding of the page that refers to it.
ENCODING_DEVIATIONS = {
    ("@\0é\0", None): NOT_UTF8,
    ("@é", None): NOT_UTF8,
    ('@Charset "ISO-8859-5"; @é', None): NOT_UTF8,
    ('@charset  "ISO-8859-5"; @é', None): NOT_UTF8,
    ("@charset 'ISO-8859-5'; @é", None): NOT_UTF8,
    ('@charset "ISO-8859-5" ; @é', None): NOT_UTF8,
    ('@charset "UTF-16LE";@é'.encode("utf-16le").decode("latin-1"), None): NOT_UTF8,
    ("@é", "ISO-8859-2"): NO_PAGE,
    ("@é", "ISO-8859-5"): NO_PAGE,
    ('@charset "kamoulox"; @é', "ISO-8859-2"): NO_PAGE,
}


def encoding_cases(shared):
    """Yield the sheet with its page's encoding, the encoding that the server names, and the right one."""
    for case, (_, encoding) in suite(shared, "stylesheet_bytes.json"):
        label = None if case.get("protocol_encoding") == "kamoulox" else case.get("protocol_encoding")
        yield (case["css_bytes"], case.get("environment_encoding")), label, encoding


def test_encoding_suite(shared):
    for case, label, encoding in encoding_cases(shared):
        if label or case not in ENCODING_DEVIATIONS:
            assert parse(case[0].encode("latin-1"), format="css", encoding=label).encoding == encoding, case


@pytest.mark.parametrize(("sheet", "of_page"), deviations(ENCODING_DEVIATIONS))
def test_a_deviation_from_the_encoding_suite(shared, sheet, of_page):
    (encoding,) = (right for case, label, right in encoding_cases(shared) if case == (sheet, of_page) and not label)
    assert parse(sheet.encode("latin-1"), format="css").encoding == encoding
