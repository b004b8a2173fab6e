"""The arguments of `extract`, checked once for any number of documents."""

from collections.abc import Callable, Iterable
from typing import Any, cast

from linksift.errors import LinksiftError
from linksift.formats.detection import HEAD_SIZE, detect
from linksift.formats.loader import load
from linksift.formats.options import DEFAULT_OPTIONS, Options, known_encoding, make_options, page_address
from linksift.formats.registry import FORMATS, format_named, reader_for
from linksift.limits import DEFAULT_LIMITS, Limits
from linksift.model import Document, Link
from linksift.model.resource import Resource

_USUAL: dict[str | None, "Extractor"] = {}
_DEFAULTS, _LIMITS = DEFAULT_OPTIONS, DEFAULT_LIMITS


class Extractor:
    """It keeps nothing of a document, so threads may share it."""

    def __init__(self, format: str | None, base: str | None, encoding: str | None, options: Options) -> None:
        self._address = None if base is None else page_address(base)
        self._format = None if format is None else format_named(format)
        self._encoding = None if encoding is None else known_encoding(encoding)
        self._options = options
        self._message_links: Callable[[str, str | None, Options], list[Link] | None] | None = None
        if self._format == "text":
            self._message_links = cast(Any, reader_for("text")).message_links

    def document(self, data: str | bytes) -> Document:
        """Return all that is known of a document."""
        return load(self.resource(data), self._options, None, False)

    def resource(self, data: Any) -> Resource:
        """Return the user's document as a resource."""
        if type(data) is not bytes and not isinstance(data, str):
            if not isinstance(data, (bytes, bytearray, memoryview)):
                kind = type(data).__name__
                raise TypeError(f"a document is str or bytes, not {kind}; linksift.read takes paths and files")
            data = bytes(data)
        return Resource(data, None, self._address, self._format, self._encoding)

    def links(self, data: str | bytes) -> list[Link]:
        """Return the links of a document."""
        links = None
        if self._message_links is not None and type(data) is str:
            links = self._message_links(data, self._address, self._options)
        elif self._format is None and self._options is _DEFAULTS and type(data) is str and _is_plain_message(data):
            links = cast(Any, reader_for("text")).message_links(data, self._address, self._options)
        return load(self.resource(data), self._options, None, True).links if links is None else links

    def links_of_each(self, documents: Iterable[Any]) -> list[list[Link]]:
        """Return the links of each document. A missing one has none."""
        found: list[list[Link]] = []
        for data in documents:
            try:
                found.append([] if type(data) is not str and _is_missing(data) else self.links(data))
            except LinksiftError as error:
                error.name_source(f"texts[{len(found)}]")
                raise
            except TypeError as error:
                raise TypeError(f"texts[{len(found)}]: {error}") from None
        return found


def extractor_for(format: str | None, base: str | None, encoding: str | None, options: Options) -> Extractor:
    """Return an extractor. Most calls name a format at most, and those share theirs."""
    is_shared = options is _DEFAULTS and base is None and encoding is None and (format is None or type(format) is str)
    extractor = _USUAL.get(format) if is_shared else None
    if extractor is None:
        extractor = Extractor(format, base, encoding, options)
        if is_shared and (format is None or format in FORMATS):
            _USUAL[format] = extractor
    return extractor


def extractor_with(
    format: str | None,
    base: str | None,
    encoding: str | None,
    included: Iterable[str],
    bare_domains: str,
    join_lines: bool,
    schemes: Iterable[str],
    limits: Limits,
) -> Extractor:
    """Return an extractor for the user's arguments. The defaults cost no call into Python."""
    options = _DEFAULTS
    if included or join_lines or schemes or bare_domains != "likely" or limits is not _LIMITS:
        options = make_options(included, bare_domains, join_lines, schemes, limits)
    return extractor_for(format, base, encoding, options)


def _is_plain_message(text: str) -> bool:
    return len(text) <= HEAD_SIZE and detect(text.encode("utf-8", "replace")) == "text"


def _is_missing(value: object) -> bool:
    """Know the marks of pandas without importing it. Its `NA` refuses to be true or false."""
    if hasattr(value, "is_integer"):  # Any float, of NumPy too.
        return value != value
    return value is None or type(value).__name__ in ("NAType", "NaTType")
