"""Web archives (WARC): one document for each response or resource record."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from linksift.errors import FormatError, LinksiftError, UnsupportedFormatError
from linksift.formats.dispatch import read_content
from linksift.formats.reading import Content, Reading
from linksift.formats.warc.codings import undo
from linksift.formats.warc.payloads import Payload, payload_of
from linksift.formats.warc.records import Record, records
from linksift.model import Document, Link


def read(content: Content, reading: Reading) -> Document:
    """Return the links of all records as one document. Damage after the first of them is a problem."""
    links: list[Link] = []
    try:
        for document in stream(io.BytesIO(reading.binary(content)), reading, cumulative=True):
            links += document.links
            reading.tally.problems += document.problems
    except FormatError as error:
        if not links:
            raise
        reading.note(error.cause)
    return reading.document("warc", links)


def stream(file: BinaryIO, reading: Reading, *, cumulative: bool = False) -> Iterator[Document]:
    """Yield each record's document. A bad record gives one of the format `warc`, with a problem and no links.

    Each record has the limits to itself, unless they are `cumulative`, as for an archive held in memory.
    """
    for record in records(file):
        payload = payload_of(record, reading.options.limits)
        if payload is None:
            continue
        # A record that the archive's end cuts off is not a bad one.
        record.skip()
        inner = reading.next_document().inside(f"record {record.number}")
        inner.page = inner.base = payload.page or reading.page
        inner.encoding = reading.encoding or payload.charset
        if document := _document(record, payload, inner):
            yield document
        if cumulative:
            reading.spend(inner.tally.unpacked)


def _document(record: Record, payload: Payload, reading: Reading) -> Document | None:
    try:
        return _read_payload(record, payload, reading)
    except UnsupportedFormatError:
        if not reading.tally.problems:
            return None
    except LinksiftError as error:
        reading.note(error.cause)
    except Exception as error:  # One page in a billion must not cost the rest of its archive.
        reading.note(f"the document could not be read ({error!r})")
    return reading.document("warc", [])


def _read_payload(record: Record, payload: Payload, reading: Reading) -> Document:
    if payload.fault:
        raise FormatError(payload.fault)
    if payload.page is None:
        reading.note("the record has no valid WARC-Target-URI")
    if "warc-truncated" in record.fields or "warc-segment-number" in record.fields:
        reading.note("the record holds only a part of the document")
    body = payload.body
    for coding in payload.codings:
        body = undo(coding, body, reading)
    return read_content(body, reading, name=payload.page, content_type=payload.content_type)
