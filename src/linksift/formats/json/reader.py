"""JSON: the links in string values, each with the value's path as its part."""

import json
import re
from collections.abc import Iterable, Iterator

from linksift import lazy
from linksift.formats.context import Content, ReadContext
from linksift.formats.values import (
    MAX_DEPTH,
    escape_whole_url,
    is_url,
    longer_path,
    may_hold_link_when_unescaped,
    prose_links,
    text_links,
    whole_link,
)
from linksift.formats.xml.vocabulary import is_identifier
from linksift.model import Document, Kind, Link
from linksift.model.place import Role
from linksift.model.text import ExcerptBuilder, Text, excerpt

Step = bytes | int
"""A key as it is written, or an index."""
Span = tuple[int, int]

_TOKEN = lazy.pattern(
    rb"""(?:[\s\d.+-]++|(?<=\d)[eE]|true|false|null|NaN|Infinity)*+
    (?: "(?P<string>[^"\\]*+(?:\\.[^"\\]*+)*+)(?:"(?P<key>\s*+:)?|(?P<cut>\\?\Z))
      | (?P<comma>,)
      | (?P<open>[{\[])
      | (?P<close>[}\]])
      | (?P<comment>//[^\r\n]*+|/\*.*?(?:\*/|\Z))
      | (?P<stray>[^"\r\n]++)
      | \Z )""",
    re.DOTALL | re.VERBOSE,
)
_ESCAPE = lazy.pattern(rb"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u[0-9A-Fa-f]{4}|\\[\"\\/bfnrt]")
_SHORT_ESCAPES = dict(zip(b'"\\/bfnrt', (b'"', b"\\", b"/", b"\b", b"\f", b"\n", b"\r", b"\t"), strict=True))


class Strings:
    """Iterating yields what each token is and its span: a "string" value, a "comment", or "stray" text.

    `steps` is the path of the token that was yielded last. Afterwards `flaw` says what was wrong, and where.
    """

    def __init__(self, utf8: bytes, start: int, end: int) -> None:
        self.steps: list[Step] = []
        self.flaw: tuple[str, int] | None = None
        self._tokens = _TOKEN.finditer(utf8, start, end)
        self._end = end
        self._too_deep = 0

    def __iter__(self) -> Iterator[tuple[str, Span]]:
        steps = self.steps
        for token in self._tokens:
            kind = token.lastgroup
            if kind == "key":
                if steps and not self._too_deep:
                    steps[-1] = token["string"]
            elif kind == "comma":
                if steps and isinstance(index := steps[-1], int):
                    steps[-1] = index + 1
            elif kind in ("string", "comment"):
                yield kind, token.span(kind)
            elif kind == "stray":
                self._fault("is corrupt", token.start(kind))
                yield kind, token.span(kind)
            elif kind:
                self._nest(kind, token)
        if steps:
            self._fault("is truncated", self._end)

    def path(self) -> str:
        """Return `steps` as JSONPath writes them: `$.items[0].url`."""
        path = "$"
        for step in self.steps:
            longer = longer_path(path, _written_step(step))
            if longer is path:
                break
            path = longer
        return path

    def _nest(self, kind: str, token: re.Match[bytes]) -> None:
        if kind == "cut":
            self._fault("is truncated", self._end)
        elif kind == "open" and len(self.steps) < MAX_DEPTH:
            self.steps.append(0 if token[kind] == b"[" else b"")
        elif kind == "open":
            self._too_deep += 1
        elif self._too_deep:
            self._too_deep -= 1
        elif self.steps:
            self.steps.pop()
        else:
            self._fault("is corrupt", token.start(kind))

    def _fault(self, flaw: str, at: int) -> None:
        self.flaw = self.flaw or (flaw, at)


def unescaped(text: Text, spans: Iterable[Span]) -> Text:
    """Return what the strings at `spans` say, joined."""
    utf8 = text.utf8
    builder = ExcerptBuilder(text)
    for start, end in spans:
        for escape in _ESCAPE.finditer(utf8, start, end):
            builder.copy(start, escape.start())
            builder.replace(*escape.span(), _SHORT_ESCAPES.get(escape[0][1]) or _character(escape[0]))
            start = escape.end()
        builder.copy(start, end)
    return builder.build((_escape,))


def string_at(text: Text, span: Span) -> Text:
    """Return what one string says."""
    return unescaped(text, (span,)) if text.utf8.find(b"\\", *span) >= 0 else excerpt(text, *span, (_escape,))


def _character(escape: bytes) -> bytes:
    try:
        return bytes.fromhex(escape.replace(b"\\u", b"").decode()).decode("utf-16-be", "replace").encode()
    except ValueError:
        return escape


def _escape(url: str) -> str:
    return json.dumps(url)[1:-1]


def _written_step(step: Step) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    key = step[:1000].decode("utf-8", "replace")
    return f".{key}" if key.isidentifier() else f'["{key}"]'


# JSON Schema and JSON-LD name their vocabularies under these keys.
_IDENTIFIER_KEYS = frozenset({b"$schema", b"$vocabulary", b"@context", b"@type", b"@vocab"})
_NESTED_JSON = (b'{"', b'["', b'[{"')
_MAX_NESTED_JSON = 3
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
    links = []
    for kind, span in strings:
        if not may_hold_link_when_unescaped(text.utf8, *span):
            continue
        if kind == "string":
            if _IDENTIFIER_KEYS.isdisjoint(strings.steps):
                links += value_links(text, span, context.at(strings.path()), depth)
        elif kind == "stray" or "comments" in context.options.include:
            links += prose_links(
                excerpt(text, *span, (_escape_outside_strings,)), context.at(strings.path()), in_code=True
            )
    return links


def value_links(text: Text, span: Span, context: ReadContext, depth: int = 0) -> list[Link]:
    """Return the links in one string: it is a URL, or more JSON, or HTML, or prose."""
    value = string_at(text, span)
    if is_url(value.utf8):
        links = [whole_link(value, _WHOLE_VALUE, context)]
    elif value.utf8.startswith(_NESTED_JSON) and depth < _MAX_NESTED_JSON:
        return links_in(value, Strings(value.utf8, 0, len(value.utf8)), context, depth + 1)
    else:
        links = text_links(value, context)
    return [link for link in links if link.attribute or not is_identifier(link.raw)]


def _escape_outside_strings(written: str) -> str:
    """Keep a URL from opening a string or closing a comment."""
    return written.replace('"', "%22").replace("*/", "%2A/")


def note_flaw(text: Text, strings: Strings, context: ReadContext) -> None:
    """Record what was wrong with a text whose strings have all been read."""
    if strings.flaw:
        flaw, at = strings.flaw
        context.note(f"the JSON {flaw} at line {text.line(at)}, column {text.column(at)}")
