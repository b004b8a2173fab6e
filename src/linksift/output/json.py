"""JSON and JSON Lines, in UTF-8."""

from collections.abc import Sequence
from json import JSONEncoder
from typing import TextIO

from linksift.output import safe
from linksift.output.records import LineWriter, Record, RecordWriter

_ON_ONE_LINE = JSONEncoder(ensure_ascii=False, check_circular=False)


def json_line(value: object) -> str:
    """Return a value as JSON on one line."""
    return safe.json_text(_ON_ONE_LINE.encode(value))


def write_json(out: TextIO, value: object) -> None:
    """Write one value, indented."""
    lines = JSONEncoder(ensure_ascii=False, indent=2).encode(value).split("\n")
    out.writelines(safe.json_text(line) + "\n" for line in lines)


class JsonLinesWriter(LineWriter):
    @staticmethod
    def encode(record: Record) -> str:
        return json_line(record)


class JsonWriter(RecordWriter[str]):
    """An array with an object on each line."""

    @staticmethod
    def encode(record: Record) -> str:
        return json_line(record)

    def write_rows(self, rows: Sequence[str]) -> None:
        if rows:
            self._out.write((",\n  " if self._started else "[\n  ") + ",\n  ".join(rows))
            self._started = True

    def close(self) -> None:
        self._out.write("\n]\n" if self._started else "[]\n")
