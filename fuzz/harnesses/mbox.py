"""A mailbox, whole and as a stream."""

import io

import linksift
from fuzz import twin
from fuzz.invariants import outcome
from fuzz.streams import Trickle

INPUTS = ("mbox",)
PACKAGES = ("linksift.formats.mail",)

# A separator waits for the 8 KiB that follow it, so only a longer mailbox is cut as it streams.
_LONG = 20_000


def check(case):
    data = case.data * (1 + _LONG // (len(case.data) + 200)) if case.number > 250 else case.data
    options = {"format": "mbox", **case.options}
    whole = twin.agreed(lambda library: outcome(library, data, **options))
    try:
        documents = list(linksift.read(io.BufferedReader(Trickle(data, 7 + case.number)), **options))
    except linksift.LinksiftError:
        assert "error" in whole, ("only the stream failed", whole)
        return
    streamed = [link.as_dict() for document in documents for link in document.links]
    assert streamed == whole["links"], ("a stream and the whole differ", streamed, whole)
