"""The links in one value of a structured file: an XML text, a JSON string, a cell."""

import re
from urllib.parse import quote

from linksift import lazy
from linksift.formats import text as prose
from linksift.formats.context import Content, ReadContext
from linksift.formats.detection.sniff import has_html
from linksift.formats.registry import reader_for
from linksift.model import Kind
from linksift.model.link import Link, new_link, set_text, set_text_span, set_url
from linksift.model.place import Place, Role
from linksift.model.text import Text
from linksift.native import search
from linksift.native.classes import CONTROLS_AND_SPACE, DIGITS, LETTERS, all_but, class_table
from linksift.urls.resolver import Resolver, parse_url, trim

# Every address has one of these, and most words, numbers and dates have none.
_HINT = lazy.pattern(r"[.:@\[](?:[^\s\d]|(?<=[A-Za-z].)\d|(?<=@)\d|\d+\.\d)")

LETTER, DIGIT, SPACE, IN_SCHEME, IN_URL, NO_MARK, BEGINS_VALUE = 1, 2, 4, 8, 16, 32, 64
_CLASSES = class_table(
    {
        LETTER: LETTERS,
        DIGIT: DIGITS,
        SPACE: b" \t\n\r\f\v",
        IN_SCHEME: LETTERS + DIGITS + b"+.-",
        IN_URL: all_but(CONTROLS_AND_SPACE + b'"<>{}|\\'),
        NO_MARK: all_but(b".:@[&\\="),
        BEGINS_VALUE: LETTERS + DIGITS + b"_\"'",
    }
)

_LIST_OF_URLS = lazy.pattern(rb"[^?#]*?[,;]\w+://")

_SCHEMELESS_START = lazy.pattern(r"[\w.+@-]{1,320}+(?::\d{1,5})?(?:/|(?=[?#])|\Z)")

# Namespaces that turn up as values in documents which do not declare them.
_VOCABULARIES = (
    "http://schemas.",
    "http://ns.adobe.com/",
    "http://purl.org/dc/",
    "http://purl.org/rss/",
    "http://purl.oclc.org/ooxml/",
    "http://xmlns.com/",
    "http://json-schema.org/draft",
    "https://json-schema.org/draft",
    "http://www.sitemaps.org/schemas/",
    "http://www.idpf.org/2007/",
    "http://www.idpf.org/epub/vocab/",
    *(f"http://www.w3.org/{path}" for path in ("1999/xhtml", "1999/xlink", "1999/XSL/", "1999/02/22-rdf-syntax-ns")),
    *(f"http://www.w3.org/{path}" for path in ("2000/svg", "2000/01/rdf-schema", "2000/09/xmldsig", "2001/XMLSchema")),
    *(f"http://www.w3.org/{path}" for path in ("2002/07/owl", "2005/Atom", "XML/1998/namespace", "ns/")),
)
_VOCABULARY_HOSTS = search.name_table(
    {uri.split("/")[2].removeprefix("www.").partition(".")[0]: 1 for uri in _VOCABULARIES}
)

_MAX_PATH = 300
MAX_DEPTH = 1000
"""How deep elements and arrays may nest before their nesting is no longer followed."""


def may_hold_link(value: str) -> bool:
    """Rule out most values quickly."""
    return _HINT.search(value) is not None


def may_hold_link_when_unescaped(data: bytes, at: int, end: int) -> bool:
    """Like `may_hold_link`, for bytes that may be escaped, and may be markup with relative links."""
    while (at := search.skip(data, at, end, _CLASSES, NO_MARK)) < end:
        mark = search.byte_at(data, at, end)
        at += 1
        if mark == ord("&") or mark == ord("\\"):
            return True
        if mark == ord("="):
            if _is(data, at, end, BEGINS_VALUE):
                return True
        elif _is(data, at, end, DIGIT):
            dot = search.skip(data, at, end, _CLASSES, DIGIT)
            is_dotted = search.byte_at(data, dot, end) == ord(".") and _is(data, dot + 1, end, DIGIT)
            if is_dotted or mark == ord("@") or _is(data, at - 2, end, LETTER):
                return True
        elif at < end and not _is(data, at, end, SPACE):
            return True
    return False


def _is(data: bytes, at: int, end: int, mask: int) -> bool:
    byte = search.byte_at(data, at, end)
    return byte >= 0 and search.byte_at(_CLASSES, byte, 256) & mask != 0


def is_url(value: bytes) -> bool:
    """Tell whether a value is one absolute URL and nothing else, so that no guess at its end is needed."""
    size = len(value)
    colon = search.skip(value, 0, size, _CLASSES, IN_SCHEME)
    if search.starts_exactly(value, 0, size, b"mailto:") or search.starts_exactly(value, 0, size, b"tel:"):
        rest = colon + 1
    elif colon > 1 and _is(value, 0, size, LETTER) and search.starts_exactly(value, colon, size, b"://"):
        rest = colon + 3
    else:
        return False
    if size == rest or search.skip(value, rest, size, _CLASSES, IN_URL) < size:
        return False
    if search.find_pair(value, rest, size, ord(":"), ord("/"), ord("/")) == size:
        return True
    return not (value.count(b"://") > 1 and _LIST_OF_URLS.match(value))


def is_identifier(uri: bytes) -> bool:
    """Tell whether a URI is a well-known namespace or schema, or a term in one."""
    size = len(uri)
    host = search.find(uri, 0, size, ord("/")) + 2
    if search.starts_exactly(uri, host, size, b"www."):
        host += 4
    if not search.look_up(uri, host, search.find(uri, host, size, ord(".")), _VOCABULARY_HOSTS):
        return False
    return search.decode(uri, 0, size).startswith(_VOCABULARIES)


def escape_whole_url(url: str) -> str:
    """Percent-encode what would make prose of a value that is a link only by its look."""
    if is_url(url.encode("utf-8", "replace")):
        return url
    url = re.sub(r"[,;](?=\w+://)", lambda mark: quote(mark[0]), parse_url(url) or trim(url))
    return re.sub(r"[\0-~]", lambda found: found[0] if is_url(f"tel:{found[0]}".encode()) else quote(found[0]), url)


def whole_link(place: Place, role: Role, resolver: Resolver, text: str | None = None) -> Link:
    """Return the link that all the text of a place is. Without other `text`, a reader sees the address."""
    value = place.text.utf8
    size = len(value)
    link = new_link(place, role, 0, size, None)
    set_url(link, resolver.resolve_span(value, 0, size))
    if text is None and search.find_outside(value, 0, size, ord("!"), ord("~"), 0, 0, 0, 0, 0, 0) == size:
        set_text_span(link, 0, size, False)
    else:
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
    longer = path + (step if len(step) <= _MAX_PATH else step[: _MAX_PATH + 1])
    return longer if len(longer) <= _MAX_PATH else longer[:_MAX_PATH] + "…"
