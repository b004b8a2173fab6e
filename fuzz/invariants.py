"""What must hold for the links of any document. The first item of a message names the rule."""

import re
from itertools import pairwise

import linksift
from fuzz import twin
from linksift.urls.resolver import trim

_POSITIONS = ("start", "end")
_LINE_BREAK = re.compile("\r\n|\r|\n")
_NEEDS_NO_UNESCAPING = re.compile(r"(?!hxxp|fxp)[a-z0-9:/.?=#-]+")


def outcome(library, data, **options):
    """Return all that `parse` says, as plain values. Any error but a `LinksiftError` is a finding."""
    try:
        document = library.parse(data, **options)
    except library.LinksiftError as error:
        return {"links": [], "error": str(error)}
    about = {name: getattr(document, name) for name in ("base", "title", "meta", "problems")}
    return {"links": [link.as_dict() for link in document.links], **about}


def check_document(case, format):
    """Hold one document to every rule: as the bytes that came, as a `str`, and encoded again."""
    options = {"format": format, **case.options}
    as_given = twin.agreed(lambda library: outcome(library, case.data, encoding=case.encoding, **options))
    check_spans(as_given["links"], len(case.data))

    as_text = outcome(linksift, case.text, **options)
    check_spans(as_text["links"], len(case.text))
    check_places(as_text["links"], case.text)
    if "error" not in as_text:
        alone = [link.as_dict() for link in linksift.extract(case.text, **options)]
        assert alone == as_text["links"], ("extract and parse differ", alone, as_text["links"])

    data, encoding = (case.text.encode(), "utf-8") if format == "rtf" else case.encoded(case.text)
    if not data.startswith((b"\x1f\x8b", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"\0\0\xfe\xff")):
        check_same(as_text, outcome(linksift, data, encoding=encoding, **options), case.text, data, encoding)


def check_spans(links, size):
    """Spans are in range, not empty, and in order."""
    spans = [(link["start"], link["end"]) for link in _placed(links)]
    assert all(0 <= start < end <= size for start, end in spans), ("a span is empty or out of range", spans)
    assert all(one[0] <= following[0] for one, following in pairwise(spans)), ("spans are out of order", spans)


def check_places(links, text):
    """Line and column say the same as `start`, and a span with no escape in it is `raw`."""
    for link in _placed(links):
        lines = _LINE_BREAK.split(text[: link["start"]])
        assert (link["line"], link["column"]) == (len(lines), len(lines[-1]) + 1), ("wrong line or column", link)
        written = text[link["start"] : link["end"]]
        is_plain = _NEEDS_NO_UNESCAPING.fullmatch(written)
        assert not is_plain or written == trim(link["raw"]), ("wrong span", link, written)


def check_same(as_text, as_bytes, text, data, encoding):
    """A `str` and its bytes give the same, and their offsets are the same places."""
    assert _without_positions(as_text) == _without_positions(as_bytes), ("str and bytes differ", as_text, as_bytes)
    for in_text, in_bytes in zip(_placed(as_text["links"]), _placed(as_bytes["links"]), strict=True):
        for name in _POSITIONS:
            before = data[: in_bytes[name]].decode(encoding, "replace")
            assert before == text[: in_text[name]], ("str and bytes differ in an offset", in_text, in_bytes)


def _placed(links):
    return [link for link in links if link["start"] is not None]


def _without_positions(found):
    return {**found, "links": [{**link, **dict.fromkeys(_POSITIONS)} for link in found["links"]]}
