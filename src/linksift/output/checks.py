"""The results of a check, for people and as JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import TextIO

from linksift.checking.results import NEEDS_ATTENTION, CheckResult, Status, as_written
from linksift.jobs.check import CheckReport
from linksift.jobs.report import Report, counted
from linksift.model import Link
from linksift.output import safe
from linksift.output.tables import Row, table_writer, write_table
from linksift.output.writer import Style, Writer, place_of

_COLOURS = {Status.DEAD: "1;31", Status.UNSURE: "1;33", Status.MOVED: "1;36", Status.OK: "1;32", Status.SKIPPED: "1;2"}
_INDENT = " " * 9


class Summary(Writer):
    """What needs attention, with each place. Unless `verbose`, good and skipped URLs are only counted."""

    def close(self, report: CheckReport) -> None:
        verbose = self.style.verbose
        listed = report.having() if verbose else [each for each in report.having(*NEEDS_ATTENTION) if not each.known]
        self.out.writelines(map(self._entry, listed))
        if not verbose:
            reasons = Counter([result.reason for result in report.results if result.status is Status.SKIPPED])
            for reason, count in sorted(reasons.items(), key=lambda item: (-item[1], item[0])):
                self.out.write(f"{self._label(Status.SKIPPED)}{count:,} x {safe.terminal(reason)}\n")
            self.out.write("\n" if reasons else "")
        for problem in report.unread:
            label = safe.coloured("unread".ljust(len(_INDENT)), _COLOURS[Status.UNSURE], self.style.colour)
            self.out.write(f"{label}{safe.terminal(str(problem))}\n")
        self.out.write("\n" if report.unread else "")
        if report.layouts:
            self.out.write(safe.terminal(f"Layout: {', '.join(report.layouts)}") + "\n")
        self.out.write(tally(report) + "\n")

    def _entry(self, result: CheckResult) -> str:
        details = [explanation(result), result.wayback and f"a copy may be at {result.wayback}", *places_of(result)]
        lines = "".join(f"{_INDENT}{safe.terminal(detail)}\n" for detail in details if detail)
        return f"{self._label(result.status)}{safe.url_line(shown_url(result))}\n{lines}\n"

    def _label(self, status: Status) -> str:
        return safe.coloured(status.ljust(len(_INDENT)), _COLOURS[status], self.style.colour)


class Json(Writer):
    """An array with a record for each URL, the worst first."""

    def close(self, report: CheckReport) -> None:
        write_table(self.out, self.style, (), [*unread_records(report), *map(CheckResult.as_dict, report.having())])


class JsonLines(Writer):
    """A record for each URL, as the answers come."""

    def __init__(self, out: TextIO, style: Style) -> None:
        super().__init__(out, style)
        self._table = table_writer(out, style, (), CheckResult.as_dict)

    def write_encoded(self, rows: Sequence[CheckResult]) -> None:
        self._table.write(rows)
        if any(result.code is not None for result in rows):  # Local results come too fast for a write each.
            self.out.flush()

    def close(self, report: CheckReport) -> None:
        write_table(self.out, self.style, (), unread_records(report))


def unread_records(report: Report) -> list[Row]:
    """Return what was not read in the shape of an unsure result, so that no reader of the records overlooks it."""
    return [
        CheckResult(each.source or "", Status.UNSURE, each.message, places=(Link("", source=each.source),)).as_dict()
        | {"unread": True}
        for each in report.unread
    ]


def shown_url(result: CheckResult, link: Link | None = None) -> str:
    """Return a link to a local file as it is written in one of its places, and any other as its URL."""
    return (as_written(link or result.places[0]) if result.url.startswith("file:") else "") or result.url


def explanation(result: CheckResult, link: Link | None = None, *, suggests: bool = True) -> str:
    """Return the reason, with where redirects lead, what to write in a place, and whether the baseline knows of it."""
    leads_to = result.replacement or result.final_url
    redirected = f" -> {leads_to}" if leads_to else ""
    suggestion = suggests and suggestion_at(result, link or result.places[0])
    advice = f"; did you mean {suggestion}?" if suggestion else ""
    return f"{result.reason}{redirected}{advice}{' (in the baseline)' if result.known else ''}"


def places_of(result: CheckResult) -> list[str]:
    """Return a line for each place. One that spells a local link differently from the first says how."""
    first, lines = shown_url(result), []
    for link in result.places:
        line, written = place_of(link), shown_url(result, link)
        if written != first:
            suggestion = suggestion_at(result, link)
            line += f" as {written}" + (f"; did you mean {suggestion}?" if suggestion else "")
        lines.append(line)
    more = result.uses - len(result.places)
    return [*dict.fromkeys(lines), *([f"and {counted(more, 'more place')}"] if more > 0 else [])]


def suggestion_at(result: CheckResult, link: Link) -> str:
    """Return what to write at one place of a dead link, or ""."""
    return next((each.written for each in result.suggestions if each.link is link), "")


def tally(report: CheckReport) -> str:
    """Return `12 URLs: 1 dead, 11 ok`."""
    counts = report.counts()
    parts = [
        f"{counts[status]:,} {status}" for status in (*NEEDS_ATTENTION, Status.OK, Status.SKIPPED) if counts[status]
    ]
    known = sum(bool(result.known) for result in report.results)
    total = counted(len(report.results), "URL")
    line = f"{total}: {', '.join(parts)}{f'; {known:,} in the baseline' if known else ''}" if parts else "No links"
    if report.partial:
        return f"Partial results. {line}"
    return f"{line}; {len(report.unread):,} not read" if report.unread else line
