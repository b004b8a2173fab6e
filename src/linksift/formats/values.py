"""The links in one value of a structured file: an XML text, a JSON string, a cell."""

import re
from urllib.parse import quote

from linksift import lazy
from linksift.formats import text as prose
from linksift.formats.context import Content, ReadContext
from linksift.formats.detection.sniff import has_html
from linksift.formats.registry import reader_for
from linksift.model import Kind, Link
from linksift.model.link import new_link, set_text, set_url
from linksift.model.place import Role
from linksift.model.text import Text
from linksift.urls.resolver import parse_url, trim

# Every address has one of these, and most words, numbers and dates have none.
_HINT = r"[.:@\[](?:[^\s\d]|(?<=[A-Za-z].)\d|(?<=@)\d|\d+\.\d)"
may_hold_link = re.compile(_HINT).search
may_hold_link_when_unescaped = re.compile(rf"{_HINT}|[&\\]|=[\"'\w]".encode()).search
"""For bytes that may be escaped, and may be markup with relative links."""

_URL = lazy.pattern(rb"""(?:[A-Za-z][A-Za-z0-9+.-]+://|mailto:|tel:)[^\0- "<>{}|\\]+""")
_LIST_OF_URLS = lazy.pattern(rb"[^?#]*?[,;]\w+://")

_SCHEMELESS_START = lazy.pattern(r"[\w.+@-]{1,320}+(?::\d{1,5})?(?:/|(?=[?#])|\Z)")

_MAX_PATH = 300
MAX_DEPTH = 1000
"""How deep elements and arrays may nest before their nesting is no longer followed."""


def is_url(value: bytes) -> bool:
    """Tell whether a value is one absolute URL and nothing else, so that no guess at its end is needed."""
    return bool(_URL.fullmatch(value)) and not (value.count(b"://") > 1 and _LIST_OF_URLS.match(value))


def escape_whole_url(url: str) -> str:
    """Percent-encode what would make prose of a value that is a link only by its look."""
    if is_url(url.encode("utf-8", "replace")):
        return url
    url = re.sub(r"[,;](?=\w+://)", lambda mark: quote(mark[0]), parse_url(url) or trim(url))
    return re.sub(r"[\0-~]", lambda found: found[0] if is_url(f"tel:{found[0]}".encode()) else quote(found[0]), url)


def whole_link(value: Text, role: Role, context: ReadContext, text: str | None = None) -> Link:
    """Return the link that a whole value is. Without other `text`, a reader sees the address."""
    link = new_link(context.place(value), role, 0, len(value.utf8))
    set_url(link, parse_url(link.raw, context.base))
    set_text(link, " ".join((link.raw if text is None else text).split()))
    return link


def text_links(
    value: Text, context: ReadContext, element: str = "", *, is_html: bool = False, in_code: bool = False
) -> list[Link]:
    """Return the links in a value that is prose, or HTML if it is known to be or looks so."""
    if is_html or has_html(value.utf8):
        return html_links(value, context)
    return prose_links(value, context, element, in_code=in_code)


def prose_links(content: Content, context: ReadContext, element: str = "", *, in_code: bool = False) -> list[Link]:
    """Return the addresses that are typed in a value. In code, where `df.info` is no site, they need a scheme."""
    bare_domains = "none" if in_code else None
    return prose.links_in(content, context, element=element, bare_domains=bare_domains, emails=not in_code)


def with_scheme(address: str, context: ReadContext) -> str:
    """Complete a hyperlink that was typed as `www.example.com/x` or `jo@example.com`. Others come back as they are.

    PDF and Office files store what the author typed, and their viewers open such a link on the web.
    """
    start = _SCHEMELESS_START.match(address)
    if start is None:
        return address
    links = prose.links_in(start[0], ReadContext(context.options), bare_domains="likely", emails=True)
    if not links or links[0].raw != start[0]:
        return address
    scheme = links[0].url.partition(":")[0]
    return f"mailto:{address}" if scheme == "mailto" else f"{scheme}://{address}"


def hyperlink(address: str, context: ReadContext, text: str, kind: Kind, element: str = "") -> Link:
    """Return the link for an address that is stored in an Office or RTF file."""
    link = context.link(address, text=text, kind=kind, element=element)
    if kind is Kind.NAVIGATION and (completed := with_scheme(address, context)) != address:
        set_url(link, parse_url(completed))
    return link


def hyperlink_base(base: str, context: ReadContext) -> str | None:
    """Return the URL that an Office or RTF file names as its hyperlink base. A folder on a disk is none."""
    base = with_scheme(base, context)
    return parse_url(base) if "://" in base else None


def html_links(content: Content, context: ReadContext) -> list[Link]:
    """Return the links of HTML that is part of a document, with the addresses typed in its text."""
    links = reader_for("html").read(content, with_typed_addresses(context)).links
    return without_namespaces(links)


def with_typed_addresses(context: ReadContext) -> ReadContext:
    """Return a context in which the visible text of HTML is searched too."""
    inner = context.at()
    inner.options = context.options._replace(include=context.options.include | {"text"})
    return inner


def without_namespaces(links: list[Link]) -> list[Link]:
    """Drop the root's `xmlns`, which is listed for an HTML file but not for HTML inside another format."""
    return [link for link in links if link.kind is not Kind.NAMESPACE]


def longer_path(path: str, step: str) -> str:
    """Add a step to a path. An endless one is cut, since every link below it holds a copy."""
    if len(path) > _MAX_PATH:
        return path
    longer = path + step[: _MAX_PATH + 1]
    return longer if len(longer) <= _MAX_PATH else longer[:_MAX_PATH] + "…"
