"""The ways to show an audit's findings: as a summary or as a table."""

from collections.abc import Sequence
from typing import TextIO

from linksift.auditing import Finding, Severity
from linksift.auditing.finding import warnings_first
from linksift.jobs.audit import Audited, AuditReport
from linksift.jobs.report import Problem
from linksift.model import Link
from linksift.model.link import ATTACHMENT, FIELDS
from linksift.output import safe
from linksift.output.tables import Row, table_writer
from linksift.output.writer import Style, Writer, place_of

_BRIEF_COLUMNS = ("severity", "code", "where", "text", "message")
_FLAT_COLUMNS = ("code", "severity", "message", "destination", *FIELDS)
_COLOURS = {Severity.WARNING: "1;31", Severity.NOTE: "1;36"}
_MARGIN = 9
_LONGEST_TEXT = 48


class Summary(Writer):
    """For people: each sentence, with the link's text and place below it. A document's warnings come first."""

    def write_encoded(self, rows: Sequence[Audited]) -> None:
        for finding in (each for audited in rows for each in warnings_first(audited.findings)):
            label = safe.coloured(finding.severity.ljust(_MARGIN), _COLOURS[finding.severity], self.style.colour)
            text = self.style.shown(_short_text(finding.link))
            place = " ".join(filter(None, (text and f'"{text}"', "in", self.style.place(finding.link))))
            self.out.write(f"{label}{safe.terminal(self.style.shown(finding.message))}\n")
            self.out.write(f"{'':{_MARGIN}}{safe.terminal(place)} [{finding.code}]\n\n")


class Table(Writer):
    """A row for each finding: every field for programs, and the telling ones for people."""

    def __init__(self, out: TextIO, style: Style) -> None:
        super().__init__(out, style)
        row_of = {"json": _record, "jsonl": _record, "csv": _flat}.get(style.format, _brief)
        self._table = table_writer(out, style, _FLAT_COLUMNS if style.format == "csv" else _BRIEF_COLUMNS, row_of)

    def write_encoded(self, rows: Sequence[Audited]) -> None:
        self._table.write(finding for audited in rows for finding in audited.findings)

    def close(self, report: AuditReport) -> None:
        if self.style.format in ("json", "jsonl"):
            self._table.write(report.unread)
        self._table.close(report)


def _record(item: Finding | Problem) -> Row:
    """What was not read has the shape of a finding, so that an empty list is an all-clear."""
    if isinstance(item, Finding):
        return item.as_dict()
    link = Link("", source=item.source).as_dict()
    return {"code": "unread", "severity": Severity.NOTE.value, "message": str(item), "destination": "", "link": link}


def _short_text(link: Link) -> str:
    text = "" if link.element == ATTACHMENT else link.text
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"


def _brief(finding: Finding) -> Row:
    values = (finding.severity, finding.code, place_of(finding.link), _short_text(finding.link), finding.message)
    return dict(zip(_BRIEF_COLUMNS, values, strict=True))


def _flat(finding: Finding) -> Row:
    record = finding.as_dict()
    record.update(record.pop("link"))
    return record
