import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from linksift.output import safe
from linksift.urls.resolver import parse_url

PIECES = [*"\\`*_[]()<>&|~!#:@.;/ \n\r\t\x1b\x85\x9b\u2028\u202e\xa0é", "&amp;", "www.", "a.com", "http://", "<b>"]
TRICKY = st.lists(st.sampled_from(PIECES)).map("".join)


def test_terminal_shows_controls_and_keeps_real_text():
    assert safe.terminal("a\x1b[2Jb\r\n\x9b\u202ec\udcff") == r"a\x1b[2Jb\r\n\x9b\u202ec\udcff"
    assert safe.terminal("茶\u3000👩\u200d🍳 می\u200cخواهم") == "茶\u3000👩\u200d🍳 می\u200cخواهم"


@given(TRICKY | st.text())
def test_nothing_gives_two_lines_or_a_control(text):
    encoded = json.dumps(text, ensure_ascii=False)
    for written in (safe.terminal(text), safe.url_line(text), safe.csv_cell(text), safe.json_text(encoded)):
        assert not {unicodedata.category(character) for character in written} & {"Cc", "Zl", "Zp", "Cs"}
    assert json.loads(safe.json_text(encoded)) == text


@given(TRICKY)
def test_a_url_line_is_the_same_url(text):
    url = f"a/{text}z"
    assert parse_url(safe.url_line(url), "https://example.com/") == parse_url(url, "https://example.com/")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "＝1"])
def test_a_formula_becomes_text(text):
    assert safe.csv_cell(text) == f"'{text}"


def test_other_cells_stay():
    assert [safe.csv_cell(text) for text in ("a=1", "", "\t=1")] == ["a=1", "", r"\t=1"]


def cell_tokens(markdown):
    tokens = MarkdownIt("gfm-like").parse(f"| a |\n| - |\n| {markdown} |")
    _, cell = (token for token in tokens if token.type == "inline")
    return cell.children


@given(TRICKY)
def test_markdown_shows_the_text_and_no_markup(text):
    text = f"a {text} z"
    tokens = cell_tokens(safe.markdown(text))
    assert "".join(token.content for token in tokens) == safe.terminal(text)
    # A reader may link an address that it sees, which then shows where it goes.
    assert all(token.type == "text" or token.markup == "linkify" for token in tokens)


@given(TRICKY)
def test_a_web_url_is_one_link_that_goes_there(text):
    url = safe.url_line(f"https://example.com/{text}z")
    opening, *inside, closing = cell_tokens(safe.markdown_url(url))
    assert (opening.attrs["href"], closing.type) == (MarkdownIt().normalizeLink(url), "link_close")
    assert {token.type for token in inside} == {"text"}


def test_markdown_stays_readable_and_links_only_the_web():
    assert safe.markdown("Tea: green (loose), 2.50!") == "Tea: green (loose), 2.50!"
    assert safe.markdown_url("https://example.com/a_b?c=1&d=2") == "<https://example.com/a_b?c=1&d=2>"
    assert safe.markdown_url("javascript:alert(1)") == r"javascript\:alert(1)"
