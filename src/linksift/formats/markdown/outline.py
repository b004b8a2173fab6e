"""Walk the parser's events once, and sort the source into what each kind of link needs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, cast

from linksift.formats.markdown.prose import Prose, Stretch
from linksift.formats.markdown.raw_html import RawHtml, alt_of
from linksift.formats.markdown.syntax import parser
from linksift.model.text import Text

_EMPHASES = ("Emphasis", "Strong", "Strikethrough")


@dataclass(slots=True)
class Use:
    """A link or an image in Markdown's own syntax."""

    is_image: bool
    style: str
    """The parser's word: `Inline`, `Autolink`, `Email`, or a kind of reference."""
    label: str
    start: int
    end: int
    unsafe: str
    text_end: int = 0
    words: list[str] = field(default_factory=list)
    alt: str = ""

    @property
    def text(self) -> str:
        """What a reader sees: the words, else the `alt` of the first image within."""
        return " ".join("".join(self.words).split() or self.alt.split())


class Outline:
    """The links, prose, HTML, code, headings and footnote references of one document."""

    def __init__(self, text: Text, source: bytes) -> None:
        self.uses: list[Use] = []
        self.prose = Prose(source)
        self.html = RawHtml(text, source)
        self.code: list[Stretch] = []
        self.headings: list[str] = []
        self.footnotes: list[str] = []
        self._source = source
        self._open_uses: list[Use] = []
        self._heading: list[str] | None = None
        self._in_code_block = False
        self._literal_emphases: list[bool] = []
        self._open_marks: Counter[str] = Counter()
        self._unsafe = ""
        self._reached = 0
        with parser() as markdown:
            self._walk(cast(Iterator[tuple[Any, Any]], markdown.events_with_range(source.decode())))

    def _walk(self, events: Iterator[tuple[Any, Any]]) -> None:
        handlers = {
            "Text": self._text,
            "Start": self._start,
            "End": self._end,
            "Code": self._code,
            "Html": self.html.add_line,
            "InlineHtml": self._inline_html,
            "FootnoteReference": self._footnote,
        }
        for event, span in events:
            ((name, value),) = event.items() if type(event) is dict else ((event, None),)
            handlers.get(name, self._break)(value, span["start"], span["end"])
            self._reached = span["start" if name == "Start" else "end"]

    def _text(self, text: str, start: int, end: int) -> None:
        if self._in_code_block or start == end:
            return
        if not self._open_uses and not self.html.enclosing:
            self.prose.add(start, end, self._unsafe)
            if self._heading is None:
                return
        elif self.html.enclosing in ("code", "pre") and not self._open_uses:
            self._add_code(start, end)
        self._show(text, start, end)

    def _show(self, text: str, start: int, end: int) -> None:
        use = self._open_uses[-1] if self._open_uses else None
        if use:
            use.words.append(text)
        if self._heading is not None and not (use and use.is_image):
            self._heading.append(text)
        self.html.add_text(text, start, end)

    def _break(self, _: object, start: int, end: int) -> None:
        self.prose.close()
        self._show("\n", start, end)

    def _code(self, code: str, start: int, end: int) -> None:
        self.prose.close()
        if not self._open_uses and self.html.enclosing != "a":
            self._add_code(start, end)
        self._show(code, start, end)

    def _add_code(self, start: int, end: int) -> None:
        if self.code and self.code[-1].end == start:
            start = self.code.pop().start
        self.code.append(Stretch(start, end, self._cell_mark()))

    def _inline_html(self, html: str, start: int, end: int) -> None:
        self.prose.close()
        self.html.add_inline(html, start, end, "|" in self._unsafe)
        if self._open_uses and not self._open_uses[-1].alt:
            self._open_uses[-1].alt = alt_of(html)

    def _footnote(self, label: str, _start: int, _end: int) -> None:
        self.prose.close()
        self.footnotes.append(label)

    def _start(self, tag: Any, start: int, end: int) -> None:
        name = next(iter(tag)) if type(tag) is dict else tag
        if name in _EMPHASES:
            self._start_emphasis(start, start + self._delimiter_length(name, start))
            return
        self.prose.close()
        if name in ("Link", "Image"):
            use = Use(name == "Image", tag[name]["link_type"], tag[name]["id"], start, end, self._cell_mark())
            self._open_uses.append(use)
            self.uses.append(use)
            return
        self.html.close()
        if name == "Heading":
            self._heading = []
        elif name == "CodeBlock":
            self._in_code_block = True
            self._add_code(start, end)
        elif name == "Table":
            self._count_mark("|", 1)

    def _end(self, tag: Any, start: int, end: int) -> None:
        if tag in _EMPHASES:
            self._end_emphasis(end - self._delimiter_length(tag, start), end)
            return
        self.prose.close()
        if tag in ("Link", "Image"):
            use = self._open_uses.pop()
            use.text_end = self._reached
            if self._open_uses and not self._open_uses[-1].alt:
                self._open_uses[-1].alt = use.text
            return
        self.html.close()
        self._in_code_block = False
        if self._heading is not None:
            self.headings.append("".join(self._heading))
            self._heading = None
        elif tag == "Table":
            self._count_mark("|", -1)

    def _delimiter_length(self, emphasis: str, start: int) -> int:
        return 2 if emphasis == "Strong" or self._source.startswith(b"~~", start) else 1

    def _start_emphasis(self, start: int, end: int) -> None:
        literal = self.prose.opens_in_link(start, end)
        self._literal_emphases.append(literal)
        if not literal:
            self.prose.close()
            self._count_mark(chr(self._source[start]), 1)

    def _end_emphasis(self, start: int, end: int) -> None:
        if self._literal_emphases.pop():
            self.prose.add(start, end, self._unsafe)
            return
        self._count_mark(chr(self._source[start]), -1)
        if not self.prose.closes_in_link(start, end):
            self.prose.close()

    def _count_mark(self, mark: str, step: int) -> None:
        self._open_marks[mark] += step
        self._unsafe = "".join(+self._open_marks)

    def _cell_mark(self) -> str:
        return "|" if "|" in self._unsafe else ""
