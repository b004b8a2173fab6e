"""XML: feeds, sitemaps, OPML, SVG and any other vocabulary, well-formed or nearly so."""

from linksift.formats.context import Content, ReadContext
from linksift.formats.encodings import xml_encoding
from linksift.formats.xml.scanner import Scanner
from linksift.lazy import importing
from linksift.model import Document


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of an XML file, each with its element's path as its part.

    `meta["root"]` is the local name of the root element, such as `rss` or `sitemapindex`.
    """
    text = context.decode(content, xml_encoding)
    scanner = Scanner(text, context)
    scanner.scan()
    document = context.document("xml", scanner.links, text)
    if scanner.meta.get("root") in ("svg", "html") and not context.options.include.isdisjoint(("hidden", "qr")):
        with importing():
            from linksift.formats.html.hidden import more_links

        document.links += more_links(text.utf8, document.links, context.at(base=scanner.base))
    document.base = scanner.base
    document.title, document.meta = scanner.meta.get("title", ""), scanner.meta
    return document
