"""One message: an .eml file, a file of a Maildir, or a page saved as .mht."""

import re
from collections.abc import Iterator
from io import BufferedReader
from typing import BinaryIO, cast

from linksift.errors import FormatError
from linksift.formats.detection import OLE_MAGIC
from linksift.formats.dispatch import read_whole
from linksift.formats.encodings import marked_encoding, unmarked_utf16
from linksift.formats.mail import headers, parts
from linksift.formats.mail.mime import Entity
from linksift.formats.reading import Content, Reading
from linksift.formats.registry import StreamReader, reader_for
from linksift.model import Document

_MAILBOX = re.compile(rb"\s*From (?! *:)")
_END_OF_HEADERS = re.compile(rb"\n\r*+\n")
# Blank lines, or the byte count with which Apple Mail begins a file.
_LEAD_IN = re.compile(rb"\s*(?:\d+ *\r?\n)?")


def read(content: Content, reading: Reading) -> Document:
    """Return the links of a message. A mailbox or an Outlook file goes to its own reader."""
    data = reading.binary(content)
    if data.startswith(OLE_MAGIC):
        return reader_for("msg").read(data, reading)
    data = _as_sent(data, reading)
    return reader_for("mbox").read(data, reading) if _MAILBOX.match(data) else read_message(data, reading)


def stream(file: BinaryIO, reading: Reading) -> Iterator[Document]:
    """Yield the message, or one message at a time if the file is a mailbox after all."""
    if _MAILBOX.match(_as_sent(cast(BufferedReader, file).peek(), reading)):
        yield from cast(StreamReader, reader_for("mbox")).stream(file, reading)
    else:
        yield read(read_whole(file, reading), reading)


def _as_sent(data: bytes, reading: Reading) -> bytes:
    """Undo what an editor may have done to a file of mail: a byte order mark, or UTF-16."""
    return reading.decode(data).utf8 if marked_encoding(data)[0] or unmarked_utf16(data) else data


def read_message(data: bytes, reading: Reading) -> Document:
    """Return the links of exactly one message."""
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    lead_in = _LEAD_IN.match(data)
    message = Entity(data, lead_in.end() if lead_in else 0, len(data))
    if not message.headers.keys():
        raise FormatError("this is not a mail message, or it is corrupt: it does not begin with headers")
    reading = reading.at(packed=True)
    if not data.endswith(b"\n") and not _END_OF_HEADERS.search(data):
        reading.note("the message is truncated: it ends within its headers")
    links = headers.links_in(message.headers, reading)
    try:
        links += parts.links_in(message, reading)
    except FormatError as error:
        if not links:
            raise
        reading.note(error.cause)
    return headers.described(reading.document("mail", links), message.headers)
