"""Read an HTML document, with the documents and the text inside it."""

from linksift.formats.context import Content, ReadContext
from linksift.formats.html.anchors import HtmlAnchors
from linksift.formats.html.charset import declared_encoding
from linksift.formats.html.scanner import Scanner
from linksift.lazy import importing
from linksift.model import Document, Link
from linksift.model.link import start_in

_OPTIONAL_SEARCHES = frozenset(("text", "scripts", "comments", "identifiers"))


def read(content: Content, context: ReadContext) -> Document:
    """Return the document's links, title and metadata."""
    text = context.decode(content, declared_encoding)
    is_xml = context.is_xhtml or text.utf8.startswith(b"<?xml")
    scanner = Scanner(text, context, is_xml)
    scanner.scan()
    document = context.document("html", scanner.collector.links, text)
    document.base = scanner.collector.resolver.base
    document.title = scanner.title or ""
    document.meta, document._later_meta = scanner.meta, scanner.later_meta
    document._base_href = scanner.base_href
    document._anchors = HtmlAnchors(text.utf8, is_xml)
    # These come second, because the base may be declared after them.
    inner: list[Link] = []
    last: list[Link] = []
    for frame in scanner.frames:
        with context.at("srcdoc").tolerating():
            inner += read(frame, context.inside("srcdoc", packed=False, base=document.base)).links
    if not _OPTIONAL_SEARCHES.isdisjoint(context.options.include):
        with importing():
            from linksift.formats.html.optional_links import optional_links

        inner += optional_links(text, context.at(base=document.base), is_xml, read)
    if "hidden" in context.options.include or "qr" in context.options.include:
        with importing():
            from linksift.formats.html.hidden import more_links

        # They have no position, and so come last.
        last = more_links(text.utf8, document.links, context.at(base=document.base))
    if inner:
        document.links = sorted(document.links + inner, key=lambda link: start_in(link, text))
    document.links += last
    return document
