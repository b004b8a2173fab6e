"""Follow the nesting of XML's elements. An end tag closes all that was left open inside it; a stray one is ignored."""

import html

from linksift import lazy
from linksift.errors import FormatError
from linksift.formats.context import ReadContext
from linksift.formats.detection.sniff import HTML_ELEMENTS
from linksift.formats.values import MAX_DEPTH, html_links, may_hold_link_when_unescaped, prose_links
from linksift.formats.xml import vocabulary
from linksift.formats.xml.finder import Element, LinkFinder, Name
from linksift.formats.xml.syntax import Unescaper, attributes_in
from linksift.formats.xml.tokenizer import KINDS, Tokenizer
from linksift.model import Link
from linksift.model.link import set_text
from linksift.model.text import Text, excerpt
from linksift.native import search
from linksift.native.classes import class_table

LEAF, START, END = KINDS["leaf"], KINDS["start"], KINDS["end"]
COMMENT, INSTRUCTION, ENTITY = KINDS["comment"], KINDS["instruction"], KINDS["entity"]
_STYLESHEET = b"xml-stylesheet"
_SPACES = class_table({1: b" \t\n\r\f\v"})
_STRAY_ROOTS = HTML_ELEMENTS - {b"svg"}
_TAG = lazy.pattern(r"</?[A-Za-z][^<>]*>")


class Scanner:
    """After `scan`, `links`, `meta` and `base` hold what was found."""

    def __init__(self, text: Text, context: ReadContext) -> None:
        self._text = text
        self._utf8 = text.utf8
        self._context = context
        self._unescaper = Unescaper(text, context)
        self._finder = LinkFinder(text, context, self._unescaper)
        self.links = self._finder.links
        self.meta: dict[str, str] = {}
        self._current = Element(Name(b""), None, "")
        self.base = self._current.base = context.base
        self._open: dict[str, int] = {}
        self._names: dict[bytes, Name] = {}
        self._markup = Tokenizer(text.utf8)
        self._too_deep = 0
        """How many open elements are nested too deep to be tracked."""
        self._html_start: int | None = None
        """Where the unescaped HTML that is being passed over began."""
        self._anchor: Element | None = None
        self._anchor_links: list[Link] = []
        self._anchor_text: list[str] = []

    def scan(self) -> None:
        """Read the whole text, or raise `FormatError` if it has text but no element."""
        markup = self._markup
        text_start = 0
        while markup.advance():
            if self._html_start is not None:
                self._pass_over_html()
            else:
                if search.skip(self._utf8, text_start, markup.start, _SPACES, 1) < markup.start:
                    self._content(self._current, text_start, markup.start)
                self._take(markup.kind, markup.inner_start, markup.inner_end)
            text_start = markup.end
        self._finish(text_start)

    def _take(self, kind: int, start: int, end: int) -> None:
        if kind == LEAF:
            self._leaf(self._name(), start, end)
        elif kind == START:
            self._start_tag(self._name(), start, end)
        elif kind == END:
            self._end_tag(self._name().lower)
        elif kind == COMMENT:
            self._comment(start, end)
        elif kind == INSTRUCTION:
            self._instruction(start, end)
        elif kind == ENTITY:
            self._unescaper.declare(self._utf8[start:end])

    def _name(self) -> Name:
        written = self._markup.name
        name = self._names.get(written)
        if name is None:
            name = self._names[written] = Name(written)
        return name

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

    def _leaf(self, name: Name, start: int, end: int) -> None:
        parent = self._current
        if self._begins_html(name):
            return
        is_wanted = name.is_always_read or self._anchor is not None or _describes_file(parent)
        # Most elements are dates, numbers and words.
        if is_wanted or may_hold_link_when_unescaped(self._utf8, start, end):
            self._content(self._child(name), start, end)
        else:
            parent.count(name)

    def _start_tag(self, name: Name, start: int, end: int) -> None:
        if self._begins_html(name):
            return
        element = self._child(name)
        is_empty = start < end and search.byte_at(self._utf8, end - 1, end) == ord("/")
        links = None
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
        self._open[element.name] = self._open.get(element.name, 0) + 1
        if links and element.local == "a":
            self._anchor, self._anchor_links, self._anchor_text = element, links, []

    def _child(self, name: Name) -> Element:
        element = self._current.child(name)
        # A server's warning, such as PHP's `<b>Notice</b>`, may come before the real root.
        if element.depth == 1 and (not self._finder.root or self._finder.root.encode() in _STRAY_ROOTS):
            self.meta["root"] = self._finder.root = element.local
            self._finder.root_prefix = element.name.removesuffix(element.local)
        return element

    def _end_tag(self, name: str) -> None:
        if self._too_deep:
            self._too_deep -= 1
        elif self._open.get(name):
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
        if self._anchor is not None:
            self._anchor_text.append(self._visible_text(start, end))
            return
        parent = element.parent
        if element.tag.is_title and not parent.title:
            parent.title = self._visible_text(start, end)
        if element.tag.is_metadata and _describes_file(parent):
            self.meta.setdefault(element.local, self._visible_text(start, end))
        self._finder.in_text(element, start, end)

    def _visible_text(self, start: int, end: int) -> str:
        words = self._unescaper.text(start, end).utf8.decode("utf-8", "replace")
        if self._finder.root in vocabulary.FEED_ROOTS:
            words = html.unescape(_TAG.sub("", words))
        return " ".join(words.split())

    def _begins_html(self, name: Name) -> bool:
        if name.is_html and self._finder.holds_html(self._current):
            self._html_start = self._markup.start
        return self._html_start is not None

    def _pass_over_html(self) -> None:
        holder = self._current
        if self._markup.kind == END and self._name().lower in (holder.name, holder.parent.name):
            self._read_html(self._markup.start)
            self._end_tag(self._name().lower)

    def _read_html(self, end: int) -> None:
        assert self._html_start is not None
        self.links += html_links(excerpt(self._text, self._html_start, end), self._current.context(self._context))
        self._html_start = None

    def _comment(self, start: int, end: int) -> None:
        if "comments" in self._context.options.include:
            comment = excerpt(self._text, start, end)
            self.links += prose_links(comment, self._current.context(self._context))

    def _instruction(self, start: int, end: int) -> None:
        if self._utf8.startswith(_STYLESHEET, start):
            instruction = Element(Name(_STYLESHEET), self._current, "/?xml-stylesheet")
            self._finder.in_attributes(instruction, list(attributes_in(self._utf8, start, end - 1)))


def _describes_file(element: Element) -> bool:
    return element.depth <= 1 or (element.depth == 2 and element.local in vocabulary.META_HOLDERS)
