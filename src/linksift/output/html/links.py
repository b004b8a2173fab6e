"""The report of `extract` and `audit`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import copy

from linksift.auditing import Code, Finding, Severity, audit
from linksift.auditing.finding import NO_GUARANTEE, warnings_first
from linksift.jobs.report import Report
from linksift.model import Link
from linksift.model.link import with_url
from linksift.output.defanging import defang
from linksift.output.html.shell import (
    Cell,
    Column,
    Total,
    bar_chart,
    not_read,
    nothing_found,
    page,
    paragraph,
    table,
    totals,
)
from linksift.output.writer import Style, Writer, place_of

_FINDING_COLUMNS = (
    Column("Severity", "badge", filter=True),
    Column("Code", "label", filter=True),
    Column("Finding"),
    Column("Where", "place"),
)
_LINK_COLUMNS = (
    Column("Text"),
    Column("Destination", "url"),
    Column("Flag", "badge", filter=True),
    Column("Site", "label", filter=True),
    Column("Kind", "label", filter=True),
    Column("Where", "place"),
)


class AuditPage(Writer):
    def close(self, report: Report) -> None:
        links = [link for audited in self.rows for link in audited.links]
        self.out.write(
            _page(
                links,
                (finding for audited in self.rows for finding in audited.findings),
                "Audit of",
                report,
                self.style,
            )
        )


class LinkPage(AuditPage):
    """The links are audited here too, so that no lure is ever clickable."""

    # A copy has only the values, and lets go of the document's text.
    encode = staticmethod(copy)

    def close(self, report: Report) -> None:
        self.out.write(_page(self.rows, audit(self.rows), "Links in", report, self.style))


def _page(links: list[Link], found: Iterable[Finding], heading: str, report: Report, style: Style) -> str:
    findings = warnings_first(found)
    with_source = len({link.source for link in links}) > 1
    flags = Flags(findings)
    arrivals = [flags.arrival(link) for link in links]
    sites = Counter(filter(None, (link.site for link in arrivals)))
    warnings = sum(finding.severity is Severity.WARNING for finding in findings)
    figures = (
        Total("Links", len(links)),
        Total("Unique URLs", len({link.url for link in links})),
        Total("Sites", len(sites)),
        Total("Warnings", warnings, "bad"),
        Total("Notes", len(findings) - warnings),
    )
    rows = (_link_row(link, arrival, flags, with_source) for link, arrival in zip(links, arrivals, strict=True))
    sections = (
        not_read(style.shown(str(each)) for each in report.unread),
        totals(figures),
        bar_chart("Sites", {style.shown(site): count for site, count in sites.items()}, filters="Site"),
        _findings_section(findings, with_source, style)
        if findings
        else nothing_found("Findings", "No link was flagged", report.unread),
        table("Links", _LINK_COLUMNS, _shown(rows, style)) if links else paragraph("Links", "No links were found."),
    )
    return page(
        f"{heading} {style.shown(report.title) if '://' in report.title else report.title}",
        sections,
        footer=f"{NO_GUARANTEE} Flagged links are not clickable.",
    )


class Flags:
    """Findings, looked up by link."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self._by_link: dict[object, dict[Code, Finding]] = {}
        self._destinations: dict[str, str] = {}
        for finding in findings:
            self._by_link.setdefault(_as_judged(finding.link), {})[finding.code] = finding
            self._destinations[finding.link.url] = self._destinations[finding.destination] = finding.destination

    def findings(self, link: Link) -> list[Finding]:
        return list(self._by_link.get(_as_judged(link), {}).values())

    def severity(self, link: Link) -> Severity | None:
        """Return the worst of a link's findings."""
        found = {finding.severity for finding in self.findings(link)}
        return next((severity for severity in Severity if severity in found), None)

    def arrival(self, link: Link) -> Link:
        """Return the link with its real destination for its URL."""
        return with_url(link, self._destinations.get(link.url, link.url))

    def is_clickable(self, link: Link) -> bool:
        """A URL that is flagged in one place is clickable in none."""
        return link.absolute and link.url not in self._destinations


def where(link: Link, *, with_source: bool) -> str:
    """Return a link's place. Without its file, `11:10` would read as a time of day."""
    place = place_of(link, with_source=with_source)
    return f"line {place}" if link.line and not (with_source and link.source) else place


def _as_judged(link: Link) -> object:
    """Links that are alike in this have the same findings, wherever they stand."""
    return link.url, link.raw, link.text, link.kind, link.page, link.element, link.rel


def _findings_section(findings: Sequence[Finding], with_source: bool, style: Style) -> str:
    rows = (
        (
            _badge(finding.severity),
            finding.code.value,
            Cell(finding.message[:1].upper() + finding.message[1:], _quoted(finding.link)),
            where(finding.link, with_source=with_source),
        )
        for finding in findings
    )
    return table("Findings", _FINDING_COLUMNS, _shown(rows, style), page_size=10)


def _link_row(link: Link, arrival: Link, flags: Flags, with_source: bool) -> list[Cell | str]:
    via = "" if arrival.host == link.host else f"via {link.host}"
    return [
        link.text,
        Cell(arrival.url, via, clickable=flags.is_clickable(link)),
        _badge(flags.severity(link)),
        arrival.site,
        link.kind.value,
        where(link, with_source=with_source),
    ]


def _shown(rows: Iterable[Sequence[Cell | str]], style: Style) -> Iterator[Sequence[Cell | str]]:
    """Defang rows if that is wanted. The last cell is a place, which may be a page's address."""
    for row in rows:
        yield (
            [_defanged(cell) if cell is not row[-1] or "://" in cell else cell for cell in row] if style.defang else row
        )


def _defanged(cell: Cell | str) -> Cell | str:
    return defang(cell) if isinstance(cell, str) else Cell(defang(str(cell.text)), defang(cell.detail), cell.tone)


def _badge(severity: Severity | None) -> Cell | str:
    return Cell(severity.value, tone="bad" if severity is Severity.WARNING else "note") if severity else ""


def _quoted(link: Link) -> str:
    return f"“{link.text}”" if link.text else link.url
