"""Read a style sheet."""

import re

from linksift.formats.css.scanner import CssScanner
from linksift.formats.reading import Content, Reading
from linksift.model import Document, Link
from linksift.model.text import Text
from linksift.urls.resolver import Resolver


def read(content: Content, reading: Reading) -> Document:
    """Return the links of a `.css` file."""
    text = reading.decode(content, _declared_encoding)
    return reading.document("css", links_in(text, reading), text)


def links_in(text: Text, reading: Reading, element: str = "", attribute: str = "") -> list[Link]:
    """Return the links of CSS that stands in that element and attribute of another format."""
    links: list[Link] = []
    in_comments = "comments" in reading.options.include
    CssScanner(reading.place(text), Resolver(reading.base), links, element, attribute, in_comments).scan(
        0, len(text.utf8)
    )
    return links


def _declared_encoding(data: bytes) -> str | None:
    rule = re.match(rb'@charset "([^"]*)";', data[:1024])
    return rule[1].decode("latin-1") if rule else None
