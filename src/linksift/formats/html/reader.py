"""Read an HTML document, with the documents and the text inside it."""

from linksift.formats.html.charset import declared_encoding
from linksift.formats.html.scanner import Scanner
from linksift.formats.html.survey import AnchorFinder, MetaFinder, ScriptFinder
from linksift.formats.reading import Content, Reading
from linksift.loading import LOADING
from linksift.model import Document, Link
from linksift.model.link import start_in
from linksift.model.text import Text

_WIDER_SEARCHES = frozenset(("text", "scripts", "comments"))
_XML_EXTENSIONS = (".xhtml", ".xht", ".wml")


def read(content: Content, reading: Reading) -> Document:
    """Return the document's links, title and metadata."""
    text = reading.decode(content, declared_encoding)
    is_xml = _is_xml(text, reading)
    scanner = Scanner(text, reading, is_xml)
    scanner.scan()
    document = reading.document("html", scanner.collector.links, text)
    document.base = scanner.collector.resolver.base
    document.title = scanner.title or ""
    document.meta = scanner.meta
    # These come second, because the base may be declared after them.
    inner: list[Link] = []
    for frame in scanner.frames:
        with reading.at("srcdoc").tolerating():
            inner += read(frame, reading.inside("srcdoc", packed=False, base=document.base)).links
    if not _WIDER_SEARCHES.isdisjoint(reading.options.include):
        with LOADING:
            from linksift.formats.html.wider import wider_links

        inner += wider_links(text, reading.at(base=document.base), is_xml, read)
    if inner:
        document.links = sorted(document.links + inner, key=lambda link: start_in(link, text))
    return document


def anchors(content: Content, reading: Reading) -> set[str]:
    """Return every `id`, and the `name` of each `<a>` and `<map>`."""
    text = reading.decode(content, declared_encoding)
    finder = AnchorFinder(text.utf8, _is_xml(text, reading))
    finder.run()
    return finder.names - {""}


def every_meta(content: Content, reading: Reading) -> list[tuple[str, str]]:
    """Return the lower-case name and the content of each `<meta>`. `Document.meta` has only the first of a name."""
    text = reading.decode(content, declared_encoding)
    finder = MetaFinder(text.utf8, _is_xml(text, reading))
    finder.run()
    return finder.pairs


def is_scripted(content: Content, reading: Reading) -> bool:
    """Tell whether the page runs scripts, which may add what its markup lacks."""
    finder = ScriptFinder(reading.decode(content, declared_encoding).utf8)
    finder.run()
    return finder.found


def _is_xml(text: Text, reading: Reading) -> bool:
    return text.utf8.startswith(b"<?xml") or (reading.part or reading.source or "").lower().endswith(_XML_EXTENSIONS)
