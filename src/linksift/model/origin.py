"""What many links of a document have in common, kept once."""

from collections.abc import Callable

from linksift.model.kind import Kind
from linksift.model.text import Escaper, Text


class Role:
    """The kind of a link, the markup that it stands in, and how a URL is escaped there (innermost first)."""

    def __init__(self, kind: Kind, element: str = "", attribute: str = "", escapers: tuple[Escaper, ...] = ()) -> None:
        self.kind = kind
        self.element = element
        self.attribute = attribute
        self.escapers = escapers


class Place:
    """The text and the document that links stand in.

    Links of a `packed` place have no position, since the user's bytes do not hold the text as it is.
    `describe` turns a link's span of markup into its visible text; without it the span is the text.
    `escapers` apply after those of a link's role.
    """

    def __init__(
        self,
        text: Text,
        source: str | None,
        part: str,
        page: str | None,
        packed: bool,
        describe: Callable[[bytes, int, int], str] | None = None,
        escapers: tuple[Escaper, ...] = (),
    ) -> None:
        self.text = text
        self.source = source
        self.part = part
        self.page = page
        self.packed = packed
        self.describe = describe
        self.escapers = escapers

    def escaping(self, escapers: tuple[Escaper, ...]) -> "Place":
        """Return the same place with other escapers."""
        return Place(self.text, self.source, self.part, self.page, self.packed, self.describe, escapers)
