"""The results of one run, and which of them fail it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from linksift.checking.results import CheckResult, Status, source_of

if TYPE_CHECKING:
    from linksift.checking.baseline import Baseline

NEEDS_ATTENTION = (Status.DEAD, Status.UNSURE, Status.MOVED)
"""The worst first."""


@dataclass(kw_only=True)
class Run:
    """What the writers are given."""

    title: str = ""
    strict: bool = False
    baseline: "Baseline | None" = None
    results: list[CheckResult] = field(default_factory=list)

    def is_known(self, result: CheckResult) -> bool:
        """Tell whether the baseline excuses a broken link."""
        return self.baseline is not None and self.baseline.knows(result)

    def fails(self, result: CheckResult) -> bool:
        """Tell whether a result is a reason for exit status 1."""
        broken = result.status is Status.DEAD or (self.strict and result.status is Status.UNSURE)
        return broken and not self.is_known(result)

    def counts(self) -> Counter[Status]:
        """Return the number of URLs by status."""
        return Counter([result.status for result in self.results])

    def having(self, *statuses: Status) -> list[CheckResult]:
        """Return the results of each status in turn, by their first place, whenever their answers came."""
        chosen = [result for result in self.results if result.status in statuses]
        return sorted(chosen, key=lambda result: (statuses.index(result.status), *_first_place(result)))

    def ranked(self) -> list[CheckResult]:
        """Return every result, the worst first."""
        return self.having(*NEEDS_ATTENTION, Status.OK, Status.SKIPPED)

    def record(self, result: CheckResult) -> dict[str, Any]:
        """Return a result for JSON. With a baseline, it has `known` too."""
        return {**result.as_dict(), "known": self.is_known(result)} if self.baseline else result.as_dict()


def _first_place(result: CheckResult) -> tuple[str, int, str]:
    link = result.places[0]
    return source_of(link) or "", link.start or 0, result.url
