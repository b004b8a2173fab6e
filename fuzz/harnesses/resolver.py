"""The resolver and its shortcut against ada-url. An input is a URL, and after the separator perhaps a base."""

from functools import partial

import ada_url

from fuzz import twin
from fuzz.case import SEPARATOR

INPUTS = ("urls",)

# A shortcut that looked outside its span would find something to go on with.
_SURROUNDINGS = ((b"", b""), (b"https://", b"//a.b/c"), (b"/.", b"./"), (b"a-", b"-:%2e"))


def check(case):
    value, _, written_base = case.text.partition(SEPARATOR)
    base = _by_ada(written_base) or case.options["base"]
    found = twin.agreed(partial(_resolved, value.encode(), base, case.choose(_SURROUNDINGS)))
    assert found == _by_ada(value, base), ("the resolver and ada-url differ", value, base, found)
    twin.agreed(partial(_resolved, case.data, base, (b"", b"")))


def _resolved(value, base, around, library):
    before, after = around
    resolver = library.urls.resolver.Resolver(base)
    return resolver.resolve_span(before + value + after, len(before), len(before) + len(value))


def _by_ada(value, base=None):
    try:
        return ada_url.normalize_url(value) if base is None else ada_url.join_url(base, value)
    except ValueError:
        return None
