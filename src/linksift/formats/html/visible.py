"""What a reader sees of a stretch of markup: the text of a link."""

from linksift.formats.html import references
from linksift.formats.html.names import ATTRIBUTE, element_classes
from linksift.formats.html.tokenizer import Tokenizer
from linksift.native import search

ALT = ATTRIBUTE["alt"]
_SHOWS_CONTENT = element_classes({1: "plaintext textarea title xmp"})


class _VisibleText(Tokenizer):
    def __init__(self, data: bytes, start: int, end: int) -> None:
        Tokenizer.__init__(self, data, start, end)
        self.wants_text = self.allows_cdata = True
        self.pieces: list[str] = []
        self.alt = ""

    def on_start_tag(self) -> bool:
        alt = self.attribute(ALT)
        if alt is not None and not self.alt:
            self.alt = collapse(references.decode(self.data, alt.start, alt.end, True))
        return not self.self_closing

    def on_text(self, start: int, end: int) -> None:
        self.pieces.append(references.decode(self.data, start, end, False))

    def on_cdata(self, start: int, end: int) -> None:
        self.pieces.append(search.decode(self.data, start, end))

    def on_content(self, start: int, end: int) -> None:
        if _SHOWS_CONTENT[self.element]:
            self.on_text(start, end)


def visible_text(data: bytes, start: int, end: int) -> str:
    """Return the text in `data[start:end]` with whitespace collapsed, else the first `alt`."""
    if search.find(data, start, end, ord("<")) == end:
        return collapse(references.decode(data, start, end, False))
    visible = _VisibleText(data, start, end)
    visible.run()
    return collapse("".join(visible.pieces)) or visible.alt


def collapse(text: str) -> str:
    """Make each run of whitespace one space, and drop those at the ends."""
    return " ".join(text.split())
