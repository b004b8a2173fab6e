"""All the compiled readers and detection in one run, for the sanitizer."""

from fuzz import twin
from fuzz.harnesses import resolver
from fuzz.invariants import check_document, outcome

INPUTS = ("html", "css", "text", "urls", "xml", "json", "markdown")


def check(case):
    format = case.choose(INPUTS)
    if format == "urls":
        resolver.check(case)
    else:
        check_document(case, format)
        twin.agreed(lambda library: outcome(library, case.data, **case.options))
