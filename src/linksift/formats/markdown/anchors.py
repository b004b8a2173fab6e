"""All that a fragment may point at in a Markdown file. Each site generator makes its own names of it."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any, NamedTuple

from linksift import lazy
from linksift.formats.context import ReadContext
from linksift.formats.markdown.dialects import Dialects
from linksift.formats.markdown.events import EventWalker, HeadingNode, TextSpan
from linksift.formats.markdown.found import Spans, decoded
from linksift.formats.markdown.front_matter import front_matter
from linksift.formats.markdown.slugs import footnote_names, github_slug, numbered
from linksift.lazy import cached_property, importing
from linksift.model import Link
from linksift.model.resource import Anchors
from linksift.model.text import Excerpt, Text
from linksift.urls.resolver import Resolver

_INCLUDES = (
    *("liquid:include", "liquid:include_relative", "sphinx:include", "sphinx:literalinclude", "mdbook:include"),
    *("snippet", "vitepress:include", "vitepress:snippet", "import"),
)
_JOINER = "\u200d"

# These are compiled on first use: most documents are never asked for their anchors.
_ID = r"(?:^|[\s:])(?:#|id=[\"']?)([^\s{}\"'\\]++)"
_ATTRIBUTES = r"\{(?::|\s*+(?:[#.]|[\w-]++=|/\*\s*+#|-\s*+\}))[^{}\n]*+(?<=.)\}|\{-\}"
_TRAILING_ATTRIBUTES = rf"(?<!\{{)(?:{_ATTRIBUTES})$"
_ATTRIBUTE_LINE = rb"[ \t>]*+\{([:#][^{}\n]*+)\}[ \t\r]*+(?:\n|\Z)"
_ATTRIBUTE_LIST = rb"\{(?<!\{\{)((?::|[ \t]*+[#.])[^{}\n]*+)\}"
_TARGET = rb"(?m)^[ \t>]*+\(([^()\n]++)\)=[ \t\r]*+$"
_BLOCK_ID = rb"(?m)\^(?<![^\s\]]\^)([A-Za-z0-9-]++)[ \t\r]*+$"
_HTML_HEADING = rb"(?is)<!--.*?(?:-->|\Z)|<h([1-6])(\s[^<>]*+)?>((?:[^<]++|<(?!/?h[1-6]))*+)</h[1-6]"


class Heading(NamedTuple):
    """A heading, in Markdown or in HTML."""

    level: int
    text: str
    """What GitHub shows, with a trailing `{#id}` still in it."""
    title: str
    """The text without such a list of attributes, and without spaces at its ends."""
    id: str
    """The id that the author gave it, or ""."""
    source: str
    """As it is written, without the marks that make it a heading."""
    is_html: bool
    start: int


class _Parts(NamedTuple):
    """All that anchors need of an outline, which is much larger."""

    headings: list[HeadingNode]
    html: list[Excerpt]
    code: list[TextSpan]
    footnotes: list[str]


def _parts_of(outline: EventWalker) -> _Parts:
    return _Parts(outline.headings, outline.html.excerpts, outline.code + outline.linked_code, outline.footnotes)


class MarkdownAnchors(Anchors):
    """`names` are GitHub's and every explicit id, for a file whose renderer is not known. See `on_github`."""

    ignores_case = True

    def __init__(self, text: Text, outline: EventWalker | None, dialects: Dialects, context: ReadContext) -> None:
        """Without an `outline`, the document is parsed again when that is needed."""
        self.text = text
        self._prepared = dialects.prepared
        if outline is not None:
            self._parts = _parts_of(outline)
        # The document's own context leads back here, and compiled objects must form no cycle.
        self._origin = context.options, context.source, context.page

    @cached_property
    def _parts(self) -> _Parts:
        return _parts_of(EventWalker(self.text, self._prepared.source))

    @property
    def footnotes(self) -> list[str]:
        """The label of each use of a footnote."""
        return self._parts.footnotes

    @cached_property
    def names(self) -> frozenset[str]:
        explicit = {heading.id for heading in self.headings}
        return self.on_github.names.union(explicit, self.attribute_ids, self.labels) - {""}

    def surely_has(self, name: str) -> bool:
        return bool(name) and name in self._slugs

    @cached_property
    def _slugs(self) -> frozenset[str]:
        return frozenset([github_slug(heading.text) for heading in self._parts.headings])

    @cached_property
    def on_github(self) -> Anchors:
        """The anchors as GitHub has them, where `{#id}` is only text."""
        texts = [heading.text for heading in self.headings]
        slugs = numbered(map(github_slug, texts))
        if any(_JOINER in text for text in texts):  # Links into READMEs have it both ways within an emoji.
            slugs += numbered(github_slug(text, _JOINER) for text in texts)
        anchors = Anchors()
        anchors.names = self.html_ids.union(slugs, footnote_names(self.footnotes)) - {""}
        anchors.ignores_case = True
        return anchors

    @cached_property
    def front_matter(self) -> dict[str, Any]:
        """Every scalar in it is a string."""
        return front_matter(self.text.utf8)

    @cached_property
    def headings(self) -> list[Heading]:
        """All headings, in order."""
        in_html = (heading for block in self._parts.html for heading in _html_headings(block))
        return sorted([*map(self._heading, self._parts.headings), *in_html], key=lambda heading: heading.start)

    @cached_property
    def html_ids(self) -> frozenset[str]:
        """Each `id` in HTML or JSX, and each `<a name>`."""
        return frozenset(self._prepared.ids).union(*(_ids_in(block.utf8) for block in self._parts.html)) - {""}

    @cached_property
    def attribute_ids(self) -> frozenset[str]:
        """The ids that `{#id}` or `{: #id}` gives to anything but a heading."""
        ids = {_id_in(attributes) for attributes in self.outside_code(_ATTRIBUTE_LIST, b"{")}
        return frozenset(ids - {""} - {heading.id for heading in self.headings}) if ids else frozenset()

    @cached_property
    def labels(self) -> frozenset[str]:
        """MyST's targets, `(name)=`, and the `:name:` of each directive, as they are written."""
        return frozenset([*self.outside_code(_TARGET, b")="), *self._prepared.labels])

    @cached_property
    def block_ids(self) -> frozenset[str]:
        """Obsidian's `^id` at the end of a block, without the `^`."""
        return frozenset(self.outside_code(_BLOCK_ID, b"^"))

    @cached_property
    def includes(self) -> list[Link]:
        """The links to the files that it includes or imports, in order."""
        context = ReadContext(*self._origin)
        place, resolver = context.place(self.text), Resolver(context.base)
        found = sorted(
            (each for each in self._prepared.found if each.element in _INCLUDES), key=lambda each: each.start
        )
        return [each.link(place, resolver) for each in found]

    @cached_property
    def generated(self) -> list[str]:
        """The names of the shortcodes, components, tags and directives that make content, in order."""
        prepared = self._prepared
        named = [each for each in prepared.generated + prepared.objects if each[0] - 1 not in self._code]
        if b"{{" in prepared.source or b"{%" in prepared.source:
            with importing():
                from linksift.formats.markdown.templates import generators

            named += generators(prepared.source, self._code)
        return [name for _, name in sorted(named)]

    @cached_property
    def _code(self) -> Spans:
        return Spans(span[:2] for span in self._parts.code)

    def outside_code(self, pattern: bytes, sign: bytes) -> list[str]:
        """Return the first group of each match in prose. Nothing is searched in a document that lacks the `sign`."""
        source = self._prepared.source
        matches = re.finditer(pattern, source) if sign in source else ()
        return [decoded(found[1]) for found in matches if found.start(1) not in self._code]

    def _heading(self, node: HeadingNode) -> Heading:
        source = _without_marks(decoded(self.text.utf8[node.start : node.end]).strip())
        title, name = node.text.strip(), ""
        if source.endswith("}") and (attributes := re.search(_TRAILING_ATTRIBUTES, source)):
            name = _id_in(attributes[0][1:].replace("/*", " ").replace("*/", " "))
            title = title.rpartition("{")[0].rstrip() if title.endswith("}") else title
        return Heading(node.level, node.text, title, name or self._id_beside(node), source, False, node.start)

    def _id_beside(self, node: HeadingNode) -> str:
        """kramdown takes a list of attributes from the next or the previous line."""
        source = self._prepared.source
        lines = [node.end] if source.find(b"{", node.end, node.end + 20) >= 0 else []
        if (brace := source.rfind(b"}", max(node.start - 20, 0), node.start)) >= 0:
            is_adjacent = source.count(b"\n", brace, node.start) == 1
            lines += [source.rfind(b"\n", 0, brace) + 1] if is_adjacent else []
        lists = (re.compile(_ATTRIBUTE_LINE).match(source, line) for line in lines)
        return next(filter(None, (_id_in(decoded(found[1])) for found in lists if found)), "")


def _without_marks(heading: str) -> str:
    if "\n" in heading or "\r" in heading:
        return "\n".join(heading.splitlines()[:-1]).strip()
    heading = heading.lstrip("#")
    unclosed = heading.rstrip("#")
    return (unclosed if unclosed.endswith((" ", "\t")) else heading).strip()


def _id_in(attributes: str) -> str:
    found = re.search(_ID, attributes)
    return found[1] if found else ""


def _ids_in(html: bytes) -> frozenset[str]:
    if b"=" not in html:
        return frozenset()
    with importing():
        from linksift.formats.html.anchors import HtmlAnchors

    return HtmlAnchors(html).names


def _html_headings(block: Excerpt) -> Iterator[Heading]:
    if b"</h" not in block.utf8 and b"</H" not in block.utf8:
        return
    for found in lazy.regex(_HTML_HEADING).finditer(block.utf8):
        if found[1]:
            source = decoded(found[3])
            text = unescape(re.sub(r"<[^<>]*+>", "", source))
            name = next(iter(_ids_in(b"<p%s>" % (found[2] or b""))), "")
            start = block.outer_start(found.start())
            yield Heading(int(found[1]), text, " ".join(text.split()), name, source.strip(), True, start)
