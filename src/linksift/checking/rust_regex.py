"""Translate a regular expression of Rust's `regex` crate for `re`, to tell whether it is found in a line of ASCII.

https://docs.rs/regex/latest/regex/#syntax

Each class and each letter in any case becomes a set of ASCII characters, so `re` needs no flag and no Unicode table.
"""

import operator
import re
import string
import unicodedata

from linksift.errors import OptionError

Characters = frozenset[str]

_ASCII = frozenset(map(chr, range(128)))
_VISIBLE = frozenset(map(chr, range(0x21, 0x7F)))
_POSIX = {
    "alnum": frozenset(string.ascii_letters + string.digits),
    "alpha": frozenset(string.ascii_letters),
    "ascii": _ASCII,
    "blank": frozenset(" \t"),
    "cntrl": _ASCII - _VISIBLE - {" "},
    "digit": frozenset(string.digits),
    "graph": _VISIBLE,
    "lower": frozenset(string.ascii_lowercase),
    "print": _VISIBLE | {" "},
    "punct": frozenset(string.punctuation),
    "space": frozenset(string.whitespace),
    "upper": frozenset(string.ascii_uppercase),
    "word": frozenset(string.ascii_letters + string.digits + "_"),
    "xdigit": frozenset(string.hexdigits),
}
_PERL = {"d": "digit", "s": "space", "w": "word"}
_PROPERTIES = {
    **dict.fromkeys(("alpha", "alphabetic", "latin", "latn", "letter"), "alpha"),
    **dict.fromkeys(("lower", "lowercase", "lowercaseletter"), "lower"),
    **dict.fromkeys(("upper", "uppercase", "uppercaseletter"), "upper"),
    **dict.fromkeys(("decimalnumber", "digit", "number"), "digit"),
    **dict.fromkeys(("any", "ascii"), "ascii"),
    **dict.fromkeys(("space", "whitespace"), "space"),
}
_CATEGORY = r"c[cfno]?|l[lmotu]?|m[cen]?|n[dlo]?|p[cdefios]?|s[ckmo]?|z[lps]?"
_CONTROLS = dict(zip("afnrtv", "\a\f\n\r\t\v", strict=True))
_ASSERTIONS = {
    **dict.fromkeys(("^", r"\A"), r"\A"),
    **dict.fromkeys(("$", r"\z"), r"\Z"),
    **dict.fromkeys((r"\b{start}", r"\<"), r"\b(?=\w)"),
    **dict.fromkeys((r"\b{end}", r"\>"), r"\b(?!\w)"),
    r"\b{start-half}": r"(?<!\w)",
    r"\b{end-half}": r"(?!\w)",
    r"\b": r"\b",
    r"\B": r"\B",
}
_ASSERTION = "|".join(map(re.escape, _ASSERTIONS))
_SET_OPERATORS = {"&&": operator.and_, "--": operator.sub, "~~": operator.xor}


def compile_rust(source: str) -> re.Pattern[str]:
    """Return the pattern to `search` with. Raise `OptionError` if `source` is not valid, or is beyond this."""
    try:
        reader = _Reader(source)
        translated = reader.branches()
        if reader.take(r"\)"):
            raise OptionError("a ) closes no group")
        return re.compile(translated)
    except (re.error, OverflowError) as error:
        raise OptionError(getattr(error, "msg", str(error))) from None
    except RecursionError:
        raise OptionError("it is nested too deeply") from None


class _Reader:
    def __init__(self, source: str) -> None:
        self._source = source
        self._at = 0
        self._flags: set[str] = set()
        self._depth = 0

    def take(self, token: str) -> re.Match[str] | None:
        """Pass over `token` if that comes next."""
        if "x" in self._flags and (blank := re.compile(r"\s*(?:#.*)?").match(self._source, self._at)):
            self._at = blank.end()
        found = re.compile(token, re.DOTALL).match(self._source, self._at)
        self._at = found.end() if found else self._at
        return found

    def branches(self) -> str:
        """Translate up to the end of the group."""
        branches = [self._sequence()]
        while self.take(r"\|"):
            branches.append(self._sequence())
        return "|".join(branches)

    def _sequence(self) -> str:
        items: list[str] = []
        while not self.take(r"(?=[|)]|\Z)"):
            if flags := self.take(r"\(\?([a-zA-Z-]+)\)"):
                self._set_flags(flags[1])
                continue
            item = self._atom()
            # Here `a++` repeats `a+`. Whether a repetition is lazy does not change what is found.
            while count := self.take(r"([*+?]|\{\s*\d+\s*(?:,\s*\d*\s*)?\})\??"):
                item = (item if len(item) == 1 else f"(?:{item})") + "".join(count[1].split())
            # A search needs no `.*` at its start, and with one it takes quadratic time.
            if items or self._depth or item != ".*":
                items.append(item)
        return "".join(items)

    def _atom(self) -> str:
        if found := self.take(_ASSERTION):
            return _ASSERTIONS[found[0]]
        if self.take(r"\."):
            return "."
        if self.take(r"\("):
            return self._group()
        if self.take(r"\{"):
            raise OptionError(r"a { must begin a count such as {2,5}; write \{ for the character")
        if found := self.take(r"[*+?]"):
            raise OptionError(f"{found[0]} has nothing to repeat; write .* for any text")
        members = self._class() if self.take(r"\[") else self._named_class()
        members = self._in_any_case(frozenset(self._character())) if members is None else members
        written = re.escape("".join(sorted(members)))
        return written if len(members) == 1 else f"[{written}]" if members else "(?!)"

    def _group(self) -> str:
        outer = set(self._flags)
        if self.take(r"\?<?[=!]"):
            raise OptionError("lychee's expressions have no look-ahead or look-behind")
        if flags := self.take(r"\?([a-zA-Z-]*):"):
            self._set_flags(flags[1])
        elif not self.take(r"\?P?<[^\W\d][\w.\[\]]*>") and self.take(r"\?"):
            raise OptionError("(? must begin flags or the name of a group")
        self._depth += 1
        inside = self.branches()
        if not self.take(r"\)"):
            raise OptionError("a ( is never closed")
        self._depth -= 1
        self._flags = outer
        return f"(?:{inside})"

    def _set_flags(self, written: str) -> None:
        on, _, off = written.partition("-")
        if unknown := set(on + off) - set("imsxuRU"):
            raise OptionError(f"there is no flag {min(unknown)}")
        self._flags = (self._flags | set(on)) - set(off)

    def _class(self) -> Characters:
        is_negated = bool(self.take(r"\^"))
        first = self.take(r"-+|\]")
        members = self._union(set(first[0] if first else ""))
        while found := self.take("|".join(_SET_OPERATORS)):
            members = _SET_OPERATORS[found[0]](members, self._union(set()))
        if not self.take(r"\]"):
            raise OptionError("a [ is never closed")
        return _ASCII - members if is_negated else members

    def _union(self, members: set[str]) -> Characters:
        while not self.take(r"(?=\]|&&|--|~~|\Z)"):
            if found := self.take(rf"\[:(\^?)({'|'.join(_POSIX)}):\]"):
                members |= self._signed(_POSIX[found[2]], bool(found[1]))
            elif self.take(r"\["):
                members |= self._class()
            elif (named := self._named_class()) is not None:
                members |= named
            else:
                low = self._character()
                high = self._character() if self.take(r"-(?![\]-])") else low
                if high < low:
                    raise OptionError(f"the range {low}-{high} runs backwards")
                members |= {each for each in _ASCII if low <= each <= high}
        return self._in_any_case(frozenset(members))

    def _named_class(self) -> Characters | None:
        if found := self.take(r"\\([dswDSW])"):
            return self._signed(_POSIX[_PERL[found[1].lower()]], found[1].isupper())
        if found := self.take(r"\\([pP])(?:\{([^}]*)\}|(\w))"):
            return self._signed(_with_property(found[2] or found[3] or ""), found[1] == "P")
        return None

    def _character(self) -> str:
        if found := self.take(r"(?a)\\([xuU]\{[\da-fA-F]+\}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8})"):
            return chr(min(int(found[1][1:].strip("{}"), 16), 0x10FFFF))
        if found := self.take(r"\\([afnrtv])"):
            return _CONTROLS[found[1]]
        if found := self.take(r"\\[^a-zA-Z0-9<>]|[^\\]"):
            return found[0][-1]
        rest = self._source[self._at : self._at + 2]
        raise OptionError(f"{rest} is no escape in lychee's expressions" if rest else "a [ is never closed")

    def _signed(self, members: Characters, is_negated: bool) -> Characters:
        members = self._in_any_case(members)
        return _ASCII - members if is_negated else members

    def _in_any_case(self, members: Characters) -> Characters:
        return members | {each.swapcase() for each in members & _ASCII} if "i" in self._flags else members


def _with_property(written: str) -> Characters:
    name = re.sub(r"^(?:gc|generalcategory|sc|script)[=:]", "", re.sub(r"[\s_-]", "", written.lower()))
    if name in _PROPERTIES:
        return _POSIX[_PROPERTIES[name]]
    if re.fullmatch(_CATEGORY, name):
        return frozenset(each for each in _ASCII if unicodedata.category(each).lower().startswith(name))
    raise OptionError(rf"linksift does not know \p{{{written}}}; a URL is ASCII, so write a class such as [a-z]")
