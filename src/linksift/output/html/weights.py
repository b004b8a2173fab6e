"""The report of `weigh`."""

from linksift.jobs.weigh import WeightReport
from linksift.output.html.checks import TONES
from linksift.output.html.shell import Cell, Column, Tone, Total, bar_chart, page, table, totals, verdict, warnings
from linksift.output.weights import MAY_LOAD_MORE, heaviest, size_text, verdict_of
from linksift.output.writer import Writer
from linksift.weighing.results import Load

_COLUMNS = (
    Column("Status", "badge", filter=True),
    Column("URL", "url"),
    Column("Kind", "label", filter=True),
    Column("Host", "label", filter=True),
    Column("Party", "label", filter=True),
    Column("CDN", "label"),
    Column("Bytes", "number"),
)


class Page(Writer):
    def close(self, report: WeightReport) -> None:
        is_within = report.budget is not None
        tone: Tone = "bad" if report.is_over_budget else "warning" if report.unread else "good" if is_within else "note"
        foreign = sum(each.bytes for each in report.resources if each.third_party)
        figures = [
            Total("Transferred", size_text(report.total)),
            Total("From third parties", size_text(foreign)),
            Total("Requests", len(report.resources)),
            Total("Hosts", len(report.bytes_by("host"))),
        ]
        files = {
            each.url.partition("://")[2].removeprefix(report.title.split("/")[2]): each.bytes
            for each in report.resources
        }
        sections = [
            verdict(f"{verdict_of(report)}.", tone),
            totals(figures),
            warnings("Not weighed", [*report.unread, *[MAY_LOAD_MORE] * report.may_load_more]),
            bar_chart("By kind", report.bytes_by("kind"), filters="Kind", shown=size_text),
            bar_chart("By host", report.bytes_by("host"), filters="Host", shown=size_text),
            bar_chart("Heaviest", files, shown=size_text),
            table("Resources", _COLUMNS, map(_row, heaviest(report))),
        ]
        self.out.write(page(f"Weight of {report.title}", sections))


def _row(load: Load) -> list[Cell | str | int | None]:
    url = Cell(load.url, "" if load.code == 200 else load.reason, clickable=True)
    party = "third" if load.third_party else "first"
    return [Cell(load.status.value, tone=TONES[load.status]), url, load.kind, load.host, party, load.cdn, load.bytes]
