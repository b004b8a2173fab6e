"""What many links of a document have in common, kept once."""

from linksift.model.kind import Kind
from linksift.model.resource import DocumentInfo
from linksift.model.text import Escaper, Text
from linksift.native import search


class Role:
    """The kind of a link, the markup that it stands in, and how a URL is escaped there (innermost first)."""

    def __init__(self, kind: Kind, element: str = "", attribute: str = "", escapers: tuple[Escaper, ...] = ()) -> None:
        self.kind = kind
        self.element = element
        self.attribute = attribute
        self.escapers = escapers


class Markup:
    """How the visible text of a link is written. This is plain text; a format with tags has a subclass."""

    def shown(self, data: bytes, start: int, end: int, in_attribute: bool) -> str:
        """Return what a reader sees of `data[start:end]`."""
        return search.decode(data, start, end)


PLAIN = Markup()


class Place:
    """The text and the document that links stand in.

    Links of a `packed` place have no position, since the user's bytes do not hold the text as it is.
    A link that was made from values has such a place to itself, with its `position` as it was given.
    `escapers` apply after those of a link's role.
    """

    def __init__(
        self,
        text: Text,
        source: str | None,
        part: str,
        page: str | None,
        packed: bool,
        info: DocumentInfo | None = None,
        markup: Markup = PLAIN,
        escapers: tuple[Escaper, ...] = (),
    ) -> None:
        self.begin(text, source, part, page, packed, info, markup, escapers)

    def begin(
        self,
        text: Text,
        source: str | None,
        part: str,
        page: str | None,
        packed: bool,
        info: DocumentInfo | None,
        markup: Markup,
        escapers: tuple[Escaper, ...],
    ) -> "Place":
        """Set every field. Compiled code reaches this much faster than `__init__`."""
        self.text = text
        self.source = source
        self.part = part
        self.page = page
        self.packed = packed
        self.info = info
        self.markup = markup
        self.escapers = escapers
        self.position: tuple[int | None, ...] | None = None
        return self

    def escaping(self, escapers: tuple[Escaper, ...]) -> "Place":
        """Return the same place with other escapers."""
        place = Place.__new__(Place)
        return place.begin(self.text, self.source, self.part, self.page, self.packed, self.info, self.markup, escapers)
