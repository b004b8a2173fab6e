"""Decide which attributes and texts of an XML element are links."""

from linksift import lazy
from linksift.formats import css
from linksift.formats.context import ReadContext
from linksift.formats.detection.sniff import HTML_ELEMENTS
from linksift.formats.values import (
    escape_whole_url,
    is_identifier,
    is_url,
    longer_path,
    may_hold_link_when_unescaped,
    prose_links,
    text_links,
    whole_link,
)
from linksift.formats.xml import vocabulary
from linksift.formats.xml.syntax import Attribute, Unescaper
from linksift.model import Kind, Link
from linksift.model.link import set_rel, set_text
from linksift.model.place import Role
from linksift.model.text import Escaper, Text
from linksift.urls.resolver import Resolver, parse_url

# `<slash:comments>5<` and `<link>none<` are not addresses.
_REFERENCE = lazy.pattern(rb"""(?:https?://[^\r\n<>"]*|(?=\S*?(?:/|\.[A-Za-z]))[^\s<>"]+)""")
_SECOND_URL = lazy.pattern(rb"\s\w+://")
_HTML_SIGN = lazy.pattern(rb"&#?\w+;|</\w+>|<br\b")
_OUTSIDE_PAINT = lazy.pattern(rb"""url\(\s*+["']?+[^#]""")
_IMAGE = Kind.IMAGE
_XSLT_ROOTS = ("stylesheet", "transform")


# Elements that matter even if their text does not look like a link.
_ALWAYS_READ = (b"title", *(name.encode() for name in vocabulary.URL_ELEMENTS))


class Name:
    """What follows from an element's name, worked out once."""

    def __init__(self, written: bytes) -> None:
        self.written = written.decode("utf-8", "replace")
        self.lower = self.written.lower()
        self.local = self.lower.rpartition(":")[2]
        self.url_kind = vocabulary.URL_ELEMENTS.get(self.local)
        """The kind of link that its text is, if the vocabularies say so."""
        self.is_identifier = self.lower in vocabulary.IDENTIFIER_ELEMENTS
        self.is_metadata = self.local in vocabulary.META_ELEMENTS
        self.is_title, self.is_link, self.is_image = self.local == "title", self.local == "link", self.local == "image"
        self.step = f"/{self.written}"
        self.role: Role | None = None
        """That of the last link in such an element's text."""
        self.is_always_read = written.endswith(_ALWAYS_READ)
        self.is_html = written.lower() in HTML_ELEMENTS and written not in (b"link", b"title")


class Element:
    """`name` is in lower case, with its prefix. `path` is its place, such as `/rss/channel/item[2]`.

    The document itself has depth 0, and no parent.
    """

    def __init__(self, name: Name, parent: "Element | None", path: str) -> None:
        self.begin(name, parent, path)

    def begin(self, name: Name, parent: "Element | None", path: str) -> "Element":
        """Set every field. Compiled code reaches this much faster than `__init__`."""
        self.tag = name
        self.name = name.lower
        self.local = name.local
        self.path = path
        self.base: str | None = None
        self.depth = 0
        if parent is not None:
            self.parent: Element = parent
            self.base, self.depth = parent.base, parent.depth + 1
        self._children: dict[Name, int] | None = None
        self.is_plain = False
        """Whether its `type` says that it holds text and not HTML."""
        self.title = ""
        self._titled_links: list[Link] | None = None
        return self

    def give_title_to(self, link: Link) -> None:
        """Make the title a link's text. It waits, since the title may come after it."""
        if self._titled_links is None:
            self._titled_links = []
        self._titled_links.append(link)

    def count(self, name: Name) -> int:
        """Count a child, and return its number among those of its name."""
        if self._children is None:
            self._children = {}
        number = self._children.get(name, 0)
        number += 1
        self._children[name] = number
        return number

    def child(self, name: Name) -> "Element":
        """Return the next element within this one."""
        number = self.count(name)
        step = name.step if number == 1 else f"{name.step}[{number}]"
        element = Element.__new__(Element)
        return element.begin(name, self, longer_path(self.path, step))

    def part(self, outer: ReadContext) -> str:
        """Return its place within that of the document."""
        return self.path.lstrip("/") if outer.part else self.path

    def context(self, outer: ReadContext) -> ReadContext:
        """Return the context for what it holds."""
        return outer.at(self.part(outer), False, self.base)

    def close(self) -> None:
        """Give its title to the links that wait for it."""
        if self.title and self._titled_links is not None:
            for link in self._titled_links:
                set_text(link, self.title)


class LinkFinder:
    """Gathers `links` from what the scanner shows it. `root` is the local name of the root element."""

    def __init__(self, text: Text, context: ReadContext, unescaper: Unescaper) -> None:
        self.links: list[Link] = []
        self.root = ""
        self.root_prefix = ""
        self._utf8 = text.utf8
        self._context = context
        self._unescaper = unescaper
        self._namespaces: set[str] = set()
        self._resolver = Resolver(context.base)

    def in_attributes(self, element: Element, attributes: list[Attribute]) -> list[Link]:
        """Add and return the links in an element's attributes, and record its namespaces, base and type."""
        by_name = {attribute.name: attribute for attribute in attributes}
        outer_base = element.base
        for attribute in attributes:
            if attribute.name.partition(":")[0] == "xmlns":
                self._namespaces.add(self._unescaper.string(attribute))
            elif attribute.name == "xml:base":
                element.base = parse_url(self._unescaper.string(attribute), outer_base) or outer_base
        if "type" in by_name:
            element.is_plain = self._unescaper.string(by_name["type"]) in ("text", "plain", "text/plain")
        found = []
        if not element.tag.is_identifier:
            for attribute in attributes:
                found += self._in_attribute(element, attribute, by_name)
        self.links += found
        return found

    def in_text(self, element: Element, start: int, end: int) -> None:
        """Add the links in one stretch of an element's text."""
        holds_url = element.tag.url_kind is not None
        if element.tag.is_identifier or not (holds_url or may_hold_link_when_unescaped(self._utf8, start, end)):
            return
        value = self._unescaper.text(start, end)
        if (kind := self._kind_of_text(element, value.utf8)) is not None:
            link = self._whole_link(element, value, self._role_of_text(element, kind), element.base, None)
            if holds_url or not self._is_identifier(link.raw):
                self.links.append(link)
            if element.tag.is_link or kind is _IMAGE:
                element.parent.give_title_to(link)
        else:
            self._within_text(element, value, element.context(self._context))

    def _within_text(self, element: Element, value: Text, context: ReadContext) -> None:
        local = element.local
        if local == "style" and self.root == "svg":
            self.links += css.links_in(value, context, element.name)
        elif local == "script" and self.root == "svg":
            if "scripts" in context.options.include:
                self.links += prose_links(value, context, element.name, in_code=True)
        elif local not in vocabulary.ID_ELEMENTS or self.root not in vocabulary.FEED_ROOTS:
            is_html = self.holds_html(element) and bool(_HTML_SIGN.search(value.utf8))
            found = text_links(value, context, self._name_of(element), is_html=is_html)
            self.links += [link for link in found if link.attribute or not self._is_identifier(link.raw)]

    def _role_of_text(self, element: Element, kind: Kind) -> Role:
        role = element.tag.role
        if role is None or role.kind is not kind:
            role = element.tag.role = Role(kind, self._name_of(element), "", (escape_whole_url,))
        return role

    def _whole_link(self, element: Element, value: Text, role: Role, base: str | None, label: str | None) -> Link:
        if base is not self._resolver.base and base != self._resolver.base:
            self._resolver = Resolver(base)
        return whole_link(self._context.place_at(value, element.part(self._context)), role, self._resolver, label)

    def holds_html(self, element: Element) -> bool:
        """Tell whether the vocabulary lets an element hold HTML."""
        if self.root in vocabulary.FEED_ROOTS:
            return element.local in vocabulary.HTML_HOLDERS and not element.is_plain
        return element.local == "foreignobject"

    def _kind_of_text(self, element: Element, value: bytes) -> Kind | None:
        """Return the kind of the link that a whole text is, or None if it is not one."""
        kind = element.tag.url_kind
        if is_url(value):
            kind = kind or (Kind.METADATA if element.local in vocabulary.ID_ELEMENTS else Kind.NAVIGATION)
        elif not kind or not self._may_be_relative() or not _REFERENCE.fullmatch(value) or _SECOND_URL.search(value):
            return None
        return Kind.IMAGE if element.parent.tag.is_image and element.local in ("url", "loc") else kind

    def _may_be_relative(self) -> bool:
        return self.root in vocabulary.SITEMAP_ROOTS or self.root in vocabulary.FEED_ROOTS

    def _in_attribute(self, element: Element, attribute: Attribute, others: dict[str, Attribute]) -> list[Link]:
        prefix, _, local = attribute.name.rpartition(":")
        if prefix == "xmlns" or local in vocabulary.IDENTIFIER_ATTRIBUTES:
            return []
        written = self._utf8[attribute.start : attribute.end]
        if local == "style" or local in vocabulary.PAINT_ATTRIBUTES:
            if not (b"(" in written if local == "style" else _OUTSIDE_PAINT.search(written)):
                return []
            value, context = self._unescaper.attribute(attribute), element.context(self._context)
            return css.links_in(value, context, self._name_of(element), attribute.name)
        is_reference = local in vocabulary.URL_ATTRIBUTES or attribute.name == "xml:base"
        if not is_reference and b":" not in written and b"&" not in written:
            return []
        value = self._unescaper.attribute(attribute)
        if not value.utf8 or (self.root in _XSLT_ROOTS and b"{" in value.utf8):
            return []
        if is_reference or is_url(value.utf8):
            link = self._attribute_link(element, attribute, value, others, () if is_reference else (escape_whole_url,))
            return [link] if is_reference or not self._is_identifier(link.raw) else []
        found = text_links(value, element.context(self._context), self._name_of(element), in_code=True)
        return [link for link in found if link.attribute or not self._is_identifier(link.raw)]

    def _attribute_link(
        self,
        element: Element,
        attribute: Attribute,
        value: Text,
        others: dict[str, Attribute],
        escapers: tuple[Escaper, ...],
    ) -> Link:
        string = self._unescaper.string
        rel = tuple(string(others.get("rel")).lower().split())
        media_type = string(others.get("medium") or others.get("type"))
        kind = vocabulary.kind_of_attribute(
            self.root, element.local, attribute.name.rpartition(":")[2], rel, media_type
        )
        label = next((string(others[name]) for name in vocabulary.LABEL_ATTRIBUTES if name in others), "")
        base = element.parent.base if attribute.name == "xml:base" else element.base
        link = self._whole_link(
            element, value, Role(kind, self._name_of(element), attribute.name, escapers), base, label
        )
        set_rel(link, rel)
        if not label and element.local in ("link", "enclosure") and kind is not Kind.METADATA:
            element.parent.give_title_to(link)
        return link

    def _name_of(self, element: Element) -> str:
        """`sm:loc` below `sm:urlset` is a plain `loc`, but `image:loc` is not."""
        return element.name.removeprefix(self.root_prefix)

    def _is_identifier(self, uri: str) -> bool:
        namespace, hash, _ = uri.partition("#")
        is_declared = uri in self._namespaces or (bool(hash) and f"{namespace}#" in self._namespaces)
        return is_declared or is_identifier(uri.encode())
