"""Plain text: notes, logs, chat, mail and source code."""

from collections.abc import Iterator
from typing import BinaryIO

from linksift.formats.context import Content, ReadContext
from linksift.formats.text.collector import identifiers_in, links_in, message_links
from linksift.formats.text.streaming import Window, prose_pieces, without_empty
from linksift.formats.text.tables import has_whole_sample, links_in_cells, may_be_table, table_delimiter, table_pieces
from linksift.formats.text.wrapped_lines import note_wrapped_link
from linksift.model import Document

__all__ = ["identifiers_in", "links_in", "message_links", "read", "stream"]

_LINE_FEED, _RETURN = b"\n\r"  # A search for a number is several times as fast as one for bytes.


def read(content: Content, context: ReadContext) -> Document:
    """Read plain text."""
    text = context.decode(content)
    data = text.utf8
    if (_LINE_FEED in data or _RETURN in data) and (delimiter := table_delimiter(data)):
        return context.document("text", links_in_cells(text, len(data), delimiter, context), text)
    links = links_in(text, context)
    note_wrapped_link(links, data, len(data), context)
    return context.document("text", links, text)


def stream(file: BinaryIO, context: ReadContext) -> Iterator[Document]:
    """Read plain text of any size, and yield its links as they arrive."""
    window = Window(file, context)
    delimiter = table_delimiter(window.peek(_shows_layout))
    pieces = table_pieces(window, delimiter, context, "text") if delimiter else prose_pieces(window, context)
    yield from without_empty(pieces)


def _shows_layout(data: bytes) -> bool:
    return has_whole_sample(data) or ((b"\n" in data or b"\r" in data) and not may_be_table(data))
