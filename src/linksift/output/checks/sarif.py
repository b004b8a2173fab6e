"""SARIF 2.1.0, for code scanning: a result for each place of a link that needs attention."""

import os
import re
from typing import Any, TextIO
from urllib.parse import quote

from linksift import __version__
from linksift.checking.results import CheckResult, Status, source_of
from linksift.checking.run import NEEDS_ATTENTION, Run
from linksift.model import Link
from linksift.net.targets import strict_uri
from linksift.output import safe
from linksift.output.checks.wording import explanation, level, project_path
from linksift.output.json import write_json
from linksift.sources import is_url
from linksift.urls.resolver import parse_url

_DESCRIPTIONS = {
    Status.DEAD: "The link leads nowhere.",
    Status.UNSURE: "The link could not be confirmed.",
    Status.MOVED: "The link has moved permanently.",
}


def write(out: TextIO, run: Run) -> None:
    """Write the whole log."""
    rules = [{"id": f"{status}-link", "shortDescription": {"text": text}} for status, text in _DESCRIPTIONS.items()]
    sarif_run = {
        "tool": {"driver": {"name": "linksift", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(result, link, run) for result in run.having(*NEEDS_ATTENTION) for link in result.places],
    }
    write_json(
        out, {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [sarif_run]}
    )


def _result(result: CheckResult, link: Link, run: Run) -> dict[str, Any]:
    # In a message, [text](target) would be a link.
    message = re.sub(r"[\\\[\]]", r"\\\g<0>", safe.terminal(f"{result.url}: {explanation(result, run)}"))
    # And {0} would be a placeholder.
    message = message.replace("{", "{{").replace("}", "}}")
    entry: dict[str, Any] = {
        "ruleId": f"{result.status}-link",
        "level": level(result, run),
        "message": {"text": message},
        "locations": [{"physicalLocation": _location(link)}],
    }
    if run.baseline and result.status is not Status.MOVED:
        entry["baselineState"] = "unchanged" if run.is_known(result) else "new"
    return entry


def _location(link: Link) -> dict[str, Any]:
    source = source_of(link) or "-"
    uri = (
        strict_uri(parse_url(source) or source) if is_url(source) else quote(os.fsencode(project_path(link) or source))
    )
    region = {"region": {"startLine": link.line, "startColumn": link.column}} if link.line else {}
    return {"artifactLocation": {"uri": uri}, **region}
