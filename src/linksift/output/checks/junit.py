"""JUnit XML, as the schema of Jenkins has it: a test case for each URL, under the first file that uses it."""

import re
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from linksift.checking.results import CheckResult, Status, source_of
from linksift.checking.run import Run
from linksift.output import safe
from linksift.output.checks.wording import explanation
from linksift.output.listings import place_of


def write(out: TextIO, run: Run) -> None:
    """What fails the run is a failure. Any other link that is not known to work counts as skipped."""
    suite = Element("testsuite")
    suite.extend([_case(result, run) for result in run.ranked()])
    counts = {"tests": str(len(suite)), "failures": str(len(suite.findall("*/failure"))), "errors": "0"}
    suites = Element("testsuites", {"name": "linksift check", **counts})
    suite.attrib.update(suites.attrib, skipped=str(len(suite.findall("*/skipped"))))
    suites.append(suite)
    indent(suites)
    out.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(suites, encoding="unicode")}\n')


def _case(result: CheckResult, run: Run) -> Element:
    first = result.places[0]
    case = Element("testcase", classname=_text(source_of(first) or "links"), name=_text(result.url))
    message = _text(f"{result.status}: {explanation(result, run)}")
    if run.fails(result):
        failure = SubElement(case, "failure", type=result.status.value, message=message)
        failure.text = "\n".join(_text(place_of(link)) for link in result.places)
    elif result.status is Status.MOVED:
        SubElement(case, "system-out").text = message
    elif result.status is not Status.OK:
        SubElement(case, "skipped", message=message)
    return case


def _text(text: str) -> str:
    """XML has no way to write control characters, or these two."""
    return re.sub("[\ufffe\uffff]", "\ufffd", safe.terminal(text))
