"""Work out the edits that give one link a new URL: by writing all of it, or by changing pieces of what stands there."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote_to_bytes

from linksift import lazy
from linksift.editing.splicing import Edit, can_hold
from linksift.editing.templates import span_in_document
from linksift.errors import RewriteError
from linksift.model.link import Link, escape_for, whole_text
from linksift.native import search
from linksift.urls.resolver import parse_url, trim

_OTHER_ESCAPES = r"\\+u[dD][89abAB]\w\w\\+u\w{4}|\\+u[0-9A-Fa-f]{4}|\\[0-9A-Fa-f]{1,6} ?|\\[nrt]"
# One character, escaped any number of times, as in HTML inside JSON; and escaped once.
_NESTED_ESCAPE = lazy.pattern(rf"(?:&|\\+u0026)(?:amp;)*(?:#?\w+;)?|{_OTHER_ESCAPES}")
_ESCAPE = lazy.pattern(rf"&#?\w+;|{_OTHER_ESCAPES}")
# Backslashes, doubled quotes, brackets, and the breaks in a wrapped URL.
_STANDS_FOR_NOTHING = "\\\"'<> \t\r\n"


class Replacement:
    """`edits` make the link at `start:end` read as `url`."""

    def __init__(self, link: Link, url: str, start: int, end: int, edits: list[Edit]) -> None:
        self.link = link
        self.url = url
        self.start = start
        self.end = end
        self.edits = edits

    def __lt__(self, other: "Replacement") -> bool:
        """In the order of the document, and each before those that lie inside it."""
        return self.start < other.start or (self.start == other.start and self.end > other.end)

    def is_met_by(self, link: Link) -> bool:
        """Tell whether a link that is now found in its place is right."""
        return link.raw == self.url or not _meanings(self.url).isdisjoint(_meanings(link.raw))

    def must_be_found(self) -> bool:
        """What is no web URL need not be found again at all."""
        return (parse_url(self.url) or "").startswith("http")


def _meanings(url: str) -> set[bytes]:
    """A place may percent-encode what it cannot hold, in the URL as it was given or as it is parsed."""
    forms = (re.sub("[\t\n\r]", "", trim(url)), parse_url(url) or url)
    return {unquote_to_bytes(form.encode("utf-8", "replace")).replace(b"\\", b"/") for form in forms}


def is_relative(link: Link) -> bool:
    """Tell whether a link's `url` owes something to the base. `www.example.com` in prose does not."""
    written = trim(link.raw)
    if not link.absolute or written.startswith(("/", "\\")):
        return True
    return all(link.url != parse_url(scheme + written) for scheme in ("", "https://", "mailto:"))


def replacement_for(link: Link, url: str | None, encoding: str | None) -> Replacement | None:
    """Write `url` in the place of a link. Return None if that changes nothing, or raise `RewriteError`."""
    if not isinstance(url, str | None):
        raise TypeError(f"change must return a str or None, not {type(url).__name__}")
    if url is None or url in (link.raw, trim(link.raw)) or (url == link.url and not is_relative(link)):
        return None
    url = str.__str__(url)  # Compiled code takes no subclass.
    start, end = _span(link)
    if "\0" in url:  # It is written as `%00`, which the URL parser would no longer strip from the ends.
        url = trim(url)
    try:
        written = escape_for(link, url)
        if not can_hold(encoding, written):
            written = escape_for(link, _in_ascii(url))
    except RewriteError as error:
        raise RewriteError(f"line {link.line}, column {link.column}: {error.cause}", link.source) from None
    return Replacement(link, url, start, end, [Edit(start, end, written)])


def replacement_in_pieces(link: Link, url: str, pieces: list[Edit]) -> Replacement | None:
    """Make `url` of `link.raw` by edits that need no escaping, and keep the rest as it is spelled. None if unclear."""
    start, end = _span(link)
    text = whole_text(link)
    first, last = span_in_document(link)
    written = search.cut(text.utf8, first, last).decode("utf-8", "surrogateescape")
    places, raw = None, link.raw
    if written != raw and (places := _places(raw, pieces[-1].end, written)) is None:
        return None
    edits = []
    for each in pieces:
        before, through = _size_before(written, places, each.start), _size_before(written, places, each.end)
        edits.append(Edit(text.start(first + before), text.end(first + through), each.text))
    return Replacement(link, url, start, end, edits)


def _size_before(written: str, places: list[int] | None, at: int) -> int:
    """Return how many bytes of UTF-8 are written for the first `at` characters of a link."""
    count = at if places is None else places[at]
    return count if written.isascii() else len(written[:count].encode("utf-8", "surrogateescape"))


def _places(raw: str, count: int, written: str) -> list[int] | None:
    """Return the offset in `written` of the start of `raw`, and of the end of each of its first `count` characters."""
    for escape in (_NESTED_ESCAPE, _ESCAPE):
        at = int(written[:1] in ("<", '"', "'") and written[:1] != raw[:1])
        places = [at]
        while len(places) <= count and at < len(written):
            index = len(places) - 1
            found = escape.match(written, at)
            if found and (escape is _ESCAPE or not raw.startswith(found[0], index)):
                places.append(at := found.end())
            elif written[at] == raw[index]:
                places.append(at := at + 1)
            elif written[at] in _STANDS_FOR_NOTHING:
                at += 1
            else:
                break
        if len(places) > count:
            return places
    return None


def _span(link: Link) -> tuple[int, int]:
    start, end = link.start, link.end
    if start is None or end is None:
        raise RewriteError(f"{link.url} lies in a packed part of the document and cannot be rewritten", link.source)
    return start, end


def _in_ascii(url: str) -> str:
    """Return the same URL as the URL Standard writes it: the host in Punycode, the rest percent-encoded."""
    try:
        return parse_url(url) or re.sub(r"[^\x00-\x7f]+", lambda found: quote(found[0]), url)
    except UnicodeError:
        raise RewriteError(f"{url!r} holds a lone surrogate, which no document can") from None


def apart(replacements: Iterable[Replacement]) -> list[Replacement]:
    """Put replacements in order. A link that is replaced takes along the links written inside it."""
    kept: list[Replacement] = []
    last = None
    for each in sorted(replacements):
        if last is None or each.start >= last.end:
            kept.append(last := each)
        elif each.end > last.end or ((each.start, each.end) == (last.start, last.end) and each.edits != last.edits):
            raise RewriteError(f"two links overlap at offset {each.start}, and their new URLs differ")
    return kept
