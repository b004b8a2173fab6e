"""The words and paths that the writers have in common."""

import os

from linksift.checking.results import CheckResult, Status
from linksift.checking.run import NEEDS_ATTENTION, Run
from linksift.model import Link
from linksift.sources import is_url


def explanation(result: CheckResult, run: Run) -> str:
    """Return the reason, with where redirects lead and whether the baseline knows of it."""
    leads_to = result.replacement or result.final_url
    redirected = f" -> {leads_to}" if leads_to else ""
    return f"{result.reason}{redirected}{' (in the baseline)' if run.is_known(result) else ''}"


def tally(run: Run) -> str:
    """Return `12 URLs: 1 dead, 11 ok`."""
    counts = run.counts()
    parts = [
        f"{counts[status]:,} {status}" for status in (*NEEDS_ATTENTION, Status.OK, Status.SKIPPED) if counts[status]
    ]
    known = sum(map(run.is_known, run.results)) if run.baseline else 0
    total = f"{len(run.results):,} URL{'' if len(run.results) == 1 else 's'}"
    return f"{total}: {', '.join(parts)}{f'; {known:,} in the baseline' if known else ''}" if parts else "No links"


def level(result: CheckResult, run: Run) -> str:
    """Return SARIF's level for a result that needs attention: `error` if it fails the run, `warning` or `note`."""
    return "error" if run.fails(result) else "note" if result.status is Status.MOVED else "warning"


def project_path(link: Link) -> str | None:
    """Return a link's file as CI services want it: from the current folder, with forward slashes."""
    if not link.source or is_url(link.source) or not os.path.lexists(link.source):
        return None
    try:
        return os.path.relpath(link.source).replace(os.sep, "/")
    except ValueError:  # It is on another drive.
        return link.source
