"""A mailbox: messages one after another, each behind a `From ` line."""

import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise
from typing import BinaryIO, cast

from linksift.errors import FormatError, LinksiftError
from linksift.formats.encodings import marked_encoding, unmarked_utf16
from linksift.formats.mail.message import read_message
from linksift.formats.reading import Content, Reading
from linksift.model import Document

_LONGEST_LINE = 64 * 1024
# Not every program escapes a sentence that begins with "From", so a separator must also have a date or
# nothing but a sender, and a header must follow it.
_SEPARATOR = re.compile(r"From (?:\S*\s*$|(?=.*\d:\d\d).*\d{4})")
_HEADER = re.compile(r"[A-Za-z][\w.-]*:(?!//)|>From ")


def read(content: Content, reading: Reading) -> Document:
    """Return the links of all messages as one document."""
    links = []
    for part, message in _messages(io.BufferedReader(io.BytesIO(reading.binary(content))), reading):
        here = reading.at(part)
        with here.tolerating():
            links += _read(message, here).links
    return reading.document("mbox", links)


def stream(file: BinaryIO, reading: Reading) -> Iterator[Document]:
    """Yield a document for each message. One that cannot be read has the cause as its problem."""
    for part, message in _messages(cast(io.BufferedReader, file), reading):
        here = reading.next_document(part)
        try:
            document = _read(message, here)
        except LinksiftError as error:
            here.note(error.cause)
            document = here.document("mbox", [])
        document.format = "mbox"
        yield document


def _read(message: bytes, reading: Reading) -> Document:
    if len(message) > reading.options.limits.document_size:
        raise reading.options.limits.exceeded("document_size")
    return read_message(message, reading)


def _messages(file: io.BufferedReader, reading: Reading) -> Iterator[tuple[str, bytes]]:
    """Yield each message with its name. Of one that is too large, only enough is kept to show that."""
    head = file.peek()
    saved_as = marked_encoding(head)[0] or unmarked_utf16(head)
    # Latin-1 passes bytes through unchanged, and `newline=""` knows every line ending.
    lines = io.TextIOWrapper(file, saved_as or "latin-1", "replace", newline="")
    limit = reading.options.limits.document_size
    for number, message in enumerate(_split(iter(partial(lines.readline, _LONGEST_LINE), ""), limit), 1):
        yield f"message {number}", message.encode("utf-8" if saved_as else "latin-1")


def _split(lines: Iterator[str], limit: int) -> Iterator[str]:
    first = next((line for line in lines if line.strip("\ufeff \t\r\n")), "").lstrip("\ufeff")
    if not first:
        return
    if not first.startswith("From ") and not _HEADER.match(first):
        raise FormatError("this is not a mailbox, or it is corrupt: it does not begin with a From line")
    message: list[str] = []
    size = 0
    for line, following in pairwise(chain([] if first.startswith("From ") else [first], lines, [""])):
        if line.startswith("From ") and _SEPARATOR.match(line) and (not following or _HEADER.match(following)):
            yield "".join(message)
            message, size = [], 0
        elif size <= limit and (size or not line.startswith(">From ")):
            message.append(line)
            size += len(line)
    yield "".join(message)
