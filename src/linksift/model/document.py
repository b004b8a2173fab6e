"""A document that has been read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from linksift.model.kind import Kind
from linksift.model.link import Link
from linksift.model.resource import Anchors

NEEDS_SCRIPTS = "scripts build this page, so its links were not seen; --render runs them"
STAYS_EMPTY = "its scripts ran, but left the page empty"
_MOST_LINKS_OF_SHELL = 500
_MOST_WAYS_OUT_OF_SHELL = 15


@dataclass(kw_only=True)
class Document:
    """The links of one document, and what else reading it showed."""

    source: str | None = None
    """The file or URL that it came from."""
    format: str = ""
    encoding: str | None = None
    """None for a `str` and for a packed format."""
    page: str | None = None
    """Its own address."""
    base: str | None = None
    """What its relative links resolve against: its `<base href>`, else its address."""
    title: str = ""
    meta: dict[str, str] = field(default_factory=dict)
    """Metadata by lower-case name or property; the first wins."""
    links: list[Link] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Whatever could not be read, so that "no links" never hides "could not look"."""

    # These have no annotation, so that they are no fields and `dataclasses.asdict` holds only values.
    _anchors = cast("Anchors | None", None)
    _base_href = cast("str | None", None)
    _later_meta = cast("Sequence[tuple[str, str]]", ())

    @property
    def anchors(self) -> frozenset[str] | None:
        """The names that a fragment may point at; None in a format that has none. They are found on first use."""
        return self._anchors.names if self._anchors else None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_anchors": self._anchors and self._anchors.detached()}


Links = Link | Document | str | Iterable[Link | Document | str]


def items_of(given: Links) -> Iterator[Link | Document]:
    """Yield the links and documents in whatever a caller has at hand. A URL becomes a link."""
    if isinstance(given, str) and ("<" in given or "\n" in given.strip()):
        raise TypeError("this is a document, not a URL; linksift.extract gives its links")
    for item in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if not isinstance(item, Link | Document | str):
            raise TypeError(f"expected links, documents or URLs, not {type(item).__name__}; linksift.read takes paths")
        yield Link(item) if isinstance(item, str) else item


def links_of(given: Links) -> Iterator[Link]:
    """Yield each link, holding one document at a time."""
    for item in items_of(given):
        yield from item.links if isinstance(item, Document) else (item,)


def is_built_by_scripts(document: Document) -> bool:
    """Tell whether a page gets its content, and so its links, only from its scripts."""
    if document.format != "html" or document._anchors is None or len(document.links) > _MOST_LINKS_OF_SHELL:
        return False
    ways_on = sum(link.kind is Kind.NAVIGATION for link in document.links)
    return ways_on <= _MOST_WAYS_OUT_OF_SHELL and document._anchors.is_shell
