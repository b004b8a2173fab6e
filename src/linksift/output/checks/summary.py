"""For people: what needs attention, with `file:line:column` for each place, and the counts."""

from collections import Counter
from typing import TextIO

from linksift.checking.results import CheckResult, Status
from linksift.checking.run import NEEDS_ATTENTION, Run
from linksift.output import safe
from linksift.output.checks.wording import explanation, tally
from linksift.output.listings import place_of

_COLOURS = {Status.DEAD: "31", Status.UNSURE: "33", Status.MOVED: "36", Status.OK: "32", Status.SKIPPED: "2"}
_INDENT = " " * 9


def write(out: TextIO, run: Run, *, colour: bool = False, verbose: bool = False) -> None:
    """`verbose` lists every URL; otherwise good ones are only counted, and skipped ones counted by reason."""
    listed = run.ranked() if verbose else [each for each in run.having(*NEEDS_ATTENTION) if not run.is_known(each)]
    out.writelines(_entry(result, run, colour) for result in listed)
    if not verbose:
        reasons = Counter([result.reason for result in run.results if result.status is Status.SKIPPED])
        for reason, count in sorted(reasons.items(), key=lambda item: (-item[1], item[0])):
            out.write(f"{_label(Status.SKIPPED, colour)}{count:,} x {safe.terminal(reason)}\n")
        out.write("\n" if reasons else "")
    out.write(tally(run) + "\n")


def _entry(result: CheckResult, run: Run, colour: bool) -> str:
    details = [explanation(result, run), *dict.fromkeys(map(place_of, result.places))]
    lines = "".join(f"{_INDENT}{safe.terminal(detail)}\n" for detail in details if detail)
    return f"{_label(result.status, colour)}{safe.url_line(result.url)}\n{lines}\n"


def _label(status: Status, colour: bool) -> str:
    label = status.ljust(len(_INDENT))
    return f"\x1b[1;{_COLOURS[status]}m{label}\x1b[0m" if colour else label
