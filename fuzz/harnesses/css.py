"""The CSS reader."""

from fuzz.invariants import check_document

INPUTS = ("css",)


def check(case):
    check_document(case, "css")
