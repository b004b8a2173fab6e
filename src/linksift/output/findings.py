"""Write an audit's findings in the plain formats."""

from collections.abc import Sequence
from typing import TextIO

from linksift.auditing import Finding
from linksift.auditing.finding import warnings_first
from linksift.model.link import FIELDS
from linksift.output.listings import place_of
from linksift.output.records import Record, record_writer

_BRIEF_COLUMNS = ("severity", "code", "where", "text", "message")
_FLAT_COLUMNS = ("code", "severity", "message", "destination", *FIELDS)
_FOR_PROGRAMS = ("json", "jsonl", "csv")
_LONGEST_TEXT = 32


class FindingWriter:
    """Every field for programs, in the document's order; the telling ones for people, warnings first."""

    def __init__(self, out: TextIO, format: str) -> None:
        self._writer = record_writer(format, out, _FLAT_COLUMNS if format in _FOR_PROGRAMS else _BRIEF_COLUMNS)
        self._format = format
        self._is_empty = True

    def write(self, findings: Sequence[Finding]) -> None:
        """Write the findings of one document."""
        self._is_empty &= not findings
        if self._format == "csv":
            self._writer.write(map(_flat, findings))
        elif self._format in _FOR_PROGRAMS:
            self._writer.write(map(Finding.as_dict, findings))
        elif findings:
            self._writer.write(map(self._brief, warnings_first(findings)))

    def close(self) -> None:
        """Finish the output. People get no headings over nothing."""
        if self._format in _FOR_PROGRAMS or not self._is_empty:
            self._writer.close()

    def _brief(self, finding: Finding) -> Record:
        link = finding.link
        text = link.text if len(link.text) <= _LONGEST_TEXT else link.text[: _LONGEST_TEXT - 1] + "…"
        place = place_of(link)
        return dict(zip(_BRIEF_COLUMNS, (finding.severity, finding.code, place, text, finding.message), strict=True))


def _flat(finding: Finding) -> Record:
    record = finding.as_dict()
    record.update(record.pop("link"))
    return record
