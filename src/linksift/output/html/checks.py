"""The reports of `check` and `crawl`."""

from collections import Counter
from collections.abc import Sequence

from linksift.checking.results import NEEDS_ATTENTION, CheckResult, Status
from linksift.jobs.check import CheckReport
from linksift.jobs.crawl import CrawlReport
from linksift.model import Link
from linksift.net.targets import WEB_PREFIXES
from linksift.output.checks import explanation, shown_url
from linksift.output.crawls import BROKEN, Entry, Tree, hierarchy
from linksift.output.html.shell import (
    Cell,
    Column,
    Tone,
    Total,
    as_text,
    bar_chart,
    not_read,
    nothing_found,
    page,
    paragraph,
    section,
    table,
    totals,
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


class CheckPage(Writer):
    def close(self, report: CheckReport) -> None:
        title = f"{'Partial link' if report.partial else 'Link'} check of {report.title}"
        self.out.write(page(title, [not_read(report.unread), *_check_sections(report)]))


def _check_sections(report: CheckReport) -> list[str]:
    """Return the report's sections, for this page or a larger one."""
    counts = report.counts()
    wanting = report.having(*NEEDS_ATTENTION)
    rest = report.having(Status.OK, Status.SKIPPED)
    # Whoever mends a link needs each of its places; for the rest, the first will do.
    rows = [_row(each, link) for each in wanting for link in {place_of(link): link for link in each.places}.values()]
    return [
        totals(
            Total("OK" if status is Status.OK else status.capitalize(), counts[status], tone)
            for status, tone in TONES.items()
        ),
        bar_chart("Hosts that need attention", Counter(map(_host, wanting))),
        table("Needs attention", _COLUMNS, rows)
        if rows
        else nothing_found("Needs attention", "No link is dead, unsure or moved", report.unread),
        table("Other links", _COLUMNS, (_row(each, each.places[0]) for each in rest)) if rest else "",
    ]


def _row(result: CheckResult, link: Link) -> list[Cell | str | int]:
    url = Cell(shown_url(result, link), explanation(result, link), clickable=result.status is not Status.SKIPPED)
    return [Cell(result.status.value, tone=TONES[result.status]), url, _host(result), place_of(link), result.uses]


def _host(result: CheckResult) -> str:
    return host_of(result.url) if result.url.startswith(WEB_PREFIXES) else "(no host)"


_PAGE_COLUMNS = (
    Column("Status", "badge", filter=True),
    Column("URL", "url"),
    Column("Title"),
    Column("Depth", "number", filter=True),
    Column("Links", "number"),
)


class CrawlPage(Tree):
    def close(self, report: CrawlReport) -> None:
        self.out.write(_page(self.rows, report))


def _page(entries: Sequence[Entry], report: CrawlReport) -> str:
    home, run, warnings = report.title, report.check, map(str, report.problems)
    figures = [
        Total("Pages", len(entries)),
        Total("Indexable", sum(entry.indexable for entry in entries)),
        Total("Redirects", sum(entry.redirect is not None for entry in entries)),
        Total("Broken", sum(entry.status in BROKEN for entry in entries), "bad"),
        Total("Greatest depth", max((entry.depth for entry in entries), default=0)),
    ]
    notes = "".join(f'<p class="saying warning">{as_text(warning)}</p>' for warning in warnings)
    broken_first = sorted(entries, key=lambda entry: entry.status not in BROKEN)
    sections = [
        totals(figures),
        section("Warnings", notes) if notes else "",
        picture(hierarchy(entries, home)),
        table("Pages", _PAGE_COLUMNS, map(_page_row, broken_first), page_size=25 if run else 100),
    ]
    if run:
        sections += [paragraph("Link check", "Every link on these pages, wherever it leads."), *_check_sections(run)]
    return page(f"Crawl of {home}", sections)


def _page_row(entry: Entry) -> list[Cell | str | int]:
    if entry.redirect:
        detail = f"{entry.reason} -> {entry.redirect}"
    else:
        detail = "" if entry.status is Status.OK else f"{entry.reason}; found in {entry.parent or 'the start'}"
    status = Cell(entry.status.value, tone=TONES[entry.status])
    return [status, Cell(entry.url, detail, clickable=True), entry.title, entry.depth, entry.links]
