"""Split a MIME message into its parts, and undo their transfer encodings and S/MIME signing.

The standard library decodes the headers' values. Parts are cut out here, as spans of the one buffer,
since its parser goes line by line, has no cap on parts, and does not keep a forwarded message's bytes.
"""

import binascii
import io
import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value

from linksift import lazy
from linksift.errors import FormatError
from linksift.formats.encodings import as_text

_MAX_FIELD = 16 * 1024
_MAX_HEADERS = 1024 * 1024
_NAME = rb"[!-9;-~]++[ \t]*+:(?!//)"
# A stray line among the headers, as from a bad fold, does not end them.
_HEADER_BLOCK = lazy.regex(rb"(?:%b[^\n]*+\n?(?:[ \t][^\n]*+\n?|[^\r\n-][^\n]*+\n(?=%b))*+)*+" % (_NAME, _NAME))
_BLANK_LINE = re.compile(rb"\r*\n")
_FIELD = lazy.regex(r"^([!-9;-~]++)[ \t]*+:(.*+(?:\n[ \t].*+)*+)", re.MULTILINE)
_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bq]\?[^?]*\?=\s*?)+(?!\s*=\?)", re.IGNORECASE)
_SOFT_BREAK_PADDING = re.compile(rb"=[ \t]+(?=\r?\n)")
_UUENCODED = lazy.regex(rb"^begin [0-7]{3,4} ([^\r\n]++)\r?\n((?:[ -`]*+\r?\n)++)end\b", re.MULTILINE)
_UNPADDED = re.compile(rb"[^=]++")
_NOT_BASE64 = bytes(byte for byte in range(256) if not (bytes([byte]).isalnum() or byte in b"+/="))

_CMS = bytes.fromhex("2a864886f70d0107")
_DATA, _SIGNED_DATA = _CMS + b"\x01", _CMS + b"\x02"
_CONSTRUCTED, _OCTET_STRING, _IDENTIFIER = 0x20, 0x04, 0x06


class Entity:
    """A message or one of its parts: headers, then a body, at `start:end` of `data`."""

    def __init__(self, data: bytes, start: int, end: int, default_type: str = "text/plain") -> None:
        block = _HEADER_BLOCK.match(data, start, min(end, start + _MAX_HEADERS))
        headers_end = block.end() if block else start
        blank = _BLANK_LINE.match(data, headers_end, end)
        self._data, self._start, self._end = data, blank.end() if blank else headers_end, end
        self.headers = parse_headers(as_text(data[start:headers_end]))
        self.headers.set_default_type(default_type)
        self.content_type = self.headers.get_content_type().split()[0]
        self.size = end - start
        self.damage = _cut_headers(data[start:headers_end])
        """What is wrong with the headers, and what `parts` or `body` found wrong once they have run."""

    def parameter(self, name: str, header: str = "content-type") -> str:
        """Return a parameter of a header, such as `charset`, or ""."""
        try:
            return collapse_rfc2231_value(self.headers.get_param(name, "", header))
        except (TypeError, ValueError):  # Its numbered pieces do not add up.
            return ""

    def file_name(self) -> str:
        """Return the name under which this part was attached, or ""."""
        return decode_words(self.parameter("filename", "content-disposition") or self.parameter("name"))

    def parts(self) -> Iterator["Entity"]:
        """Yield the parts of a multipart body. One whose boundary is nowhere is taken for a single part."""
        default_type = "message/rfc822" if self.content_type == "multipart/digest" else "text/plain"
        boundary = re.escape(self.parameter("boundary").strip().encode(errors="replace")) or rb"(?!)"
        delimiters = re.compile(rb"\n--%b(--)?[ \t\r]*+(?=\n|\Z)" % boundary)
        start = None
        for delimiter in delimiters.finditer(self._data, max(self._start - 1, 0), self._end):
            if start is not None:
                end = delimiter.start() - self._data.endswith(b"\r", start, delimiter.start())
                yield Entity(self._data, min(start, end), end, default_type)
            if delimiter[1]:
                return
            start = min(delimiter.end() + 1, self._end)
        self.damage = "the message is truncated or corrupt: a MIME boundary is missing"
        yield Entity(self._data, self._start if start is None else start, self._end, default_type)

    def body(self) -> bytes:
        """Return the body without its transfer encoding."""
        body = self._data[self._start : self._end]
        encoding = self.headers.get("content-transfer-encoding", "").lower()
        if "quoted-printable" in encoding:
            return binascii.a2b_qp(_SOFT_BREAK_PADDING.sub(b"=", body))
        if "uue" in encoding and (file := next(uuencoded_files(body), None)):
            return file[1]
        if "binhex" in encoding + self.content_type or self.content_type == "message/partial":
            self.damage = "BinHex and messages that were split in pieces are not decoded"
        return self._from_base64(body) if "base64" in encoding else body

    def _from_base64(self, body: bytes) -> bytes:
        # Some programs pad every line, and some pad nothing.
        letters = body.translate(None, _NOT_BASE64)
        if len(letters) % 4 and b"=" not in letters:
            self.damage = "the base64 data is truncated or corrupt"
        decoded = io.BytesIO()
        for found in _UNPADDED.finditer(letters):
            run = found[0]
            decoded.write(binascii.a2b_base64(run[: len(run) - (len(run) % 4 == 1)] + b"=="))
        return decoded.getvalue()


def uuencoded_files(body: bytes) -> Iterator[tuple[str, bytes]]:
    """Yield the name and the bytes of each file between `begin 644 name` and `end`."""
    for found in _UUENCODED.finditer(body):
        # A line's first character is its length. Some programs pad it beyond that, which binascii refuses.
        lines = (line[: 1 + (((line[0] - 32) & 63) * 4 + 2) // 3] for line in found[2].splitlines() if line)
        try:
            yield as_text(found[1]).strip(), b"".join(map(binascii.a2b_uu, lines))
        except binascii.Error:
            raise FormatError("the uuencoded data is corrupt") from None


def _cut_headers(block: bytes) -> str:
    """Return the problem if the caps on headers cut off any that are read, else ""."""
    if len(block) <= _MAX_FIELD:
        return ""
    if len(block) >= _MAX_HEADERS - _MAX_FIELD:
        return f"headers beyond the first {_MAX_HEADERS // 1024:,} KiB are not read"
    for name, value in _FIELD.findall(block.decode("latin-1")):
        if len(value) > _MAX_FIELD and name.lower().startswith(("subject", "list-", "archived-at", "content-")):
            return f"the {name[:40]} header is cut at {_MAX_FIELD:,} characters"
    return ""


def parse_headers(block: str) -> Message:
    """Return the fields of a block of headers, each on one line."""
    headers = Message()
    for name, value in _FIELD.findall(block):
        # The library's parameter and word decoders take quadratic time.
        headers[name] = " ".join(value[:_MAX_FIELD].split())
    return headers


def decode_words(value: str) -> str:
    """Undo the `=?charset?q?...?=` words of a header."""
    return " ".join(_ENCODED_WORDS.sub(_decode_run, value).split())


def _decode_run(run: re.Match[str]) -> str:
    try:
        words = decode_header(run[0])
    except HeaderParseError:
        return run[0]
    return "".join(as_text(word, charset) for word, charset in words)


def signed_content(envelope: bytes) -> bytes:
    """Return the entity in an S/MIME envelope (RFC 5652) without checking its signature; raise if it is encrypted."""
    values = _primitive_values(envelope)
    if next(values, None) != (_IDENTIFIER, _SIGNED_DATA):
        raise FormatError("the message is encrypted with S/MIME")
    pieces = []
    if (_IDENTIFIER, _DATA) in values:
        for tag, value in values:
            if tag != _OCTET_STRING:
                break
            pieces.append(value)
    return b"".join(pieces)


def _primitive_values(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield the tag and bytes of each BER value that holds no others, in the order written."""
    at = 0
    while at + 2 <= len(data):
        tag, length = data[at : at + 2]
        at += 2
        if length & 0x80:
            length, at = int.from_bytes(data[at : at + (length & 0x7F)]), at + (length & 0x7F)
        if not tag & _CONSTRUCTED:
            yield tag, data[at : at + length]
            at += length
