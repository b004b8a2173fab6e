"""A Markdown table, as GitHub reads it."""

from collections.abc import Iterable

from linksift.output import safe
from linksift.output.records import LineWriter, Record, as_text, title_of


class MarkdownWriter(LineWriter):
    def heading(self) -> list[str]:
        return [_row(map(title_of, self._columns)), _row("---" for _ in self._columns)]

    @staticmethod
    def encode(record: Record) -> str:
        return _row(
            (safe.markdown_url if name == "url" else safe.markdown)(as_text(value)) for name, value in record.items()
        )


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
