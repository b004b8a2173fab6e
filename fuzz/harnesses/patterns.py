"""The regular expressions of a `.lycheeignore`."""

from importlib import import_module

from fuzz import twin

INPUTS = ("patterns",)
PACKAGES = ("linksift.checking",)


def check(case):
    twin.agreed(lambda library: _translated(library, case.text))


def _translated(library, source):
    try:
        return import_module("linksift.checking.rust_regex").compile_rust(source).pattern
    except library.OptionError as error:
        return str(error)
