"""Find where a destination is written: the parser gives only the range of a whole link."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from linksift.formats.markdown.escaping import escape_angled, escape_first_on_line, escape_unbracketed
from linksift.formats.markdown.syntax import label_key, parser
from linksift.model.text import Escaper

# A destination may stand on the next line, after the marks of the block quotes around it.
_GAP = re.compile(rb"[ \t\v\f]*(\r?\n[ \t\v\f>]*)?")
_ANGLED = re.compile(rb"<((?:[^>\\]|\\.)*+)")
_BOUNDARY = re.compile(rb"\\[\\()]|[()\x00-\x20]|\Z")
_LABEL = re.compile(rb"(?<!\\)\[\s*+(?:[^\[\]\\]|\\.)++(?=\]:)", re.DOTALL)


class Destination(NamedTuple):
    """Where a URL is written, and how another is written there."""

    start: int
    end: int
    escapers: tuple[Escaper, ...]


def destination_after(source: bytes, at: int) -> Destination:
    """Return the destination that follows the `](` or `]:` at `at`."""
    gap = _GAP.match(source, at + 2)
    assert gap
    start = gap.end()
    first_on_line = (escape_first_on_line,) if gap[1] else ()
    if angled := _ANGLED.match(source, start):
        return Destination(*angled.span(1), (escape_angled, *first_on_line))
    return Destination(start, _unbracketed_end(source, start), (escape_unbracketed, *first_on_line))


def _unbracketed_end(source: bytes, start: int) -> int:
    depth = 0
    for boundary in _BOUNDARY.finditer(source, start):
        if boundary[0] == b"(":
            depth += 1
        elif boundary[0] == b")" and depth:
            depth -= 1
        elif not boundary[0].startswith(b"\\"):
            break
    return boundary.start()


def definitions(source: bytes) -> Iterator[tuple[str, Destination]]:
    """Yield the label and destination of each reference definition, in order.

    The parser drops a definition whose label is taken. So whatever looks like a label gets its
    offset appended, which makes it unique and says where it was.
    """
    if b"]:" not in source:
        return
    numbered = _LABEL.sub(lambda label: b"%s@%d" % (label[0], label.end()), source)
    with parser() as markdown:
        labels = markdown.reference_definitions(numbered.decode())
    for numbered_label in labels:
        label, _, offset = numbered_label.rpartition("@")
        yield label_key(label), destination_after(source, int(offset))
