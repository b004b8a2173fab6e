"""Take the message out of an S/MIME envelope that only signs it (RFC 5652). The signature is not checked."""

from collections.abc import Iterator

from linksift.errors import FormatError

_CMS = bytes.fromhex("2a864886f70d0107")
_DATA, _SIGNED_DATA = _CMS + b"\x01", _CMS + b"\x02"
_CONSTRUCTED, _OCTET_STRING, _IDENTIFIER = 0x20, 0x04, 0x06


def signed_content(envelope: bytes) -> bytes:
    """Return the MIME entity that was signed, or raise `FormatError` if it is encrypted."""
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
