"""Judge whether an address runs on after a break, by fonts and margins first and by spelling last."""

import re
from enum import Enum, auto
from typing import NamedTuple

from linksift.formats.pdf import layout, spelling
from linksift.formats.pdf.page import Span

_NARROWEST_COLUMN = 24  # Characters.
_SEPARATOR = re.compile(r"[:/.?=&#_~%-]+")


class Verdict(Enum):
    """What becomes of an address at a break."""

    ENDS = auto()
    RUNS_ON = auto()
    SURELY_RUNS_ON = auto()


class Break(NamedTuple):
    """The end of a line that ends with an address, and the start of the next."""

    head: str
    """The address so far; it stops at `head_word` of `head_line`."""
    head_word: Span
    head_line: Span
    tail: str
    """The first word of the next line: `tail_word` of `tail_line`, with the `rest` of the words after it."""
    tail_word: Span
    rest: list[Span]
    tail_line: Span
    distinct: bool
    """Whether the address has another font or colour than the text before it."""


def judge(at: Break) -> Verdict:
    """Tell whether the address runs on in the next line."""
    head, tail = at.head, at.tail
    if spelling.is_closed(head) or spelling.begins_anew(head, tail) or spelling.is_foreign(tail):
        return Verdict.ENDS
    if spelling.is_unfinished(head) and (spelling.is_address_like(tail) or "." in spelling.bare(tail)):
        return Verdict.SURELY_RUNS_ON
    if not _keeps_style(at.head_word, at.tail_word) or _starts_an_item(at):
        return Verdict.ENDS
    if spelling.completes_host(head, tail):
        return Verdict.SURELY_RUNS_ON
    if spelling.is_unfinished(head):
        return Verdict.ENDS if spelling.is_prose(tail) else Verdict.SURELY_RUNS_ON
    if spelling.stops_after_host(head, tail):
        return Verdict.ENDS
    if spelling.ends_with_file(head) and not re.match(r"[?#/.]\w|(?:gz|l|x)\b", tail):
        return Verdict.ENDS
    return _by_layout(at)


def _by_layout(at: Break) -> Verdict:
    """Judge an address that could well end here."""
    head, tail = at.head, at.tail
    room = layout.room_after(at.head_word, at.tail_line)
    if _would_have_fitted(at, room):
        # Text that is not justified may break earlier than it must, but then the spelling has to be plain.
        is_near = at.tail_word.page is at.head_word.page
        is_plain = spelling.stops_oddly(head) or (is_near and head[-1] == "/" and spelling.is_long_path(tail))
        return Verdict.RUNS_ON if is_plain and not spelling.is_prose(tail) else Verdict.ENDS
    if spelling.stops_oddly(head):
        # A key in base64 ends with `=`, and a sentence may follow it.
        return Verdict.ENDS if head[-1] in "=#+" and spelling.is_prose(tail) and at.rest else Verdict.SURELY_RUNS_ON
    if _is_set_apart(at):
        return Verdict.SURELY_RUNS_ON if spelling.is_address_like(tail) else Verdict.RUNS_ON
    return _by_spelling(at, room)


def _keeps_style(word: Span, following: Span) -> bool:
    """An address has one font and colour, so a full stop or a next word in another is no part of it."""
    inner = word.page.glyph(word.start + max(len(spelling.bare(word.text)) - 1, 0))
    return inner.style == word.last.style == following.first.style and layout.same_size(inner, following.first)


def _starts_an_item(at: Break) -> bool:
    """Tell whether the next line begins a reference, a note or an item of a list."""
    if not (at.rest and spelling.is_label(at.tail)) or spelling.is_unfinished(at.head):
        return False
    if at.distinct and at.tail_word.last.style != at.tail_word.first.style:
        return False
    # The last digits of an address look like a label too.
    return not (at.tail[0].isdigit() and spelling.stops_oddly(at.head))


def _would_have_fitted(at: Break, room: float) -> bool:
    """If the tail had room on the line above, that line was ended on purpose."""
    word = at.tail_word
    unbreakable = len(at.tail.partition("-" if word.page is at.head_word.page else "/")[0]) + 1
    width = word.page.glyph(min(word.start + unbreakable, word.end) - 1).right - word.first.left
    return room > width + word.first.size


def _is_set_apart(at: Break) -> bool:
    """Tell whether the address's own font or colour ends with the tail, or with the line."""
    style = at.tail_word.first.style
    if not at.distinct or (at.head[-1] in ",;" and not at.rest):
        return False
    if at.tail_word.last.style != style or not at.rest:
        return True
    return at.rest[0].first.style != style or bool(_SEPARATOR.fullmatch(at.rest[0].text))


def _by_spelling(at: Break, room: float) -> Verdict:
    """Judge a full line where the fonts tell nothing."""
    head, tail = at.head, at.tail
    if spelling.is_prose(tail) or head[-1] in ",;":
        return Verdict.ENDS
    size = at.head_word.last.size
    # A line is broken inside a run of letters only when it is filled to the edge.
    if head[-1].isalnum() and tail[0].isalnum() and not -0.5 * size < room < 1.1 * size:
        return Verdict.ENDS
    if spelling.is_address_like(tail) or spelling.closes_bracket(head, tail):
        return Verdict.SURELY_RUNS_ON if head[-1] != "." else Verdict.RUNS_ON
    if spelling.completes_word(head, tail, at.head_word.page.text) or _is_last_word_of_address(at):
        return Verdict.RUNS_ON
    return Verdict.ENDS


def _is_last_word_of_address(at: Break) -> bool:
    """Judge a tail that could as well be a word of the text."""
    head, word = at.head, spelling.bare(at.tail)
    if not word.isascii() or not word[:1].isalnum() or (spelling.is_year(word) and at.rest):
        return False
    ends_phrase = word != at.tail or not at.rest or not at.rest[0].text[0].isalnum()
    if head[-1] == ".":
        if word[0].isdigit():
            is_numbered = head[-2].isdigit() and "/" in head and not spelling.is_year(word)
            return is_numbered and (ends_phrase or word[0] == "0")
        return word.islower() and ends_phrase and "/" in head.partition("//")[2] and at.tail[-1] not in ",:"
    if word.istitle() and word.isalpha():
        return head[-1] == "/" and _ends_sentence(at)
    if head[-1] != "/" and (at.head_word.start != at.head_line.start or len(at.head_word.text) < _NARROWEST_COLUMN):
        return False  # A word is cut in two only where it fills the whole line.
    if ends_phrase or spelling.resumes_sentence(at.rest[0].text, after=word):
        return True
    return word.islower() and "-" in word


def _ends_sentence(at: Break) -> bool:
    """Tell whether the tail ends the sentence above, unlike a heading or the author of the next reference."""
    return at.tail.endswith(".") and at.tail_word.first.left >= at.head_line.first.left - 1


def judge_gap(head: str, word: Span, following: Span, distinct: bool) -> Verdict:
    """Tell whether an address runs on after a gap in its line. TeX stretches one around its punctuation."""
    tail = following.text
    if not _keeps_style(word, following):
        return Verdict.ENDS
    if spelling.is_closed(head) or spelling.begins_anew(head, tail):
        return Verdict.ENDS
    gap = (following.first.left - word.last.right) / word.last.size
    if re.search(r"\b(?:https?|ftp)(?::/?)?$", head):
        return Verdict.SURELY_RUNS_ON if tail[0] in ":/" else Verdict.ENDS
    if gap > 1.5 or not word.page.is_guessed_space(word.end):
        return Verdict.ENDS
    if head.endswith("://") and word.text != head and not spelling.is_prose(tail):
        return Verdict.SURELY_RUNS_ON
    at_separator = _SEPARATOR.fullmatch(word.text) or _SEPARATOR.fullmatch(tail)
    is_spaced_out = at_separator and (distinct or word.text != head) and head[-1] + tail[0] not in ("/-", "/.")
    if is_spaced_out and "//" in head:
        return Verdict.RUNS_ON
    if _SEPARATOR.match(tail) or spelling.is_address_like(tail) or (_SEPARATOR.match(head[-1]) and tail.islower()):
        return Verdict.RUNS_ON if gap < (0.3 if distinct else 0.15) and not spelling.is_prose(tail) else Verdict.ENDS
    return Verdict.ENDS
