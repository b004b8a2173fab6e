"""Find XML's markup, piece by piece. A `<` that begins none is text.

expat is not used, since it stops at a bare `&` and does not say where an attribute stands.
"""

import re

from linksift import lazy
from linksift.native import search
from linksift.native.classes import DIGITS, LETTERS, NON_ASCII, class_table

KINDS = {"leaf": 1, "start": 2, "end": 3, "comment": 4, "instruction": 5, "entity": 6, "declaration": 7, "cdata": 8}
LEAF, START, END, CDATA = (KINDS[kind] for kind in ("leaf", "start", "end", "cdata"))
SLOTS = 64
BEGINS_NAME, IN_NAME, SPACE = 1, 2, 4
_CLASSES = class_table(
    {
        BEGINS_NAME: LETTERS + NON_ASCII + b"_",
        IN_NAME: LETTERS + DIGITS + NON_ASCII + b"_.:-",
        SPACE: b" \t\n\r\f\v",
    }
)
_DECLARATION = lazy.pattern(
    rb"""<(?:
        (?P<cdata>!\[CDATA\[).*?(?:\]\]>|\Z)
      | !--(?P<comment>.*?)(?:-->|\Z)
      | \?(?P<instruction>(?:[^<>"']++|%(quoted)s)*+)>
      | !ENTITY(?P<entity>(?:[^<>"']++|%(quoted)s)*+)>
      | (?P<declaration>![A-Za-z])(?:[^<>"'\[]++|%(quoted)s)*+[>\[]
    )"""
    % {b"quoted": rb""""[^"]*+"|'[^']*+'"""},
    re.DOTALL | re.VERBOSE,
)


class Tokenizer:
    """After `advance`, the markup is at `start:end`, and its attributes or text at `inner_start:inner_end`.

    Its `kind` is one of `KINDS`. A `leaf` is a whole element with only text in it, as most are.
    """

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.kind = 0
        self.name = b""
        self._recent_names = [b""] * SLOTS
        self.start = self.end = self.inner_start = self.inner_end = 0

    def advance(self) -> bool:
        """Go to the next markup, and tell whether there is any. A CDATA section counts as text."""
        data, size = self.data, len(self.data)
        at = self.end
        while (at := search.find(data, at, size, ord("<"))) < size:
            following = search.byte_at(data, at + 1, size)
            if following == ord("/"):
                end = self._end_tag(at + 2)
            elif following == ord("!") or following == ord("?"):
                end = self._declaration(at)
            else:
                end = self._start_tag(at + 1)
            if end and self.kind != CDATA:
                self.start, self.end = at, end
                return True
            at = end or at + 1
        return False

    # Each of these returns where the markup ends, or 0 if it is none.

    def _end_tag(self, name: int) -> int:
        data, size = self.data, len(self.data)
        name_end = _name_end(data, name)
        close = search.skip(data, name_end, size, _CLASSES, SPACE)
        if name_end == name or search.byte_at(data, close, size) != ord(">"):
            return 0
        self.kind, self.name = END, self._cut_name(name, name_end)
        return close + 1

    def _start_tag(self, name: int) -> int:
        data, size = self.data, len(self.data)
        name_end = _name_end(data, name)
        if name_end == name:
            return 0
        self.name = self._cut_name(name, name_end)
        if search.byte_at(data, name_end, size) == ord(">"):
            if end := self._leaf(name_end + 1):
                return end
        elif search.skip(data, name_end, size, _CLASSES, SPACE) == name_end and not search.starts_exactly(
            data, name_end, size, b"/>"
        ):
            return 0
        close = _tag_end(data, name_end)
        self.kind, self.inner_start, self.inner_end = START, name_end, close
        return close + 1 if search.byte_at(data, close, size) == ord(">") else 0

    def _cut_name(self, start: int, end: int) -> bytes:
        """A document has few names. Giving the same object again spares making and hashing another."""
        slot = (
            search.byte_at(self.data, start, end) + 5 * search.byte_at(self.data, end - 1, end) + end - start
        ) % SLOTS
        name = self._recent_names[slot]
        if len(name) != end - start or not search.starts_exactly(self.data, start, end, name):
            name = self._recent_names[slot] = search.cut(self.data, start, end)
        return name

    def _leaf(self, text: int) -> int:
        data, size = self.data, len(self.data)
        text_end = search.find(data, text, size, ord("<"))
        close = text_end + 2 + len(self.name)
        if search.byte_at(data, text_end + 1, size) != ord("/") or search.byte_at(data, close, size) != ord(">"):
            return 0
        if not search.starts_exactly(data, text_end + 2, size, self.name):
            return 0
        self.kind, self.inner_start, self.inner_end = LEAF, text, text_end
        return close + 1

    def _declaration(self, at: int) -> int:
        found = _DECLARATION.match(self.data, at)
        if found is None:
            return 0
        kind = str(found.lastgroup)
        self.kind = KINDS[kind]
        self.inner_start, self.inner_end = found.span(kind)
        return found.end()


def _name_end(data: bytes, start: int) -> int:
    if search.skip(data, start, start + 1, _CLASSES, BEGINS_NAME) <= start:
        return start
    return search.skip(data, start, len(data), _CLASSES, IN_NAME)


def _tag_end(data: bytes, start: int) -> int:
    """Find the `>` after the attributes. Where their quotes do not pair, it is the first one."""
    size = len(data)
    at = start
    while at < size:
        at = search.find4(data, at, size, ord("<"), ord(">"), ord('"'), ord("'"))
        byte = search.byte_at(data, at, size)
        if byte == ord(">"):
            return at
        at = size if byte == ord("<") or byte < 0 else search.find(data, at + 1, size, byte) + 1
    return search.find2(data, start, size, ord("<"), ord(">"))
