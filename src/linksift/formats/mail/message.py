"""One message, with the links and metadata in its headers: an .eml file, a file of a Maildir, or an .mht page."""

import re
from collections.abc import Iterator
from email.message import Message
from io import BufferedReader
from typing import BinaryIO, cast

from linksift.errors import FormatError
from linksift.formats import text
from linksift.formats.context import Content, ReadContext
from linksift.formats.encodings import marked_encoding, wide_encoding
from linksift.formats.loader import read_whole
from linksift.formats.mail import parts
from linksift.formats.mail.mime import Entity, decode_words
from linksift.formats.registry import OLE_MAGIC, reader_for
from linksift.model import Document, Link

_MAILBOX = re.compile(rb"\s*From (?! *:)")
_END_OF_HEADERS = re.compile(rb"\n\r*+\n")
# Blank lines, or the byte count with which Apple Mail begins a file.
_LEAD_IN = re.compile(rb"\s*(?:\d+ *\r?\n)?")

_META = ("subject", "from", "to", "cc", "reply-to", "date", "message-id", "list-id")
_NOT_ADDRESSES = ("list-id", "list-unsubscribe-post")
_BRACKETED = re.compile(r"<([^<>]+)>")
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:")


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of a message. A mailbox or an Outlook file goes to its own reader."""
    data = context.binary(content)
    if data.startswith(OLE_MAGIC):
        return reader_for("msg").read(data, context)
    data = _as_sent(data, context)
    return reader_for("mbox").read(data, context) if _MAILBOX.match(data) else read_message(data, context)


def stream(file: BinaryIO, context: ReadContext) -> Iterator[Document]:
    """Yield the message, or one message at a time if the file is a mailbox after all."""
    if _MAILBOX.match(_as_sent(cast(BufferedReader, file).peek(), context)):
        yield from reader_for("mbox").stream(file, context)
    else:
        yield read(read_whole(file, context), context)


def _as_sent(data: bytes, context: ReadContext) -> bytes:
    """Undo what an editor may have done to a file of mail: a byte order mark, or UTF-16."""
    return context.decode(data).utf8 if marked_encoding(data)[0] or wide_encoding(data) else data


def read_message(data: bytes, context: ReadContext) -> Document:
    """Return the links of exactly one message."""
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    lead_in = _LEAD_IN.match(data)
    start = lead_in.end() if lead_in else 0
    # Apple Mail's count says where the message ends, and its list of flags begins.
    end = start + int(data[:start]) if data[:start].strip() and start < 30 else len(data)
    message = Entity(data, start, end if data.startswith((b"<?xml", b"\n<?xml"), min(end, len(data))) else len(data))
    if not message.headers.keys():
        raise FormatError("this is not a mail message, or it is corrupt: it does not begin with headers")
    context = context.at(packed=True)
    context.info.in_message |= not message.headers.get("from", "").strip('"< ').startswith("Saved by")
    if not data.endswith(b"\n") and not _END_OF_HEADERS.search(data):
        context.note("the message is truncated: it ends within its headers")
    links = header_links(message.headers, context)
    try:
        links += parts.links_in(message, context)
    except FormatError as error:
        if not links:
            raise
        context.note(error.cause)
    return with_metadata(context.document("mail", links), message.headers)


def header_links(headers: Message, context: ReadContext) -> list[Link]:
    """Return the links of the `List-*` headers and of the subject. Senders and recipients are not links."""
    links = []
    for name, value in headers.items():
        field = name.lower()
        if field == "subject":
            links += text.links_in(decode_words(value), context.at("Subject header"))
        elif field == "archived-at" or (field.startswith("list-") and field not in _NOT_ADDRESSES):
            links += _list_links(decode_words(value), context.at(f"{name.title()} header"))
    return links


def _list_links(value: str, context: ReadContext) -> list[Link]:
    # RFC 2369: white space inside the brackets comes from folding, and is no part of the address.
    addresses = ["".join(bracketed.split()) for bracketed in _BRACKETED.findall(value)]
    if addresses and all(map(_SCHEME.match, addresses)):
        return [context.link(address, text=address) for address in addresses]
    return text.links_in(value, context)


def with_metadata(document: Document, headers: Message) -> Document:
    """Give a message's document its title and metadata."""
    document.meta = {name: value for name in _META if (value := decode_words(headers.get(name, "")))}
    document.title = document.meta.get("subject", "")
    return document
