"""Cut grid, simple and CSV tables into the lines of their cells."""

import re
from collections.abc import Iterator, Sequence

from linksift import lazy
from linksift.formats.rst.lines import BLANK, Line, Passage, columns_of

GRID_TOP = lazy.pattern(r"\+-[-+]+-\+$")
SIMPLE_TOP = lazy.pattern(r"=++(?: ++=++)++$")

_SIMPLE_BORDER = lazy.pattern(r"=[ =]*$")
_COLUMN_SPANS = lazy.pattern(r"-[ -]*$|=[ =]*$")
_RULE = lazy.pattern(r"[-=]+")
_CORNER = lazy.pattern(r"\+(?=[-=])")
_WORD_START = lazy.pattern(r"(?<!\S)\S")


class _Row:
    """A line of a table, by its columns. `margin` is the table's."""

    def __init__(self, line: Line, margin: int) -> None:
        self.line = line
        self._columns = columns_of(line)
        self._left = line.indent - margin
        self.width = self._left + len(self._columns)

    def drawn(self) -> str:
        """Return one character for each column."""
        text = self.line.text
        return text if isinstance(self._columns, range) else "".join([text[index] for index in self._columns])

    def cut(self, left: int, right: int) -> Line:
        start = self._index(left)
        part = self.line.text[start : self._index(right)].rstrip()
        text = part.lstrip()
        skipped = len(part) - len(text)
        return Line(self.line.start + start + skipped, max(left, self._left) + skipped, text)

    def _index(self, column: int) -> int:
        return len(self.line.text) if column >= self.width else self._columns[max(0, column - self._left)]


def grid_end(lines: list[Line], at: int) -> int:
    """Return where the grid table ends that begins at line `at`."""
    indent = lines[at].indent
    while at < len(lines) and lines[at].indent == indent and lines[at].text.startswith(("+", "|")):
        at += 1
    return at


def grid_cells(lines: list[Line]) -> Iterator[list[Line]]:
    """Yield each cell. Of a table that is drawn crooked, what stands between the bars of a line is a cell."""
    rows = [_Row(line, line.indent) for line in lines]
    if any(row.width != rows[0].width for row in rows):
        for line in lines:
            for part in re.finditer(r"(?<=\|)(?:[^|]|(?<=\S)\|_|\|(?=\w+\|))+", line.text):
                yield [Line(line.start + part.end() - len(part[0].lstrip()), 0, part[0].strip())]
        return
    grid = [row.drawn() for row in rows]
    free_from = [0] * rows[0].width
    for top, drawn in enumerate(grid[:-1]):
        for corner in _CORNER.finditer(drawn):
            left = corner.start()
            if free_from[left] > top or grid[top + 1][left] not in "|+":
                continue
            right = drawn.find("+", left + 1)
            while right >= 0 and grid[top + 1][right] not in "|+":
                right = drawn.find("+", right + 1)
            if right < 0:
                break
            right = next((column for column in range(left, right) if free_from[column] > top), right)
            bottom = next((row for row in range(top + 1, len(grid)) if _CORNER.match(grid[row], left)), len(grid))
            free_from[left:right] = [bottom] * (right - left)
            yield [row.cut(left + 1, right) for row in rows[top + 1 : bottom]]


def simple_end(lines: list[Line], at: int) -> int:
    """Return where the simple table ends that begins at line `at`; 0 if it has no lower border."""
    indent, borders = lines[at].indent, 0
    for index in range(at + 1, len(lines)):
        if lines[index].indent == indent and _SIMPLE_BORDER.match(lines[index].text):
            borders += 1
            if borders == 2 or index + 1 == len(lines) or not lines[index + 1].text:
                return index + 1
    return 0


def simple_cells(lines: list[Line]) -> Iterator[tuple[list[Line], bool]]:
    """Yield each cell, and whether it is in the last column, which has no right edge."""
    margin = lines[0].indent
    starts = _column_starts(lines[0])
    rows: list[_Row] = []
    for line in lines[1:]:
        is_rule = line.indent == margin and _COLUMN_SPANS.match(line.text)
        if is_rule or (line.text and line.indent - margin < starts[1]):
            yield from _cells_of(rows, _column_starts(line) if is_rule else starts)
            rows = []
        if not is_rule:
            rows.append(_Row(line if line.text else Line(line.start, margin, ""), margin))


def _column_starts(rule: Line) -> list[int]:
    return [column.start() for column in _RULE.finditer(rule.text)]


def _cells_of(rows: list[_Row], starts: Sequence[int]) -> Iterator[tuple[list[Line], bool]]:
    for index, left in enumerate(starts):
        rows = [
            row for number, row in enumerate(rows) if row.width > left or (number and rows[number - 1].width > left)
        ]
        if not rows:
            return
        is_last = index + 1 == len(starts)
        yield [row.cut(left, row.width if is_last else starts[index + 1]) for row in rows], is_last


def csv_cells(lines: list[Line], delimiter: str, quote: str) -> Iterator[list[Line]]:
    """Yield each cell of the content of a `csv-table`."""
    passage = Passage(lines)
    mark, gap = re.escape(quote), re.escape(delimiter)
    cell = lazy.regex(rf"{mark}((?:[^{mark}]|{mark}{mark})*+){mark}|([^\s{gap}][^\n{gap}]*)")
    number = at = 0
    for found in cell.finditer(passage.text):
        start = found.start(found.lastindex or 0)
        number, at = number + passage.text.count("\n", at, start), start
        parts = []
        for index, part in enumerate(found[found.lastindex or 0].split("\n")):
            first = _WORD_START.search(part)
            indent = lines[number + index].indent
            parts.append(Line(passage.offset(start + first.start()), indent, part.strip()) if first else BLANK)
            start += len(part) + 1
        yield parts
