"""The settings, templates and pages of a docs site, as its layout reads them. One file of a test site is the input."""

import os
import tempfile
from pathlib import Path

from fuzz import twin
from tests.checking.layouts.oracle import MARK, SITES, Site

INPUTS = ()
PACKAGES = ("linksift.checking", "linksift.jobs")

_SITES = [Site(name) for name in SITES]
# The header's last two bytes choose the site and its file.
BINARY_SEEDS = [
    bytes((0, 0, choice, number)) + MARK.sub("", text).encode()
    for choice, site in enumerate(_SITES)
    for number, text in enumerate(site.settings["files"].values())
]


def check(case):
    site = case.choose(_SITES)
    names = list(site.settings["files"])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        site.write(folder)
        (folder / ".git").mkdir()
        (folder / names[case.number % len(names)]).write_bytes(case.data)
        twin.agreed(lambda library: _verdicts(library, folder / site.settings["check"]))


def _verdicts(library, folder):
    report = library.check_sources([os.fspath(folder)], offline=True)
    problems = [str(problem) for problem in report.problems]
    assert not any("a bug in linksift" in problem for problem in problems), ("a reader raised something else", problems)
    return [(result.url, result.status.value, result.reason) for result in report.results], problems
