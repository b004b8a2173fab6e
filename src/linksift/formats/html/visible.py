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
        Tokenizer.__init__(self, data, start, end)
        self.wants_text = self.allows_cdata = True
        self.pieces: list[str] = []
        self.shown = -1
        self.alt = ""

    def on_start_tag(self) -> bool:
        if self.element == A:
            self.stop()
        elif self.pieces or self.alt:
            self._note_block()
        alt = self.attribute(ALT)
        if alt is not None and not self.alt:
            self.alt = collapse(references.decode(self.data, alt.start, alt.end, True))
        return not self.self_closing

    def on_end_tag(self) -> None:
        if self.element == A:
            self.shown = -1
            self.stop()
        else:
            self._note_block()

    def on_text(self, start: int, end: int) -> None:
        if self.pieces or not _is_blank(self.data, start, end):
            self.pieces.append(references.decode(self.data, start, end, False))

    def on_cdata(self, start: int, end: int) -> None:
        self.pieces.append(search.decode(self.data, start, end))

    def on_content(self, start: int, end: int) -> None:
        if _CLASSES[self.element] & SHOWS_CONTENT:
            self.on_text(start, end)

    def _note_block(self) -> None:
        if self.shown < 0 and _CLASSES[self.element] & BLOCK:
            self.shown = len(self.pieces)


def visible_text(data: bytes, start: int, end: int) -> str:
    """Return the text of the link whose content begins at `start`, whitespace collapsed, else the first `alt`."""
    markup = search.find(data, start, end, ord("<"))
    if markup == end or search.starts_with(data, markup, end, b"</a>"):
        text = references.decode(data, start, markup, False)
        return text if _is_collapsed(data, start, markup) else collapse(text)
    visible = _VisibleText(data, start, end)
    visible.run()
    return collapse("".join(visible.pieces if visible.shown < 0 else visible.pieces[: visible.shown])) or visible.alt


def collapse(text: str) -> str:
    """Make each run of whitespace one space, and drop those at the ends."""
    return " ".join(text.split())


def _is_blank(data: bytes, start: int, end: int) -> bool:
    return lists.first_visible(data, start, end) == end


def _is_collapsed(data: bytes, start: int, end: int) -> bool:
    """Tell at a glance that this is ASCII with no reference and only single, inner spaces."""
    space = ord(" ")
    if search.byte_at(data, start, end) == space or search.byte_at(data, end - 1, end) == space:
        return False
    if search.find_outside(data, start, end, space, ord("~"), ord("&"), 0, 0, 0, 0, 0) < end:
        return False
    return search.find_pair(data, start, end, space, space, space) == end
