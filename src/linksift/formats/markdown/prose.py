"""Collect the stretches of running text in which bare links may stand."""

import re
from typing import NamedTuple

_MAY_HOLD_LINK = re.compile(rb"[:.@]\S")
_LINK_BEGINNING = re.compile(rb"://|www\.", re.IGNORECASE)
_MORE_LINK = re.compile(rb"[-/._~*=?&#%+]{0,32}[0-9A-Za-z]")
_BACKSLASH = ord("\\")


class Stretch(NamedTuple):
    """A range of the source. `unsafe` holds the characters that would end the markup around it."""

    start: int
    end: int
    unsafe: str = ""


class Prose:
    """Joins the parser's pieces of text into stretches.

    The parser knows nothing of bare links and sees emphasis in `https://example.com/__init__.py`.
    Here, as on GitHub, a delimiter in the middle of a link is part of it.
    """

    def __init__(self, source: bytes) -> None:
        self.stretches: list[Stretch] = []
        self._source = source
        self._start = self._end = self._examined = -1
        self._unsafe = ""
        self._in_link = False

    def add(self, start: int, end: int, unsafe: str) -> None:
        """Take a piece of text."""
        if self._start < 0:
            # The range of an escaped character leaves out its backslash.
            self._start = self._examined = start - (start > 0 and self._source[start - 1] == _BACKSLASH)
            self._unsafe = unsafe
            self._in_link = False
        self._end = end

    def opens_in_link(self, start: int, end: int) -> bool:
        """Tell whether an opening delimiter is part of a link. Words in other scripts follow one without a space."""
        return self._follows_link(start) and self._source[end : end + 1].isascii()

    def closes_in_link(self, start: int, end: int) -> bool:
        """Tell whether a closing delimiter is part of a link, although its emphasis began before that."""
        return self._follows_link(start) and bool(_MORE_LINK.match(self._source, end))

    def close(self) -> None:
        """End the stretch: something that is not text comes next."""
        if self._start >= 0:
            if _MAY_HOLD_LINK.search(self._source, self._start, self._end):
                self.stretches.append(Stretch(self._start, self._end, self._unsafe))
            self._start = -1

    def _follows_link(self, start: int) -> bool:
        if self._start < 0:
            return False
        space = self._source.rfind(b" ", self._examined, start)
        begun = _LINK_BEGINNING.search(self._source, max(space, self._examined), start)
        self._in_link = bool(begun) or (self._in_link and space < 0)
        self._examined = start
        return self._in_link
