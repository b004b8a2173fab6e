"""Tell a document's format from its first bytes and its labels."""

from linksift.formats.detection.binary import UnopenedArchiveError, binary_kind
from linksift.formats.detection.head import (
    HEAD_SIZE,
    by_media_type,
    detect,
    guess,
    is_picture,
    is_web_archive,
    known_format,
    markup_format,
)

__all__ = [
    "HEAD_SIZE",
    "UnopenedArchiveError",
    "binary_kind",
    "by_media_type",
    "detect",
    "guess",
    "is_picture",
    "is_web_archive",
    "known_format",
    "markup_format",
]
