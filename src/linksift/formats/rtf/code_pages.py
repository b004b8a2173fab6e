"""Windows code pages, by which RTF and Outlook name their encodings."""

from functools import lru_cache

from linksift.formats.encodings import codec_for, encoding_named

WESTERN = 1252

# The code pages that Python does not know as `cp` and the number.
_LABELS = {
    **{28590 + part: f"iso-8859-{part}" for part in (1, 2, 3, 4, 5, 6, 7, 8, 9, 13, 15)},
    **dict.fromkeys((50220, 50221, 50222), "iso-2022-jp"),
    1200: "utf-16le",
    1201: "utf-16be",
    10000: "macintosh",
    10007: "x-mac-cyrillic",
    20127: "us-ascii",
    20866: "koi8-r",
    21866: "koi8-u",
    38598: "iso-8859-8",
    51932: "euc-jp",
    51949: "euc-kr",
    54936: "gb18030",
    65000: "utf-7",
}

BY_FONT_CHARSET = {
    77: 10000,
    128: 932,
    129: 949,
    130: 1361,
    134: 936,
    136: 950,
    161: 1253,
    162: 1254,
    163: 1258,
    177: 1255,
    178: 1256,
    186: 1257,
    204: 1251,
    222: 874,
    238: 1250,
    254: 437,
    255: 850,
}
"""The code page for each value of RTF's `\\fcharset`."""


@lru_cache(maxsize=64)
def encoding_of(code_page: int) -> str | None:
    """Return the encoding of a code page, or None if it is unknown."""
    return encoding_named(_LABELS.get(code_page, f"cp{code_page}"))


def decode(data: bytes, code_page: int) -> str:
    """Decode text; an unknown code page is taken for the Western one."""
    return codec_for(encoding_of(code_page) or "windows-1252").decode(data, "replace")[0]
