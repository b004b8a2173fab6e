"""The links in Liquid's tags and Hugo's shortcodes, and destinations that any template fills in."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from linksift import lazy
from linksift.errors import RewriteError
from linksift.formats.markdown.found import Found, Prepared, Span, Spans, decoded, span_in
from linksift.model import Kind, Link
from linksift.model.link import written_in_html
from linksift.model.text import Text

_EXPRESSION = rb"(?:\{\{[^{}\n`]{0,500}+\}\}|\{%(?:[^{}\n`]|\{\{[^{}\n`]{0,99}+\}\}){0,500}+\})"
_EXPRESSIONS = lazy.pattern(_EXPRESSION)
_IN_MARKDOWN = lazy.pattern(rb"\](?:\(|:)[ \t]*+<?(?:[^\s(){}\]]*+%s)++" % _EXPRESSION)
_IN_HTML = lazy.pattern(
    rb"""=(?:(?<=href=)|(?<=src=)|(?<=srcset=)|(?<=poster=)|(?<=action=))["'](?:[^"'<>{}\n]*+%s)++""" % _EXPRESSION
)

_BASE = rb"(?:\{\{-?\s*+site\.(?:baseurl|url|github\.url)\s*+-?\}\})"
_LIQUID_LINK = rb"""\{%-?\s*+(?P<tag>link|post_url)\s++["']?(?P<path>[^\s{}"'%](?:[^{}"'%\n]{0,300}?))["']?\s*+-?%\}"""
_FILTERED = rb"""\{\{-?\s*+["'](?P<route>[^"'{}\n]++)["']\s*+
    (?:\|\s*+(?:relative_url|absolute_url|prepend:\s*+site\.(?:baseurl|url))\s*+)++-?\}\}"""
_HUGO_REF = rb"""\{\{[<%]\s*+(?:rel)?[rR]ef\s++(?:path\s*+=\s*+)?
    (?:["`](?P<page>[^"`{}\n]++)["`]|(?P<word>[^\s"`{}<>%=]++))\s*+/?[>%]\}\}"""
_REFERENCE = lazy.pattern(b"|".join((_LIQUID_LINK, _FILTERED, _HUGO_REF)), re.VERBOSE)
_BASES = lazy.pattern(_BASE + b"*+/?(?=\\{)|" + _BASE + b"*+")
_INCLUDE = lazy.pattern(rb"\{%-?\s*+(include(?:_relative)?)\s++([\w./@+-]++)(?=\s|-?%\})")
_RAW = lazy.pattern(rb"\{%-?\s*+(end)?raw\s*+-?%\}")
_GENERATOR = lazy.pattern(
    rb"\{\{[<%]\s*+(?!(?:rel)?[rR]ef\s)(\w[\w./-]*+)|\{%-?\s*+(for|include(?:_relative|_cached)?)\s"
)
_SHORTCODE = lazy.pattern(rb"""\{\{[<%]\s*+(\w[\w./-]*+)(?:"[^"\n]*+"|[^"{}]){0,2000}+\}\}""")
_ADDRESS_ARGUMENT = lazy.pattern(rb"""\s(src|image|href|link|url)\s*+=\s*+"([^\s"{}<>\\]++)\"""")
_PLAIN = r"[^\s'%()]+"


def mask_destinations(prepared: Prepared) -> None:
    """Make each expression within a destination one word, since a space or a quote in it would end the link."""
    source, view = bytearray(prepared.source), bytearray(prepared.view)
    for pattern in (_IN_MARKDOWN, _IN_HTML):
        for destination in pattern.finditer(prepared.source):
            for expression in _EXPRESSIONS.finditer(prepared.source, *destination.span()):
                start, end = expression.start() + 2, expression.end() - 1
                source[start:end] = view[start:end] = b"x" * (end - start)
    prepared.source, prepared.view = bytes(source), bytes(view)


def template_links(text: Text, source: bytes, links: Iterable[Link], code: Spans) -> Iterator[Found]:
    """Yield what each link with an expression in it really is, and the references that stand outside of links."""
    written, raw = text.utf8, _raw_spans(source)
    destinations = []
    for link in links:
        start, end = span_in(link, text)
        if link.attribute and _EXPRESSIONS.search(written, start, end):
            destinations.append((start, end))
            found = None if start in raw else _destination(written, start, end)
            shown, kind, in_tag = link.text, link.kind, written_in_html(link)
            if found:
                yield found._replace(text=shown, kind=kind, in_tag=in_tag)
            else:
                escaper = partial(_escape_around_expressions, old=decoded(written[start:end]))
                yield Found(link.element, start, end, shown, kind, link.attribute, escaper=escaper, in_tag=in_tag)
    taken = Spans(destinations)
    for match in (*_REFERENCE.finditer(written), *_INCLUDE.finditer(written)):
        start = match.start()
        if source.startswith(b"{", start) and start not in code and start not in raw and start not in taken:
            is_include = match.re.pattern == _INCLUDE.pattern
            yield _include(match) if is_include else _reference(match)
    for call in _SHORTCODE.finditer(written):
        if source.startswith(b"{", call.start()) and call.start() not in code and call.start() not in taken:
            yield from _arguments(written, call)


def _arguments(written: bytes, call: re.Match[bytes]) -> Iterator[Found]:
    """Yield the named arguments of a Hugo shortcode that hold addresses, as in `{{< figure src="a.png" >}}`."""
    for found in _ADDRESS_ARGUMENT.finditer(written, *call.span()):
        name, kind = found[1].decode(), Kind.IMAGE if found[1] in (b"src", b"image") else Kind.NAVIGATION
        yield Found(f"hugo:{decoded(call[1])}", *found.span(2), kind=kind, attribute=name, shape=r"\S+")


def generators(source: bytes, code: Spans) -> Iterator[tuple[int, str]]:
    """Yield the offset and name of each shortcode or tag that makes content."""
    raw = _raw_spans(source)
    for found in _GENERATOR.finditer(source):
        if found.start() not in code and found.start() not in raw:
            yield found.start(), decoded(found[1] or found[2])


def _destination(written: bytes, start: int, end: int) -> Found | None:
    """Return the reference that a whole destination is, or None if only the template knows where it leads."""
    base = _BASES.match(written, start, end)
    at = base.end() if base else start
    if (match := _REFERENCE.match(written, at, end)) and b"{" not in written[match.end() : end]:
        return _reference(match)._replace(suffix=decoded(written[match.end() : end]))
    if b"baseurl" in written[start:at] and written.startswith(b"/", at, end) and b"{" not in written[at:end]:
        return Found("liquid:relative_url", at, end, shape=r"/[^\s'()&]*")
    return None


def _reference(match: re.Match[bytes]) -> Found:
    if match["tag"]:
        return Found(f"liquid:{match['tag'].decode()}", *match.span("path"), shape=_PLAIN)
    if match["route"]:
        return Found("liquid:relative_url", *match.span("route"), shape="[^']+")
    if match["page"]:
        return Found("hugo:ref", *match.span("page"))
    return Found("hugo:ref", *match.span("word"), shape=r"[\w./#-]+")


def _include(match: re.Match[bytes]) -> Found:
    return Found(f"liquid:{match[1].decode()}", *match.span(2), kind=Kind.OBJECT, shape=r"(?a:[\w./@+-]+)")


def _raw_spans(source: bytes) -> Spans:
    spans: list[Span] = []
    start = None
    for tag in _RAW.finditer(source):
        if start is None and not tag[1]:
            start = tag.end()
        elif start is not None and tag[1]:
            spans.append((start, tag.start()))
            start = None
    return Spans(spans)


def _escape_around_expressions(url: str, old: str) -> str:
    """An escape within an expression would break it, so only those that were there before may stay."""
    rest = url
    for expression in set(_EXPRESSIONS.findall(old.encode())):
        rest = rest.replace(decoded(expression), "x")
    if not re.fullmatch(r"""[^\x00-\x20\x7f"'`<>(){}|\\]+""", rest) or re.search(r"&#?\w+;", rest):
        raise RewriteError(f"a destination that a template fills in cannot hold {url!r}")
    return url
