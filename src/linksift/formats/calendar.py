"""Invitations and contact cards (iCalendar, vCard), whose long lines are folded."""

import base64
import binascii
import re

from linksift import lazy
from linksift.formats import text as prose
from linksift.formats.context import Content, ReadContext
from linksift.formats.html import reader as html
from linksift.formats.loader import embedded_links
from linksift.formats.values import without_namespaces
from linksift.model import Document, Link
from linksift.model.resource import Resource
from linksift.model.text import Excerpt, ExcerptBuilder, Text

_LINE = lazy.regex(rb"[^\r\n]++(?:(?:\r\n?|\n)[ \t][^\r\n]*+)*+")
_FOLD = rb"(?:\r\n?|\n)[ \t]"
_ESCAPE = re.compile(rb"%s|\\(?:%s)?([\\,;nN])" % (_FOLD, _FOLD))
_PROPERTY = lazy.regex(rb"""((?:[^:"]|"[^"]*+")*+):""")


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of each line, of a description in HTML, and of attached files."""
    text = context.decode(content)
    # Identifiers only look like addresses.
    bare_domains = "none" if context.options.bare_domains == "none" else "www"
    links: list[Link] = []
    for line in _LINE.finditer(text.utf8):
        whole = _unfolded(text, *line.span())
        found = _PROPERTY.match(whole.utf8)
        head = found[1].upper() if found else b""
        if found and head.startswith(b"ATTACH") and b"BASE64" in head:
            links += _attached_links(found[1].decode("utf-8", "replace"), whole.utf8[found.end() :], context)
        elif head.startswith((b"X-ALT-DESC", b"DESCRIPTION")) and re.search(rb"(?i)<a\s[^<>]*href", whole.utf8):
            inner = context.at()
            inner.options = inner.options._replace(include=inner.options.include | {"text"}, bare_domains=bare_domains)
            links += without_namespaces(html.read(whole, inner).links)
        else:
            links += prose.links_in(whole, context, bare_domains=bare_domains, emails=False)
    return context.document("calendar", links, text)


def _unfolded(text: Text, start: int, end: int) -> Excerpt:
    builder = ExcerptBuilder(text)
    for escape in _ESCAPE.finditer(text.utf8, start, end):
        builder.copy(start, escape.start())
        builder.replace(*escape.span(), b"\n" if escape[1] in (b"n", b"N") else escape[1] or b"")
        start = escape.end()
    builder.copy(start, end)
    return builder.build((_escape,))


def _escape(written: str) -> str:
    """A comma or a semicolon is left bare, as a `URL` needs it, and as programs read it in text too."""
    return written.replace("\\", "%5C")


def _attached_links(parameters: str, encoded: bytes, context: ReadContext) -> list[Link]:
    named = re.search(r'(?i)(?:FILENAME|LABEL)="?([^;"]+)', parameters)
    labelled = re.search(r'(?i)FMTTYPE="?([^;"]+)', parameters)
    name = named[1] if named else "attachment"
    try:
        data = base64.b64decode(encoded + b"==")
    except binascii.Error:
        context.at(name).note("its base64 is damaged")
        return []
    return embedded_links(
        Resource(data, name=name, media_type=labelled[1].lower() if labelled else None), context, name
    )
