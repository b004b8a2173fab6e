"""What a reader sees of a link."""

from linksift.formats.html import lists, references
from linksift.formats.html.names import ATTRIBUTE, ELEMENT, element_classes
from linksift.formats.html.tokenizer import Tokenizer
from linksift.native import search

A, ALT = ELEMENT["a"], ATTRIBUTE["alt"]
SHOWS_CONTENT, BLOCK = 1, 2
_CLASSES = element_classes(
    {
        SHOWS_CONTENT: "plaintext textarea title xmp",
        BLOCK: """article aside blockquote body dd div dl dt footer h1 h2 h3 h4 h5 h6 header li main nav ol p section
            svg table td th tr ul""",
    }
)


class _VisibleText(Tokenizer):
    """Collects text up to the link's end tag. If it has none, the text ends with the block that shows it."""

    def __init__(self, data: bytes, start: int, end: int) -> None:
        self.begin(data, start, end)
        self.wants_text = self.allows_cdata = True
        self.pieces: list[str] = []
        self.is_collapsed = True
        self.owes_space = False
        self.shown = -1
        self.alt = ""

    def on_start_tag(self) -> bool:
        if self.element == A:
            self.stop()
        elif self.pieces or self.alt:
            self._note_block()
        alt = self.attribute(ALT)
        if alt is not None and not self.alt:
            self.alt = collapsed(self.data, alt.start, alt.end, True)
        return not self.self_closing

    def on_end_tag(self) -> None:
        if self.element == A:
            self.shown = -1
            self.stop()
        else:
            self._note_block()

    def on_text(self, start: int, end: int) -> None:
        first = lists.first_visible(self.data, start, end)
        last = lists.last_visible(self.data, first, end)
        if first < last:
            if (self.owes_space or start < first) and self.pieces:
                self.pieces.append(" ")
            self.pieces.append(references.decode(self.data, first, last, False))
            self.is_collapsed = self.is_collapsed and _is_collapsed(self.data, first, last)
        self.owes_space = last < end or first == last

    def on_cdata(self, start: int, end: int) -> None:
        self.pieces.append(" " * self.owes_space + search.decode(self.data, start, end))
        self.is_collapsed = self.owes_space = False

    def on_content(self, start: int, end: int) -> None:
        if _CLASSES[self.element] & SHOWS_CONTENT and start < end:
            self.on_text(start, end)

    def _note_block(self) -> None:
        if self.shown < 0 and _CLASSES[self.element] & BLOCK:
            self.shown = len(self.pieces)


def visible_text(data: bytes, start: int, end: int) -> str:
    """Return the text of the link whose content begins at `start`, whitespace collapsed, else the first `alt`."""
    markup = search.find(data, start, end, ord("<"))
    if markup == end or search.starts_with(data, markup, end, b"</a>"):
        return collapsed(data, start, markup, False)
    visible = _VisibleText(data, start, end)
    visible.run()
    text = "".join(visible.pieces if visible.shown < 0 else visible.pieces[: visible.shown])
    return (text if visible.is_collapsed else " ".join(text.split())) or visible.alt


def collapsed(data: bytes, start: int, end: int, in_attribute: bool) -> str:
    """Decode text, make each run of whitespace one space, and drop those at the ends."""
    start = lists.first_visible(data, start, end)
    end = lists.last_visible(data, start, end)
    if _is_collapsed(data, start, end):
        return search.decode(data, start, end)
    return " ".join(references.decode(data, start, end, in_attribute).split())


def _is_collapsed(data: bytes, start: int, end: int) -> bool:
    """Tell at a glance that there is no reference, and no whitespace but single spaces."""
    space = ord(" ")
    # Each of Unicode's other spaces begins with one of these four bytes.
    if search.find_outside(data, start, end, space, 0xFF, ord("&"), 0xC2, 0xE1, 0xE2, 0xE3, 0) < end:
        return False
    return search.find_pair(data, start, end, space, space, space) == end
