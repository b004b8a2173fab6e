"""Recognise other dialects by their look. The reader of each is loaded only for a document that may need it."""

import re
from collections.abc import Container
from functools import partial

from linksift import lazy
from linksift.formats.context import ReadContext
from linksift.formats.markdown.escaping import escape_html
from linksift.formats.markdown.events import EventWalker
from linksift.formats.markdown.found import Found, Prepared, Spans, span_in
from linksift.formats.markdown.pruning import without_linkless_blocks
from linksift.lazy import importing
from linksift.model import Link
from linksift.model.text import Excerpt, Text, excerpt
from linksift.native import search
from linksift.urls.resolver import Resolver

# Each pattern begins with a literal, which makes the search for it quick.
_BLOCK_SIGN = lazy.pattern(rb"<(?:[A-Z][\w.]*+[\s/>]|[a-z][^<>]{0,300}?\s(?:markdown|className)\b)")
_BRACED_BLOCK_SIGN = lazy.pattern(
    rb"\{(?:/\*|(?<==\{)|(?<=[`~]{3}\{)|(?<=[`~]{3} \{)|[{%][<%-]?\s*+(?:comment|highlight))"
)
_STATEMENT_SIGN = lazy.pattern(
    rb"port(?<![^\n]..port)(?<=import|export) (?:[^\n\"']*+[\"'{]|\{|const|function|default)"
)
_BODY_SIGNS = (b"!!!", b"???", b'== "', b'=+ "', b'=! "', b":   ")
_BODY_MARK = rb"""(?m)^([ \t>]*+)((?:!!!|\?\?\?\+?)\ *+(?=[A-Za-z"])[^\r\n]|===[+!]{0,2}\ ++"|:\ \ \ (?=\S))"""
_INCLUDE_SIGNS = (b"8<-", b"@include:", b"<<< ")


class Dialects:
    """What one document has beyond CommonMark. Call `parse`, then `completed`."""

    def __init__(self, text: Text, source: bytes) -> None:
        self._text = text
        self._written = source
        self._code_spans: Spans | None = None
        self._has_braces = _has(source, ord("{"))
        self._has_templates = self._has_braces and _has_any(source, (b"{{", b"{%"))
        self._may_include = _has_any(source, _INCLUDE_SIGNS)
        self.prepared = prepared = Prepared(source, text.utf8)
        if _has_any(source, _BODY_SIGNS):
            prepared.source = re.sub(_BODY_MARK, _as_list_item, source)
        if self._has_blocks():
            with importing():
                from linksift.formats.markdown.blocks import Blocks

            Blocks(prepared).convert()
        if self._has_templates:
            with importing():
                from linksift.formats.markdown.templates import mask_destinations

            mask_destinations(prepared)

    def _has_blocks(self) -> bool:
        source = self._written
        if _has_any(source, (b":::",)) or (_has(source, ord("<")) and _BLOCK_SIGN.search(source)):
            return True
        if _has_any(source, (b"import ", b"export ")) and _STATEMENT_SIGN.search(source):
            return True
        return self._has_braces and bool(_BRACED_BLOCK_SIGN.search(source))

    def is_plain(self) -> bool:
        """Tell whether it has no syntax that may reach over a blank line, beyond that of CommonMark."""
        return self.prepared.source is self._written and not self._has_templates and not self._may_include

    def parse(self, is_pruned: bool = False) -> EventWalker:
        """Return the outline of the prepared document, with the code and the HTML that were taken out of it.

        A pruned one, which only a plain document may have, is right about the links alone.
        """
        prepared, view = self.prepared, self._text
        if prepared.view is not view.utf8:
            size = len(prepared.view)
            view = Excerpt(view, prepared.view, [0, size], [0, size], [size, size], ())
        source = without_linkless_blocks(prepared.source) if is_pruned else prepared.source
        self._outline = outline = EventWalker(view, source)
        outline.code += [(start, end, "") for start, end in prepared.code]
        outline.html.excerpts += [excerpt(view, *span, (partial(escape_html, unsafe="`{"),)) for span in prepared.html]
        return outline

    def _code(self) -> Spans:
        """Return where the document shows syntax and does not use it."""
        if self._code_spans is None:
            self._code_spans = Spans([span[:2] for span in self._outline.code + self._outline.linked_code])
        return self._code_spans

    def completed(self, links: list[Link], labels: Container[str], context: ReadContext) -> list[Link]:
        """Return the links of CommonMark together with those of the dialects. `labels` are the defined ones."""
        prepared, text = self.prepared, self._text
        if not prepared.is_whole:
            context.note("too many tags or fences are left open; the links of components and directives may be missing")
        prepared.found = [found for found in prepared.found if found.start not in self._code()]
        if self._has_templates:
            with importing():
                from linksift.formats.markdown.templates import template_links

            prepared.found += template_links(text, prepared.source, links, self._code())
        prepared.found += self._references(labels)
        if not prepared.found:
            return links
        place, resolver = context.place(text), Resolver(context.base)
        taken = Spans([(found.start, found.end) for found in prepared.found])
        kept = [link for link in links if not taken.overlaps(*span_in(link, text))]
        return kept + [found.link(place, resolver) for found in prepared.found]

    def _references(self, labels: Container[str]) -> list[Found]:
        source = self.prepared.source
        found: list[Found] = []
        if self._has_braces and _has_any(source, (b"}`",)):
            with importing():
                from linksift.formats.markdown.myst import role_links

            found += role_links(source, self._code())
        if (self._has_templates and b"{{#" in self._written) or (
            self._may_include and _has_any(source, _INCLUDE_SIGNS)
        ):
            with importing():
                from linksift.formats.markdown.includes import include_links

            found += include_links(self._written, self._code())
        if _has_any(source, (b"[[", b"][")):
            with importing():
                from linksift.formats.markdown.brackets import bracket_links

            found += bracket_links(source, labels, self._not_prose)
        return found

    def _not_prose(self) -> Spans:
        outline = self._outline
        code = [span[:2] for span in outline.code + outline.linked_code]
        return Spans([*code, *outline.html.spans, *outline.formulas.spans])


def _has(source: bytes, byte: int) -> bool:
    return search.find_far(source, 0, len(source), byte) < len(source)


def _has_any(source: bytes, words: tuple[bytes, ...]) -> bool:
    """As `in` for words of two bytes or more, and ten times as fast."""
    size = len(source)
    for word in words:
        at = search.find_far(source, 0, size, word[0])  # Most never occur, and this finds that fastest.
        at = search.find_pair(source, at, size, word[0], word[1], word[1])
        while at < size:
            if search.starts_exactly(source, at, size, word):
                return True
            at = search.find_pair(source, at + 1, size, word[0], word[1], word[1])
    return False


def _as_list_item(mark: re.Match[bytes]) -> bytes:
    """The body of an admonition, a tab or a definition is indented by four, as that of the item `-   x` is."""
    return mark[1] + b"-   ".ljust(len(mark[2]), b"x")
