"""winmail.dat, its lists of properties, and the compressed RTF in those."""

import struct

import linksift
from fuzz import twin
from fuzz.case import header
from fuzz.invariants import outcome
from tests.formats.mail.building import compressed_rtf, winmail

INPUTS = ("rtf",)
PACKAGES = ("linksift.formats.mail",)

_MAGIC = winmail()
_PROPERTIES, _RTF_BODY, _BINARY = 0x69003, 0x1009, 0x102
_RTF = rb'{\rtf1\fromhtml1{\*\htmltag <a href="https://example.com/a">}Tea{\*\htmltag </a>} www.example.org}'


def _listed(*properties):
    values = (
        struct.pack("<HHII", kind, name, 1, len(data)) + data + bytes(-len(data) % 4) for kind, name, data in properties
    )
    return struct.pack("<I", len(properties)) + b"".join(values)


def _as_properties(data):
    return winmail((1, _PROPERTIES, data))


def _as_body(data):
    return _as_properties(_listed((_BINARY, _RTF_BODY, data)))


# Each form spares the fuzzer the lengths of the layers around it.
_FORMS = (_MAGIC.__add__, _as_properties, _as_body)
_ATTACHED = ((2, 0x69002, bytes(14)), (2, 0x18010, b"notes.txt\0"), (2, 0x6800F, b"https://example.com/b"))
_INNER = _listed((0xD, 0x3701, bytes(16) + winmail((1, 0x2800C, b"See example.com\0"))))
_TEXTS = _listed((0x1F, 0x1000, "www.example.com".encode("utf-16le")), (_BINARY, 0x1013, b"<a href=//example.com>"))
BINARY_SEEDS = [
    header(0) + winmail((1, 0x69007, struct.pack("<II", 932, 0)), (1, _PROPERTIES, _TEXTS), *_ATTACHED)[len(_MAGIC) :],
    header(0) + winmail(_ATTACHED[0], (2, 0x69005, _INNER))[len(_MAGIC) :],
    header(1) + _TEXTS,
    header(1) + struct.pack("<IHH16xII8sIi", 1, 0x1003, 0x8001, 1, 6, "ab".encode("utf-16le"), 1, 7),
    header(2) + compressed_rtf(_RTF),
    header(2) + struct.pack("<II4sI", len(_RTF) + 12, len(_RTF), b"MELA", 0) + _RTF,
]


def check(case):
    data = case.choose(_FORMS)(case.data)
    options = {"format": "msg", **case.options}
    twin.agreed(lambda library: outcome(library, data, **options))
    if case.choose(_FORMS) is not _FORMS[0]:
        cut = outcome(linksift, data[: -1 - case.number % 8], **options)
        assert "error" in cut or cut["problems"], ("a cut went unseen", cut)
