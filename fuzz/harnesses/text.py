"""Plain and delimited text, whole and as a stream."""

from fuzz.invariants import check_document
from fuzz.streams import check_stream

INPUTS = ("text", "csv")


def check(case):
    format = case.choose(INPUTS)
    check_document(case, format)
    check_stream(case, format)
