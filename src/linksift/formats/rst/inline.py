"""Inline markup, by the recognition rules of the reStructuredText specification.

As in docutils, the backslash of an escape is first turned into a NUL, which keeps every offset.
"""

import re
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from linksift import lazy

SIMPLE_NAME = r"[^\W_]++(?:[-._+:][^\W_]++)*+"
TITLED = lazy.pattern(r"(?<![^ \n])<(?!\s)((?:\0[<>]|[^<>])++)(?<![\s\0])>\Z")
"""The end of `text <target>`."""

_LONGEST_NAME = 200
_BEFORE = "\"'(<[{-/:"
_AFTER = "\0\\.,;!?-/:\"')>]}"
_PAIRS = frozenset({'""', "''", "()", "<>", "[]", "{}", "«»", "»«", "“”", "„“", "\u2018\u2019", "\uff08\uff09", "「」"})
_ENDS_HERE = rf"(?=[\s{re.escape(_AFTER)}]|[^\x00-\x7f\w]|\Z)"

_ESCAPE = lazy.pattern(r"\\(.?)", re.DOTALL)
_MARK = lazy.pattern(r"\*\*?|``?|_`|__?|\|")
_NAME = lazy.pattern(SIMPLE_NAME)
_ENDS = {
    "*": re.compile(rf"\*(?<![\s\0].){_ENDS_HERE}"),
    "**": re.compile(rf"\*\*(?<![\s\0]..){_ENDS_HERE}"),
    "``": re.compile(rf"``(?<!\s..){_ENDS_HERE}"),
    "_`": re.compile(rf"`(?<![\s\0].){_ENDS_HERE}"),
    "|": re.compile(rf"\|(?<![\s\0].)(?P<marks>_{{0,2}}){_ENDS_HERE}"),
    "`": lazy.regex(rf"`(?<!(?<!\0)[\s\0].)(?::(?P<role>{SIMPLE_NAME}):)?(?P<marks>_{{0,2}}){_ENDS_HERE}"),
}


class Style(Enum):
    TEXT = auto()
    EMPHASIS = auto()
    LITERAL = auto()
    TARGET = auto()
    SUBSTITUTION = auto()
    ROLE = auto()
    PHRASE = auto()
    """A reference between backquotes."""
    WORD = auto()
    """A reference without them."""


_STYLES = {"*": Style.EMPHASIS, "**": Style.EMPHASIS, "``": Style.LITERAL, "_`": Style.TARGET, "|": Style.SUBSTITUTION}


class Span(NamedTuple):
    """What stands between a pair of marks, or between two pairs. A reference ends in one or two `underscores`."""

    style: Style
    start: int
    end: int
    role: str = ""
    underscores: int = 0


def with_nulls(text: str) -> str:
    """Mark the escapes."""
    return _ESCAPE.sub("\0\\1", text) if "\\" in text else text


def unescaped(text: str) -> str:
    """Drop the marks of escapes, and the white space that is escaped."""
    return re.sub("\0[ \n]?", "", text) if "\0" in text else text


def one_line(text: str) -> str:
    """Return marked text as a reader sees it."""
    return " ".join(unescaped(text).split())


def name_key(name: str) -> str:
    """Return what two spellings of one reference name have in common."""
    return " ".join(name.lower().split())


def uri_of(text: str) -> str:
    """Return the URI in marked text, where only escaped white space counts."""
    return " ".join(["".join(part.replace("\0", "").split()) for part in re.split("\0[ \n]", text)])


def spans_of(text: str) -> Iterator[Span]:
    """Yield the markup of a marked text, and the plain text around it."""
    done = resumed = at = 0
    unclosed = set()
    while found := _MARK.search(text, at):
        mark, (start, at) = found[0], found.span()
        if mark in ("_", "__"):
            if (name := _name_before(text, resumed, start) if _can_end(text, at) else start) < start:
                yield Span(Style.TEXT, done, name)
                yield Span(Style.WORD, name, start, "", len(mark))
                done = resumed = at
            continue
        role_start = _role_before(text, resumed, start) if mark == "`" else start
        if at == len(text) or text[at].isspace() or text[start : at + 1] == "||":
            continue
        if role_start == start and not _can_start(text, resumed, start):
            at = start + 1
            continue
        is_quoted = role_start == start > resumed and text[start - 1] + text[at] in _PAIRS
        resumed = at
        end = None if is_quoted or mark in unclosed else _ENDS[mark].search(text, at)
        if end is None and not is_quoted:
            unclosed.add(mark)
        if end and end.start() > at:
            yield Span(Style.TEXT, done, role_start)
            yield _span(mark, text[role_start:start].strip(":"), at, end)
            done = resumed = at = end.end()
    yield Span(Style.TEXT, done, len(text))


def plain_text(written: str) -> str:
    """Return what a reader sees of a title. A substitution gives its name, as it does for the title's id."""
    text, parts = with_nulls(written), []
    for span in spans_of(text):
        part = text[span.start : span.end]
        if span.style is Style.LITERAL:
            part = part.replace("\0", "\\")
        elif (span.role or span.style is Style.PHRASE) and (titled := TITLED.search(part)):
            part = part[: titled.start()].rstrip() or titled[1]
        elif span.role:
            part = part[1:].rpartition(".")[2] if part.startswith("~") else part.removeprefix("!")
            part = f"{span.role.upper()} {part}" if span.role in ("pep", "rfc") else part
        parts.append(part)
    return one_line("".join(parts))


def _span(mark: str, role: str, start: int, end: re.Match[str]) -> Span:
    groups = end.groupdict()
    role, underscores = role or groups.get("role") or "", len(groups.get("marks") or "")
    style = _STYLES.get(mark) or (Style.PHRASE if underscores and not role else Style.ROLE)
    return Span(style, start, end.start(), role.lower(), underscores)


def _can_start(text: str, resumed: int, at: int) -> bool:
    return at == resumed or _is_boundary(text[at - 1], _BEFORE, "Ps")


def _can_end(text: str, at: int) -> bool:
    return at == len(text) or _is_boundary(text[at], _AFTER, "Pe")


def _is_boundary(character: str, marks: str, bracket: str) -> bool:
    if character.isspace() or character in marks:
        return True
    return not character.isascii() and unicodedata.category(character) in (bracket, "Pi", "Pf", "Pd", "Po")


def _name_before(text: str, resumed: int, end: int) -> int:
    """Return the start of the longest simple name that ends at `end` and may start markup; else `end`."""
    name = _NAME.match(text[max(resumed, end - _LONGEST_NAME) : end][::-1])
    starts = range(end - name.end(), end) if name else ()
    return next((start for start in starts if text[start].isalnum() and _can_start(text, resumed, start)), end)


def _role_before(text: str, resumed: int, end: int) -> int:
    """Return the start of the `:role:` that ends at `end`; else `end`."""
    if text[end - 1 : end] != ":":
        return end
    before = text[max(resumed, end - _LONGEST_NAME) : end][::-1]
    name = _NAME.match(before, 1)
    starts = range(max(resumed, end - name.end() - 1), end - 1) if name else ()
    return next((start for start in starts if text[start] == ":" and _can_start(text, resumed, start)), end)
