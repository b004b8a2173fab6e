"""The UTF-8 that scanners work on, and the way back from it to what the user passed.

Positions are worked out on first use, from one running total for each block of the text. So a
position costs the same wherever it is, also on one endless line, and nothing if no one asks.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable

from linksift.native import search
from linksift.native.classes import all_but, class_table

Escaper = Callable[[str], str]
"""Writes a URL so that it reads back unchanged from one kind of place, or raises `RewriteError`."""

BLOCK = 256
AT_BITS = 30
IN_LINE = 1
_CLASSES = class_table({IN_LINE: all_but(b"\r\n")})


class Text:
    """UTF-8 bytes that stand at `offset`, `line` and `column` of the user's bytes."""

    def __init__(
        self, utf8: bytes, encoding: str | None = "utf-8", offset: int = 0, line: int = 1, column: int = 1
    ) -> None:
        self.begin(utf8, encoding, offset, line, column)

    def begin(self, utf8: bytes, encoding: str | None, offset: int, line: int, column: int) -> None:
        """Set every field. Compiled code reaches this much faster than `__init__`."""
        self.utf8 = utf8
        self.encoding = encoding
        self.offset = offset
        self._first_line = line
        self._first_column = column
        self._furthest = 0
        self._breaks_before: list[int] | None = None
        self._characters_before: list[int] | None = None

    def start(self, at: int) -> int:
        """Return the user's offset for a span that starts at byte `at` of `utf8`."""
        return self.offset + at

    def end(self, at: int) -> int:
        """Return the user's offset for a span that ends at byte `at` of `utf8`."""
        return self.start(at)

    def line(self, at: int) -> int:
        """Return the line that byte `at` is on."""
        # Links are mostly asked in order, and counting on from the furthest one needs no totals.
        furthest = self._furthest  # Two numbers in one, so that no thread sees half an update.
        start, before = furthest & ((1 << AT_BITS) - 1), furthest >> AT_BITS
        if not start <= at < 1 << AT_BITS:
            start, before = at // BLOCK * BLOCK, self._line_totals()[at // BLOCK]
            return self._first_line + before + search.count_line_breaks(self.utf8, start, at)
        before += search.count_line_breaks(self.utf8, start, at)
        self._furthest = before << AT_BITS | at
        return self._first_line + before

    def column(self, at: int) -> int:
        """Return the column of byte `at`, in characters."""
        line_start = self._line_start(at)
        return self.characters(at) - self.characters(line_start) + (1 if line_start else self._first_column)

    def escape(self, written: str) -> str:
        """Escape a piece of this text for the documents that it lies inside."""
        return written

    def characters(self, at: int) -> int:
        """Count the characters before byte `at`."""
        block = at // BLOCK
        before = self._character_totals()[block]
        return before + search.count_characters(self.utf8, block * BLOCK, at)

    def _line_start(self, at: int) -> int:
        block = at // BLOCK
        start = search.skip_back(self.utf8, block * BLOCK, at, _CLASSES, IN_LINE)
        if start > block * BLOCK or not block:
            return start
        totals = self._line_totals()
        block = bisect_left(totals, totals[block])
        return search.skip_back(self.utf8, 0, block * BLOCK, _CLASSES, IN_LINE)

    def _line_totals(self) -> list[int]:
        if self._breaks_before is None:
            totals, total = [0], 0
            for block in range(len(self.utf8) // BLOCK):
                total += search.count_line_breaks(self.utf8, block * BLOCK, (block + 1) * BLOCK)
                totals.append(total)
            self._breaks_before = totals
        return self._breaks_before

    def _character_totals(self) -> list[int]:
        if self._characters_before is None:
            totals, total = [0], 0
            for block in range(len(self.utf8) // BLOCK):
                total += search.count_characters(self.utf8, block * BLOCK, (block + 1) * BLOCK)
                totals.append(total)
            self._characters_before = totals
        return self._characters_before


class CharacterText(Text):
    """Text of which each character is one item of the user's data: a `str`, or a one-byte encoding."""

    def start(self, at: int) -> int:
        return self.offset + self.characters(at)


class Excerpt(Text):
    """Text that stands, escaped or in pieces, inside another: `srcdoc`, a JSON string, a mended URL.

    Piece `n` begins at `inner[n]` here and was written at `starts[n]:ends[n]` of the parent.
    Make one with `ExcerptBuilder` or `excerpt`.
    """

    def __init__(
        self,
        parent: Text,
        utf8: bytes,
        inner: list[int],
        starts: list[int],
        ends: list[int],
        escapers: tuple[Escaper, ...],
    ) -> None:
        self.begin(utf8, parent.encoding, 0, 1, 1)
        self.parent = parent
        self._inner = inner
        self._starts = starts
        self._ends = ends
        self._escapers = escapers

    def outer_start(self, at: int) -> int:
        """Return where a span that starts at `at` starts in the parent's UTF-8."""
        piece = bisect_right(self._inner, at) - 1
        return self._starts[piece] + (0 if self._is_respelled(piece) else at - self._inner[piece])

    def outer_end(self, at: int) -> int:
        """Return where a span that ends at `at` ends in the parent's UTF-8."""
        following = bisect_left(self._inner, at)
        if 0 < following < len(self._inner) and (self._inner[following] == at or self._is_respelled(following - 1)):
            return self._ends[following - 1]
        return self.outer_start(at)

    def piece_at(self, at: int) -> tuple[int, int, bool]:
        """Return where the piece at `at` ends, how much later it is in the parent, and if it reads the same."""
        piece = min(bisect_right(self._inner, at), len(self._inner) - 1) - 1
        start, end = self._inner[piece], self._inner[piece + 1]
        is_verbatim = self.utf8[start:end] == self.parent.utf8[self._starts[piece] : self._ends[piece]]
        return end, self._starts[piece] - start, is_verbatim

    def _is_respelled(self, piece: int) -> bool:
        """A span that holds part of such a piece, as of an XML entity's value, takes all that stands for it."""
        if piece + 1 == len(self._inner):
            return True
        return self._inner[piece + 1] - self._inner[piece] != self._ends[piece] - self._starts[piece]

    def start(self, at: int) -> int:
        return self.parent.start(self.outer_start(at))

    def end(self, at: int) -> int:
        return self.parent.end(self.outer_end(at))

    def line(self, at: int) -> int:
        return self.parent.line(self.outer_start(at))

    def column(self, at: int) -> int:
        return self.parent.column(self.outer_start(at))

    def escape(self, written: str) -> str:
        for escaper in self._escapers:
            written = escaper(written)
        return self.parent.escape(written)


class Slice(Excerpt):
    """An excerpt of one piece, which needs no tables. A structured file has one for each of its values."""

    _from: int

    def outer_start(self, at: int) -> int:
        return self._from + min(at, len(self.utf8))

    def outer_end(self, at: int) -> int:
        return self.outer_start(at)

    def piece_at(self, at: int) -> tuple[int, int, bool]:
        return len(self.utf8), self._from, True


class ExcerptBuilder:
    """Collects an `Excerpt` from left to right. What is neither copied nor replaced is left out."""

    def __init__(self, parent: Text) -> None:
        self._parent = parent
        self._pieces: list[bytes] = []
        self._inner = [0]
        self._starts: list[int] = []
        self._ends: list[int] = []

    def copy(self, start: int, end: int) -> None:
        """Take the parent's `utf8[start:end]` as it is."""
        self.replace(start, end, search.cut(self._parent.utf8, start, end))

    def replace(self, start: int, end: int, utf8: bytes) -> None:
        """Put `utf8` for the parent's `utf8[start:end]`, such as `&` for `&amp;`."""
        if utf8:
            self._pieces.append(utf8)
            self._inner.append(self._inner[-1] + len(utf8))
            self._starts.append(start)
            self._ends.append(end)

    def build(self, escapers: tuple[Escaper, ...] = ()) -> Excerpt:
        """Finish. `escapers`, applied in order, redo the escaping that was undone."""
        last = self._ends[-1:] or [0]
        utf8 = b"".join(self._pieces)
        return Excerpt(self._parent, utf8, self._inner, self._starts + last, self._ends + last, escapers)


def excerpt(parent: Text, start: int, end: int, escapers: tuple[Escaper, ...] = ()) -> Excerpt:
    """Return `parent.utf8[start:end]` as a text of its own."""
    piece = Slice.__new__(Slice)
    piece.begin(search.cut(parent.utf8, start, end), parent.encoding, 0, 1, 1)
    piece.parent = parent
    piece._from = start
    piece._escapers = escapers
    return piece


def is_utf8(data: bytes) -> bool:
    """Tell whether `data` is valid UTF-8, without building a string."""
    return search.is_utf8(data)


def widen(data: bytes, characters: list[bytes]) -> bytes:
    """Return mostly ASCII bytes as UTF-8, given that of each byte. It is several times as fast as a codec."""
    utf8 = bytearray()
    start = 0
    while start < len(data):
        at = search.skip_ascii(data, start, len(data))
        search.append(utf8, data, start, at)
        if at < len(data):
            utf8 += characters[data[at]]
        start = at + 1
    return bytes(utf8)
