"""XML: feeds, sitemaps, OPML, SVG and any other vocabulary, well-formed or nearly so.

An end tag closes all that was left open inside it, and a stray one is ignored.
"""

import html
import re
from collections import Counter

from linksift import lazy
from linksift.errors import FormatError
from linksift.formats.context import Content, ReadContext
from linksift.formats.detection.sniff import HTML_ELEMENTS
from linksift.formats.encodings import xml_encoding
from linksift.formats.values import MAX_DEPTH, html_links, may_hold_link_when_unescaped, prose_links
from linksift.formats.xml import vocabulary
from linksift.formats.xml.finder import Element, LinkFinder
from linksift.formats.xml.syntax import MARKUP, Unescaper, attributes_in
from linksift.lazy import importing
from linksift.model import Document, Link
from linksift.model.link import set_text
from linksift.model.text import Text, excerpt

_STYLESHEET = b"xml-stylesheet"
# Elements that matter even if their text does not look like a link.
_ALWAYS_READ = (b"title", *(name.encode() for name in vocabulary.URL_ELEMENTS))
_STRAY_ROOTS = HTML_ELEMENTS - {b"svg"}
_TAG = lazy.pattern(r"</?[A-Za-z][^<>]*>")


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of an XML file, each with its element's path as its part.

    `meta["root"]` is the local name of the root element, such as `rss` or `sitemapindex`.
    """
    text = context.decode(content, xml_encoding)
    scanner = _Scanner(text, context)
    scanner.scan()
    document = context.document("xml", scanner.links, text)
    if scanner.meta.get("root") in ("svg", "html") and not context.options.include.isdisjoint(("hidden", "qr")):
        with importing():
            from linksift.formats.html.hidden import more_links

        document.links += more_links(text.utf8, document.links, context.at(base=scanner.base))
    document.base = scanner.base
    document.title, document.meta = scanner.meta.get("title", ""), scanner.meta
    return document


class _Scanner:
    """After `scan`, `links`, `meta` and `base` hold what was found."""

    def __init__(self, text: Text, context: ReadContext) -> None:
        self._text = text
        self._utf8 = text.utf8
        self._context = context
        self._unescaper = Unescaper(text, context)
        self._finder = LinkFinder(text, context, self._unescaper)
        self.links = self._finder.links
        self.meta: dict[str, str] = {}
        self._current = Element()
        self.base = self._current.base = context.base
        self._open: Counter[str] = Counter()
        self._too_deep = 0
        """How many open elements are nested too deep to be tracked."""
        self._html_start: int | None = None
        """Where the unescaped HTML that is being passed over began."""
        self._anchor: Element | None = None
        self._anchor_links: list[Link] = []
        self._anchor_text: list[str] = []

    def scan(self) -> None:
        """Read the whole text, or raise `FormatError` if it has text but no element."""
        handlers = {
            "leaf_text": self._leaf,
            "end": self._end_tag,
            "attributes": self._start_tag,
            "comment": self._comment,
            "instruction": self._instruction,
            "entity": self._entity,
        }
        text_start = 0
        for markup in MARKUP.finditer(self._utf8):
            kind = markup.lastgroup
            if kind == "cdata":
                continue
            start, end = markup.span()
            if self._html_start is not None:
                self._pass_over_html(markup)
            else:
                if start > text_start and not self._utf8[text_start:start].isspace():
                    self._content(self._current, text_start, start)
                if kind:
                    handlers[kind](markup)
            text_start = end
        self._finish(text_start)

    def _finish(self, text_start: int) -> None:
        if not self._finder.root and self._utf8.strip():
            raise FormatError("this is not XML: it has no element")
        if self._current.depth:
            self._context.note(f"the XML is truncated or corrupt: it ends inside {self._current.path}")
        if self._html_start is not None:
            self._read_html(len(self._utf8))
        elif self._current.depth:  # The last word may be half of an address.
            self._content(self._current, text_start, max(text_start, self._utf8.rfind(b" ", text_start)))
        while self._current.depth:
            self._close()

    def _leaf(self, markup: re.Match[bytes]) -> None:
        name, text = markup.group("leaf", "leaf_text")
        parent = self._current
        if self._begins_html(markup, name):
            return
        # Most elements are dates, numbers and words.
        if may_hold_link_when_unescaped(text) or name.endswith(_ALWAYS_READ) or self._anchor or _describes_file(parent):
            self._content(self._child(name), *markup.span("leaf_text"))
        else:
            parent.count(name)

    def _start_tag(self, markup: re.Match[bytes]) -> None:
        if self._begins_html(markup, markup["name"]):
            return
        element = self._child(markup["name"])
        start, end = markup.span("attributes")
        is_empty = self._utf8.endswith(b"/", start, end)
        links = []
        if start < end - is_empty:
            links = self._finder.in_attributes(element, list(attributes_in(self._utf8, start, end - is_empty)))
            if element.depth == 1:
                self.base = element.base
        if is_empty:
            return
        if element.depth > MAX_DEPTH:
            self._too_deep += 1
            return
        self._current = element
        self._open[element.name] += 1
        if links and element.local == "a":
            self._anchor, self._anchor_links, self._anchor_text = element, links, []

    def _child(self, name: bytes) -> Element:
        element = self._current.child(name)
        # A server's warning, such as PHP's `<b>Notice</b>`, may come before the real root.
        if element.depth == 1 and (not self._finder.root or self._finder.root.encode() in _STRAY_ROOTS):
            self.meta["root"] = self._finder.root = element.local
            self._finder.root_prefix = element.name.removesuffix(element.local)
        return element

    def _end_tag(self, markup: re.Match[bytes]) -> None:
        name = _name_in(markup)
        if self._too_deep:
            self._too_deep -= 1
        elif self._open[name]:
            while self._close().name != name:
                pass

    def _close(self) -> Element:
        element = self._current
        self._current = element.parent
        self._open[element.name] -= 1
        element.close()
        if element is self._anchor:
            self._anchor = None
            for link in self._anchor_links:
                set_text(link, " ".join(" ".join(self._anchor_text).split()) or link.text)
        return element

    def _content(self, element: Element, start: int, end: int) -> None:
        if not element.depth:
            return
        if self._anchor:
            self._anchor_text.append(self._visible_text(start, end))
            return
        parent = element.parent
        if element.local == "title" and not parent.title:
            parent.title = self._visible_text(start, end)
        if element.local in vocabulary.META_ELEMENTS and _describes_file(parent):
            self.meta.setdefault(element.local, self._visible_text(start, end))
        self._finder.in_text(element, start, end)

    def _visible_text(self, start: int, end: int) -> str:
        words = self._unescaper.text(start, end).utf8.decode("utf-8", "replace")
        if self._finder.root in vocabulary.FEED_ROOTS:
            words = html.unescape(_TAG.sub("", words))
        return " ".join(words.split())

    def _begins_html(self, markup: re.Match[bytes], name: bytes) -> bool:
        if name.lower() in HTML_ELEMENTS and name not in (b"link", b"title") and self._finder.holds_html(self._current):
            self._html_start = markup.start()
        return self._html_start is not None

    def _pass_over_html(self, markup: re.Match[bytes]) -> None:
        holder = self._current
        if markup.lastgroup == "end" and _name_in(markup) in (holder.name, holder.parent.name):
            self._read_html(markup.start())
            self._end_tag(markup)

    def _read_html(self, end: int) -> None:
        assert self._html_start is not None
        self.links += html_links(excerpt(self._text, self._html_start, end), self._current.context(self._context))
        self._html_start = None

    def _comment(self, markup: re.Match[bytes]) -> None:
        if "comments" in self._context.options.include:
            comment = excerpt(self._text, *markup.span("comment"))
            self.links += prose_links(comment, self._current.context(self._context))

    def _instruction(self, markup: re.Match[bytes]) -> None:
        start, end = markup.span("instruction")
        if self._utf8.startswith(_STYLESHEET, start):
            instruction = Element(_STYLESHEET.decode(), self._current, "/?xml-stylesheet")
            self._finder.in_attributes(instruction, list(attributes_in(self._utf8, start, end - 1)))

    def _entity(self, markup: re.Match[bytes]) -> None:
        self._unescaper.declare(markup["entity"])


def _name_in(end_tag: re.Match[bytes]) -> str:
    return end_tag["end"].decode("utf-8", "replace").lower()


def _describes_file(element: Element) -> bool:
    return element.depth <= 1 or (element.depth == 2 and element.local in vocabulary.META_HOLDERS)
