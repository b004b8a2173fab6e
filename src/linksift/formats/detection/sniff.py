"""Tell the format of a text from its first lines.

Patterns are compiled on first use, since most texts are told by the first one or two.
"""

import re

from linksift.native import search

_HTML_NAMES = """
a abbr address applet area article aside audio b base bgsound big blockquote body br button canvas caption center cite
code col dd del details dialog div dl dt em embed fieldset figcaption figure font footer form frame frameset h1 h2 h3
h4 h5 h6 head header hr html i iframe img input ins kbd label li link main map mark marquee math menu meta nav noscript
object ol option p picture pre q s script section select small source span strike strong style sub summary sup svg
table tbody td template textarea tfoot th thead title tr track tt u ul video
"""
HTML_ELEMENTS = frozenset(_HTML_NAMES.encode().split())
_XML_ROOTS = frozenset({b"rss", b"feed", b"rdf:rdf", b"urlset", b"sitemapindex", b"opml"})

_PROLOG = rb"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!(?i:doctype)\s+(?P<doctype>\w+)[^\[>]*(?:\[.*?\]\s*)?>)*"
_START_TAG = rb"<([A-Za-z_][\w.-]*(?::[\w.-]+)?)(\s[^<>]*|/?>)"
_TAG_WITH_ATTRIBUTE = rb"<([A-Za-z][\w-]*)\s+(?:[\w:-]+\s+){0,8}[\w:-]+\s*=[^<>]*>"
_END_TAG = rb"</([A-Za-z]\w*)>"

_HEADER = rb"([!-9;-~]+):[^\r\n]*(?:(?:\r\n?|\n)[ \t][^\r\n]*)*(?:\r\n?|\n|\Z)"
_TRANSPORT_HEADERS = frozenset(
    {b"received", b"return-path", b"delivered-to", b"message-id", b"mime-version", b"dkim-signature"}
)
_MAIL_HEADERS = _TRANSPORT_HEADERS | {b"from", b"to", b"cc", b"subject", b"date", b"reply-to", b"content-type"}

_JSON_TOKENS = rb'(?:"(?:[^"\\\r\n]|\\.)*(?:"|\\?\Z)|[\s\d{}\[\],:.eE+-]|true|false|null|NaN|Infinity)*'
_JSON_CUT_WORD = len(b"Infinity")
_NOTEBOOK = rb'(?s)\{\s*"(?=cells"|nbformat"|metadata").*?\b(?:cell_type|nbformat|kernelspec)"\s*:'

_CSS_COMMENT = rb"(?s)/\*.*?(?:\*/|\Z)"
_CSS_AT_RULE = rb"""@(?:(?:charset|import)\s*(?:["']|url\()|(?:font-face|media|supports|layer|keyframes)\b[^{};]*\{)"""
_CSS_SELECTOR = rb"""(?:[\w\s.#*,>+~-]|::?[\w-]+(?:\([^(){}]*\)|(?![\w-]))|\[[^\[\]{}]*\])+"""
_CSS_RULE = rb"%s\{\s*[\w-]+\s*:[^{}]+(?:\Z|\{|\}\s*(?:\Z|@|%s\{))" % (_CSS_SELECTOR, _CSS_SELECTOR)

_MARKDOWN_LINK = rb"""(?m)(?<![\w\])])\[[^\[\]]*\]\((?=[^\s()]*[/.#])\S+(?:\)| +["'])|^\[[^\[\]\n]+\]: +\S*[/.#]"""
_MARKDOWN_HEADING = rb"(?m)^#{1,6} \S"
_MARKDOWN_FENCE = rb"(?m)^```"


def evident_format(text: bytes) -> str | None:
    """Return the format of a text that says what it is, which outweighs a label of `text/plain`."""
    if text.startswith(b"<"):
        return _declared_markup(text)
    size = len(text)
    if search.starts_with(text, 0, size, b"[internetshortcut]"):
        return "shortcut"
    if search.starts_with(text, 0, size, b"begin:vcalendar") or search.starts_with(text, 0, size, b"begin:vcard"):
        return "calendar"
    if text.startswith((b"{", b"[")):
        return _json(text)
    if text.startswith(b"From ") and (envelope := re.match(rb"From [^\r\n]*(?:\r\n?|\n)", text)):
        return "mbox" if _MAIL_HEADERS & _header_names(text, envelope.end()) else None
    # A header's name ends with a colon, and has no space.
    name_end = search.find_outside(text, 0, size, ord("!"), ord("~"), ord(":"), 0, 0, 0, 0, 0)
    return "mail" if search.byte_at(text, name_end, size) == ord(":") and _is_mail(text) else None


def likely_format(text: bytes) -> str:
    """Return the best reading of a text that does not say what it is."""
    opening = _opening_markup(text)
    has_heading = _has_pair(text, ord("#"), ord(" "), ord(" ")) and re.search(_MARKDOWN_HEADING, text) is not None
    if (
        (has_heading or not opening)
        and _has_pair(text, ord("]"), ord("("), ord(":"))
        and re.search(_MARKDOWN_LINK, text)
    ):
        return "markdown"
    if has_heading and re.search(_MARKDOWN_FENCE, text):
        return "markdown"
    return opening or ("css" if _is_css(text) else "html" if has_html(text) else "text")


def has_html(text: bytes) -> bool:
    """Tell text that is marked up from prose that mentions a tag or has `<https://example.com>`."""
    if not _has(text, ord("<")):
        return False
    for tag in re.finditer(_TAG_WITH_ATTRIBUTE, text):
        if tag[1].lower() in HTML_ELEMENTS:
            return True
    return len([name for name in re.findall(_END_TAG, text) if name.lower() in HTML_ELEMENTS]) > 2


def _root(text: bytes) -> tuple[bytes, bytes, bytes]:
    """Return the document type, and the name and attributes of the first element, in lower case."""
    prolog = re.match(_PROLOG, text)
    assert prolog is not None
    tag = re.compile(_START_TAG).match(text, prolog.end())
    return (prolog["doctype"] or b"").lower(), tag[1].lower() if tag else b"", tag[2].lower() if tag else b""


def _declared_markup(text: bytes) -> str | None:
    doctype, root, attributes = _root(text)
    if {doctype, root} & {b"html", b"wml"}:
        return "html"
    if root == b"office:document":
        return "odf"
    if root in HTML_ELEMENTS and root != b"svg" and not doctype:
        return "xml" if text.startswith(b"<?xml") and b"/xhtml" not in attributes else None
    return "xml" if text.startswith(b"<?xml") or doctype or root in _XML_ROOTS or b"xmlns" in attributes else None


def _opening_markup(text: bytes) -> str | None:
    if not text.startswith(b"<"):
        return None
    _, root, attributes = _root(text)
    if root in HTML_ELEMENTS or (not root and text.startswith((b"<!--", b"<?php"))):
        return "html"
    # A chat log's `<alice> hello` is never closed, and has no attribute and no element inside.
    if root and (b"=" in attributes or b"</" in text):
        return "html" if b"-" in root or has_html(text) else "xml"
    return None


def _json(text: bytes) -> str | None:
    tokens = re.match(_JSON_TOKENS, text)
    valid = tokens[0] if tokens else b""
    if re.match(rb"[^\r\n]*[}\]][ \t]*[\r\n]\s*[{\[]", valid) and b'"' in valid:
        return "jsonl"
    rest = text[len(valid) :]
    if b'"' not in valid or (rest and not (rest.isalpha() and len(rest) < _JSON_CUT_WORD)):
        return None
    return "notebook" if re.match(_NOTEBOOK, text) else "json"


def _header_names(text: bytes, at: int = 0) -> set[bytes]:
    names = set()
    header = re.compile(_HEADER)
    while found := header.match(text, at):
        names.add(found[1].lower())
        at = found.end()
    return names


def _is_mail(text: bytes) -> bool:
    names = _header_names(text) & _MAIL_HEADERS
    if len(names) < 2:
        return False
    # A memo has "From:" and "To:" as well, but with names.
    return bool(names & _TRANSPORT_HEADERS or re.search(rb"(?im)^from:.*@", text))


def _is_css(text: bytes) -> bool:
    if not _has(text, ord("{")) and not (_has(text, ord("@")) and text.startswith((b"@", b"/"))):
        return False
    code = re.sub(_CSS_COMMENT, b"", text).lstrip()
    return bool(re.match(_CSS_AT_RULE, code) or re.match(_CSS_RULE, code))


def _has(text: bytes, byte: int) -> bool:
    return search.find_far(text, 0, len(text), byte) < len(text)


def _has_pair(text: bytes, first: int, second: int, other_second: int) -> bool:
    return search.find_pair(text, 0, len(text), first, second, other_second) < len(text)
