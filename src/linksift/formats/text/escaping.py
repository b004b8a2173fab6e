"""Write a new URL where an old one stands in prose, so that exactly the new one is found there."""

import re

from linksift import lazy
from linksift.errors import RewriteError
from linksift.formats.text import characters
from linksift.formats.text.normalizing import apply_edits, unescape_edits
from linksift.formats.text.scanner import Scanner
from linksift.formats.text.url_end import QUOTES
from linksift.model.text import Text
from linksift.native import search
from linksift.native.classes import CONTROLS_AND_SPACE, all_but, class_table
from linksift.urls.resolver import trim

REACH = 256
"""How much of the text on either side can change where a link begins or ends."""
LONG_URL = 1024

_ANY_URL = b"https://example.com/"
IN_WORD = 1
_CLASSES = class_table({IN_WORD: all_but(CONTROLS_AND_SPACE)})
_SCHEME_AND_HOST = lazy.pattern(rb"(?:[A-Za-z][A-Za-z0-9+.-]*:(?://[^/?#]*)?)?")
# Here the URL Standard reads a backslash as a slash, which `%5C` would not be.
_WEB_PATH = lazy.pattern(rb"(?i:https?|ftp|wss?):[^?#]*")
# The place around the text may yet percent-encode these, and after a backslash a `%` makes an escape.
_MAY_BE_ENCODED = lazy.pattern(rb"[^\w\\:/.]")


class _SpanScanner(Scanner):
    """Notes only where the address at one place ends."""

    def end_of(self, start: int) -> int:
        """Return where the address that begins at `start` ends, or 0."""
        self._start, self._end = start, 0
        self.scan()
        return self._end

    def found(self, start: int, end: int, url: str) -> None:
        if start == self._start:
            self._end = end


def escape(schemes: frozenset[str], data: bytes, start: int, end: int, url: str) -> str:
    """Return what to write for `url` in place of `data[start:end]`, or raise `RewriteError`.

    What would end the link or fall off it is percent-encoded. Where the text beside it would still
    run into it, the URL goes between angle brackets.
    """
    before = search.cut(data, search.skip_back(data, start - REACH, start, _CLASSES, IN_WORD), start)
    after = search.cut(data, end, search.skip(data, end, end + REACH, _CLASSES, IN_WORD))
    written = _as_parsers_read(trim(url).encode("utf-8", "replace"))
    if _has_backslash(after):  # An escape after a URL is read as part of it.
        after = apply_edits(Text(_ANY_URL + after), unescape_edits(_ANY_URL + after)).utf8.removeprefix(_ANY_URL)
    if fitted := _fit(schemes, before, written, after):
        return fitted.decode()
    if fitted := _fit(schemes, b"<", written, b">"):
        return f"<{fitted.decode()}>"
    raise RewriteError(f"{url!r} would not be read as a link in plain text, which holds only absolute URLs")


def _as_parsers_read(url: bytes) -> bytes:
    if search.find4(url, 0, len(url), ord("\t"), ord("\n"), ord("\r"), ord("\\")) == len(url):
        return url
    url = url.translate(None, b"\t\n\r")
    path = _leading(_WEB_PATH, url)
    return path.replace(b"\\", b"/") + url[len(path) :]


def _has_backslash(data: bytes) -> bool:
    return search.find(data, 0, len(data), ord("\\")) < len(data)


def _leading(pattern: re.Pattern[bytes], data: bytes) -> bytes:
    found = pattern.match(data)
    return found[0] if found else b""


def _fit(schemes: frozenset[str], before: bytes, url: bytes, after: bytes) -> bytes | None:
    """Encode one character after another, until the link that is found is all of `url` and no more."""
    while True:
        if _has_backslash(url) and any(unescape_edits(_MAY_BE_ENCODED.sub(b"%", url))):
            url = url.replace(b"\\", b"%5C")
        probe = _SpanScanner(before + url + after, "likely", True, schemes)
        length = probe.end_of(len(before)) - len(before)
        if length == len(url):
            return url
        tail = len(_leading(_SCHEME_AND_HOST, url))
        if length <= 0 or length < tail:
            return None
        changed = _encode_terminator(url, length) if length < len(url) else url[:tail] + _encode_openers(url[tail:])
        if changed == url:
            return None
        url = changed


def _encode_terminator(url: bytes, end: int) -> bytes:
    """Encode the character that ends the link at `end`."""
    at = end
    while characters.after(url, at) < len(url) and url[at] in b".:!?":
        at += 1
    if url[at] in b"/#%&=" or characters.is_word(characters.code_at(url, at)):
        # The syntax of a URL cannot be encoded away, except for a reference such as `&lt;`.
        return url[:at] + url[at:].replace(b";", b"%3B", 1) if url[at] == ord("&") else url
    terminator = url[at : characters.after(url, at)]
    # Each change costs another search, so in a very long URL all of the kind change at once.
    return url[:at] + url[at:].replace(terminator, percent_encoded(terminator), 1 if len(url) < LONG_URL else -1)


def _encode_openers(tail: bytes) -> bytes:
    """Encode the brackets and quotes that one in the text after the link could close."""
    for character in set(tail.decode()):
        if characters.is_opening(ord(character)) or character in QUOTES:
            tail = tail.replace(character.encode(), percent_encoded(character.encode()))
    return tail


def percent_encoded(utf8: bytes) -> bytes:
    """Return every byte as `%XX`."""
    return b"".join([b"%%%02X" % byte for byte in utf8])
