"""JSON: the links in string values, each with the value's path as its part."""

import json
from collections.abc import Iterable

from linksift import lazy
from linksift.formats.context import Content, ReadContext
from linksift.formats.json.strings import Span, Strings
from linksift.formats.values import (
    escape_whole_url,
    is_identifier,
    is_url,
    may_hold_link_when_unescaped,
    prose_links,
    text_links,
    whole_link,
)
from linksift.model import Document, Kind, Link
from linksift.model.place import Role
from linksift.model.text import ExcerptBuilder, Text, excerpt
from linksift.native import search
from linksift.urls.resolver import Resolver

_ESCAPE = lazy.pattern(rb"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u[0-9A-Fa-f]{4}|\\[\"\\/bfnrt]")
_SHORT_ESCAPES = dict(zip(b'"\\/bfnrt', (b'"', b"\\", b"/", b"\b", b"\f", b"\n", b"\r", b"\t"), strict=True))


def unescaped(text: Text, spans: Iterable[Span]) -> Text:
    """Return what the strings at `spans` say, joined."""
    utf8 = text.utf8
    builder = ExcerptBuilder(text)
    for start, end in spans:
        for escape in _ESCAPE.finditer(utf8, start, end):
            builder.copy(start, escape.start())
            builder.replace(escape.start(), escape.end(), _SHORT_ESCAPES.get(escape[0][1]) or _character(escape[0]))
            start = escape.end()
        builder.copy(start, end)
    return builder.build((_escape,))


def string_at(text: Text, span: Span) -> Text:
    """Return what one string says."""
    start, end = span
    has_escape = search.find(text.utf8, start, end, ord("\\")) < end
    return unescaped(text, (span,)) if has_escape else excerpt(text, start, end, _IN_STRING)


def _character(escape: bytes) -> bytes:
    try:
        return bytes.fromhex(escape.replace(b"\\u", b"").decode()).decode("utf-16-be", "replace").encode()
    except ValueError:
        return escape


def _escape(url: str) -> str:
    return json.dumps(url)[1:-1]


# JSON Schema and JSON-LD name their vocabularies under these keys.
_IDENTIFIER_KEYS = frozenset({b"$schema", b"$vocabulary", b"@context", b"@type", b"@vocab"})
_NESTED_JSON = (b'{"', b'["', b'[{"')
_MAX_NESTED_JSON = 3
_IN_STRING = (_escape,)
_WHOLE_VALUE = Role(Kind.NAVIGATION, escapers=(escape_whole_url,))


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of a JSON text. Where it is damaged that is a problem, and all of it is still searched."""
    text = context.decode(content)
    strings = Strings(text.utf8, 0, len(text.utf8))
    links = links_in(text, strings, context)
    note_flaw(text, strings, context)
    return context.document("json", links, text)


def links_in(text: Text, strings: Strings, context: ReadContext, depth: int = 0) -> list[Link]:
    """Return the links in the `strings` of a text."""
    links: list[Link] = []
    resolver = Resolver(context.base)
    while kind := strings.advance():
        if not may_hold_link_when_unescaped(text.utf8, strings.start, strings.end):
            continue
        if kind == "string":
            if _IDENTIFIER_KEYS.isdisjoint(strings.steps):
                value = string_at(text, (strings.start, strings.end))
                links += value_links(value, context, strings.path(), resolver, depth)
        elif kind == "stray" or "comments" in context.options.include:
            outside = excerpt(text, strings.start, strings.end, (_escape_outside_strings,))
            links += prose_links(outside, context.at(strings.path()), in_code=True)
    return links


def value_links(value: Text, context: ReadContext, part: str, resolver: Resolver, depth: int = 0) -> list[Link]:
    """Return the links in one string: it is a URL, or more JSON, or HTML, or prose."""
    utf8 = value.utf8
    if is_url(utf8):
        return [] if is_identifier(utf8) else [whole_link(context.place_at(value, part), _WHOLE_VALUE, resolver)]
    if utf8.startswith(_NESTED_JSON) and depth < _MAX_NESTED_JSON:
        return links_in(value, Strings(utf8, 0, len(utf8)), context.at(part), depth + 1)
    links = text_links(value, context.at(part))
    return [link for link in links if link.attribute or not is_identifier(link.raw.encode())]


def _escape_outside_strings(written: str) -> str:
    """Keep a URL from opening a string or closing a comment."""
    return written.replace('"', "%22").replace("*/", "%2A/")


def note_flaw(text: Text, strings: Strings, context: ReadContext) -> None:
    """Record what was wrong with a text whose strings have all been read."""
    if strings.flaw:
        flaw, at = strings.flaw
        context.note(f"the JSON {flaw} at line {text.line(at)}, column {text.column(at)}")
