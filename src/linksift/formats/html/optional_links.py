"""The searches that `include=` adds to a page: its text, its comments, and the strings of its scripts."""

import re
from collections.abc import Callable, Iterator

from linksift import lazy
from linksift.formats import text as prose
from linksift.formats.context import Content, ReadContext
from linksift.formats.html.lookup import ATTRIBUTE, ELEMENT
from linksift.formats.html.text_nodes import TextNodes
from linksift.model import Document, Kind, Link
from linksift.model.link import new_link, set_url
from linksift.model.place import Role
from linksift.model.text import Excerpt, ExcerptBuilder, Text, excerpt
from linksift.urls.resolver import Resolver

ReadHtml = Callable[[Content, ReadContext], Document]

_SCRIPT, _TEXTAREA = ELEMENT["script"], ELEMENT["textarea"]
_SHOWN_AS_WRITTEN = (ELEMENT["plaintext"], ELEMENT["xmp"])

# Comments and regular expressions are matched only so that quotes inside them open no string.
_TOKEN = lazy.pattern(
    rb"""
      "(?P<double>(?:[^"\\\n]++|\\.)*+)"? | '(?P<single>(?:[^'\\\n]++|\\.)*+)'? | `(?P<template>(?:[^`\\]++|\\.)*+)`?
    | //[^\n]*+ | /\*(?:[^*]++|\*(?!/))*+(?:\*/)?
    | (?:[(,=:\[!&|?;{}]|\breturn)[ \t]*+/(?![/*])(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\]?)*+/?
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = lazy.pattern(
    rb"\\(?:u(?P<pair>[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})"
    rb"|(?:u|x)(?P<code>(?<=u)[0-9a-fA-F]{4}|(?<=x)[0-9a-fA-F]{2})|(?P<other>.))",
    re.DOTALL,
)
_CONTROL_ESCAPES = {b"b": b"\b", b"f": b"\f", b"n": b"\n", b"r": b"\r", b"t": b"\t", b"v": b"\v", b"\n": b""}
_COLON = lazy.pattern(rb"\s*+:")
_MAY_HOLD_URL = lazy.pattern(rb":(?:/|\\)")
_RELATIVE = lazy.pattern(rb"\.{0,2}/")

# JSON-LD keys whose values are URLs even when relative, and those whose values are vocabulary.
_KIND_BY_KEY = {
    **dict.fromkeys((b"image", b"logo", b"thumbnailUrl"), Kind.IMAGE),
    **dict.fromkeys(
        (b"@id", b"contentUrl", b"embedUrl", b"item", b"mainEntityOfPage", b"sameAs", b"url"), Kind.METADATA
    ),
}
_VOCABULARY_KEYS = (b"@context", b"@type", b"@vocab")


class _OptionalSearch(TextNodes):
    def __init__(self, text: Text, context: ReadContext, is_xml: bool, read_html: ReadHtml) -> None:
        super().__init__(text, is_xml)
        self.links: list[Link] = []
        self.wants_text = not context.options.include.isdisjoint(("text", "identifiers"))
        self._context = context
        self._read_html = read_html

    def search_text(self, text: Text) -> None:
        """Add the links in visible text. Without `text` in `include`, only identifiers count."""
        find = prose.links_in if "text" in self._context.options.include else prose.identifiers_in
        self.links += find(text, self._context)

    def on_comment(self, start: int, end: int) -> None:
        include = self._context.options.include
        if "comments" in include:
            # A comment holds disabled markup or a note, so both are searched; it cannot hold a comment.
            inner = self._context.at("comment")
            inner.options = inner.options._replace(include=include - {"comments"} | {"text"})
            self.links += self._read_html(excerpt(self._text, start, end), inner).links

    def on_content(self, start: int, end: int) -> None:
        if self.element == _SCRIPT and "scripts" in self._context.options.include:
            self._read_script(excerpt(self._text, start, end), self.value(ATTRIBUTE["type"]).strip().lower())
        elif self.wants_text and self.element == _TEXTAREA:
            self.on_text(start, end)
        elif self.wants_text and self.element in _SHOWN_AS_WRITTEN:
            self.search_text(excerpt(self._text, start, end))

    def _read_script(self, script: Text, script_type: str) -> None:
        if "html" in script_type or "template" in script_type:
            inner = self._context.at("script")
            inner.options = inner.options._replace(include=inner.options.include - {"scripts"})
            self.links += self._read_html(script, inner).links
        else:
            self.links += _links_in_script(script, script_type, self._context)


def optional_links(text: Text, context: ReadContext, is_xml: bool, read_html: ReadHtml) -> list[Link]:
    """Return the links that the context's `include` asks for, in no particular order."""
    search = _OptionalSearch(text, context, is_xml, read_html)
    for node in search.nodes():
        if not node.utf8.isspace():
            search.search_text(node)
    return search.links


def _links_in_script(script: Text, script_type: str, context: ReadContext) -> list[Link]:
    """Return the links in the content of a script of that lower-case `type`."""
    links: list[Link] = []
    is_linked_data = script_type.startswith("application/ld+json")
    resolver = Resolver(context.base)
    for key, start, end in _strings(script.utf8, keys_apart=is_linked_data or script_type == "importmap"):
        if is_linked_data and key in _VOCABULARY_KEYS:
            continue
        kind = Kind.SCRIPT if script_type == "importmap" else _KIND_BY_KEY.get(key) if is_linked_data else None
        if not kind and not _MAY_HOLD_URL.search(script.utf8, start, end):
            continue
        value = _unescaped(script, start, end)
        if kind and (_RELATIVE.match(value.utf8) or value.utf8.startswith((b"http://", b"https://"))):
            link = new_link(context.place(value), Role(kind, "script"), 0, len(value.utf8))
            set_url(link, resolver.resolve(link.raw))
            links.append(link)
        else:
            links += prose.links_in(
                value,
                context,
                element="script",
                kind=Kind.METADATA,
                bare_domains="none",
                emails=False,
                join_lines=False,
            )
    return links


def _strings(source: bytes, keys_apart: bool) -> Iterator[tuple[bytes, int, int]]:
    """Yield the span of each string's content. With `keys_apart`, JSON's keys come with their values instead."""
    key = b""
    for token in _TOKEN.finditer(source):
        if token.lastgroup is None:
            continue
        start, end = token.span(token.lastgroup)
        if keys_apart and _COLON.match(source, token.end()):
            key = source[start:end]
        elif token.lastgroup == "template" and not keys_apart:
            # Where a substitution follows, what is written is only the first part of a URL.
            yield from ((key, *word.span()) for word in _whole_words(source, start, end))
        else:
            yield key, start, end


def _whole_words(source: bytes, start: int, end: int) -> Iterator[re.Match[bytes]]:
    return (word for word in re.compile(rb"""[^\s"'<>]+""").finditer(source, start, end) if b"${" not in word[0])


def _unescaped(script: Text, start: int, end: int) -> Excerpt:
    builder = ExcerptBuilder(script)
    for escape in _ESCAPE.finditer(script.utf8, start, end):
        builder.copy(start, escape.start())
        builder.replace(escape.start(), escape.end(), _character(escape))
        start = escape.end()
    builder.copy(start, end)
    return builder.build((_escape_for_string,))


def _character(escape: re.Match[bytes]) -> bytes:
    if escape["other"]:
        return _CONTROL_ESCAPES.get(escape["other"], escape["other"])
    units = (escape["pair"] or escape["code"].rjust(4, b"0")).replace(b"\\u", b"")
    return bytes.fromhex(units.decode()).decode("utf-16-be", "replace").encode()


def _escape_for_string(written: str) -> str:
    """Use the one escape that JSON and all three kinds of JavaScript string share."""
    return re.sub(r"""[\x00-\x1f"'`$<>\\\u2028\u2029]""", lambda found: f"\\u{ord(found[0]):04x}", written)
