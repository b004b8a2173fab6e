"""EPUB: the chapters in reading order, then the rest of the book's files."""

from linksift.errors import FormatError
from linksift.formats.context import Content, ReadContext
from linksift.formats.office.xml_stream import attribute, elements
from linksift.formats.values import is_identifier, is_url, prose_links, with_typed_addresses, without_namespaces
from linksift.formats.xml.vocabulary import kind_of_media
from linksift.formats.zip import member_links
from linksift.formats.zip.archive import Archive
from linksift.model import Document, Kind, Link

_CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
# These scramble the start of a font, and hide no text.
_FONT_OBFUSCATION = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")
_METADATA = {"title", "creator", "description", "language", "publisher", "date", "identifier", "rights", "source"}
# Media, fonts, scripts, and the maps that time a narration to the text.
_UNREAD_TYPES = ("image/", "audio/", "video/", "font", "opentype", "truetype", "javascript", "ecmascript", "smil+xml")
_CHAPTER_EXTENSIONS = (".xhtml", ".html", ".htm")


class _Book:
    """What the package document says: `files` maps each member to its media type, in reading order."""

    def __init__(self) -> None:
        self.files: dict[str, str | None] = {}
        self.meta: dict[str, str] = {}
        self.links: list[Link] = []

    def read_package(self, archive: Archive, context: ReadContext) -> None:
        rootfile = next(elements(archive, _CONTAINER, {"rootfile"}), None)
        if rootfile is None:
            raise FormatError(f"the file is corrupt: {_CONTAINER} names no package document")
        name = archive.locate(attribute(rootfile.attributes, "full-path"))
        context = context.at(name, packed=True)
        items: dict[str, tuple[str, str | None]] = {}
        spine, remote = [], set()
        for element, attributes, text in elements(archive, name, {"item", "itemref", "link", "meta", *_METADATA}):
            href, media_type = attributes.get("href", ""), attributes.get("media-type", "")
            if is_url(href.encode()):
                kind = kind_of_media(media_type) if element == "item" else Kind.METADATA
                self.links.append(context.link(href, kind=kind, element=element, attribute="href"))
                remote.add(attributes.get("id"))
            elif element == "item":
                items[attributes.get("id", href)] = archive.locate(href, name), media_type
            elif element == "itemref":
                spine.append(attributes.get("idref", ""))
            else:
                self._describe(element, text, context)
        for key in spine:
            if key not in items and key not in remote:
                context.note(f"the file is corrupt: the chapter {key!r} is missing")
        self.files = dict([*(items[key] for key in spine if key in items), *items.values()])

    def _describe(self, element: str, text: str, context: ReadContext) -> None:
        if element in _METADATA and text:
            self.meta.setdefault(element, text)
        self.links += [link for link in prose_links(text, context, element) if not is_identifier(link.raw.encode())]


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of a book, each with the name of its file as its part."""
    archive = Archive(content, context)
    locked = _locked_members(archive, context)
    book = _Book()
    with context.tolerating():
        book.read_package(archive, context)
    listed = {name.lower() for name in book.files}
    pages = (name for name, _ in archive.members if name.lower().endswith(_CHAPTER_EXTENSIONS))
    files = book.files | {name: None for name in pages if name.lower() not in listed}
    readable = {name: media_type for name, media_type in files.items() if _holds_text(media_type)}
    chapters = {name for name in readable if name.lower().endswith(_CHAPTER_EXTENSIONS)} or set(readable)
    if chapters and chapters <= locked:
        raise FormatError("the book is encrypted (DRM)")
    inner = with_typed_addresses(context)
    for name, media_type in readable.items():
        if name in locked:
            context.at(name).note("this file is encrypted (DRM)")
        else:
            links = without_namespaces(member_links(archive, name, name, inner, media_type))
            book.links += [link for link in links if not _stays_in_book(link, archive, name)]
    document = context.document("epub", book.links)
    document.title, document.meta = book.meta.get("title", ""), book.meta
    return document


def _stays_in_book(link: Link, archive: Archive, holder: str) -> bool:
    """A chapter, a note or a picture of the book itself has no address that could be followed from outside."""
    path = link.raw.strip().partition("#")[0].partition("?")[0]
    return not path or archive.locate(path, holder) in archive


def _holds_text(media_type: str | None) -> bool:
    if not media_type:
        return True
    return media_type == "image/svg+xml" or not any(word in media_type for word in _UNREAD_TYPES)


def _locked_members(archive: Archive, context: ReadContext) -> set[str]:
    locked = set()
    if _ENCRYPTION in archive:
        with context.tolerating():
            algorithm = ""
            for element, attributes, _ in elements(archive, _ENCRYPTION, {"EncryptionMethod", "CipherReference"}):
                if element == "EncryptionMethod":
                    algorithm = attributes.get("Algorithm", "")
                elif algorithm not in _FONT_OBFUSCATION:
                    locked.add(archive.locate(attributes.get("URI", "")))
    return locked
