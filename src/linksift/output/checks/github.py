"""Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request."""

from typing import TextIO

from linksift.checking.run import NEEDS_ATTENTION, Run
from linksift.model import Link
from linksift.output import safe
from linksift.output.checks.wording import explanation, level, project_path, tally
from linksift.output.listings import place_of


def write(out: TextIO, run: Run) -> None:
    """Write a line for each place that needs attention and is not in the baseline, then the counts."""
    for result in run.having(*NEEDS_ATTENTION):
        if run.is_known(result):
            continue
        command = level(result, run).replace("note", "notice")
        for link in result.places:
            properties = {**_position(link), "title": f"{result.status.capitalize()} link"}
            written = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
            where = "" if "line" in properties else f" ({place_of(link)})"
            out.write(f"::{command} {written}::{_data(f'{result.url}: {explanation(result, run)}{where}')}\n")
    out.write(tally(run) + "\n")


def _position(link: Link) -> dict[str, object]:
    path = project_path(link)
    if path is None:
        return {}
    return {"file": path, "line": link.line, "col": link.column} if link.line else {"file": path}


def _data(text: str) -> str:
    return safe.terminal(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
