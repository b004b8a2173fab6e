"""The plain formats, which write any flat records as they come."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, TextIO

from linksift.lazy import importing
from linksift.output import safe
from linksift.output.defanging import defanged
from linksift.output.json_text import json_line
from linksift.output.writer import Style, Writer

Row = Mapping[str, object]
"""Values by column, in the order of the columns. A column named `url` is written as a URL."""

_MEASURED_ROWS = 1000
"""The widths of aligned columns come from this many rows, so that a long table need not be held in memory."""
_ALWAYS_FITS = 50


class _Lines(Writer):
    """One record a line, with tabs between its values and no heading."""

    def __init__(self, out: TextIO, style: Style, columns: Sequence[str], row_of: Callable[[Any], Row]) -> None:
        super().__init__(out, style)
        self.encode = partial(
            _encoded, self.format_row, partial(_encoded, defanged, row_of) if style.defang else row_of
        )
        self._columns = columns
        self._started = False

    @staticmethod
    def format_row(row: Row) -> Any:
        return "\t".join(_cells(row))

    def heading(self) -> list[str]:
        return []

    def write_encoded(self, rows: Sequence[str]) -> None:
        if not self._started:
            self._started = True
            rows = [*self.heading(), *rows]
        if rows:
            self.out.write("\n".join(rows) + "\n")

    def close(self, report: object) -> None:
        self.write_encoded([])


class _Csv(_Lines):
    """With a heading. No cell is a formula."""

    def heading(self) -> list[str]:
        return [",".join(self._columns)]

    @staticmethod
    def format_row(row: Row) -> str:
        return ",".join([csv_value(name, value) for name, value in row.items()])


class _Markdown(_Lines):
    """A table as GitHub reads it."""

    def heading(self) -> list[str]:
        return [_markdown_row(map(_title, self._columns)), _markdown_row("---" for _ in self._columns)]

    @staticmethod
    def format_row(row: Row) -> str:
        return _markdown_row(
            (safe.markdown_url if name == "url" else safe.markdown)(_as_text(value)) for name, value in row.items()
        )


class _JsonLines(_Lines):
    @staticmethod
    def format_row(row: Row) -> str:
        return json_line(row)


class _Json(_JsonLines):
    """An array with an object on each line."""

    def write_encoded(self, rows: Sequence[str]) -> None:
        if rows:
            self.out.write((",\n  " if self._started else "[\n  ") + ",\n  ".join(rows))
            self._started = True

    def close(self, report: object) -> None:
        self.out.write("\n]\n" if self._started else "[]\n")


class _Aligned(_Lines):
    """Columns for people. Nothing is wrapped or cut, so that a URL can always be copied whole."""

    def __init__(self, out: TextIO, style: Style, columns: Sequence[str], row_of: Callable[[Any], Row]) -> None:
        super().__init__(out, style, columns, row_of)
        self._waiting: list[list[str]] = []
        self._widths: list[int] = []

    @staticmethod
    def format_row(row: Row) -> list[str]:
        return _cells(row)

    def write_encoded(self, rows: Sequence[Any]) -> None:
        self._waiting += rows
        if self._started or len(self._waiting) >= _MEASURED_ROWS:
            self.close(None)

    def close(self, report: object) -> None:
        if not self._started:
            self._started = True
            titles = [_title(column) for column in self._columns]
            self._widths = [_column_width(cells) for cells in zip(titles, *self._waiting, strict=True)]
            self._waiting[:0] = [titles, ["-" * width for width in self._widths]]
        self.out.write("".join(["  ".join(map(pad, row, self._widths)).rstrip(" ") + "\n" for row in self._waiting]))
        self._waiting.clear()


TABLES = {"lines": _Lines, "table": _Aligned, "json": _Json, "jsonl": _JsonLines, "csv": _Csv, "markdown": _Markdown}


def table_writer(out: TextIO, style: Style, columns: Sequence[str], row_of: Callable[[Any], Row] = dict) -> Writer:
    """Return the writer for one of `TABLES`. `row_of` makes a record flat."""
    return TABLES[style.format](out, style, columns, row_of)


def write_table(out: TextIO, style: Style, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Write a whole output in one call."""
    writer = table_writer(out, style, columns)
    left = iter(rows)
    while batch := list(islice(left, _MEASURED_ROWS)):
        writer.write(batch)
    writer.close(None)


def write_json(out: TextIO, value: object) -> None:
    """Write one value, indented."""
    with importing():
        import json

    out.writelines(safe.json_text(line) + "\n" for line in json.dumps(value, ensure_ascii=False, indent=2).split("\n"))


def width_of(text: str) -> int:
    """Return the columns that `text` takes on a terminal."""
    if text.isascii():
        return len(text)
    with importing():
        from wcwidth import wcswidth

    return max(0, wcswidth(text))


def pad(text: str, width: int) -> str:
    """Fill `text` with spaces to `width` columns."""
    return text + " " * (width - width_of(text))


def _encoded(format_row: Callable[[Row], Any], row_of: Callable[[Any], Row], record: object) -> Any:
    return format_row(row_of(record))


def _cells(row: Row) -> list[str]:
    return [(safe.url_line if name == "url" else safe.terminal)(_as_text(value)) for name, value in row.items()]


def _markdown_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def csv_value(name: str, value: object) -> str:
    """Return the cell for a value of the column `name`."""
    if not value or isinstance(value, int | float):
        return _as_text(value)
    text = safe.csv_cell(safe.url_line(_as_text(value)) if name == "url" else _as_text(value))
    # Spreadsheets in much of Europe split at a semicolon, which the csv module would leave unquoted.
    if "," in text or '"' in text or ";" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def _column_width(cells: Sequence[str]) -> int:
    """A value far longer than most pushes its own row out of line, and does not widen all the others."""
    widths = sorted(map(width_of, cells))
    limit = max(_ALWAYS_FITS, widths[len(widths) // 2] * 3 // 2)
    return max(width for width in widths if width <= limit)


def _as_text(value: object) -> str:
    """Return a value for a format that has only text."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | tuple):
        return " ".join(map(_as_text, value))
    return "" if value is None else str(value)


def _title(column: str) -> str:
    """Return a column's name as a heading for people."""
    return "URL" if column == "url" else column.replace("_", " ").capitalize()
