"""Tell a document's format: by magic bytes, then Content-Type, then extension, then the look of the text."""

import re

from linksift.errors import UnsupportedFormatError
from linksift.formats.encodings import marked_encoding, unmarked_utf16
from linksift.formats.registry import BY_CONTENT_TYPE, BY_EXTENSION

HEAD_SIZE = 8192
"""How much of a document `detect` looks at."""

_MAGIC = {
    b"%PDF-": "pdf",
    b"PK\x03\x04": "zip",
    b"PK\x05\x06": "zip",
    b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": "msg",
    b"{\\rtf": "rtf",
    b"WARC/1.": "warc",
}


def detect(head: bytes, name: str | None = None, content_type: str | None = None) -> str:
    """Return the format of a document that begins with `head`, or raise `UnsupportedFormatError`."""
    for magic, format in _MAGIC.items():
        if head.startswith(magic):
            return format
    media_type = (content_type or "").partition(";")[0].strip().lower()
    extension = (name or "").lower().removesuffix(".gz").rpartition(".")[2]
    if named := BY_CONTENT_TYPE.get(media_type) or BY_EXTENSION.get(extension):
        return named
    encoding = marked_encoding(head)[0] or unmarked_utf16(head)
    if not encoding and b"\0" in head:
        raise UnsupportedFormatError("this is binary data of no format that linksift reads")
    return "html" if re.search(r"<[a-zA-Z][^<>@]*>", head.decode(encoding or "latin-1", "replace")) else "text"
