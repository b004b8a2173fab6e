"""CSV with a heading, in which no cell is a formula."""

from linksift.output import safe
from linksift.output.records import LineWriter, Record, as_text


class CsvWriter(LineWriter):
    def heading(self) -> list[str]:
        return [",".join(self._columns)]

    @staticmethod
    def encode(record: Record) -> str:
        return ",".join([_cell(name, value) for name, value in record.items()])


def _cell(name: str, value: object) -> str:
    if not value or isinstance(value, int | float):
        return as_text(value)
    text = safe.csv_cell(safe.url_line(as_text(value)) if name == "url" else as_text(value))
    # Spreadsheets in much of Europe split at a semicolon, which the csv module would leave unquoted.
    if "," in text or '"' in text or ";" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
