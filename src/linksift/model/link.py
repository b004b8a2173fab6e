"""The record that every format is read into."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from linksift.model.kind import Kind
from linksift.model.place import Markup, Place, Role
from linksift.model.resource import DocumentInfo
from linksift.model.text import Excerpt, Text
from linksift.native import search
from linksift.urls.parts import host_of, scheme_of, site_of
from linksift.urls.resolver import parse_url, trim

STORED_FIELDS = (
    *("url", "absolute", "raw", "text", "kind", "element", "attribute", "rel"),
    *("page", "source", "part", "start", "end", "line", "column"),
)
FIELDS = (*STORED_FIELDS, "scheme", "host", "site")

REFERENCE = "reference"
"""The `attribute` of a link that is no URL but a name, such as a wiki link. Only its site's layout can resolve it."""
QR = "qr-code"
"""The `element` of a link in a QR code."""
ATTACHMENT = "attachment"
"""The `element` of a link that stands for a disguised file. Its `raw` is the name, and its `text` says how."""
PASSWORD = "password"
"""In the `rel` of a form that has such a field."""

_NO_TEXT = Text(b"")
_NO_POSITION = (None, None, None, None)


class Link:
    """One occurrence of a URL in a document. Immutable, hashable, picklable, and equal by its fields.

    Several fields are worked out on first use, so a link keeps its document's text alive.
    `as_dict()`, `copy.copy()` and pickling carry only the values.
    """

    __slots__ = (
        "_absolute",
        "_end",
        "_place",
        "_raw",
        "_rel",
        "_role",
        "_start",
        "_text",
        "_text_end",
        "_text_in_attribute",
        "_text_start",
        "_url",
    )

    def __init__(
        self,
        url: str,
        *,
        absolute: bool | None = None,
        raw: str | None = None,
        text: str = "",
        kind: Kind | str = Kind.NAVIGATION,
        element: str = "",
        attribute: str = "",
        rel: Iterable[str] = (),
        page: str | None = None,
        source: str | None = None,
        part: str = "",
        start: int | None = None,
        end: int | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        """Make a link from values. Unless `absolute` is given, `url` is resolved against `page`."""
        self._raw: str | None = url if raw is None else raw
        if absolute is None:
            resolved = parse_url(url, page)
            url, absolute = resolved or trim(url), resolved is not None
        self._url = url
        self._absolute = absolute
        self._text: str | None = text
        self._rel: tuple[str, ...] | None = tuple(rel)
        self._role = Role(Kind(kind), element, attribute)
        self._place = Place(_NO_TEXT, source, part, page, True)
        self._place.position = (start, end, line, column)
        self._start = self._end = self._text_start = self._text_end = 0
        self._text_in_attribute = False

    @property
    def url(self) -> str:
        """Absolute, as the URL Standard writes it; `raw` trimmed where it cannot be resolved."""
        return self._url

    @property
    def absolute(self) -> bool:
        """Whether `url` was resolved."""
        return self._absolute

    @property
    def raw(self) -> str:
        """The value after the format's own unescaping, before resolving."""
        if self._raw is None:
            self._raw = search.decode(self._place.text.utf8, self._start, self._end)
        return self._raw

    @property
    def text(self) -> str:
        """What a reader sees: the anchor text, an image's `alt`, or the address itself in prose."""
        if self._text is None:
            if self._text_start == self._text_end:
                self._text = ""
            else:
                data = self._place.text.utf8
                self._text = self._place.markup.shown(data, self._text_start, self._text_end, self._text_in_attribute)
        return self._text

    @property
    def kind(self) -> Kind:
        """What the link is for."""
        return self._role.kind

    @property
    def element(self) -> str:
        """The element that holds it, in lower case, or ""."""
        return self._role.element

    @property
    def attribute(self) -> str:
        """The attribute that holds it, in lower case, or ""."""
        return self._role.attribute

    @property
    def rel(self) -> tuple[str, ...]:
        """The words of its `rel` attribute, in lower case."""
        return self._rel or ()

    @property
    def page(self) -> str | None:
        """The address of the document that holds it."""
        return self._place.page

    @property
    def source(self) -> str | None:
        """The file or URL that it was read from."""
        return self._place.source

    @property
    def part(self) -> str:
        """The place inside a container, such as `page 3`, or ""."""
        return self._place.part

    @property
    def start(self) -> int | None:
        """`data[start:end]` is the URL as written. None inside a packed format."""
        return self._given(0) if self._place.packed else self._place.text.start(self._start)

    @property
    def end(self) -> int | None:
        """See `start`."""
        return self._given(1) if self._place.packed else self._place.text.end(self._end)

    @property
    def line(self) -> int | None:
        """The line of `start`, from 1."""
        return self._given(2) if self._place.packed else self._place.text.line(self._start)

    @property
    def column(self) -> int | None:
        """The column of `start`, from 1, in characters."""
        return self._given(3) if self._place.packed else self._place.text.column(self._start)

    @property
    def scheme(self) -> str:
        """The scheme in lower case, or "" if the link is not absolute."""
        return scheme_of(self._url) if self._absolute else ""

    @property
    def host(self) -> str:
        """The host without its port, or "". `//example.com/` has one even without a base."""
        if self._absolute:
            return host_of(self._url)
        return host_of(parse_url("https:" + self._url) or "") if self._url.startswith("//") else ""

    @property
    def site(self) -> str:
        """The registrable domain of `host`, by the Public Suffix List."""
        return site_of(self.host)

    def as_dict(self) -> dict[str, Any]:
        """Return every field by name, ready for JSON."""
        values = {name: getattr(self, name) for name in FIELDS}
        values["kind"] = self.kind.value
        values["rel"] = list(self.rel)
        return values

    def _given(self, index: int) -> int | None:
        return (self._place.position or _NO_POSITION)[index]

    def _values(self) -> tuple[Any, ...]:
        return tuple([getattr(self, name) for name in STORED_FIELDS])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Link):
            return NotImplemented
        return self is other or (self._url == other.url and self._values() == other._values())

    def __hash__(self) -> int:
        return hash((self._url, self.source, self.part, self.start))

    def __reduce__(self) -> tuple[Any, ...]:
        info = self._place.info
        return _restore, (*self._values(), info and (info.format, info.encoding, info.is_local, info.base_href))

    def __repr__(self) -> str:
        shown = [f"{name}={value!r}" for name in ("text", "part", "line", "column") if (value := getattr(self, name))]
        return f"Link({', '.join([repr(self._url), f'kind={self.kind.value!r}', *shown])})"


def _restore(*values: Any) -> Link:
    return _with_info(Link(**dict(zip(STORED_FIELDS, values, strict=False))), *values[len(STORED_FIELDS) :])


def _with_info(link: Link, values: tuple[Any, ...] | None = None) -> Link:
    link._place.info = _restore_info(values) if values else None
    return link


@lru_cache(maxsize=64)
def _restore_info(values: tuple[Any, ...]) -> DocumentInfo:
    """Copies of links share this, since a crawl keeps very many."""
    info = DocumentInfo()
    info.format, info.encoding, info.is_local, info.base_href = values
    return info


# The rest is for readers and editors. It is not public.


def new_link(place: Place, role: Role, start: int, end: int, raw: str | None = None) -> Link:
    """Begin the link written at `start:end` of the place's UTF-8. `set_url` must follow.

    Give `raw` where the value is not the written bytes as they are.
    """
    link = Link.__new__(Link)
    link._place = place
    link._role = role
    link._start = start
    link._end = end
    if not search.IS_COMPILED:  # A compiled object starts out so.
        link._raw = link._text = link._rel = None
        link._text_start = link._text_end = 0
        link._text_in_attribute = False
    if raw is not None:
        link._raw = raw
    return link


def set_url(link: Link, resolved: str | None) -> None:
    """Give a new link what the resolver returned for it, and count it against its document's limit."""
    info = link._place.info
    if info is not None:
        info.room -= 1
        if info.room < 0:
            raise info.limits.exceeded("links")
    link._absolute = resolved is not None
    link._url = trim(link.raw) if resolved is None else resolved


def set_text(link: Link, text: str) -> None:
    """Give a new link its visible text."""
    link._text = text


def set_text_span(link: Link, start: int, end: int, in_attribute: bool) -> None:
    """Say where a new link's visible text is written, so that it is worked out only if needed."""
    link._text_start = start
    link._text_end = end
    link._text_in_attribute = in_attribute


def set_rel(link: Link, rel: tuple[str, ...]) -> None:
    """Give a new link its `rel` words."""
    link._rel = rel


def info_of(link: Link) -> DocumentInfo | None:
    """Return how the link's document was read; None for a link that the caller made."""
    return link._place.info


def written_in_html(link: Link) -> bool:
    """Tell whether a link stands in an HTML or JSX tag, and not in the syntax of a lighter markup around that."""
    return type(link._place.markup) is not Markup


def span_of(link: Link) -> tuple[int, int]:
    """Return where the link is written in the UTF-8 of the text that it was found in."""
    return link._start, link._end


def text_of(link: Link) -> Text:
    """Return the text that the link was found in."""
    return link._place.text


def whole_text(link: Link) -> Text:
    """Return the text of the document, or piece of one, that holds a link. One made from values has none."""
    text = link._place.text
    while isinstance(text, Excerpt):
        text = text.parent
    return text


def start_in(link: Link, outer: Text) -> int:
    """Return where the link starts in the UTF-8 of `outer`, which is its text or one around that."""
    text, start = link._place.text, link._start
    while text is not outer and isinstance(text, Excerpt):
        start = text.outer_start(start)
        text = text.parent
    return start


def escape_for(link: Link, url: str) -> str:
    """Return what must stand at the link's `start:end` for it to read as `url`, or raise `RewriteError`."""
    for escaper in link._role.escapers + link._place.escapers:
        url = escaper(url)
    return link._place.text.escape(url)


def with_url(link: Link, url: str) -> Link:
    """Return the same occurrence with another `url`, such as a cleaned one; `raw` stays."""
    twin = new_link(link._place, link._role, link._start, link._end, link._raw)
    twin._text = link._text
    set_text_span(twin, link._text_start, link._text_end, link._text_in_attribute)
    twin._url, twin._absolute, twin._rel = url, link._absolute, link._rel
    return twin
