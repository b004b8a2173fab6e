"""JSON Lines: one JSON text a line, in a file of any size. A bad line does not disturb the next."""

from collections.abc import Iterator
from typing import BinaryIO

from linksift import lazy
from linksift.formats.context import Content, ReadContext
from linksift.formats.json.reader import links_in
from linksift.formats.json.strings import Strings
from linksift.formats.text.streaming import Window, without_empty
from linksift.formats.values import may_hold_link_when_unescaped
from linksift.model import Document, Link
from linksift.model.text import Text

_LINE = lazy.pattern(rb"[^\r\n]+")


def read(content: Content, context: ReadContext) -> Document:
    """Return the links in the string values of every line, each with the value's path as its part."""
    text = context.decode(content)
    return _read_lines(text, len(text.utf8), context)


def stream(file: BinaryIO, context: ReadContext) -> Iterator[Document]:
    """Yield the links of the lines as they arrive."""
    return without_empty(_pieces(file, context))


def _pieces(file: BinaryIO, context: ReadContext) -> Iterator[Document]:
    window = Window(file, context)
    for text in window:
        utf8 = text.utf8
        # A last CR may be the first half of a line break.
        end = len(utf8) if window.is_last else max(utf8.rfind(b"\n"), utf8.rfind(b"\r", 0, -1)) + 1
        yield _read_lines(text, end, context.next_document())
        window.drop(text, end)


def _read_lines(text: Text, end: int, context: ReadContext) -> Document:
    links: list[Link] = []
    flaws = []
    for line in _LINE.finditer(text.utf8, 0, end):
        if line[0].endswith(b"}") and not may_hold_link_when_unescaped(text.utf8, *line.span()):
            continue
        strings = Strings(text.utf8, *line.span())
        # A link in a packed file has no line of its own.
        links += links_in(text, strings, context.at(f"line {text.line(line.start())}") if context.packed else context)
        if strings.flaw:
            flaws.append(strings.flaw)
    if flaws:
        flaw, at = flaws[0]
        others = f", and {len(flaws) - 1:,} more lines are damaged" if len(flaws) > 1 else ""
        context.note(f"the JSON {flaw} at line {text.line(at)}{others}")
    return context.document("jsonl", links, text)
