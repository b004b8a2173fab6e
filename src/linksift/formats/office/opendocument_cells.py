"""The cells of an OpenDocument sheet: their names, their formulas, and the values that those refer to."""

from linksift import lazy
from linksift.formats.office.formulas import (
    LONGEST_SHEET_NAME,
    Call,
    calls_in,
    has_call,
    name_of,
)
from linksift.formats.office.xml_stream import Attributes, Handler, Members, attribute, integer, parse_member

CELLS = frozenset({"table-cell", "covered-table-cell"})
_NUMBER_CELL_END = b"</text:p></table:table-cell>"
_NUMBER_CELLS = lazy.regex(
    rb'(?:<table:table-cell(?: (?:table:style-name|office:[a-z-]+|calcext:value-type)="[^"<>]*")*+>'
    rb"<text:p>[-\d.,:%% ]*+%s)++" % _NUMBER_CELL_END
)


def without_numbers(xml: bytes) -> bytes:
    """A prefilter that puts one empty cell for each run of numbers, which keeps the others in their columns."""
    empty = b'<table:table-cell table:number-columns-repeated="%d"/>'
    return _NUMBER_CELLS.sub(lambda run: empty % run[0].count(_NUMBER_CELL_END), xml)


def calls_of(cell: Attributes) -> list[Call]:
    """Return the calls in a cell's formula that point outside the file."""
    formula = attribute(cell, "formula")
    return calls_in(formula) if has_call(formula) else []


class Grid:
    """Tracks the current cell. Cells have no stored names, and one element may stand for many."""

    def __init__(self) -> None:
        self.sheet = ""
        self._row = self._column = self._repeated_rows = self._repeated_columns = 1

    def start(self, name: str, attributes: Attributes) -> None:
        """An element begins."""
        if name == "table":
            self.sheet, self._row = attribute(attributes, "name")[:LONGEST_SHEET_NAME], 1
        elif name == "table-row":
            self._column = 1
            self._repeated_rows = integer(attribute(attributes, "number-rows-repeated"), 1)
        elif name in CELLS:
            self._repeated_columns = integer(attribute(attributes, "number-columns-repeated"), 1)

    def end(self, name: str) -> None:
        """An element ends."""
        if name == "table-row":
            self._row += self._repeated_rows
        elif name in CELLS:
            self._column += self._repeated_columns

    def cell(self) -> str:
        """Return a name such as `Sheet1!B2`."""
        return f"{self.sheet}!{name_of((self._row, self._column))}"


class CellValues:
    """What the cells show that formulas refer to. Few files have any, so they are fetched on first use."""

    def __init__(self, members: Members, member: str) -> None:
        self._members = members
        self._member = member
        self._shown: dict[str, list[str]] | None = None

    def __getitem__(self, cell: str) -> str:
        if self._shown is None:
            self._shown = self._fetch()
        return "".join(self._shown.get(cell, ()))

    def _fetch(self) -> dict[str, list[str]]:
        # A formula may refer to a cell before it, so one pass learns the names and the next the texts.
        first = _ReferencedCells(set())
        parse_member(self._members, self._member, first, without_numbers)
        second = _ReferencedCells(first.needed)
        parse_member(self._members, self._member, second)
        return second.shown


class _ReferencedCells(Handler):
    skipped = frozenset({"tracked-changes", "annotation", "frame", "custom-shape"})

    def __init__(self, wanted: set[str]) -> None:
        super().__init__()
        self.needed: set[str] = set()
        self.shown: dict[str, list[str]] = {}
        self._wanted = wanted
        self._grid = Grid()

    def start(self, name: str, attributes: Attributes) -> None:
        self._grid.start(name, attributes)
        if name in CELLS:
            self.needed |= {f"{self._grid.sheet}!{cell}" for call in calls_of(attributes) for cell in call.references()}

    def end(self, name: str) -> None:
        self._grid.end(name)

    def text(self, text: str) -> None:
        if self._wanted and "p" in self.open and (cell := self._grid.cell()) in self._wanted:
            self.shown.setdefault(cell, []).append(text)
