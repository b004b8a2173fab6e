"""Plain text: notes, logs, chat, mail and source code."""

from collections.abc import Iterator
from typing import BinaryIO

from linksift.formats.reading import Content, Reading
from linksift.formats.text.cells import links_in_cells, table_pieces
from linksift.formats.text.cuts import note_first_cut
from linksift.formats.text.delimiters import has_whole_sample, may_be_table, table_delimiter
from linksift.formats.text.searching import links_in
from linksift.formats.text.streaming import prose_pieces
from linksift.formats.text.window import Window, worth_yielding
from linksift.model import Document

__all__ = ["links_in", "read", "stream"]


def read(content: Content, reading: Reading) -> Document:
    """Read plain text."""
    text = reading.decode(content)
    data = text.utf8
    if delimiter := table_delimiter(data):
        return reading.document("text", links_in_cells(text, len(data), delimiter, reading), text)
    links = links_in(text, reading)
    note_first_cut(links, data, len(data), reading)
    return reading.document("text", links, text)


def stream(file: BinaryIO, reading: Reading) -> Iterator[Document]:
    """Read plain text of any size, and yield its links as they arrive."""
    window = Window(file, reading)
    delimiter = table_delimiter(window.peek(_shows_layout))
    pieces = table_pieces(window, delimiter, reading, "text") if delimiter else prose_pieces(window, reading)
    yield from worth_yielding(pieces)


def _shows_layout(data: bytes) -> bool:
    return has_whole_sample(data) or ((b"\n" in data or b"\r" in data) and not may_be_table(data))
