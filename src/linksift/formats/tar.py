"""Tar archives: each file in turn. Nothing is written to the disk."""

import io
import tarfile

from linksift.errors import FormatError
from linksift.formats.context import Content, ReadContext
from linksift.formats.loader import embedded_links
from linksift.formats.registry import MACOS_NOTES
from linksift.model import Document, Link
from linksift.model.resource import Resource


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of every file, each with its name as its part."""
    data = context.binary(content)
    links: list[Link] = []
    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:", errors="replace") as archive:
            for count, member in enumerate(archive):
                if count > context.options.limits.parts:
                    raise context.options.limits.exceeded("parts")
                links += _member_links(archive, member, context)
            # tarfile takes a damaged header for the end.
            if data[archive.offset :].strip(b"\0"):
                raise tarfile.ReadError
    except (tarfile.TarError, ValueError, OverflowError, RecursionError):
        if not links:
            raise FormatError("the tar archive is truncated or corrupt") from None
        context.note("the tar archive is truncated or corrupt")
    return context.document("tar", links)


def _member_links(archive: tarfile.TarFile, member: tarfile.TarInfo, context: ReadContext) -> list[Link]:
    name = member.name.removeprefix("./")
    if not (member.isfile() and member.size):
        return []
    with context.at(name).tolerating():
        context.check_size(member.size)  # A sparse file may claim any size.
        context.spend(member.size)
        file = archive.extractfile(member)
        data = file.read() if file else b""
        return [] if data.startswith(MACOS_NOTES) else embedded_links(Resource(data, name=name), context, name)
    return []
