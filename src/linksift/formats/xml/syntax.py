"""XML's syntax: attributes, and escaping, which is undone for reading and redone for `rewrite`."""

import html
import re
from collections.abc import Iterator
from functools import partial
from html.entities import html5
from typing import NamedTuple

from linksift import lazy
from linksift.errors import LimitError, RewriteError
from linksift.formats.context import ReadContext
from linksift.limits import MIB
from linksift.model.text import Escaper, ExcerptBuilder, Text, excerpt
from linksift.native import search
from linksift.native.classes import class_table

_ATTRIBUTE = lazy.pattern(rb"""([^\s="']++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S++)))?""")
_QUOTES = {2: '"', 3: "'", 4: ""}

_REFERENCE = rb"&(#[0-9]{1,8}|#[xX][0-9A-Fa-f]{1,8}|[A-Za-z_\x80-\xff][\w.:\x80-\xff-]{0,200});"
_IN_ATTRIBUTE = lazy.pattern(_REFERENCE)
_IN_TEXT = lazy.pattern(_REFERENCE + rb"|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_CDATA_START, _CDATA_END = b"<![CDATA[", b"]]>"
_PAIRED = lazy.pattern(rb"""(?:[^"']++|"[^"]*+"|'[^']*+')*+""")
_DECLARATION = lazy.pattern(rb"""\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)""")
_PREDEFINED = {b"amp": b"&", b"lt": b"<", b"gt": b">", b"quot": b'"', b"apos": b"'"}

_SPACES = class_table({1: b" \t\n\r\f\v"})
_LONGEST_STRING = 4096
_MAX_ENTITY_DEPTH = 20
_FREE_EXPANSION = MIB
_EXPANSION_PER_BYTE = 10


class Attribute(NamedTuple):
    """`name` is in lower case, with its prefix. The value is written at `start:end`, within `quote`."""

    name: str
    start: int
    end: int
    quote: str


def attributes_in(utf8: bytes, start: int, end: int) -> Iterator[Attribute]:
    """Yield the attributes that are written at `start:end` and have a value."""
    for found in _ATTRIBUTE.finditer(utf8, start, end):
        value = found.lastindex
        if value in _QUOTES and found[value]:
            yield Attribute(found[1].decode("utf-8", "replace").lower(), *found.span(value), _QUOTES[value])


def _escape(special: str, url: str) -> str:
    if re.search(r"[\0-\x08\x0b\x0c\x0e-\x1f]", url):
        raise RewriteError("XML cannot hold a control character")
    url = html.escape(url, quote=False)
    return url.translate({ord(character): f"&#{ord(character)};" for character in special})


def _escape_cdata(url: str) -> str:
    if "]]>" in url or url.endswith("]]"):
        raise RewriteError("a CDATA section cannot hold ]]>")
    return url


def _escape_either(url: str) -> str:
    if _ESCAPE_TEXT(url) != url:
        raise RewriteError("a text that is partly CDATA cannot be given a URL with &, < or >")
    return url


def _refuse(_url: str) -> str:
    raise RewriteError("the text around this link comes from an entity, which other places may use too")


def _escape_attribute(utf8: bytes, attribute: Attribute, url: str) -> str:
    is_closed = attribute.quote and utf8.startswith(attribute.quote.encode(), attribute.end)
    if is_closed and _PAIRED.fullmatch(utf8, utf8.rfind(b"<", 0, attribute.start), attribute.start - 1):
        return _escape(attribute.quote + "\t\r\n", url)
    if re.search(rb"[\"']", utf8[attribute.start : attribute.end]):
        raise RewriteError("the quotes of this attribute do not pair, so a new value could move the tag's end")
    # Without a closing quote, a final slash would close the element.
    return re.sub(r"/\Z", "&#47;", _escape("\"' \t\r\n", url))


_ESCAPE_TEXT: Escaper = partial(_escape, "\r")
_IN_PLAIN_TEXT = (_ESCAPE_TEXT,)


class Unescaper:
    """Gives the texts and attribute values of one document, trimmed and unescaped. A bare `&` stands for itself."""

    def __init__(self, text: Text, context: ReadContext) -> None:
        self._text = text
        self._context = context
        self._declared: dict[bytes, bytes | None] = {}
        self._expanded: dict[bytes, bytes] = {}
        self._allowance = _FREE_EXPANSION + _EXPANSION_PER_BYTE * len(text.utf8)

    def declare(self, declaration: bytes) -> None:
        """Take in what follows `<!ENTITY`. An external entity has no value, since it is never loaded."""
        if found := _DECLARATION.match(declaration):
            self._declared.setdefault(found[1], found[3] if found[2] is None else found[2])

    def attribute(self, attribute: Attribute) -> Text:
        """Return an attribute's value."""
        start, end = _trimmed(self._text.utf8, attribute.start, attribute.end)
        return self._unescape(start, end, _IN_ATTRIBUTE, partial(_escape_attribute, self._text.utf8, attribute))

    def string(self, attribute: Attribute | None) -> str:
        """Return the value of an attribute that only describes a link, or "" if it is absent."""
        if attribute is None:
            return ""
        if attribute.end - attribute.start > _LONGEST_STRING:  # Each link of the element would hold a copy.
            if attribute.name == "xml:base":
                self._context.note(f"an xml:base is cut at {_LONGEST_STRING:,} bytes, so links below it may be wrong")
            attribute = attribute._replace(end=attribute.start + _LONGEST_STRING)
        return self.attribute(attribute).utf8.decode("utf-8", "replace")

    def text(self, start: int, end: int) -> Text:
        """Return the text at `start:end`, which may have CDATA sections."""
        utf8 = self._text.utf8
        start, end = _trimmed(utf8, start, end)
        if search.find2(utf8, start, end, ord("&"), ord("<")) == end:
            return excerpt(self._text, start, end, _IN_PLAIN_TEXT)
        if utf8.startswith(_CDATA_START, start) and utf8.find(_CDATA_END, start, end) == end - len(_CDATA_END):
            start, end = _trimmed(utf8, start + len(_CDATA_START), end - len(_CDATA_END))
            return excerpt(self._text, start, end, (_escape_cdata,))
        is_mixed = utf8.find(_CDATA_START, start, end) >= 0
        return self._unescape(start, end, _IN_TEXT, _escape_either if is_mixed else _ESCAPE_TEXT)

    def _unescape(self, start: int, end: int, escapes: re.Pattern[bytes], escaper: Escaper) -> Text:
        utf8 = self._text.utf8
        if not escapes.search(utf8, start, end):
            return excerpt(self._text, start, end, (escaper,))
        builder = ExcerptBuilder(self._text)
        has_entity = False
        for escape in escapes.finditer(utf8, start, end):
            builder.copy(start, escape.start())
            if escape[1] is None:
                builder.copy(*escape.span(2))
            else:
                has_entity |= escape[1] in self._declared
                builder.replace(*escape.span(), self._replacement(escape))
            start = escape.end()
        builder.copy(start, end)
        value = builder.build((escaper,))
        # A link that is the whole value can be replaced with the entity; one within it cannot.
        return builder.build((_refuse,)) if has_entity and len(value.utf8.split()) > 1 else value

    def _replacement(self, reference: re.Match[bytes], depth: int = 0) -> bytes:
        name = reference[1]
        if name in _PREDEFINED:
            return _PREDEFINED[name]
        if name in self._declared:
            return self._expand(name, depth)
        # Feeds use HTML's names without declaring them.
        written = reference[0].decode("utf-8", "replace")
        return (html.unescape(written) if name.startswith(b"#") else html5.get(written[1:], written)).encode()

    def _expand(self, name: bytes, depth: int) -> bytes:
        if depth > _MAX_ENTITY_DEPTH:
            raise LimitError(f"the XML's entities refer to themselves, or nest more than {_MAX_ENTITY_DEPTH} deep")
        if name not in self._expanded:
            value = self._declared[name]
            if value is None:
                self._context.note(f"the external entity &{name.decode('utf-8', 'replace')}; is not loaded")
            self._expanded[name] = _IN_ATTRIBUTE.sub(lambda inner: self._replacement(inner, depth + 1), value or b"")
        self._allowance -= len(self._expanded[name])
        if self._allowance < 0:
            raise LimitError(f"the XML's entities expand to more than {_EXPANSION_PER_BYTE} times its size")
        self._context.spend(len(self._expanded[name]))
        return self._expanded[name]


def _trimmed(utf8: bytes, start: int, end: int) -> tuple[int, int]:
    start = search.skip(utf8, start, end, _SPACES, 1)
    return start, search.skip_back(utf8, start, end, _SPACES, 1)
