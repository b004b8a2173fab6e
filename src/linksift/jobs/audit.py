"""Audit the links of many sources."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from linksift.auditing import Auditor, Finding, Severity
from linksift.auditing.lists import Entry
from linksift.formats.options import make_options
from linksift.jobs.inputs import Sources, names_of, read_documents, title_of
from linksift.jobs.report import Report, Reporter
from linksift.limits import DEFAULT_LIMITS, Limits
from linksift.model import Link
from linksift.sources import SourceReader


class Audited(NamedTuple):
    """The links of one document, and its findings."""

    links: Sequence[Link]
    findings: Sequence[Finding]


@dataclass(kw_only=True)
class AuditReport(Report):
    """The numbers of links and findings."""

    links: int = 0
    severities: Counter[Severity] = field(default_factory=Counter)
    findings: list[Finding] = field(default_factory=list)
    """Only `audit_sources` keeps them."""


def audit_sources(
    sources: Sources,
    *,
    trusted: Entry | Iterable[Entry] = (),
    blocked: Entry | Iterable[Entry] = (),
    format: str | None = None,
    base: str | None = None,
    encoding: str | None = None,
    include: Iterable[str] = (),
    bare_domains: str = "likely",
    join_lines: bool = False,
    schemes: Iterable[str] = (),
    limits: Limits = DEFAULT_LIMITS,
) -> AuditReport:
    """Do what `linksift audit` does to files, folders and URLs. While the report has `unread`, it is no all-clear.

    The options are those of `audit` and of `extract`. It reads no settings file.
    """
    reader = SourceReader(
        make_options(include, bare_domains, join_lines, schemes, limits), format=format, base=base, encoding=encoding
    )
    findings: list[Finding] = []
    auditor = Auditor(trusted=trusted, blocked=blocked)
    report = run_audit(names_of(sources), reader, auditor, lambda found: findings.extend(found[0].findings), Reporter())
    report.findings = findings
    return report


def run_audit(
    sources: Sequence[str],
    reader: SourceReader,
    auditor: Auditor,
    emit: Callable[[list[Audited]], None],
    reporter: Reporter,
    *,
    notes: bool = True,
) -> AuditReport:
    """Give `emit` each document as it is audited. Without `notes`, those are only counted."""
    report = AuditReport(title=title_of(sources), problems=reporter.problems)
    reader.options = reader.options.for_audit()
    for document in read_documents(sources, reader, reporter):
        findings = auditor.audit(document.links)
        report.links += len(document.links)
        report.severities.update(finding.severity for finding in findings)
        emit([Audited(document.links, [each for each in findings if notes or each.severity is Severity.WARNING])])
    return report
