import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linksift import LimitError, Limits, OptionError, extract, extract_many, parse

WORDS = [
    "see",
    " ",
    "\n",
    ".",
    ":",
    "@",
    "/",
    "。",
    "é",
    "example",
    "com",
    "www",
    "https://",
    "mailto:",
    "[.]",
    "10.1000/x",
]
MESSAGES = st.lists(st.sampled_from(WORDS), max_size=8).map("".join)


def urls(column, **options):
    return [[link.url for link in links] for links in extract_many(column, **options)]


def records(links):
    return [link.as_dict() for link in links]


@given(
    st.lists(MESSAGES, max_size=4),
    st.sampled_from([None, "text"]),
    st.sampled_from([(), ("defanged", "identifiers")]),
    st.sampled_from(["none", "likely", "all"]),
)
def test_the_short_cuts_give_what_parse_does(texts, format, include, bare_domains):
    options = {"format": format, "include": include, "bare_domains": bare_domains}
    expected = [records(parse(text, **options).links) for text in texts]
    assert [records(extract(text, **options)) for text in texts] == expected
    assert [records(links) for links in extract_many(texts, **options)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "name,url\nAnn,https://example.com/a,7\n",
        "https://example.com/a;Ann\rhttps://example.com/b;Bo",
        "Hello,\nsee https://example.com/a,b",
        "\ufeffwww.example.com",
        "\ud800 é <https://example.com/\n a> https:\\/\\/example.com/b \x1b[1mexample\x1b[0m.com",
    ],
)
def test_a_short_text_is_read_as_a_document_is(text):
    options = {"format": "text", "base": "https://example.com/"}
    links, expected = extract(text, **options), parse(text, **options).links
    assert links
    assert [link.__reduce__() for link in links] == [link.__reduce__() for link in expected]


def test_a_message_is_detected_by_all_its_characters():
    assert [link.url for link in extract("茶" * 2800 + ' <a href="/login">x</a>')] == ["/login"]


def test_a_subclass_of_str_does_not_spoil_later_calls():
    for bare_domains in (np.str_("www"), "www"):
        assert len(extract("www.example.com", bare_domains=bare_domains, schemes=["subclass"])) == 1


def test_each_document_of_a_column_is_detected_by_itself():
    column = iter(["see example.com", b'<a href="/tea">Tea</a>', bytearray(b'{"a": "https://example.org/"}')])
    assert urls(column, base="https://example.net/") == [
        ["https://example.com/"],
        ["https://example.net/tea"],
        ["https://example.org/"],
    ]


@pytest.mark.parametrize(
    "column",
    [
        ["example.com", None],
        ["example.com", float("nan")],
        [np.str_("example.com"), np.float32("nan")],
        pd.Series(["example.com", None]),
        pd.Series(["example.com", None], dtype="string"),
        pd.Series(["example.com", None], dtype="category"),
        pd.Series(["example.com", None], dtype=object).to_numpy(),
        pl.Series(["example.com", None]),
    ],
)
def test_a_missing_value_has_no_links(column):
    assert urls(column, format="text") == [["https://example.com/"], []]


def test_rows_without_links_do_not_share_a_list():
    first, second = extract_many([None, ""], format="text")
    assert first is not second


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        ("example.com", "linksift.extract takes one"),
        (pd.DataFrame({"example.com": ["a"]}), "not a whole table"),
        (pl.DataFrame({"example.com": ["a"]}), "not a whole table"),
        (["a", 1.5], r"texts\[1\]: a document is str or bytes, not float"),
    ],
)
def test_what_is_no_column_of_texts_is_refused(column, cause):
    with pytest.raises(TypeError, match=cause):
        extract_many(column)


def test_an_error_names_its_row():
    with pytest.raises(LimitError, match=r"texts\[1\]"):
        extract_many(["a", "no link in here"], format="text", limits=Limits(document_size=5))


def test_options_are_checked_even_for_an_empty_column():
    with pytest.raises(OptionError, match="bare_domains"):
        extract_many([], bare_domains="some")


@pytest.mark.parametrize(
    "option", [{"format": "text"}, {"base": "https://example.org/"}, {"encoding": "utf-8"}, {"bare_domains": "all"}]
)
def test_an_option_may_be_a_subclass_of_str(option):
    assert urls([b"example.com"], **{name: np.str_(value) for name, value in option.items()}) == [
        ["https://example.com/"]
    ]
