"""WARC, ARC and WAT, and the WACZ and Zstandard around them."""

import io
import zipfile
from functools import partial

import linksift
from fuzz import twin
from fuzz.case import header
from fuzz.invariants import outcome
from tests.formats.archives import every_kind, packed, page, record, wacz, zstd_packed

INPUTS = ("warc", "arc", "wat")
BINARY_SEEDS = [
    header() + data
    for data in (
        *every_kind().values(),
        wacz({"archive/a.warc": page("a")}, streamed=True, zip64=True),
        wacz({"archive/a.warc": page("a")}, streamed=True, method=zipfile.ZIP_DEFLATED),
    )
]

_LIMITS = {"document_size": 2**20, "unpacked_size": 2**22}
_PACKINGS = (
    packed,
    zstd_packed,
    lambda data: wacz({"archive/a.warc": data}),
    lambda data: wacz({"archive/a.warc": data}, streamed=True),
    lambda data: wacz({"archive/a.warc": data}, streamed=True, method=zipfile.ZIP_DEFLATED),
)


def check(case):
    data = case.data
    if case.choose(INPUTS) == "wat":
        data = record(data, type="metadata", content_type="application/json")
    options = {"format": "warc", **case.options}
    whole = twin.agreed(partial(_parsed, data, options))
    urls, problems, error = _streamed(data, options)
    assert not any("could not be read (" in each for each in problems), ("a reader raised something else", problems)
    if error is None and "error" not in whole:
        assert urls == [link["url"] for link in whole["links"]], ("a stream and the whole differ", urls, whole)
    if data.startswith((b"WARC/", b"filedesc:")):
        repacked = _PACKINGS[case.number % len(_PACKINGS)](data)
        again, _, its_error = _streamed(repacked, options)
        assert (again, bool(its_error)) == (urls, bool(error)), ("packing changed the result", urls, again)
        assert _streamed(repacked[: -1 - case.number], options)[2], ("a cut went unseen", repacked)


def _parsed(data, options, library):
    return outcome(library, data, limits=library.Limits(**_LIMITS), **options)


def _streamed(data, options):
    documents, error = [], None
    try:
        documents.extend(linksift.read(io.BytesIO(data), limits=linksift.Limits(**_LIMITS), **options))
    except linksift.LinksiftError as failure:
        error = failure.cause
    assert documents or error, ("nothing came, and no reason", data)
    urls = [link.url for document in documents for link in document.links]
    return urls, [problem for document in documents for problem in document.problems], error
