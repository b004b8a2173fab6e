"""CSV, TSV and their like."""

from collections.abc import Iterator
from typing import BinaryIO

from linksift.formats.reading import Content, Reading
from linksift.formats.text.cells import links_in_cells, table_pieces
from linksift.formats.text.delimiters import delimiter_of, has_whole_sample
from linksift.formats.text.window import Window, worth_yielding
from linksift.model import Document


def read(content: Content, reading: Reading) -> Document:
    """Read a table of delimited text."""
    text = reading.decode(content)
    return reading.document("csv", links_in_cells(text, len(text.utf8), delimiter_of(text.utf8), reading), text)


def stream(file: BinaryIO, reading: Reading) -> Iterator[Document]:
    """Read a table of any size, some rows at a time."""
    window = Window(file, reading)
    delimiter = delimiter_of(window.peek(has_whole_sample))
    yield from worth_yielding(table_pieces(window, delimiter, reading, "csv"))
