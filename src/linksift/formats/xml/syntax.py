"""XML's markup as patterns. expat would stop at a bare `&`, and does not say where an attribute stands."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NAME = rb"[A-Za-z_\x80-\xff][\w.:\x80-\xff-]*+"
_QUOTED = rb""""[^"]*+"|'[^']*+'"""

MARKUP = re.compile(
    rb"""<(?:
        (?P<leaf>%(name)s)>(?P<leaf_text>[^<]*+)</(?P=leaf)>
      | /(?P<end>%(name)s)\s*>
      | (?P<name>%(name)s)(?=[\s>]|/>)(?P<attributes>(?:[^<>"']++|%(quoted)s)*+(?=>)|[^<>]*+)>
      | (?P<cdata>!\[CDATA\[).*?(?:\]\]>|\Z)
      | !--(?P<comment>.*?)(?:-->|\Z)
      | \?(?P<instruction>(?:[^<>"']++|%(quoted)s)*+)>
      | !ENTITY(?P<entity>(?:[^<>"']++|%(quoted)s)*+)>
      | ![A-Za-z](?:[^<>"'\[]++|%(quoted)s)*+[>\[]
    )"""
    % {b"name": _NAME, b"quoted": _QUOTED},
    re.DOTALL | re.VERBOSE,
)
"""`lastgroup` says which kind matched. A `leaf` is a whole element with only text in it, as most are."""

_ATTRIBUTE = re.compile(rb"""([^\s="']++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S++)))?""")
_QUOTES = {2: '"', 3: "'", 4: ""}


class Attribute(NamedTuple):
    """`name` is in lower case, with its prefix. The value is written at `start:end`, within `quote`."""

    name: str
    start: int
    end: int
    quote: str


def attributes_in(utf8: bytes, start: int, end: int) -> Iterator[Attribute]:
    """Yield the attributes that are written at `start:end` and have a value."""
    for found in _ATTRIBUTE.finditer(utf8, start, end):
        value = found.lastindex
        if value in _QUOTES and found[value]:
            yield Attribute(found[1].decode("utf-8", "replace").lower(), *found.span(value), _QUOTES[value])
