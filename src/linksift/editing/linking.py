"""`linkify`: turn the addresses in text, or in the text of HTML, into links."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import AnyStr, cast

from linksift import lazy
from linksift.editing.anchors import Anchor, AnchorMaker, Change, link_text
from linksift.editing.splicing import Edit, can_hold, splice
from linksift.formats.context import ReadContext
from linksift.formats.encodings import decode
from linksift.formats.html.text_nodes import linkable_text
from linksift.formats.options import make_options, one_of
from linksift.formats.text import links_in
from linksift.limits import DEFAULT_LIMITS
from linksift.model import Link
from linksift.model.link import span_of
from linksift.model.text import Text, excerpt

_TEMPLATE_TAG = lazy.pattern(
    rb"""\{\{(?:[^{}]|\{[^{}]*+\}){0,2000}+\}\} | \{%(?:[^%{]|%(?!\})|\{(?!%)){0,2000}+%\} | \*\|[\w:]{1,80}+\|\*
    | <%.*?(?:%>|\Z) | <\?(?:php|=).*?(?:\?>|\Z)""",
    re.VERBOSE | re.DOTALL,
)
FORMATS = ("text", "html")


def linkify(
    text: str,
    *,
    format: str = "text",
    rel: str | None = None,
    target: str | None = None,
    css_class: str | None = None,
    shorten: int | None = None,
    change: Change | None = None,
    bare_domains: str = "likely",
    schemes: Iterable[str] = (),
) -> str:
    """Return HTML in which every address is a link. No `javascript:`, `data:` or `file:` link is ever made.

    >>> linkify("Tea & cake at example.com.")
    'Tea &amp; cake at <a href="https://example.com/">example.com</a>.'

    Args:
        text: What to link.
        format: `text` escapes everything. `html` adds links to the text of existing HTML and leaves
            the rest as it is, scripts too: it is no sanitizer.
        rel: The `rel` of each link, such as `nofollow ugc`.
        target: The `target` of each link, such as `_blank`.
        css_class: The `class` of each link.
        shorten: The most characters to show of an address.
        change: Called with each `Link`. It returns the `href`, or a dict of attributes to set (with
            `text` for the words shown), or None to leave the address unlinked.
        bare_domains: Which addresses without a scheme count: `none`, `www`, `likely` or `all`.
        schemes: More URL schemes to find.
    """
    if type(text) is not str:
        if not isinstance(text, str):
            raise TypeError(f"linkify takes a str, not {type(text).__name__}")
        text = str.__str__(text)  # Compiled code takes no subclass.
    maker = AnchorMaker(rel, target, css_class, shorten, change)
    options = make_options((), bare_domains, False, schemes, DEFAULT_LIMITS)
    if format == "text" or one_of("format", format, FORMATS) == "text":
        return link_text(text, maker, options)
    return link_html(text, None, maker, ReadContext(options))


def link_html(page: AnyStr, encoding: str | None, maker: AnchorMaker, context: ReadContext) -> AnyStr:
    """Return a page in `encoding` with links added to its text."""
    edits: list[Edit] = []
    text = decode(page, encoding)
    code = [at for tag in _TEMPLATE_TAG.finditer(text.utf8) for at in (text.start(tag.start()), text.end(tag.end()))]
    for run in linkable_text(text):
        for (start, end), anchor in sorted(_anchors_in(run, maker, context), key=itemgetter(0)):
            # An element must not land inside a template's code, or between a URL and the code that completes it.
            if code and (bisect_right(code, start) % 2 or bisect_right(code, end) > bisect_right(code, start)):
                continue
            if anchor.text is None:
                edits += (Edit(start, start, anchor.start_tag), Edit(end, end, "</a>"))
            else:
                edits.append(Edit(start, end, f"{anchor.start_tag}{anchor.text}</a>"))
    return splice(page, (_fitted(edit, encoding) for edit in edits), encoding)


def _anchors_in(run: Text, maker: AnchorMaker, context: ReadContext) -> Iterator[tuple[tuple[int, int], Anchor]]:
    """A new element cuts its run in two. Each piece is searched again, so that a second pass finds nothing."""
    declined: set[tuple[int, int]] = set()
    waiting = [run]
    while waiting:
        piece = waiting.pop()
        done = 0
        for link in links_in(piece, context):
            span = _span(link)
            if span in declined or not (anchor := maker.anchor_for(link)):
                declined.add(span)
                continue
            yield span, anchor
            start, end = span_of(link)
            waiting.append(excerpt(piece, done, start))
            done = end
        if done:
            waiting.append(excerpt(piece, done, len(piece.utf8)))


def _span(link: Link) -> tuple[int, int]:
    return cast(tuple[int, int], (link.start, link.end))


def _fitted(edit: Edit, encoding: str | None) -> Edit:
    if can_hold(encoding, edit.text):
        return edit
    return Edit(edit.start, edit.end, edit.text.encode("ascii", "xmlcharrefreplace").decode())
