"""Walk over an HTML document and decide which of its attributes hold links."""

from linksift.formats.css import scanner as css
from linksift.formats.css.escaping import escape_markup
from linksift.formats.html import references, rules, visible
from linksift.formats.html.attributes import KIND_BY_HEADER, KIND_BY_META_NAME, Syntax
from linksift.formats.html.collector import Collector
from linksift.formats.html.names import ATTRIBUTE, ELEMENT, ELEMENTS
from linksift.formats.html.parser import Parser
from linksift.formats.html.tokenizer import Attribute
from linksift.formats.reading import Reading
from linksift.model import link as links
from linksift.model.link import Link
from linksift.model.origin import Role
from linksift.model.text import Excerpt, ExcerptBuilder, Text
from linksift.native import search
from linksift.urls.resolver import parse_url

A, STYLE, TEMPLATE, TITLE = (ELEMENT[name] for name in ("a", "style", "template", "title"))
ALT, AS, HTTP_EQUIV = ATTRIBUTE["alt"], ATTRIBUTE["as"], ATTRIBUTE["http-equiv"]
NAME, PROPERTY, REL = ATTRIBUTE["name"], ATTRIBUTE["property"], ATTRIBUTE["rel"]

_URL, _CSS, _META, _BY_REL = Syntax.URL, Syntax.CSS, Syntax.META, Syntax.BY_REL
_LIKELY, _BASE, _DOCUMENT = Syntax.LIKELY, Syntax.BASE, Syntax.DOCUMENT
_HTML_RULES, _SVG_RULES = rules.HTML_RULES, rules.SVG_RULES
_COMMON_RULES, _NO_RULES = rules.COMMON_RULES, rules.NO_RULES


class Scanner(Parser):
    """After `scan`, it holds the links, the title, the metadata and the `srcdoc` documents."""

    def __init__(self, text: Text, reading: Reading, is_xml: bool) -> None:
        Parser.__init__(self, text.utf8, is_xml)
        self.collector = Collector(text, reading)
        self.title: str | None = None
        self.meta: dict[str, str] = {}
        self.frames: list[Excerpt] = []
        self._text = text
        self._page_base = reading.base
        self._has_base = False
        self._anchor_first = self._anchor_last = self._anchor_start = 0
        self._svg_style: ExcerptBuilder | None = None
        self._rels: dict[bytes, tuple[str, ...]] = {}
        self._link_roles: dict[tuple[tuple[str, ...], str], Role] = {}

    def scan(self) -> None:
        """Read the document."""
        self.run()
        if self._svg_style is not None:
            self._end_svg_style()
        self._end_anchor(self.end)

    def on_element(self) -> None:
        if self.wants_every_tag:
            self.on_element_end()
        if self.attribute_count:
            self._read_attributes()
        if self.element == STYLE and self.is_svg and not self.self_closing:
            self._svg_style = ExcerptBuilder(self._text)
            self.wants_text = self.wants_every_tag = True

    def on_element_end(self) -> None:
        """Any tag ends the sheet of an SVG `<style>`, and many can end a link's text."""
        if self._svg_style is not None:
            self._end_svg_style()
        if self._anchor_start and (self.element == A or not (self.open.in_foreign or self.open.has(A))):
            self._end_anchor(self.tag_start)
        self.wants_every_tag = self._anchor_start != 0

    def on_text(self, start: int, end: int) -> None:
        if self._svg_style is not None:
            references.add_unescaped(self._svg_style, self.data, start, end, False)

    def on_cdata(self, start: int, end: int) -> None:
        if self._svg_style is not None:
            self._svg_style.copy(start, end)

    def on_content(self, start: int, end: int) -> None:
        if self.element == STYLE:
            self.collector.add_style_sheet(start, end)
        elif self.element == TITLE and self.title is None and not self.open.has(TEMPLATE):
            self.title = visible.collapse(references.decode(self.data, start, end, False))

    def _read_attributes(self) -> None:
        first = len(self.collector.links)
        own_rules = (
            _HTML_RULES[self.element] if self.is_html else _SVG_RULES[self.element] if self.is_svg else _NO_RULES
        )
        for index in range(self.attribute_count):
            attribute = self.attributes[index]
            rule = own_rules[attribute.name]
            if rule is None:
                rule = _COMMON_RULES[attribute.name]
            if rule is not None:
                role, syntax = rule
                self._read_value(attribute, role, syntax)
        if len(self.collector.links) > first:
            self._describe(first)

    def _read_value(self, attribute: Attribute, role: Role, syntax: Syntax) -> None:
        if syntax is _URL:
            self.collector.add_url(attribute, role)
        elif syntax is _CSS:
            if css.may_hold_url(self.data, attribute.start, attribute.end):
                self.collector.add_style_attribute(attribute, self._element_name(), role.attribute)
        elif syntax is _META:
            self._read_meta(attribute)
        elif syntax is _BY_REL:
            self.collector.add_url(attribute, self._link_role())
        elif syntax is _LIKELY:
            self._read_likely_url(attribute, self._on_this_element(role))
        elif syntax is _BASE:
            self._read_base(attribute, role)
        elif syntax is _DOCUMENT:
            self.frames.append(self.collector.excerpt(attribute))
        else:
            self.collector.add_list(attribute, self._on_this_element(role), syntax)

    def _describe(self, first: int) -> None:
        """Give the links of this tag, from index `first` on, their `rel` and their visible text."""
        found = self.collector.links
        rel = self._rel()
        has_alt = self.attribute(ALT) is not None
        for index in range(first, len(found)):
            link = found[index]
            links.set_rel(link, rel)
            if has_alt:
                self._set_text(link, self.tag_start, self.tag_end)
        if self.element == A and not (self.self_closing and (self.is_svg or self._is_xml)):
            self._anchor_first = first
            self._anchor_last = len(found)
            self._anchor_start = self.tag_end
            self.wants_every_tag = True

    def _set_text(self, link: Link, start: int, end: int) -> None:
        if links.text_of(link) is self._text:
            links.set_text_span(link, start, end)
        else:  # It stands in an excerpt, which does not hold the markup around it.
            links.set_text(link, visible.visible_text(self.data, start, end))

    def _end_anchor(self, end: int) -> None:
        for index in range(self._anchor_first, self._anchor_last):
            self._set_text(self.collector.links[index], self._anchor_start, end)
        self._anchor_first = self._anchor_last = self._anchor_start = 0

    def _end_svg_style(self) -> None:
        if self._svg_style is not None:
            self.collector.add_escaped_style_sheet(self._svg_style.build((escape_markup,)))
            self._svg_style = None
            self.wants_text = False

    def _read_meta(self, content: Attribute) -> None:
        header = self.value(HTTP_EQUIV).strip().lower()
        if header == "refresh":
            self.collector.add_refresh(content)
            return
        kind = KIND_BY_HEADER.get(header)
        for name in (self.value(NAME), self.value(PROPERTY)):
            if name:
                key = name.strip().lower()
                kind = kind or KIND_BY_META_NAME.get(key)
                self.meta.setdefault(key, references.decode(self.data, content.start, content.end, True))
        if kind is not None:
            self.collector.add_url(content, rules.META_ROLES[kind])

    def _read_likely_url(self, attribute: Attribute, role: Role) -> None:
        value = self.value(attribute.name).strip()
        if value.startswith("url("):
            self.collector.add_style_attribute(attribute, role.element, role.attribute)
        elif rules.looks_like_url(value):
            self.collector.add_url(attribute, role)

    def _read_base(self, attribute: Attribute, role: Role) -> None:
        base = parse_url(self.value(attribute.name), self._page_base)
        link = self.collector.add_url(attribute, role)
        if link is not None:
            links.set_url(link, base)
        if not self._has_base and not self.open.has(TEMPLATE):
            self._has_base = True
            if base is not None and not base.startswith(("data:", "javascript:")):
                self.collector.rebase(base)

    def _rel(self) -> tuple[str, ...]:
        attribute = self.attribute(REL)
        if attribute is None:
            return ()
        written = self.data[attribute.start : attribute.end]
        words = self._rels.get(written)
        if words is None:
            words = self._rels[written] = tuple(self.value(REL).lower().split())
        return words

    def _link_role(self) -> Role:
        key = (self._rel(), self.value(AS))
        role = self._link_roles.get(key)
        if role is None:
            role = self._link_roles[key] = rules.link_role(key[0], key[1].lower())
        return role

    def _on_this_element(self, role: Role) -> Role:
        return role if role.element else Role(role.kind, self._element_name(), role.attribute, role.escapers)

    def _element_name(self) -> str:
        return ELEMENTS[self.element] or search.decode(self.data, self.name_start, self.name_end).lower()
