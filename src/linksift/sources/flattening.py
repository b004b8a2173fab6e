"""The links in whatever a caller has at hand: links, documents such as `read` yields, or URLs."""

from collections.abc import Iterable, Iterator

from linksift.model import Document, Link

Links = Link | Document | str | Iterable[Link | Document | str]


def links_of(given: Links) -> Iterator[Link]:
    """Yield each link, holding one document at a time."""
    if isinstance(given, str) and ("<" in given or "\n" in given.strip()):
        raise TypeError("this is a document, not a URL; linksift.extract gives its links")
    for item in given if isinstance(given, Iterable) and not isinstance(given, str) else [given]:
        if isinstance(item, Link):
            yield item
        elif isinstance(item, Document):
            yield from item.links
        elif isinstance(item, str):
            yield Link(item)
        else:
            raise TypeError(f"expected links, documents or URLs, not {type(item).__name__}; linksift.read takes paths")
