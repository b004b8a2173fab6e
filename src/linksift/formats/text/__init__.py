"""Plain text: notes, logs, chat, mail and source code."""

from linksift.formats.reading import Content, Reading
from linksift.formats.text.searching import links_in
from linksift.model import Document

__all__ = ["links_in", "read"]


def read(content: Content, reading: Reading) -> Document:
    """Read plain text."""
    text = reading.decode(content)
    return reading.document("text", links_in(text, reading), text)
