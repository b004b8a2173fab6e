"""Collect the HTML of each block, without the marks of the quotes and lists around it."""

import re
from functools import partial
from html import escape, unescape

from linksift.formats.html.rules import ROLES
from linksift.formats.markdown.escaping import escape_html
from linksift.model.text import Excerpt, ExcerptBuilder, Text

_ENCLOSING = re.compile(r"<(/?)(a|code|pre|script|style|textarea)(?=[\s/>])", re.IGNORECASE)
_HREF = re.compile(r"\shref\s*=", re.IGNORECASE)
_UNQUOTED = re.compile(r"""\s([\w:-]++)\s*+=\s*+[^"']""")
_URL_ATTRIBUTES = frozenset(role.attribute for role in ROLES)
_ALT = re.compile(r"""<img\s(?:.*?\s)?alt\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]*))""", re.IGNORECASE | re.DOTALL)


class RawHtml:
    """Makes one excerpt for each block, so that a stray `<script>` in a sentence hides nothing further on."""

    def __init__(self, text: Text, source: bytes) -> None:
        self.excerpts: list[Excerpt] = []
        self.enclosing = ""
        """The open inline element, such as `a` or `code`, whose text is not prose."""
        self._text = text
        self._source = source
        self._builder: ExcerptBuilder | None = None
        self._unsafe: set[str] = set()

    def add_line(self, html: str, start: int, end: int) -> None:
        """Take a line of an HTML block."""
        if self._builder is None and _has_unquoted_url(html):
            self._unsafe.add("=")
        self._add(html, start, end)

    def add_inline(self, html: str, start: int, end: int, in_table: bool) -> None:
        """Take a tag or a comment within a paragraph."""
        self._add(html, start, end)
        self._unsafe.update("`", "|" if in_table else "", "=" if _has_unquoted_url(html) else "")
        if tag := _ENCLOSING.match(html):
            name = tag[2].lower()
            if tag[1]:
                self.enclosing = "" if name == self.enclosing else self.enclosing
            elif name != "a" or _HREF.search(html):  # `<a name="x">` is often left open.
                self.enclosing = self.enclosing or name

    def add_text(self, text: str, start: int, end: int) -> None:
        """Take what an inline `<a>` shows."""
        if self._builder and self.enclosing == "a":
            self._builder.replace(start, end, escape(text, quote=False).encode())

    def close(self) -> None:
        """End the block."""
        if self._builder:
            self.excerpts.append(self._builder.build((partial(escape_html, unsafe="".join(self._unsafe)),)))
            self._builder = None
            self._unsafe.clear()
            self.enclosing = ""

    def _add(self, html: str, start: int, end: int) -> None:
        builder = self._builder = self._builder or ExcerptBuilder(self._text)
        # The parser strips the marks of containers, so each of its lines is the end of a written one.
        for written, kept in zip(self._source[start:end].split(b"\n"), html.encode().split(b"\n"), strict=False):
            line_end = start + len(written)
            length = len(kept.rstrip(b"\r")) + written.endswith(b"\r")
            builder.copy(max(start, line_end - length), min(line_end + 1, end))
            start = line_end + 1


def _has_unquoted_url(html: str) -> bool:
    """HTML allows `=` in a value without quotes, but Markdown would no longer take the tag for one."""
    return not _URL_ATTRIBUTES.isdisjoint(map(str.lower, _UNQUOTED.findall(html)))


def alt_of(tag: str) -> str:
    """Return the `alt` of an `<img>` tag, or ""."""
    found = _ALT.match(tag)
    return unescape("".join(found.groups(""))) if found else ""
