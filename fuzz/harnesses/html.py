"""The HTML reader."""

from fuzz.invariants import check_document

INPUTS = ("html",)


def check(case):
    check_document(case, "html")
