"""`extract` leaves out the blocks without links, and `parse` does not."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from linksift import extract, parse
from linksift.formats.markdown.pruning import without_linkless_blocks
from linksift.model.link import info_of

OPENINGS = ["", "", "", " ", "  ", "    ", "\t", "- ", "1. ", "> ", "# ", "[^n]: "]
CONTENTS = [
    *("words", "words", "", "`", "*", "---", "| a | b |\n|-|-|", "```", "~~~", "$$", "f[x](t)", "[a](b)", "[r]"),
    *("[r]: /r", "[[Note]]", "www.example.com", "https://example.com/", "<!--", "-->", "<pre>", "</pre>", "<?", "?>"),
    *('<a href="x">', "</a>", "<div>", "{doc}`a`", "--8<--", "a.md", "{{< ref", '"a" >}}', ":::"),
]
LINES = st.tuples(*map(st.sampled_from, (OPENINGS, CONTENTS, ["\n", "\n\n", "\n\n", "\r\n\r\n", " "]))).map("".join)


@settings(max_examples=500)
@given(st.lists(LINES, max_size=10).map("".join))
@example("- item\n\nwords\n\n    [a](b)\n")
@example('<pre><a href="x">\n\nwords\n\n</a></pre>')
@example("<!--\n\nwords -->\n\n[a](b)")
def test_the_links_and_their_anchors_are_the_same(text):
    document = parse(text, format="markdown")
    links = extract(text, format="markdown")
    assert links == document.links
    assert all(info_of(link).anchors.names == document.anchors for link in links)


def test_blocks_without_links_are_blanked_in_place():
    source = b"# Tea\n\nSee [it](a).\n\n- `code`\n\nKept\n\n    for this"
    assert without_linkless_blocks(source) == b"     \n\nSee [it](a).\n\n        \n\nKept\n\n            "
