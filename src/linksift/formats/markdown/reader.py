"""The links and anchors of a Markdown document.

The parser gives only the range of a whole link, so the span of each destination is found here.
"""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from linksift import lazy
from linksift.formats.context import Content, ReadContext
from linksift.formats.markdown import escaping
from linksift.formats.markdown.anchors import MarkdownAnchors
from linksift.formats.markdown.dialects import Dialects
from linksift.formats.markdown.events import LinkNode
from linksift.formats.markdown.front_matter import front_matter_end, metadata
from linksift.formats.markdown.pruning import may_hold_url
from linksift.formats.markdown.syntax import PARSER, label_key, parser_input, unescaped
from linksift.formats.registry import reader_for
from linksift.formats.text import links_in
from linksift.model import Document, Kind
from linksift.model.link import Link, escape_for, new_link, set_text, set_url, span_of, start_in
from linksift.model.place import Place, Role
from linksift.model.text import Escaper, Text, excerpt
from linksift.native import search
from linksift.native.classes import all_but, class_table
from linksift.urls.resolver import Resolver, trim

_AUTOLINK_ESCAPERS = {"Autolink": escaping.escape_autolink, "Email": escaping.escape_email_autolink}

# A destination may stand on the next line, after the marks of the block quotes around it.
_GAP = lazy.pattern(rb"[ \t\v\f]*(\r?\n[ \t\v\f>]*)?")
_ANGLED = lazy.pattern(rb"<((?:[^>\\]|\\.)*+)")
_BOUNDARY = lazy.pattern(rb"\\[\\()]|[()\x00-\x20]|\Z")
_PLAIN = 1
_CLASSES = class_table({_PLAIN: all_but(bytes(range(33)) + b"()<\\")})
_BACKSLASH, _AMPERSAND, _CLOSING, _SPACE, _LINE_FEED = b"\\&) \n"
_LABEL = lazy.pattern(rb"\[(?<!\\\[)\s*+(?:[^\[\]\\]|\\.)++(?=\]:)", re.DOTALL)


class Destination(NamedTuple):
    """Where a URL is written, and how another is written there."""

    start: int
    end: int
    escapers: tuple[Escaper, ...]


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of a Markdown document, in the order in which their URLs are written."""
    text = context.decode(content)
    # The parser gives all its events at once, so memory would run out before the links are counted.
    if len(text.utf8) > context.info.room and max(map(text.utf8.count, (b"](", b"://"))) > context.info.room:
        raise context.options.limits.exceeded("links")
    page = _Page(text, context)
    document = context.document("markdown", _in_order(page.links(), text), text)
    document._anchors = anchors = MarkdownAnchors(
        text, None if page.is_pruned else page.outline, page.dialects, context
    )
    if context.links_only:
        return document
    document.meta = metadata(anchors.front_matter) if page.body_start and context.options.wants_meta else {}
    headings = page.outline.headings
    document.title = " ".join((document.meta.get("title") or (headings[0].text if headings else "")).split())
    return document


def _in_order(links: list[Link], text: Text) -> list[Link]:
    last = 0
    for link in links:
        if (start := start_in(link, text)) < last:
            return sorted(links, key=partial(start_in, outer=text))
        last = start
    return links


class _Page:
    def __init__(self, text: Text, context: ReadContext) -> None:
        self.body_start = front_matter_end(text.utf8)
        self.dialects = Dialects(text, parser_input(text.utf8, self.body_start))
        self._source = self.dialects.prepared.source
        options = context.options
        self._is_usual = options.bare_domains != "all" and options.include.isdisjoint(("defanged", "identifiers"))
        self.is_pruned = context.links_only and self._is_usual and not options.include and self.dialects.is_plain()
        self.outline = self.dialects.parse(self.is_pruned)
        self._text = text
        self._context = context
        self._place = context.place(text)
        self._resolver = Resolver(context.base)
        self._labels: set[str] = set()
        self._links: list[Link] = []

    def links(self) -> list[Link]:
        if self.body_start:
            self._links += links_in(excerpt(self._text, 0, self.body_start), self._context, join_lines=False)
        self._add_uses()
        for block in self.outline.html.excerpts:
            # Most are tags such as `<br>`, which have no value that could be a link.
            if b"=" in block.utf8 or b"<style" in block.utf8.lower() or self._context.options.include:
                self._links += reader_for("html").read(block, self._context.at()).links
        self._add_bare_links()
        return self.dialects.completed(self._links, self._labels, self._context)

    def _add_uses(self) -> None:
        references: dict[str, list[LinkNode]] = {}
        for use in self.outline.uses:
            if use.style == "Inline":
                self._add(self._opening_after(use.text_end), use.is_image, use.text)
            elif use.style in _AUTOLINK_ESCAPERS:
                self._links.append(self._autolink(use))
            else:
                references.setdefault(label_key(use.label), []).append(use)
        has_labels = search.find_pair(self._source, 0, len(self._source), ord("]"), ord(":"), ord(":")) < len(
            self._source
        )
        for label, at in _definitions(self._source) if has_labels else ():
            uses = references.pop(label, [])
            is_image = bool(uses) and not [each for each in uses if not each.is_image]
            self._add(at, is_image, uses[0].text if uses else "")
            self._labels.add(label)

    def _opening_after(self, at: int) -> int:
        return search.find_pair(self._source, at, len(self._source), ord("]"), ord("("), ord("("))

    def _add(self, at: int, is_image: bool, shown: str) -> None:
        """Take the destination that follows the `](` or `]:` at `at`."""
        source, start = self._source, at + 2
        end = search.skip(source, start, len(source), _CLASSES, _PLAIN)
        if end > start and search.byte_at(source, end, len(source)) in (_CLOSING, _SPACE, _LINE_FEED):
            role = _IMAGE if is_image else _ANCHOR
        else:
            start, end, escapers = _destination_after(source, at)
            role = _role(is_image, escapers)
        written = search.cut(self._text.utf8, start, end)
        if search.find2(written, 0, len(written), _BACKSLASH, _AMPERSAND) < len(written):
            written = unescaped(self._text, start, end).utf8
        raw = search.decode(written, 0, len(written))
        if search.find(written, 0, len(written), 0) < len(written):
            raw = raw.replace("\0", "\ufffd")
        if trim(raw):
            link = new_link(self._place, role, start, end, raw)
            set_url(link, self._resolver.resolve(raw))
            set_text(link, shown)
            self._links.append(link)

    def _autolink(self, use: LinkNode) -> Link:
        escaper = partial(_AUTOLINK_ESCAPERS[use.style], unsafe=use.unsafe)
        link = new_link(self._place, Role(Kind.NAVIGATION, "a", "href", (escaper,)), use.start + 1, use.end - 1)
        set_url(link, self._resolver.resolve(f"mailto:{link.raw}" if use.style == "Email" else link.raw))
        set_text(link, link.raw)
        return link

    def _add_bare_links(self) -> None:
        options = self._context.options
        for start, end, unsafe in self.outline.prose.stretches:
            if self._is_usual and not may_hold_url(self._source, start, end):
                continue
            escaper = partial(escaping.escape_bare, unsafe=unsafe, labels=self._labels)
            if search.find2(self._text.utf8, start, end, _BACKSLASH, _AMPERSAND) < end:
                stretch = unescaped(self._text, start, end, (escaper,))
            else:
                stretch = excerpt(self._text, start, end, (escaper,))
            for found in self._typed_links(Text(stretch.utf8), ""):
                self._context.info.room += 1  # The link that was found is only a draft.
                self._links.append(_as_anchor(found, self._context.place(stretch)))
        for start, end, unsafe in self.outline.code if "code" in options.include else ():
            escaper = partial(escaping.escape_code, unsafe=unsafe)
            self._links += self._typed_links(excerpt(self._text, start, end, (escaper,)), "code")
        for start, end in self.dialects.prepared.comments if "comments" in options.include else ():
            escaper = partial(escaping.escape_code, unsafe="*{}")
            self._links += self._typed_links(excerpt(self._text, start, end, (escaper,)), "")

    def _typed_links(self, text: Text, element: str) -> list[Link]:
        wanted = self._context.options.bare_domains
        bare_domains = "www" if wanted == "likely" else wanted
        return links_in(
            text, self._context, element, bare_domains=bare_domains, emails=wanted == "all", join_lines=False
        )


def _as_anchor(found: Link, place: Place) -> Link:
    """Return a link of plain text as the `<a href>` that it becomes in Markdown."""
    role = Role(Kind.NAVIGATION, "a", "href", (partial(escape_for, found),))
    start, end = span_of(found)
    link = new_link(place, role, start, end, found.raw)
    set_url(link, found.url if found.absolute else None)
    set_text(link, found.text)
    return link


@cache
def _role(is_image: bool, escapers: tuple[Escaper, ...]) -> Role:
    return Role(Kind.IMAGE, "img", "src", escapers) if is_image else Role(Kind.NAVIGATION, "a", "href", escapers)


_ANCHOR, _IMAGE = _role(False, (escaping.escape_unbracketed,)), _role(True, (escaping.escape_unbracketed,))


def _destination_after(source: bytes, at: int) -> Destination:
    """Return the destination that follows the `](` or `]:` at `at`."""
    gap = _GAP.match(source, at + 2)
    assert gap
    start = gap.end()
    first_on_line = (escaping.escape_first_on_line,) if gap[1] else ()
    if angled := _ANGLED.match(source, start):
        return Destination(*angled.span(1), (escaping.escape_angled, *first_on_line))
    return Destination(start, _unbracketed_end(source, start), (escaping.escape_unbracketed, *first_on_line))


def _unbracketed_end(source: bytes, start: int) -> int:
    depth = 0
    for boundary in _BOUNDARY.finditer(source, start):
        if boundary[0] == b"(":
            depth += 1
        elif boundary[0] == b")" and depth:
            depth -= 1
        elif not boundary[0].startswith(b"\\"):
            break
    return boundary.start()


def _definitions(source: bytes) -> Iterator[tuple[str, int]]:
    """Yield the label and the offset of the `]:` of each reference definition, in order.

    The parser drops a definition whose label is taken. So whatever looks like a label gets its
    offset appended, which makes it unique and says where it was.
    """
    numbered = _LABEL.sub(lambda label: b"%s@%d" % (label[0], label.end()), source)
    with PARSER as markdown:
        labels = markdown.reference_definitions(numbered.decode())
    for numbered_label in labels:
        label, _, offset = numbered_label.rpartition("@")
        yield label_key(label), int(offset)
