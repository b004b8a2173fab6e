"""Judge whether the first word of a line is the rest of the URL that ends the line before."""

import re
from typing import NamedTuple

from linksift.formats.text import vocabulary
from linksift.formats.text.tlds import is_private, is_tld

CLASSIC_TLDS = {word.decode() for word in vocabulary.CLASSIC_TLDS}
FILE_EXTENSIONS = {word.decode() for word in vocabulary.FILE_EXTENSIONS}
SMALL_WORDS = {word.decode() for word in vocabulary.SMALL_WORDS}

LINES_OF_EVIDENCE = 4
NARROWEST_MARGIN = 30
USUAL_MARGINS = frozenset((60, 64, 65, 68, 70, 72, 74, 75, 76, 78, 79, 80))
# Lines set in a proportional font differ this much in their number of characters.
RAGGEDNESS = 0.8

_PUNCTUATION = ".,;:!?)]}'\"”’»*"
_ONLY_HOST = re.compile(r"(?:[a-z]+:/?/?)?([^/?#]*)", re.IGNORECASE)
_HOST_OF_PIECE = re.compile(r"[\w.-]*")
_OWN_ADDRESS = re.compile(r"[(\[]?(?:[a-z][a-z0-9+.-]*://|www\.|mailto:|tel:|[\w.+-]+@[\w-]+\.)", re.IGNORECASE)
# What begins a line of its own: a bullet, a rule, a number of a list or a note, a date, a time, a label.
_OWN_LINE = re.compile(
    r"[^\w/]+|//.*|[(\[].*|\d{1,3}[.)]|\w[.)]|[\w-]+:|(?:\w\.){2,},?"
    r"|(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{2,4})(?:T.*|\W*)|\d\d?:\d\d.*"
)
_WORDS = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")
_ALTERNATIVES = re.compile(r"and/or|s?he/s?he|his/her|w/o?|[A-Z]{1,4}/[A-Z]{1,4}|n/a|24/7")
_NUMBER = re.compile(r"[$€£]?\d[\d,.]*(?:%|st|nd|rd|th|s)?")
_FIRST_WORD = re.compile(r"[\s>]*(\S*)")


class Break(NamedTuple):
    """A line break after the URL `head`, and the `piece` that begins the next line."""

    head: str
    piece: str
    line: str
    next_line: str
    above: bytes

    def widths_above(self) -> list[int]:
        """Return the widths of the lines above, the nearest first."""
        nearest = self.above.splitlines()[: -LINES_OF_EVIDENCE - 1 : -1]
        return [len(line.decode("utf-8", "replace").rstrip()) for line in nearest]


def continues(cut: Break) -> bool:
    """Tell whether the piece belongs to the URL. In doubt it does not."""
    word = cut.piece.rstrip(_PUNCTUATION)
    if not word or _is_closed(cut.head):
        return False
    if "https".startswith(cut.head):
        return (cut.head + cut.piece).startswith(("http:/", "https:/"))
    if host := _ONLY_HOST.fullmatch(cut.head):
        return _continues_host(host[1], word, cut)
    if _OWN_ADDRESS.match(word):
        return cut.head.endswith("=")
    if cut.head.endswith("_") and word.startswith("("):
        return True
    if _OWN_LINE.fullmatch(cut.piece) or _ALTERNATIVES.fullmatch(word):
        return False
    if cut.head.endswith(("-", "_", "=", "&", "%", "+", "~", "#")):
        fits = cut.head.endswith("_") or not (word.istitle() and word.isalpha())
    else:
        fits = _continues_path(word, cut)
    return fits and _is_full(cut) and not _are_records(cut)


def _is_closed(head: str) -> bool:
    """Tell whether a bracket or a quote of the sentence already ends the URL."""
    bare = head.rstrip(".,;:")
    return bare.endswith(("'", "”", "’", "»", "!")) or any(bare.count(b) > bare.count(a) for a, b in ("()", "[]", "{}"))


def _continues_host(host: str, word: str, cut: Break) -> bool:
    rest = word[: _end_of(_HOST_OF_PIECE.match(word))]
    if not host:
        return word.startswith("/") or "." in rest
    if word.startswith(("/", ":")) and not word.startswith("//"):
        return not host.endswith(".") and _is_full(cut)
    if "://" in word or not _has_tld(host + rest) or rest.istitle():
        return False
    if not _has_tld(host.rstrip(".")):
        return "." in rest or word.lower() not in SMALL_WORDS
    # The host is whole already, so only a country after `example.co.`, or the end of `example.co`, adds to it.
    is_longer_tld = (host + rest).rpartition(".")[2] in CLASSIC_TLDS and "." not in rest and not host.endswith(".")
    is_country = (host.endswith(".") or rest.startswith(".")) and len(rest.strip(".")) == 2
    return _is_full(cut) and (is_longer_tld or (is_country and word.lower() not in SMALL_WORDS))


def _continues_path(word: str, cut: Break) -> bool:
    if word.startswith(("?", "&", "#", "%", "=")):
        return not cut.head.endswith(".")
    if cut.head.endswith("."):
        return _continues_after_stop(word)
    stem, _, extension = cut.head.rpartition(".")
    if f"{extension}{word}".lower() in FILE_EXTENSIONS and stem:
        return True
    if extension.lower() in FILE_EXTENSIONS - {"c", "h"} or _is_own_domain(word):
        return False
    if _NUMBER.fullmatch(word):
        return word.isdigit() and (_is_cut_by_force(word, cut) or (len(word) > 4 and cut.head.endswith("/")))
    if _WORDS.fullmatch(word):
        return _continues_as_word(word, cut)
    return not (cut.head.endswith((",", ";", ":", "?")) and word[0].isupper())


def _continues_after_stop(word: str) -> bool:
    if re.split("[?#]", word)[0] in FILE_EXTENSIONS - SMALL_WORDS:
        return True
    if word[0].isupper() or _WORDS.fullmatch(word) or _is_own_domain(word):
        return False
    return "/" in word or "=" in word or word.count(".") > 1 or (word[0].isdigit() and len(word) > 4)


def _continues_as_word(word: str, cut: Break) -> bool:
    if word[0].isupper() and (word[1:].islower() or word.isupper() or word.istitle()):
        return False
    is_slug = word.count("-") > 1 or sum(letter.isupper() for letter in word[1:]) > 1
    return is_slug or (word not in SMALL_WORDS and cut.head[-1].isalnum() and _is_cut_by_force(word, cut))


def _has_tld(host: str) -> bool:
    owner, _, tld = host.rpartition(".")
    return owner not in ("", "www") and (is_tld(tld.encode()) or (is_private(tld.encode()) and "www." not in owner))


def _is_own_domain(word: str) -> bool:
    owner, _, tld = word.partition("/")[0].rpartition(".")
    return bool(owner) and (tld in CLASSIC_TLDS or tld in ("net", "io"))


def _are_records(cut: Break) -> bool:
    """Tell whether both lines begin alike, as those of a log or a listing do."""
    first, second = (re.sub(r"\d+", "0", _first_word(line)) for line in (cut.line, cut.next_line))
    return first == second and not cut.head.endswith(_first_word(cut.line))


def _first_word(line: str) -> str:
    return line[: _end_of(_FIRST_WORD.match(line))].lstrip(" \t>")


def _end_of(found: re.Match[str] | None) -> int:
    return found.end() if found else 0


def _is_full(cut: Break) -> bool:
    """Tell whether the piece would not have fitted on the line."""
    margin = RAGGEDNESS * max([len(cut.next_line), *cut.widths_above()[:1]])
    return len(cut.line) + len(cut.piece) > max(NARROWEST_MARGIN, margin)


def _is_cut_by_force(word: str, cut: Break) -> bool:
    """Tell whether the line ends exactly at the margin of a wrapper that had to split a word there."""
    width = len(cut.line)
    others = [*cut.widths_above(), len(cut.next_line)]
    if max(others) > width or not (width in USUAL_MARGINS or width in others):
        return False
    return len(cut.head) + len(word) > len(cut.line.lstrip(" \t>")) or cut.widths_above()[:2] == [width, width]
