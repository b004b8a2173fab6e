"""The ways to show an audit's findings: as a summary, as records, or as a page."""

from collections.abc import Sequence
from typing import Protocol, TextIO

from linksift.auditing import Finding, Severity
from linksift.auditing.finding import warnings_first
from linksift.model import Link
from linksift.model.link import FIELDS
from linksift.output import safe
from linksift.output.listings import place_of
from linksift.output.records import RECORD_FORMATS, Record, record_writer
from linksift.output.report import links_report

FINDING_FORMATS = ("summary", *RECORD_FORMATS, "html")

_BRIEF_COLUMNS = ("severity", "code", "where", "text", "message")
_FLAT_COLUMNS = ("code", "severity", "message", "destination", *FIELDS)
_COLOURS = {Severity.WARNING: "1;31", Severity.NOTE: "1;36"}
_MARGIN = 9
_LONGEST_TEXT = 48


class FindingWriter(Protocol):
    def add(self, links: Sequence[Link], findings: Sequence[Finding]) -> None:
        """Take the links and findings of one document."""

    def close(self) -> None: ...


def finding_writer(format: str, out: TextIO, *, title: str, colour: bool) -> FindingWriter:
    """Return the writer for one of `FINDING_FORMATS`."""
    if format == "summary":
        return _Summary(out, colour)
    return _Report(out, title) if format == "html" else _Records(out, format)


class _Summary:
    """For people: each sentence, with the link's text and place below it. A document's warnings come first."""

    def __init__(self, out: TextIO, colour: bool) -> None:
        self._out = out
        self._colour = colour

    def add(self, links: Sequence[Link], findings: Sequence[Finding]) -> None:
        for finding in warnings_first(findings):
            label = finding.severity.ljust(_MARGIN)
            if self._colour:
                label = f"\x1b[{_COLOURS[finding.severity]}m{label}\x1b[0m"
            text = _short_text(finding.link)
            place = " ".join(filter(None, (text and f'"{text}"', "in", place_of(finding.link))))
            self._out.write(f"{label}{safe.terminal(finding.message)}\n")
            self._out.write(f"{'':{_MARGIN}}{safe.terminal(place)} [{finding.code}]\n\n")

    def close(self) -> None:
        pass


class _Records:
    """A record for each finding: every field for programs, and the telling ones for people."""

    def __init__(self, out: TextIO, format: str) -> None:
        self._record_of = {"json": Finding.as_dict, "jsonl": Finding.as_dict, "csv": _flat}.get(format, _brief)
        self._writer = record_writer(format, out, _FLAT_COLUMNS if format == "csv" else _BRIEF_COLUMNS)

    def add(self, links: Sequence[Link], findings: Sequence[Finding]) -> None:
        self._writer.write(map(self._record_of, findings))

    def close(self) -> None:
        self._writer.close()


class _Report:
    """One self-contained HTML page."""

    def __init__(self, out: TextIO, title: str) -> None:
        self._out = out
        self._title = title
        self._links: list[Link] = []
        self._findings: list[Finding] = []

    def add(self, links: Sequence[Link], findings: Sequence[Finding]) -> None:
        self._links += links
        self._findings += findings

    def close(self) -> None:
        self._out.write(links_report(self._links, self._findings, title=self._title))


def _short_text(link: Link) -> str:
    return link.text if len(link.text) <= _LONGEST_TEXT else link.text[: _LONGEST_TEXT - 1] + "…"


def _brief(finding: Finding) -> Record:
    values = (finding.severity, finding.code, place_of(finding.link), _short_text(finding.link), finding.message)
    return dict(zip(_BRIEF_COLUMNS, values, strict=True))


def _flat(finding: Finding) -> Record:
    record = finding.as_dict()
    record.update(record.pop("link"))
    return record
