"""What the page shows for its text or its files."""

import io
import json
import re
from bisect import bisect_left
from collections.abc import Mapping
from typing import Any, NamedTuple

from linksift.auditing import Auditor, Finding, Severity
from linksift.auditing.finding import warnings_first
from linksift.editing.anchors import AnchorMaker, link_text
from linksift.editing.linking import link_html
from linksift.formats.compression import GZIP_MAGIC
from linksift.formats.context import ReadContext
from linksift.formats.encodings import decode
from linksift.jobs.extract import LinkFilter
from linksift.lazy import cached_property
from linksift.model import Link
from linksift.model.link import ATTACHMENT, FIELDS
from linksift.output import safe
from linksift.output.html.links import Flags, where
from linksift.output.tables import Row, write_table
from linksift.output.writer import Style
from linksift.selection import Selection
from linksift.settings import Settings
from linksift.ui.reading import PageReader, Reading

# Browsers' text boxes grow sluggish beyond this many bytes.
_LARGEST_EDITABLE = 300_000
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_CSV_COLUMNS = (*FIELDS, "severity", "code", "message")


class _Listed(NamedTuple):
    """A row of the list. With `unique` it stands for several links, and takes on all that is known of them."""

    cleaned: Link
    links: list[Link]


class View:
    """The links of some `readings`. `content` is the text or the bytes of a lone one.

    The switches in `choices` are on if present: `strip`, `unwrap`, `unique`, `defang`, and `problems` for their
    rows in the CSV.
    """

    def __init__(
        self,
        readings: list[Reading],
        content: str | bytes | None,
        choices: Mapping[str, str],
        reader: PageReader,
        auditor: Auditor,
        settings: Settings | None = None,
    ) -> None:
        self._readings = readings
        self._documents = [reading.document for reading in readings]
        self._links = [link for document in self._documents for link in document.links]
        self._content = content
        self._choices = choices
        self._reader = reader
        self._auditor = auditor
        self._filter = LinkFilter(
            Selection(), unwrap="unwrap" in choices, strip_tracking="strip" in choices, own=settings
        )
        self._style = Style("csv", defang="defang" in choices)

    def as_json(self) -> str:
        """Return the links, findings and totals. A file that the editor can hold is returned as its `text`."""
        if (text := self._editable_text()) is not None:
            return json.dumps({"text": text})
        spans, listed = _Spans(self._content), self._listed()
        # Every occurrence is marked in the source, even where the list shows only the first.
        marks = [
            {"span": span, "severity": self._flags.severity(link)} for link in self._links if (span := spans.of(link))
        ]
        answer = {
            "format": ", ".join(dict.fromkeys(document.format for document in self._documents if document.format)),
            "problems": [
                f"{safe.terminal(document.source)}: {problem}" if document.source else problem
                for document in self._documents
                for problem in document.problems
            ],
            "marks": marks,
            "links": [self._link_row(row, spans) for row in listed],
            "domains": len({row.cleaned.site for row in listed} - {""}),
            "findings": [_finding_row(finding, spans, self._style) for finding in self._findings],
            "files": [_file_row(reading) for reading in self._readings if self._content is None],
        }
        return json.dumps(answer)

    def as_csv(self) -> str:
        """Return the listed links as `extract --to csv` writes them, each followed by its findings."""
        rows: list[Row] = [row.cleaned.as_dict() | self._finding_cells(row) for row in self._listed()]
        if "problems" in self._choices:
            rows += (
                dict.fromkeys(_CSV_COLUMNS) | {"source": document.source, "severity": "problem", "message": problem}
                for document in self._documents
                for problem in document.problems
            )
        out = io.StringIO()
        write_table(out, self._style, _CSV_COLUMNS, rows)
        return out.getvalue()

    def linkified(self) -> str:
        """Return typed text as HTML in which every address is a link."""
        if not isinstance(self._content, str):
            return ""
        maker = AnchorMaker(change=lambda link: self._filter.cleaned([link])[0].url)
        context = ReadContext(self._reader.options)
        if self._documents[0].format == "html":
            return link_html(self._content, None, maker, context)
        return link_text(self._content, maker, context.options)

    @cached_property
    def _findings(self) -> list[Finding]:
        return warnings_first(self._auditor.audit(self._links))

    @cached_property
    def _flags(self) -> Flags:
        return Flags(self._findings)

    def _listed(self) -> list[_Listed]:
        rows: dict[object, _Listed] = {}
        for number, (link, cleaned) in enumerate(zip(self._links, self._filter.cleaned(self._links), strict=True)):
            key = safe.url_line(cleaned.url) if "unique" in self._choices else number
            if link.element != ATTACHMENT and (link.raw or link.start is not None):  # The others are only findings.
                rows.setdefault(key, _Listed(cleaned, [])).links.append(link)
        return list(rows.values())

    def _findings_of(self, row: _Listed) -> list[Finding]:
        return warnings_first(finding for link in row.links for finding in self._flags.findings(link))

    def _link_row(self, row: _Listed, spans: "_Spans") -> dict[str, Any]:
        first, findings = row.links[0], self._findings_of(row)
        return {
            "url": safe.url_line(self._style.shown(row.cleaned.url)),
            "text": "" if first.text == first.raw else safe.terminal(self._style.shown(first.text)),
            "kind": first.kind,
            "severity": _worst(findings),
            "clickable": not self._style.defang and all(map(self._flags.is_clickable, row.links)),
            "times": len(row.links),
            **_place(first, spans),
        }

    def _finding_cells(self, row: _Listed) -> dict[str, Any]:
        findings = self._findings_of(row)
        return {
            "severity": _worst(findings),
            "code": list(dict.fromkeys(finding.code for finding in findings)),
            "message": "; ".join(dict.fromkeys(finding.message for finding in findings)),
        }

    def _editable_text(self) -> str | None:
        data = self._content
        if not isinstance(data, bytes) or len(data) > _LARGEST_EDITABLE or data.startswith(GZIP_MAGIC):
            return None
        encoding = self._documents[0].encoding
        return decode(data, encoding).utf8.decode("utf-8", "replace").removeprefix("\ufeff") if encoding else None


class _Spans:
    """Gives a link's offsets as JavaScript counts them, where a character beyond U+FFFF is two."""

    def __init__(self, content: str | bytes | None) -> None:
        self._astral = [found.start() for found in _ASTRAL.finditer(content)] if isinstance(content, str) else None

    def of(self, link: Link) -> list[int] | None:
        if self._astral is None or link.start is None or link.end is None:
            return None
        return [offset + bisect_left(self._astral, offset) for offset in (link.start, link.end)]


def _worst(findings: list[Finding]) -> Severity | None:
    return findings[0].severity if findings else None


def _file_row(reading: Reading) -> dict[str, Any]:
    document = reading.document
    return {
        "name": safe.terminal(document.source or ""),
        "format": document.format,
        "links": len(document.links),
        "problems": len(document.problems),
        "passed_over": reading.passed_over,
    }


def _finding_row(finding: Finding, spans: _Spans, style: Style) -> dict[str, Any]:
    message = safe.terminal(style.shown(finding.message))
    return {"code": finding.code, "severity": finding.severity, "message": message, **_place(finding.link, spans)}


def _place(link: Link, spans: _Spans) -> dict[str, Any]:
    return {"where": safe.terminal(where(link, with_source=True)), "span": spans.of(link)}
