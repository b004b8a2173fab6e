"""`extract`, `extract_many` and `parse`: the links of documents that are in memory."""

from collections.abc import Iterable

from linksift.formats.extractor import extractor_with
from linksift.limits import DEFAULT_LIMITS, Limits
from linksift.model import Document, Link


def extract(
    data: str | bytes,
    *,
    format: str | None = None,
    base: str | None = None,
    encoding: str | None = None,
    include: Iterable[str] = (),
    bare_domains: str = "likely",
    join_lines: bool = False,
    schemes: Iterable[str] = (),
    limits: Limits = DEFAULT_LIMITS,
) -> list[Link]:
    """Return every link in a document, in order. It never touches the disk or the network.

    >>> [link.url for link in extract('<a href="/tea">Tea</a>', base="https://example.com/")]
    ['https://example.com/tea']

    Args:
        data: The document itself, never a path.
        format: `html`, `css`, `text`, `markdown`, `pdf` and so on; None detects it.
        base: The document's address, against which relative links resolve.
        encoding: The encoding of bytes that have no byte order mark.
        include: Where else to look: `text`, `scripts`, `comments`, `code`, `defanged`, `identifiers`.
        bare_domains: Which addresses without a scheme count in text: `none`, `www`, `likely` or `all`.
        join_lines: Whether to mend URLs that were wrapped at a margin.
        schemes: More URL schemes to find in text.
        limits: How much to read before refusing.

    Raises:
        LinksiftError: The document cannot be read, or an option is wrong.
    """
    return extractor_with(format, base, encoding, include, bare_domains, join_lines, schemes, limits).links(data)


def extract_many(
    texts: Iterable[str | bytes | float | None],
    *,
    format: str | None = None,
    base: str | None = None,
    encoding: str | None = None,
    include: Iterable[str] = (),
    bare_domains: str = "likely",
    join_lines: bool = False,
    schemes: Iterable[str] = (),
    limits: Limits = DEFAULT_LIMITS,
) -> list[list[Link]]:
    """Return what `extract` gives for each of many documents, such as a column of a data frame.

    >>> [len(links) for links in extract_many(["See example.com.", None, "No link."], format="text")]
    [1, 0, 0]

    A missing value (None, NaN or pandas' `NA`) has no links. An error names the document as `texts[3]`.
    """
    if isinstance(texts, str | bytes | bytearray | memoryview):
        raise TypeError("extract_many takes many documents; linksift.extract takes one")
    if hasattr(texts, "columns") and not hasattr(texts, "dtype"):
        raise TypeError('extract_many takes one column, such as frame["text"], not a whole table')
    return extractor_with(format, base, encoding, include, bare_domains, join_lines, schemes, limits).links_of_each(
        texts
    )


def parse(
    data: str | bytes,
    *,
    format: str | None = None,
    base: str | None = None,
    encoding: str | None = None,
    include: Iterable[str] = (),
    bare_domains: str = "likely",
    join_lines: bool = False,
    schemes: Iterable[str] = (),
    limits: Limits = DEFAULT_LIMITS,
) -> Document:
    """Like `extract`, but return the `Document`: its links, title, metadata and problems."""
    return extractor_with(format, base, encoding, include, bare_domains, join_lines, schemes, limits).document(data)
