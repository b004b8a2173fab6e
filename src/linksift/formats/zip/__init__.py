"""Zip files: an Office document, an e-book or a web archive if that is what they hold, else each member in turn."""

import re
from zipfile import ZipInfo

from linksift.errors import FormatError
from linksift.formats.compression import GZIP_MAGIC
from linksift.formats.context import Content, ReadContext
from linksift.formats.detection import HEAD_SIZE, detect, is_picture
from linksift.formats.disguises import is_runnable
from linksift.formats.loader import embedded_links
from linksift.formats.registry import BY_MEDIA_TYPE, FORMATS, MACOS_NOTES, OLE_MAGIC, reader_for
from linksift.formats.zip.archive import Archive
from linksift.model import Document, Link
from linksift.model.resource import Resource


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of every member, each with the member's name as its part."""
    archive = Archive(content, context)
    if archive.is_encrypted():
        raise FormatError("the zip file is encrypted with a password")
    if format := _packaged_format(archive):
        document = reader_for(format).read(content, context)
        document.links += _picture_links(archive, context) if "qr" in context.options.include else []
        if "hidden" in context.options.include and format != "epub":
            document.links += _stowaway_links(archive, document.links, context)
        return document
    links: list[Link] = []
    for name, member in archive.members:
        if "hidden" in context.options.include or not name.startswith("__MACOSX/"):
            links += member_links(archive, member, name, context)
    return context.document("zip", links)


def member_links(
    archive: Archive, member: str | ZipInfo, part: str, context: ReadContext, content_type: str | None = None
) -> list[Link]:
    """Return the links of a member of any format. An image or the like is passed over without being unpacked."""
    name = member if isinstance(member, str) else member.filename
    with context.at(part).tolerating():
        head = archive.head(member, HEAD_SIZE)
        if head.startswith(MACOS_NOTES) or (name.endswith("Thumbs.db") and head.startswith(OLE_MAGIC)):
            return []
        if not head.startswith(GZIP_MAGIC) and context.options.include.isdisjoint(("hidden", "qr")):
            detect(head, name, content_type)
        return embedded_links(Resource(archive.read(member), name=name, media_type=content_type), context, part)
    return []


def _picture_links(archive: Archive, context: ReadContext) -> list[Link]:
    links = []
    for name, member in archive.members:
        with context.at(name).tolerating():
            if "thumbnail" not in name.lower() and is_picture(archive.head(member, HEAD_SIZE)):
                links += member_links(archive, member, name, context)
    return links


def _stowaway_links(archive: Archive, known: list[Link], context: ReadContext) -> list[Link]:
    """An archive can pose as an Office file, whose reader would pass over the pages and programs in it."""
    parts = {link.part for link in known}
    members = [each for each in archive.members if is_runnable(each[0]) and context.at(each[0]).part not in parts]
    return [link for name, member in members for link in member_links(archive, member, name, context)]


def _packaged_format(archive: Archive) -> str | None:
    if "mimetype" in archive:
        format = BY_MEDIA_TYPE.get(archive.head("mimetype", 100).strip().decode("latin-1"))
        if format and format.binary and not format.magic:
            return format.name
    if "[Content_Types].xml" in archive or "_rels/.rels" in archive:
        for format in FORMATS.values():
            if format.zip_folder and any(name.lower().startswith(format.zip_folder) for name, _ in archive.members):
                return format.name
    if "datapackage.json" in archive and any(re.match(r"archive/.*\.warc", name) for name, _ in archive.members):
        return "warc"
    if "META-INF/container.xml" in archive and any(name.endswith(".opf") for name, _ in archive.members):
        return "epub"
    return "odf" if "META-INF/manifest.xml" in archive and "content.xml" in archive else None
