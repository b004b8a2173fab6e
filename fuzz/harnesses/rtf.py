"""The RTF reader."""

from fuzz.invariants import check_document

INPUTS = ("rtf",)


def check(case):
    check_document(case, "rtf")
