"""Tell a document's format: by magic bytes, then Content-Type, then extension, then the look of the text."""

from linksift import lazy
from linksift.errors import UnsupportedFormatError
from linksift.formats.detection import sniff
from linksift.formats.encodings import marked_encoding, wide_encoding
from linksift.formats.registry import (
    BY_EXTENSION,
    BY_MEDIA_TYPE,
    FORMATS,
    RECORD_MAGIC,
    Format,
    extension_of,
    is_named_archive,
)

# What each kind of file begins with.
_ARCHIVES = {
    "a 7-Zip archive": (b"7z\xbc\xaf\x27\x1c",),
    "a RAR archive": (b"Rar!\x1a\x07",),
    "a Cabinet archive": (b"MSCF\0",),
    "a bzip2 file": (b"BZh",),
    "an xz file": (b"\xfd7zXZ\0",),
    "a Zstandard file": (b"\x28\xb5\x2f\xfd",),
    "an Outlook data file (.pst or .ost)": (b"!BDN",),
    "a OneNote file": (b"\xe4\x52\x5c\x7b\x8c\xd8",),
}
_SIGNATURES: dict[str, tuple[bytes, ...]] = {
    "a PNG image": (b"\x89PNG",),
    "a JPEG image": (b"\xff\xd8\xff", b"\0\0\0\x0cjP  ", b"\0\0\0\x0cJXL "),
    "a GIF image": (b"GIF87a", b"GIF89a"),
    "a TIFF image": (b"II*\0", b"MM\0*"),
    "a bitmap image": (b"BM",),
    "a Photoshop image": (b"8BPS",),
    "a Windows metafile image": (b"\xd7\xcd\xc6\x9a", b"\1\0\x09\0\0\3"),
    "an icon": (b"\0\0\1\0", b"\0\0\2\0", b"icns"),
    "a font": (b"wOFF", b"wOF2", b"OTTO", b"ttcf", b"\0\1\0\0\0"),
    "an audio file": (b"ID3", b"fLaC", b"MThd", b"FORM", b"\xff\xfb", b"\xff\xf3", b"\xff\xf2", b"\xff\xf1"),
    "an audio or video file": (b"OggS", b"0&\xb2u\x8ef\xcf\x11"),
    "a video": (b"\x1aE\xdf\xa3", b"FLV\1", b"\0\0\1\xba", b"\0\0\1\xb3"),
    "a program": (b"\x7fELF", b"MZ", b"\0asm", b"\xca\xfe\xba\xbe", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"dex\n"),
    "an SQLite database": (b"SQLite format 3\0",),
    "a Parquet file": (b"PAR1",),
    **_ARCHIVES,
}
_ANY_SIGNATURE = tuple(signature for signatures in _SIGNATURES.values() for signature in signatures)
# Containers say what they hold further in. The first match wins.
_INNER_SIGNATURES = (
    (8, (b"WEBP",), "a WebP image"),
    (8, (b"WAVE",), "an audio file"),
    (8, (b"AVI ",), "a video"),
    (4, (b"ftypavif", b"ftypheic", b"ftypheix", b"ftypmif1"), "an image"),
    (4, (b"ftypM4A", b"ftypM4B"), "an audio file"),
    (4, (b"ftyp", b"moov"), "a video"),
    (40, (b" EMF",), "a Windows metafile image"),
    (34, (b"LP\0",), "a font"),
)
_INNER_ARCHIVES = ((60, (b"BOOKMOBI",), "a Kindle book"),)
_WITH_DOCUMENTS = {*_ARCHIVES, *(what for _, _, what in _INNER_ARCHIVES)}
_MEDIA = {"image": "an image", "audio": "an audio file", "video": "a video", "font": "a font"}

# Text has tabs, line and page breaks, bells, backspaces and escape sequences, but none of these.
_CONTROLS = bytes([*range(7), *range(0x0E, 0x1B), *range(0x1C, 0x20)])
# Compressed data has one in eleven.
_BYTES_PER_STRAY_CONTROL = 25


class UnopenedArchiveError(UnsupportedFormatError):
    """Unlike an image or a program, the file may hold documents, so links may have been missed."""


def _refusal(what: str) -> UnsupportedFormatError:
    """Return the error for a file that one of the functions below has named."""
    error = UnopenedArchiveError if what in _WITH_DOCUMENTS else UnsupportedFormatError
    refusal = error(f"this is {what}, which linksift does not read")
    refusal._is_media = what.endswith(("image", "icon", "font", "audio file", "video", "video file"))
    return refusal


def binary_kind(head: bytes) -> str | None:
    """Name the binary file that begins so. Prose can begin with `BM` too, so letters alone do not count."""
    has_nul = b"\0" in head
    for what, signatures in _SIGNATURES.items() if head.startswith(_ANY_SIGNATURE) else ():
        if head.startswith(signatures) and (has_nul or not head[:4].isascii() or _is_binary(head)):
            return what
    if has_nul:
        inner = (*_INNER_SIGNATURES, *_INNER_ARCHIVES)
        return next((what for at, signatures, what in inner if head.startswith(signatures, at)), None)
    return None


def _binary_by_type(media_type: str) -> str | None:
    """Name what a media type such as `image/png` stands for."""
    return _MEDIA.get(media_type.partition("/")[0])


def _is_binary(head: bytes) -> bool:
    """Tell data from text, which may have a stray control character, or a hole of zeros as logs do."""
    stretches = [stretch for stretch in head.split(b"\0") if stretch]
    rest = b"\0".join(stretches)
    controls = len(rest) - len(rest.translate(None, _CONTROLS))
    if len(rest) < _BYTES_PER_STRAY_CONTROL and len(head) - len(rest) + controls > len(head) // 4:
        return True
    return controls > 2 + len(rest) // _BYTES_PER_STRAY_CONTROL


HEAD_SIZE = 8192
"""How much of a document `detect` looks at."""

_PDF_HEADER_REACH = 1024
_TAR_MAGIC_AT = 257
_SEARCHED_PICTURES = ("a PNG image", "a JPEG image", "a GIF image", "a TIFF image", "a bitmap image", "a WebP image")
_MAGIC = {magic: format for format in FORMATS.values() for magic in format.magic}
_ANY_MAGIC = tuple(_MAGIC)
# The header of a zip member that only a WACZ file has.
_WACZ_MEMBER = lazy.pattern(
    rb"(?s)PK\x03\x04.{26}(?:archive/[ -~]{1,250}\.warc|indexes/[\w.-]{1,250}\.cdx|pages/(?:p|extraP)ages\.jsonl"
    rb"|[ -~]{1,250}\.wacz)"
)


def detect(head: bytes, name: str | None = None, media_type: str | None = None) -> str:
    """Return the format of a document that begins with `head`, or raise `UnsupportedFormatError`."""
    return known_format(head, name, media_type) or guess(head)


def is_web_archive(head: bytes) -> bool:
    """Tell whether a file that is not compressed is a web archive, by its content alone."""
    return head.lstrip().startswith(RECORD_MAGIC) or (head.startswith(b"PK") and bool(_WACZ_MEMBER.search(head)))


def is_picture(head: bytes) -> bool:
    """Tell whether a file is a picture of a kind that is searched for QR codes."""
    return binary_kind(head) in _SEARCHED_PICTURES or head.startswith(b"ftypavif", 4)


def markup_format(head: bytes) -> str | None:
    """Return `html` or `xml` if a file is that by its content alone."""
    try:
        format = known_format(head, None, None) or guess(head)
    except UnsupportedFormatError:
        return None
    if format in ("text", "markdown") and (b"<script" in _as_utf8(head).lower() or sniff.has_html(_as_utf8(head))):
        return "html"
    return format if format in ("html", "xml") else None


def guess(head: bytes) -> str:
    """Return the likeliest format of a text whose format is not known."""
    return sniff.likely_format(_as_utf8(head).lstrip())


def known_format(head: bytes, name: str | None, media_type: str | None) -> str | None:
    """Like `detect`, but return None for a text that neither has a label nor says what it is."""
    start = head[:_PDF_HEADER_REACH].removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith(_ANY_MAGIC):
        found = next(format.name for magic, format in _MAGIC.items() if start.startswith(magic))
        return "warc" if found == "zip" and _is_wacz(head, name, media_type) else found
    if head.startswith(b"ustar", _TAR_MAGIC_AT) and b"\0" in head[:_TAR_MAGIC_AT]:
        return "tar"
    media_type = (media_type or "").partition(";")[0].strip().lower()
    labelled = by_media_type(media_type) or BY_EXTENSION.get(extension_of(name or ""))
    if what := binary_kind(head) or (None if labelled else _binary_by_type(media_type)):
        raise _refusal(what)
    if labelled and labelled.binary:
        return labelled.name
    if not labelled and name and "://" not in name and is_named_archive(name, surely=bool(head)):
        return "warc"
    text = _as_utf8(head)
    # Outlook's files have magic bytes; text that is named .msg is some other program's message.
    is_named_msg = labelled is FORMATS["msg"]
    if _is_binary(text):
        if b"%PDF-" in head[:_PDF_HEADER_REACH]:
            return "pdf"
        if is_named_msg:
            return "msg"
        raise _refusal(_binary_by_type(media_type) or "binary data")
    return _by_text(text.lstrip(), None if is_named_msg else labelled, plain=media_type == "text/plain")


def _is_wacz(head: bytes, name: str | None, media_type: str | None) -> bool:
    return extension_of(name or "") == "wacz" or media_type == "application/wacz" or is_web_archive(head)


def by_media_type(media_type: str) -> Format | None:
    """Return the format that a media type names. `text/plain` names none: servers say it of any unknown text."""
    if media_type == "text/plain":
        return None
    suffix = media_type.rpartition("+")[2] if "+" in media_type else ""
    return BY_MEDIA_TYPE.get(media_type) or BY_MEDIA_TYPE.get(f"application/{suffix}")


def _as_utf8(head: bytes) -> bytes:
    """Return the head in a form in which ASCII is ASCII."""
    encoding, mark = marked_encoding(head)
    encoding = encoding or wide_encoding(head)
    return head[mark:] if encoding in (None, "utf-8") else head[mark:].decode(encoding, "ignore").encode()


def _by_text(text: bytes, labelled: Format | None, *, plain: bool) -> str | None:
    if labelled is None:
        return sniff.evident_format(text) or ("text" if plain else None)
    # Nearly every page is what its label says, and is spared a closer look.
    if not labelled.mistaken_for or (labelled.name == "html" and not text.startswith((b"<?xml", b"<rss"))):
        return labelled.name
    evident = sniff.evident_format(text)
    return evident if evident and evident in labelled.mistaken_for else labelled.name
