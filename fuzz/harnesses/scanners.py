"""All the compiled code in one run, for the sanitizer."""

from fuzz.harnesses import resolver
from fuzz.invariants import check_document

INPUTS = ("html", "css", "text", "urls")


def check(case):
    format = case.choose(INPUTS)
    if format == "urls":
        resolver.check(case)
    else:
        check_document(case, format)
