"""Judge whether a name with no scheme is meant as an address: `example.ch`, but not `setup.py` or `self.id`."""

from linksift import lazy
from linksift.formats.text import characters, hosts
from linksift.formats.text.known_sites import KNOWN_SITES
from linksift.formats.text.vocabulary import (
    CLASSIC_TLDS,
    CODE_NAMESPACES,
    COMMON_NAMES,
    COMMON_TLDS,
    CUE_WORDS,
    FILE_EXTENSIONS,
    FILE_TLDS,
    PRODUCTS,
    REGISTRY_LABELS,
    REVERSED_ROOTS,
    WORD_TLDS,
)
from linksift.native import search
from linksift.native.classes import LOWER_CASE, all_but, class_table

LOWER = 1
UPPER = 2
IN_LABEL = 4
_CLASSES = class_table({LOWER: LOWER_CASE, UPPER: LOWER_CASE.upper(), IN_LABEL: all_but(b".")})

REACH = 120
"""How many bytes of the line on either side are looked at."""

_PORT_AND_PATH = lazy.pattern(rb"(?::\d+)?/(?:[A-Za-z@~#?\x80-\xff][^\s/]{0,80}|\d+[A-Za-z/-]|\d{3}|(?=[\s\"'>)]|\Z))")
_BEFORE_IN_PROSE = lazy.pattern(rb"[(\[<\"'*_]*+(?:\Z|[\s\x00,;|\x80-\xff])")  # Read backwards.
_AFTER_IN_PROSE = lazy.pattern(rb"(?::\d+)?[)\]>\"'*_.,;:!?]*(?:[\s\x00,;|\x80-\xff]|\Z)")
_STATEMENT = lazy.pattern(
    rb"\s*(?:from \S+ import|import|return|using|package)\s"
    rb"|\s+(?:if|elif|for|while|assert|with|del|yield|raise|and|or)\s"
)
# A call, an index, a block, an assignment, the end of a statement, or `&&`.
_OPERATOR = lazy.pattern(rb"[(\[{=;&](?:(?<=[\w\])][(\[])|(?<={)|(?<==)[\s>]|(?<=;)\s*\Z|(?<=&)&)")


class BareDomain:
    """A name with a real top-level domain, written at `start:end`."""

    def __init__(self, data: bytes, start: int, end: int) -> None:
        self.data = data
        self.start = start
        self.end = end
        self.name = search.cut(data, start, end).lower()
        self._split(self.name)

    def _split(self, name: bytes) -> None:
        last = search.skip_back(name, 0, len(name), _CLASSES, IN_LABEL)
        owner = search.skip_back(name, 0, last - 1, _CLASSES, IN_LABEL)
        self.has_subdomain = owner > 0
        self.tld = search.cut(name, last, len(name))
        self.owner = search.cut(name, owner, last - 1 if last else len(name) - 1)
        self.first = search.cut(name, 0, search.find(name, 0, last, ord("."))) if owner else self.owner

    def is_likely(self) -> bool:
        """Tell whether a writer who used this name here more likely meant a domain than anything else."""
        if self.tld in CLASSIC_TLDS:
            return self.first not in (b"self", b"this") or self.has_subdomain
        if self.tld[0] >= 0x80 or self.tld.startswith(b"xn--"):
            # Not a numbered heading, such as `1.公司`.
            return len(self.owner) > 1 and not self.owner.isdigit()
        if not self._has_case_of_domain() or self._is_name_in_code():
            return False
        if self.has_subdomain and len(self.tld) == 2 and self.owner in REGISTRY_LABELS:
            return True
        if self._has_path():
            return self.tld not in WORD_TLDS or self._previous() in b"\"'/" or not self._is_on_line_of_code()
        return not self._is_used_as_code() and self._is_likely_alone()

    def _is_likely_alone(self) -> bool:
        if len(self.owner) < 3 and self.owner.isdigit():
            return False
        looks_like_variable = len(self.owner) < 3 or self.first in COMMON_NAMES or self.owner in COMMON_NAMES
        if self.tld in COMMON_TLDS:
            return not looks_like_variable or self._is_quoted() or self._is_in_prose()
        if self._follows_cue_word():
            return True
        if (self.owner + b"." + self.tld if self.has_subdomain else self.name) in KNOWN_SITES:
            return self._is_in_prose()
        if looks_like_variable or self.tld in FILE_TLDS or self.tld in WORD_TLDS:
            return False
        return self.name.count(b".") < 3 and self.owner not in FILE_EXTENSIONS and self._is_in_prose()

    def _has_case_of_domain(self) -> bool:
        """Tell whether the case is not that of a new sentence (`done.It`), a constant or a name in camel case."""
        data, start, end = self.data, self.start, self.end
        if _has_case(data, end - len(self.tld), UPPER):
            return self.tld in COMMON_TLDS and data[start:end].isupper()
        hump = search.skip(data, start, end, _CLASSES, LOWER)
        return hump - start < 2 or not _has_case(data, hump, UPPER)

    def _is_name_in_code(self) -> bool:
        # A hyphen may be a minus: `width-self.top`.
        operand = search.skip_back(self.first, 0, len(self.first), _CLASSES, LOWER)
        is_subtracted = characters.byte(self.first, operand - 1) == ord("-")
        if (self.first[operand:] if is_subtracted else self.first) in CODE_NAMESPACES or self.name in PRODUCTS:
            return True
        if self.first in REVERSED_ROOTS and self.has_subdomain:
            return True
        return search.find(self.data, self.start, self.end, ord("_")) < self.end

    def _has_path(self) -> bool:
        """Tell whether a path follows, and not a divisor or a second file as in `setup.py/setup.cfg`."""
        path = characters.byte(self.data, self.end) in b":/" and _PORT_AND_PATH.match(self.data, self.end)
        if not path:
            return False
        _, dot, extension = path[0].rstrip(b".,;:)").rpartition(b".")
        return not (dot and self.tld not in COMMON_TLDS and (hosts.is_tld(extension) or extension in FILE_EXTENSIONS))

    def _is_used_as_code(self) -> bool:
        """Tell whether the name is called, indexed, assigned to or compared."""
        data, at = self.data, self.end
        if characters.byte(data, at) in b"([":
            return True
        at += characters.byte(data, at) == ord(" ")
        at += characters.byte(data, at) in b"-+*|&!<>:"
        return characters.byte(data, at) == ord("=")

    def _previous(self) -> int:
        return characters.byte(self.data, self.start - 1)

    def _follows_cue_word(self) -> bool:
        data = self.data
        end = self.start - (self._previous() == ord(" "))
        end -= characters.byte(data, end - 1) == ord(":")
        return search.cut(data, search.skip_back(data, 0, end, _CLASSES, LOWER | UPPER), end).lower() in CUE_WORDS

    def _is_quoted(self) -> bool:
        return self._previous() in b"\"'" and self._previous() == characters.byte(self.data, self.end)

    def _is_in_prose(self) -> bool:
        before = search.cut(self.data, self.start - 8, self.start)
        if not (_BEFORE_IN_PROSE.match(before[::-1]) and _AFTER_IN_PROSE.match(self.data, self.end)):
            return False
        return not self._is_on_line_of_code()

    def _is_on_line_of_code(self) -> bool:
        data = self.data
        start, end = characters.line_start(data, self.start, REACH), characters.line_end(data, self.end, REACH)
        mark = search.find6(data, start, end, ord("("), ord("["), ord("{"), ord("="), ord(";"), ord("&"))
        return bool(_STATEMENT.match(data, start, end) or (mark < end and _OPERATOR.search(data, mark, end)))


def _has_case(data: bytes, at: int, case: int) -> bool:
    return search.skip(data, at, at + 1, _CLASSES, case) > at
