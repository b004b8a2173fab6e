import re

from hypothesis import given
from hypothesis import strategies as st

from linksift.model.text import ExcerptBuilder, Text

texts = st.lists(st.sampled_from(["a", "é", "😀", "\n", "\r", "\r\n", "x" * 255, "é" * 300]), max_size=12).map("".join)


@given(texts, texts)
def test_line_and_column_match_counting_by_hand(before, after):
    text = Text(f"{before}*{after}".encode(), line=7, column=3)
    lines = re.split(r"\r\n|\r|\n", before)
    at = len(before.encode())
    assert (text.line(at), text.column(at)) == (6 + len(lines), len(lines[-1]) + (1 if len(lines) > 1 else 3))


def test_an_excerpt_maps_spans_across_replacements_and_gaps():
    parent = Text(b"..a&amp;b\n> c..", offset=100)
    builder = ExcerptBuilder(parent)
    builder.copy(2, 3)
    builder.replace(3, 8, b"&")
    builder.copy(8, 9)
    builder.copy(12, 13)
    inner = builder.build((lambda written: written.replace("&", "&amp;"),))
    assert inner.utf8 == b"a&bc"
    assert [(inner.start(at), inner.end(at + 1)) for at in range(4)] == [(102, 103), (103, 108), (108, 109), (112, 113)]
    assert (inner.line(3), inner.column(3), inner.escape("&")) == (2, 3, "&amp;")
