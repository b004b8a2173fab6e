"""The reports of `check` and `crawl`."""

from collections import Counter
from collections.abc import Sequence

from linksift.checking.results import NEEDS_ATTENTION, CheckResult, Status, as_written, source_of, without_secrets
from linksift.crawling.findings import SiteFinding
from linksift.crawling.survey import MOST_REFERRERS, Referrers, Survey
from linksift.jobs.check import CheckReport
from linksift.jobs.crawl import CrawlReport
from linksift.jobs.report import Report, counted
from linksift.model import Link
from linksift.net.targets import WEB_PREFIXES
from linksift.output.checks import explanation, shown_url, suggestion_at
from linksift.output.crawls import BROKEN, Entry, Tree, hierarchy
from linksift.output.html.shell import (
    Cell,
    Column,
    Tone,
    Total,
    bar_chart,
    not_read,
    nothing_found,
    page,
    table,
    totals,
    verdict,
    warnings,
)
from linksift.output.html.site_map import picture
from linksift.output.writer import Writer, place_of
from linksift.urls.parts import host_of

TONES: dict[Status, Tone] = {
    Status.DEAD: "bad",
    Status.UNSURE: "warning",
    Status.MOVED: "note",
    Status.OK: "good",
    Status.SKIPPED: "",
}
_COLUMNS = (
    Column("Status", "badge", filter=True),
    Column("URL", "url"),
    Column("Host", "label", filter=True),
    Column("Where", "place"),
    Column("Uses", "number"),
)
_FIX_COLUMNS = (
    Column("Status", "badge", filter=True),
    Column("URL", "url"),
    Column("Page", "url"),
    Column("Line", "place"),
    Column("As written", "code"),
    Column("Text"),
    Column("Suggestion"),
)


class CheckPage(Writer):
    def close(self, report: CheckReport) -> None:
        title = f"{'Partial link' if report.partial else 'Link'} check of {report.title}"
        self.out.write(
            page(title, [_verdict(report), _counts(report), not_read(report.unread), *_fixes(report), _others(report)])
        )


def _verdict(report: CheckReport, *more: str) -> str:
    counts, known = report.counts(), sum(each.status is Status.DEAD and bool(each.known) for each in report.results)
    dead = counted(counts[Status.DEAD], "dead link") + (f" ({known:,} in the baseline)" if known else "")
    unsure = f"{counts[Status.UNSURE]:,} that could not be confirmed" * bool(counts[Status.UNSURE])
    tone: Tone = "bad" if report.failures else "warning" if counts[Status.DEAD] or unsure or any(more) else "good"
    return _opening([dead if counts[Status.DEAD] else "No dead links", unsure, *more], tone, report)


def _opening(parts: list[str], tone: Tone, report: Report) -> str:
    if report.unread:
        return verdict(
            f"{', '.join(filter(None, parts))}. Not everything was read.", "warning" if tone == "good" else tone
        )
    return verdict(f"{', '.join(filter(None, parts))}.", tone)


def _counts(report: CheckReport) -> str:
    counts = report.counts()
    return totals(
        Total("OK" if status is Status.OK else status.capitalize(), counts[status], tone)
        for status, tone in TONES.items()
    )


def _fixes(report: CheckReport) -> list[str]:
    wanting = report.having(*NEEDS_ATTENTION)
    if not wanting:
        return [nothing_found("What to fix", "No link is dead, unsure or moved", report.unread)]
    rows = (_fix(each, link) for each in wanting for link in {place_of(link): link for link in each.places}.values())
    return [
        table("What to fix", _FIX_COLUMNS, rows, groups=("URL", "Page")),
        bar_chart("Hosts that need attention", Counter(map(_host, wanting))),
    ]


def _fix(result: CheckResult, link: Link) -> list[Cell | str | int]:
    # The links to all anchors of a page that is gone belong together.
    shown = shown_url(result).partition("#")[0] if (result.code or 0) >= 400 else shown_url(result)
    more = f"; used {result.uses:,} times" * (result.uses > len(result.places))
    url = Cell(shown, explanation(result, suggests=False) + more, clickable=True)
    written, source = as_written(link), source_of(link) or ""
    advice: Cell | str = suggestion_at(result, link) or result.replacement or ""
    if result.wayback:
        advice = Cell("Look in the Wayback Machine", href=result.wayback)
    text = "" if link.text == link.raw else without_secrets(link.text)
    where = place_of(link, with_source=False)
    return [
        Cell(result.status.value, tone=TONES[result.status]),
        url,
        Cell(source, clickable=True),
        where,
        written,
        text,
        advice,
    ]


def _others(report: CheckReport) -> str:
    rest = report.having(Status.OK, Status.SKIPPED)
    return table("Other links", _COLUMNS, (_row(each, each.places[0]) for each in rest)) if rest else ""


def _row(result: CheckResult, link: Link) -> list[Cell | str | int]:
    url = Cell(shown_url(result, link), explanation(result, link), clickable=result.status is not Status.SKIPPED)
    return [Cell(result.status.value, tone=TONES[result.status]), url, _host(result), place_of(link), result.uses]


def _host(result: CheckResult) -> str:
    return host_of(result.url) if result.url.startswith(WEB_PREFIXES) else "(no host)"


# The report of a large site names fewer of the pages that link to one that works.
_MANY_PAGES, _FEW_REFERRERS = 5000, 3
_PAGE_COLUMNS = (
    Column("Status", "badge", filter=True),
    Column("URL", "url"),
    Column("Title"),
    Column("Depth", "number", filter=True),
    Column("Links", "number"),
    Column("Linked from", "number"),
)
_FINDING_COLUMNS = (
    Column("Finding", "badge", filter=True),
    Column("URL", "url"),
    Column("What is wrong"),
    Column("Pages", "number"),
)


class CrawlPage(Tree):
    def close(self, report: CrawlReport) -> None:
        self.out.write(_page(self.rows, report))


def _page(entries: Sequence[Entry], report: CrawlReport) -> str:
    home, run = report.title, report.check
    figures = [
        Total("Pages", len(entries)),
        Total("Indexable", sum(entry.indexable for entry in entries)),
        Total("Redirects", sum(entry.redirect is not None for entry in entries)),
        Total("Broken pages", sum(entry.status in BROKEN for entry in entries), "bad"),
        Total("Greatest depth", max((entry.depth for entry in entries), default=0)),
    ]
    broken_first = sorted(entries, key=lambda entry: entry.status not in BROKEN)
    referrers = (report.survey or Survey()).referrers
    findings = counted(len(report.findings), "finding") * bool(report.findings)
    broken = sum(entry.status in BROKEN for entry in entries)
    unchecked = [counted(broken, "broken page") if broken else "No broken pages", findings]
    sections = [
        _verdict(run, findings)
        if run
        else _opening(unchecked, "bad" if broken else "warning" if findings else "good", report),
        totals(figures),
        _counts(run) if run else "",
        warnings("Warnings", report.problems),
        *(_fixes(run) if run else ()),
        table("Findings", _FINDING_COLUMNS, map(_finding_row, report.findings), page_size=25)
        if findings
        else nothing_found("Findings", "There are no findings", report.unread),
        picture(hierarchy(entries, home)),
        table(
            "Pages", _PAGE_COLUMNS, (_page_row(each, referrers) for each in broken_first), page_size=25 if run else 100
        ),
        _others(run) if run else "",
    ]
    return page(f"Crawl of {home}", sections)


def _finding_row(finding: SiteFinding) -> list[Cell | str | int]:
    pages = Cell(finding.page_count, items=finding.pages) if finding.pages else 0
    return [Cell(finding.code, tone="warning"), Cell(finding.url, clickable=True), finding.message, pages]


def _page_row(entry: Entry, referrers: Referrers) -> list[Cell | str | int]:
    if entry.redirect:
        detail = f"{entry.reason} -> {entry.redirect}"
    else:
        detail = "" if entry.status is Status.OK else f"{entry.reason}; found in {entry.parent or 'the start'}"
    first = referrers.first.get(entry.url, [])[
        : MOST_REFERRERS if entry.status is not Status.OK or len(referrers.first) < _MANY_PAGES else _FEW_REFERRERS
    ]
    linked = Cell(referrers.count(entry.url), items=first) if first else 0
    status = Cell(entry.status.value, tone=TONES[entry.status])
    return [status, Cell(entry.url, detail, clickable=True), entry.title, entry.depth, entry.links, linked]
