"""A page's weight, for people and as a table."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import fields

from linksift.checking.results import Status
from linksift.jobs.report import counted
from linksift.jobs.weigh import WeightReport
from linksift.output import safe
from linksift.output.tables import pad, width_of, write_table
from linksift.output.writer import Writer
from linksift.weighing.results import Load

MAY_LOAD_MORE = "Its scripts were not run, and may load more; --render runs them."
_MOST_SHOWN = 10


class Summary(Writer):
    """The total, then the totals by kind and by host, and the heaviest files."""

    def close(self, report: WeightReport) -> None:
        self.out.writelines(f"{safe.terminal(line)}\n" for line in _lines(report))


class Table(Writer):
    """A row for each resource."""

    def close(self, report: WeightReport) -> None:
        write_table(self.out, self.style, [each.name for each in fields(Load)], map(Load.as_dict, report.resources))


def size_text(size: int) -> str:
    """Return a size in the units of `--budget`, which are powers of 1024."""
    if size < 1024:
        return f"{size} B"
    return f"{size / 1024:.1f} KiB" if size < 1024**2 else f"{size / 1024**2:,.2f} MiB"


def verdict_of(report: WeightReport) -> str:
    """Return `1.20 MiB in 14 requests`, and what that means for the budget."""
    total = (
        f"{'At least ' * bool(report.unread)}{size_text(report.total)} in {counted(len(report.resources), 'request')}"
    )
    if report.budget is None or (report.unread and not report.is_over_budget):
        return total
    side = "over" if report.is_over_budget else "under"
    return f"{total}: {size_text(abs(report.total - report.budget))} {side} the budget of {size_text(report.budget)}"


def heaviest(report: WeightReport) -> list[Load]:
    """Return all resources, the largest first."""
    return sorted(report.resources, key=lambda each: -each.bytes)


def _lines(report: WeightReport) -> Iterator[str]:
    yield from (report.title, verdict_of(report))
    if report.may_load_more:
        yield MAY_LOAD_MORE
    remarks = {
        each.host: ", ".join(filter(None, ("third party" * each.third_party, each.cdn)))
        for each in sorted(report.resources, key=lambda each: bool(each.cdn))
    }
    for name in ("kind", "host"):
        sizes, counts = report.bytes_by(name), Counter(getattr(each, name) for each in report.resources)
        width = min(max(map(width_of, sizes)), 40)
        yield from ("", f"By {name}")
        for value, size in sizes.most_common():
            remark = remarks[value] if name == "host" else ""
            requests = counted(counts[value], "request")
            yield f"{size_text(size):>11}  {pad(value, width)}  {requests:<12}  {remark}".rstrip()
    yield from ("", "Heaviest")
    yield from (f"{size_text(each.bytes):>11}  {each.url}" for each in heaviest(report)[:_MOST_SHOWN] if each.bytes)
    if failed := [each for each in report.resources if each.status not in (Status.OK, Status.MOVED)]:
        yield from ("", "Not loaded")
        yield from (f"{each.status:>11}  {each.url}  {each.reason}" for each in failed)
