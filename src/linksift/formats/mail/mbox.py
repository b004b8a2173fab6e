"""A mailbox: messages one after another, each behind a `From ` line."""

import codecs
import io
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO, cast

from linksift import lazy
from linksift.errors import FormatError, LinksiftError
from linksift.formats.context import Content, ReadContext
from linksift.formats.encodings import marked_encoding, wide_encoding
from linksift.formats.mail.message import read_message
from linksift.model import Document

_BLOCK = 64 * 1024
_HEADER = rb"[A-Za-z][\w.-]{0,200}+:(?!//)"
_REST_OF_LINE = rb"[^\r\n]{0,1000}+(?:\r\n?+|\n|\Z)"
# Not every program escapes a sentence that begins with "From", so a separator must also have a date or
# nothing but a sender, and a header must follow it.
_DATED = rb"(?=[^\r\n]{0,1000}\d:\d\d)(?=[^\r\n]{0,1000}\d{4})"
_SENDER_ONLY = rb"(?=\S{0,1000}+[ \t]*+(?:[\r\n]|\Z))"
_ESCAPED_SEPARATORS = rb"(?:>From %b){0,4}+" % _REST_OF_LINE
_SEPARATOR = lazy.regex(
    rb"From (?<=[\r\n]From )(?:%b|%b)%b%b(?=%b|\Z)"
    % (_DATED, _SENDER_ONLY, _REST_OF_LINE, _ESCAPED_SEPARATORS, _HEADER)
)
_LONGEST_SEPARATOR = 8 * 1024
_OPENING = lazy.regex(rb"From %b%b|(?=%b)" % (_REST_OF_LINE, _ESCAPED_SEPARATORS, _HEADER))


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of all messages as one document."""
    links = []
    for part, message in _messages(io.BufferedReader(io.BytesIO(context.binary(content))), context):
        here = context.at(part)
        with here.tolerating():
            links += _read(message, here).links
    return context.document("mbox", links)


def stream(file: BinaryIO, context: ReadContext) -> Iterator[Document]:
    """Yield a document for each message. One that cannot be read has the cause as its problem."""
    for part, message in _messages(cast(io.BufferedReader, file), context):
        here = context.next_document(part)
        try:
            document = _read(message, here)
        except LinksiftError as error:
            here.note(error.cause)
            document = here.document("mbox", [])
        document.format = "mbox"
        yield document


def _read(message: bytes, context: ReadContext) -> Document:
    context.check_size(len(message))
    return read_message(message, context)


def _messages(file: io.BufferedReader, context: ReadContext) -> Iterator[tuple[str, bytes]]:
    """Yield each message with its name. Of one that is too large, only enough is kept to show that."""
    limit = context.options.limits.document_size
    message, number = io.BytesIO(), 1
    for piece, ends_message in _pieces(_blocks(file)):
        if message.tell() <= limit:
            message.write(piece)
        if ends_message:
            yield f"message {number}", message.getvalue()
            message, number = io.BytesIO(), number + 1


def _blocks(file: io.BufferedReader) -> Iterator[bytes]:
    """Yield the file's bytes as they arrive; in UTF-8, if an editor has saved them otherwise."""
    head = file.peek()
    blocks = iter(partial(file.read1, _BLOCK), b"")
    if saved_as := marked_encoding(head)[0] or wide_encoding(head):
        return (text.encode() for text in codecs.iterdecode(blocks, saved_as, "replace"))
    return blocks


def _pieces(blocks: Iterator[bytes]) -> Iterator[tuple[bytes, bool]]:
    """Yield what stands between the separators, piece by piece, and whether a message ends there."""
    held = b""
    while len(held) < _LONGEST_SEPARATOR and (block := next(blocks, b"")):
        held = (held + block).removeprefix(codecs.BOM_UTF8).lstrip()
    if not held:
        return
    opening = _OPENING.match(held)
    if not opening:
        raise FormatError("this is not a mailbox, or it is corrupt: it does not begin with a From line")
    start = opening.end()
    for block in chain(blocks, [b""]):
        held += block
        # A separator near the end may be unfinished, so it waits for the next block.
        settled = len(held) - _LONGEST_SEPARATOR if block else len(held)
        while (separator := _SEPARATOR.search(held, start)) and separator.start() < settled:
            yield held[start : separator.start()], True
            start = separator.end()
        yield held[start : max(start, settled)], not block
        if settled > start:
            held, start = held[settled - 1 :], 1
