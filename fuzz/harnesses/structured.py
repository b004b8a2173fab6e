"""The XML, JSON, JSON Lines and Markdown readers."""

from fuzz.invariants import check_document
from fuzz.streams import check_stream

INPUTS = ("xml", "json", "jsonl", "markdown")


def check(case):
    format = case.choose(INPUTS)
    check_document(case, format)
    if format == "jsonl":
        check_stream(case, format)
