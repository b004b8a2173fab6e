"""The HTML report."""

from collections.abc import Sequence
from typing import TextIO

from linksift.checking.results import Status
from linksift.checking.run import Run
from linksift.output.checks import html as checks
from linksift.output.crawls.entries import BROKEN, Entry
from linksift.output.crawls.hierarchy import hierarchy
from linksift.output.crawls.picture import picture
from linksift.output.report import Cell, Column, Total, page, paragraph, table, totals
from linksift.output.report.shell import as_text, section

_COLUMNS = (
    Column("Status", "badge", filter=True),
    Column("URL", "url"),
    Column("Title"),
    Column("Depth", "number", filter=True),
    Column("Links", "number"),
)


def write_report(out: TextIO, entries: Sequence[Entry], home: str, warnings: Sequence[str], run: Run | None) -> None:
    """Write the whole page. `warnings` say what the crawl left out, and `run` is the check of its links."""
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
        table("Pages", _COLUMNS, map(_row, broken_first), page_size=25 if run else 100),
    ]
    if run:
        sections += [paragraph("Link check", "Every link on these pages, wherever it leads."), *checks.sections(run)]
    out.write(page(f"Crawl of {home}", sections))


def _row(entry: Entry) -> list[Cell | str | int]:
    if entry.redirect:
        detail = f"{entry.reason} -> {entry.redirect}"
    else:
        detail = "" if entry.status is Status.OK else f"{entry.reason}; found in {entry.parent or 'the start'}"
    status = Cell(entry.status.value, tone=checks.TONES[entry.status])
    return [status, Cell(entry.url, detail, clickable=True), entry.title, entry.depth, entry.links]
