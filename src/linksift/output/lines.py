"""One record a line, with tabs between its values and no heading."""

from linksift.output import safe
from linksift.output.records import LineWriter, Record, as_text


class LinesWriter(LineWriter):
    @staticmethod
    def encode(record: Record) -> str:
        return "\t".join(cells_of(record))


def cells_of(record: Record) -> list[str]:
    """Return the values of a record, fit for a terminal."""
    return [(safe.url_line if name == "url" else safe.terminal)(as_text(value)) for name, value in record.items()]
