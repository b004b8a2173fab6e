"""The one place where a `Resource` becomes a `Document`: unpack it, tell its format, and hand it to that reader."""

import io
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import BinaryIO

from linksift.errors import FormatError, LimitError, LinksiftError
from linksift.formats.compression import GZIP_MAGIC, as_file, gunzip
from linksift.formats.context import Content, ReadContext
from linksift.formats.detection import HEAD_SIZE, guess, is_picture, known_format
from linksift.formats.options import DEFAULT_OPTIONS, Options
from linksift.formats.registry import FORMATS, Format, extension_of, reader_for
from linksift.lazy import importing
from linksift.limits import MIB
from linksift.model import Document, Kind, Link
from linksift.model.link import ATTACHMENT
from linksift.model.resource import DocumentInfo, Origin, Resource
from linksift.model.text import Text

Wanted = Callable[[Format], bool]

_OUT_OF_MEMORY = "the document and its links need more memory than this process may use"
_XHTML_LABELS = frozenset({"xhtml", "xht", "wml", "application/xhtml+xml", "text/vnd.wap.wml"})
# Room for all that a read may give is set aside first, which for a small file costs more than reading it.
_FIRST_READ = 16 * 1024
_USER = Origin.USER
# Readers drop some links that they make, so one is stopped only well past the limit. What it returns is counted.
_SPARE_LINKS = 200_000
_MOST_LINKS = sys.maxsize // 2


def load(resource: Resource, options: Options, wanted: Wanted | None = None, links_only: bool = False) -> Document:
    """Read a resource that is in memory. If its format is not `wanted`, the document has no more than `format`."""
    context = ReadContext(options, resource.source, resource.address, resource.charset)
    context.links_only = links_only
    _make_room(context)
    return _load(resource, context, wanted)


def stream(resource: Resource, options: Options, wanted: Wanted | None = None) -> Iterator[Document]:
    """Read a resource that is an open file, piece by piece where its format allows. Errors name its source."""
    context = ReadContext(options, resource.source, resource.address, resource.charset)
    try:
        head, file = _peek_unless_small(resource.content)  # type: ignore[arg-type]
        while head.startswith(GZIP_MAGIC):
            context = _unpacking(context)
            head, file = _peek_unless_small(gunzip(file or _in_memory(head), options.limits))
        format = _prepare(resource, head, context)
        _make_room(context)
        if wanted and not wanted(format):
            yield context.document(format.name, [])
        elif format.streams:
            for document in reader_for(format.name).stream(file or _in_memory(head), context):
                yield _finish(document, format, resource, context)
                _make_room(context)
        else:
            context.check_size(len(head))
            yield _finish(
                _read(read_whole(file, context) if file else head, format, context), format, resource, context
            )
        return
    except LinksiftError as error:
        error.name_source(resource.source)
        raise
    except MemoryError:
        pass
    raise LimitError(_OUT_OF_MEMORY, resource.source)


def load_inner(resource: Resource, outer: ReadContext, part: str = "") -> Document:
    """Read a document that stands inside another, within what is left of that one's limits."""
    context = outer.inside(part)
    context.info, context.encoding, resource.origin = DocumentInfo(), resource.charset, Origin.CONTAINER
    if resource.address:
        context.page = context.base = resource.address
    context.info.limits, context.info.room = outer.info.limits, outer.info.room
    context.info.in_message = outer.info.in_message
    document = _load(resource, context, None)
    outer.info.room -= len(document.links)
    return document


def embedded_links(resource: Resource, outer: ReadContext, part: str = "") -> list[Link]:
    """Return the links of an attachment or a member. If it is bad, that is a problem and not an error."""
    links = _disguises(resource, outer.at(part)) if "hidden" in outer.options.include else []
    with outer.at(part).tolerating():
        return links + load_inner(resource, outer, part).links
    return links


def _disguises(resource: Resource, context: ReadContext) -> list[Link]:
    with importing():
        from linksift.formats.disguises import content_disguise, name_disguise, relabel, why_unread

    name = resource.name or ""
    how = name_disguise(name) or content_disguise(resource)
    relabel(resource)
    if context.info.in_message and (why := why_unread(resource)):
        context.note(why)
    return [context.link(name, text=how, kind=Kind.OBJECT, element=ATTACHMENT)] if how else []


def _load(resource: Resource, context: ReadContext, wanted: Wanted | None) -> Document:
    content: Content = resource.content  # type: ignore[assignment]
    context.check_size(len(content.utf8 if isinstance(content, Text) else content))
    while isinstance(content, bytes) and content.startswith(GZIP_MAGIC):
        content = context.unpack(gunzip(io.BytesIO(content), context.options.limits).read)
        context = _unpacking(context)
    format = _prepare(resource, content, context)
    if wanted and not wanted(format):
        return context.document(format.name, [])
    try:
        return _finish(_read(content, format, context), format, resource, context)
    except MemoryError:
        pass  # Leaving the handler frees all that the reader holds.
    raise LimitError(_OUT_OF_MEMORY)


def _prepare(resource: Resource, content: Content, context: ReadContext) -> Format:
    """Return the format of a resource that begins with `content`, and tell the context what its labels say."""
    name, media_type = resource.name, resource.media_type
    if name or media_type:
        context.is_xhtml = media_type in _XHTML_LABELS or (
            media_type != "text/html" and extension_of(name or "") in _XHTML_LABELS
        )
    if resource.format:
        return FORMATS[resource.format]
    head = (content.utf8 if isinstance(content, Text) else content)[:HEAD_SIZE]
    start = head.encode("utf-8", "replace") if isinstance(head, str) else head
    if "qr" in context.options.include and is_picture(start):
        return FORMATS["image"]
    known = known_format(start, name, media_type)
    context.is_guess = known is None
    return FORMATS[known or guess(start)]


def _make_room(context: ReadContext) -> None:
    """Begin to count the links of a document, or of the next piece of a stream."""
    limits = context.options.limits
    context.info.limits = limits
    context.info.room = _SPARE_LINKS + int(limits.links if limits.links < _MOST_LINKS else _MOST_LINKS)


def _read(content: Content, format: Format, context: ReadContext) -> Document:
    if context.is_guess and format.name != "text":
        with importing():
            from linksift.formats.guessed import read_guessed

        document = read_guessed(content, format.name, context)
    else:
        document = reader_for(format.name).read(content, context)
    if len(document.links) > context.options.limits.links:
        raise context.options.limits.exceeded("links")
    return document


def _finish(document: Document, format: Format, resource: Resource, context: ReadContext) -> Document:
    """Let the links know how their document was read. Only now is the format sure: a zip may turn out to be a book."""
    info = context.info
    if not info.format:  # The pieces of a stream share it.
        info.format = format.name if format.streams else document.format
        info.encoding, info.base_href, info.anchors = document.encoding, document._base_href, document._anchors
        info.is_local = resource.origin is _USER and FORMATS[info.format].local_links
        if resource.refresh:
            document.links[:0] = _refresh_links(resource.refresh, context)
    return document


def _refresh_links(header: str, context: ReadContext) -> list[Link]:
    """The header has the grammar of the element."""
    with importing():
        from html import escape, unescape

    element = Resource(f'<meta http-equiv=refresh content="{escape(header)}">', format="html")
    links = load(element, DEFAULT_OPTIONS).links
    return [context.at("Refresh").link(unescape(link.raw), kind=Kind.REDIRECT) for link in links]


def _unpacking(context: ReadContext) -> ReadContext:
    inner = context.inside(packed=False)
    inner.encoding = context.encoding
    return inner


def read_whole(file: BinaryIO, context: ReadContext) -> bytes:
    """Return the rest of a file, unless it is beyond the size of one document."""
    whole, size = io.BytesIO(), _FIRST_READ
    while piece := file.read(size):
        context.check_size(whole.tell() + len(piece))
        whole.write(piece)
        if len(piece) == size:
            size = min(4 * size, MIB)
    return whole.getvalue()


def peek(file: BinaryIO) -> tuple[bytes, BinaryIO]:
    """Return the first bytes of a file, and the file with those put back."""
    head, rest = _peek_unless_small(file)
    return head, rest or _in_memory(head)


def _in_memory(data: bytes) -> BinaryIO:
    return io.BufferedReader(io.BytesIO(data))


def _peek_unless_small(file: BinaryIO) -> tuple[bytes, BinaryIO | None]:
    """Like `peek`, but with None for a file that has no more than its first bytes."""
    head = b""
    read: Callable[[int], bytes] = getattr(file, "read1", file.read)
    sample = getattr(file, "sample", read)  # A live pipe has this, to give up at a pause.
    try:
        while len(head) < HEAD_SIZE and (piece := sample(HEAD_SIZE - len(head))):
            head += piece
    except FormatError as damage:
        if not head:
            raise
        # What comes before the damage is still read.
        read = partial(_fail, damage)
    else:
        if len(head) < HEAD_SIZE and sample is read:
            return head, None
    return head, as_file(partial(_read_both, io.BytesIO(head), read))


def _read_both(head: BinaryIO, read: Callable[[int], bytes], size: int) -> bytes:
    return head.read(size) or read(size)


def _fail(error: FormatError, size: int) -> bytes:
    raise error
