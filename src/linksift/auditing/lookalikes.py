"""Tell which known domain a host imitates: by look-alike letters (UTS #39), typos or added words."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cache, lru_cache
from importlib.resources import files
from os.path import commonprefix
from typing import NamedTuple

from linksift.auditing.known_hosts import LURES, ORDINARY_NAMES
from linksift.urls.parts import LONGEST_DOMAIN, is_ip_address, site_of, suffix_list

# The shorter a name, the more honest names resemble it by chance. It needs this many letters to be recognised:
_MIN_FOR_TYPO = 5  # with ASCII lookalikes, or with letters swapped or doubled
_MIN_AS_WORD = 6  # between hyphens or dots, or with any one letter wrong
_MIN_AS_SUBSTRING = 8  # inside a longer word, or with another first letter

_SEPARATOR = re.compile(r"[._-]+")

_LONGEST_LABEL = 63
_LONGEST_OPENING = 4

# Alike in an address bar, though Unicode's table does not pair them with ASCII.
_NEARLY_ALIKE = str.maketrans("вкмнптшщчьъԋβεκμτχωþðĸᴀʙᴅᴇɢʜᴊᴋʟᴍɴᴘʀᴛ", "bkmhntwwybbhbekutxwpdkabdeghjklmnprt")
# Alike within ASCII. A host has no case, so paypaI.com arrives as paypai.com.
_ASCII_ALIKE = (("0", "o"), ("1", "l"), ("i", "l"), ("rn", "m"), ("vv", "w"))

# A letter's Unicode name begins with its script, except for these.
_SCRIPT_NAMES = {"CJK": "Han", "IDEOGRAPHIC": "Han", "KATAKANA-HIRAGANA": "Katakana"}
_WRITTEN_TOGETHER = (
    {"Latin", "Han", "Hiragana", "Katakana"},
    {"Latin", "Han", "Hangul"},
    {"Latin", "Han", "Bopomofo"},
)
_SUFFIXES_WHERE_CYRILLIC_IS_USUAL = {"bg", "by", "kg", "kz", "mk", "mn", "rs", "ru", "su", "ua", "uz"}


class Imitation(NamedTuple):
    """`how` completes "goes to HOST, which ..."; its `{}` stands for `domain`."""

    how: str
    domain: str
    detail: str = ""
    """Which letters differ, as in `, with 1 for l`."""


class _Host(NamedTuple):
    """`login.example.co.uk` has the `name` `example`, and the `words` `login` and `example` as skeletons."""

    site: str
    name: str
    words: list[str]
    letters: str


@lru_cache(maxsize=1)  # One host is compared with several sets of domains in a row.
def _split(host: str) -> _Host:
    site = site_of(host)
    name, _, suffix = to_unicode(site).partition(".")
    front = to_unicode(host[-LONGEST_DOMAIN:]).removesuffix(f".{suffix}")
    return _Host(site, name, _SEPARATOR.split(skeleton(front)), to_unicode(host[-LONGEST_DOMAIN:]))


class KnownDomains:
    """Domains that may be imitated, indexed so that their number does not slow a look-up."""

    def __init__(self, domains: Iterable[str]) -> None:
        self._by_skeleton: dict[str, _Host] = {}
        self._by_words: dict[str, _Host] = {}
        self._by_omission: dict[str, list[_Host]] = {}
        names = (domain for domain in domains if not is_ip_address(domain))
        self._sites = {site_of(name) for name in names if suffix_list().is_private(name)}
        for original in map(_split, sorted(self._sites)):
            self._by_skeleton.setdefault("".join(original.words), original)
            self._by_words.setdefault(_SEPARATOR.sub(".", skeleton(to_unicode(original.site))), original)
            for variant in _omissions(original.name):
                self._by_omission.setdefault(variant, []).append(original)
        self._opening = min(_LONGEST_OPENING, min(map(len, self._by_skeleton), default=_LONGEST_OPENING))
        self._by_opening: dict[str, list[str]] = {}
        for name in self._by_skeleton:
            self._by_opening.setdefault(name[: self._opening], []).append(name)
        self._lures = frozenset(map(skeleton, LURES))
        self._longest = max(map(len, self._by_words), default=0)

    def __contains__(self, site: str) -> bool:
        return site in self._sites

    def may_be_named_in(self, host: str) -> bool:
        """Rule out most hosts quickly: they are ASCII, and have the skeleton of no known name in them."""
        if "xn--" in host or not host.isascii() or len(host) > LONGEST_DOMAIN:
            return True
        letters = skeleton(host).replace(".", "").replace("-", "").replace("_", "")
        return _has_any(letters, self._by_opening, self._opening)

    def forged_by(self, host: str) -> Imitation | None:
        """Find a sure imitation: a homoglyph, the whole domain in front of another, or a lure."""
        if not self.may_be_named_in(host):
            return None
        parts = _split(host)
        return self._homoglyph(parts) or self._embedding(parts) or self._lure(parts)

    def resembled_by(self, host: str) -> Imitation | None:
        """Find a resemblance that may be chance. It is therefore only tried against the user's trusted domains."""
        parts = _split(host)
        return (
            self._same_name(parts)
            or self._typo(parts)
            or (self._extra_words(parts) if self.may_be_named_in(host) else None)
        )

    def _homoglyph(self, host: _Host) -> Imitation | None:
        original = self._by_skeleton.get(_SEPARATOR.sub("", skeleton(host.name)))
        if original is None or original.name.replace("-", "") == host.name.replace("-", ""):
            return None
        if host.name.isascii() and original.name.isascii() and len(original.name) < _MIN_FOR_TYPO:
            return None
        return Imitation("looks like {}", original.site, _swaps(host.name, original.name))

    def _embedding(self, host: _Host) -> Imitation | None:
        for run in self._runs(host.words, "."):
            if original := self._by_words.get(run):
                if (
                    to_unicode(original.site) in _SEPARATOR.sub(".", host.letters)
                    or to_unicode(original.site) in host.letters
                ):
                    return Imitation("has {} in its name but is another site", original.site)
                return Imitation("has an imitation of {} in its name", original.site, _swaps_among(host, original))
        return None

    def _lure(self, host: _Host) -> Imitation | None:
        has_lure = not self._lures.isdisjoint(host.words)
        for word in host.words:
            names = [word] if has_lure else []
            names += [word.removeprefix(lure) for lure in self._lures if word.startswith(lure)]
            names += [word.removesuffix(lure) for lure in self._lures if word.endswith(lure)]
            for name in sorted(names):
                original = self._by_skeleton.get(name)
                if original and original.name != host.name and original.name not in ORDINARY_NAMES:
                    return Imitation("borrows the name of {}", original.site, _swaps_among(host, original))
        return None

    def _same_name(self, host: _Host) -> Imitation | None:
        for original in self._by_omission.get(host.name, ()):
            if original.name == host.name:
                return Imitation("is the name of {} under another suffix", original.site)
        return None

    def _typo(self, host: _Host) -> Imitation | None:
        for variant in _omissions(host.name[:LONGEST_DOMAIN]):
            for original in self._by_omission.get(variant, ()):
                if host.name != original.name and _is_typo(host.name, original.name):
                    return Imitation("is one slip away from {}", original.site, _swaps(host.name, original.name))
        return None

    def _extra_words(self, host: _Host) -> Imitation | None:
        for pieces, shortest in ((host.words, _MIN_AS_WORD), (list("".join(host.words)), _MIN_AS_SUBSTRING)):
            for run in self._runs(pieces, ""):
                if (original := self._by_skeleton.get(run)) and len(original.name) >= shortest:
                    return Imitation("borrows the name of {}", original.site)
        return None

    def _runs(self, pieces: list[str], joint: str) -> Iterator[str]:
        """Yield each run of neighbouring pieces that is short enough to be an original."""
        for start in range(len(pieces)):
            for end in range(start + 1, len(pieces) + 1):
                run = joint.join(pieces[start:end])
                if len(run) > self._longest:
                    break
                yield run


def _has_any(text: str, by_opening: dict[str, list[str]], size: int) -> bool:
    """Tell whether a text holds any of the names, which are filed under their first `size` letters."""
    for at in range(len(text) - size + 1):
        names = by_opening.get(text[at : at + size])
        if names is not None and text.startswith(tuple(names), at):
            return True
    return False


def _swaps_among(host: _Host, original: _Host) -> str:
    """Like `_swaps`, for the word of a host that passes for the original's name."""
    twins = (word for word in _SEPARATOR.split(host.letters) if skeleton(word) == skeleton(original.name))
    return _swaps(next(twins, original.name), original.name)


def _swaps(name: str, original: str) -> str:
    """Say how a name differs from the original, as in `, with rn for m`."""
    if name != original and sorted(name) == sorted(original):
        return ", with letters swapped"
    changes = []
    for change, start, end, own_start, own_end in SequenceMatcher(None, original, name).get_opcodes():
        old, new = original[start:end], name[own_start:own_end]
        script = "" if new.isascii() else "".join(f"{each} " for each in _scripts(new) - {"Latin"})
        if change != "equal":
            changes.append(f"{script}{new} for {old}" if old and new else f"{new} added" if new else f"{old} left out")
    return f", with {' and '.join(dict.fromkeys(changes))}" if changes else ""


def _omissions(name: str) -> list[str]:
    """Return a name, whole and less each letter. Two names one edit apart share one of these."""
    return [name] + [name[:at] + name[at + 1 :] for at in range(len(name))]


def _is_typo(name: str, original: str) -> bool:
    """Tell whether two different names are one edit apart, and the original is long enough for that to count."""
    at = len(commonprefix((name, original)))  # noqa: RUF071 (letter by letter is meant)
    shorter, longer = sorted((name[at:], original[at:]), key=len)
    is_doubling = longer[1:] == shorter and name[:at].endswith(longer[0])
    is_swap = len(shorter) > 1 and longer == shorter[1] + shorter[0] + shorter[2:]
    if is_doubling or is_swap:
        return len(original) >= _MIN_FOR_TYPO
    if shorter.isdigit() and longer.isdigit():  # Siblings: channel4 and channel5.
        return False
    return longer[1:] in (shorter, shorter[1:]) and len(original) >= (_MIN_AS_WORD if at else _MIN_AS_SUBSTRING)


def to_unicode(host: str) -> str:
    """Return a host with its `xn--` labels decoded."""
    return ".".join(map(_decoded, host.split("."))) if "xn--" in host else host


def display_host(host: str) -> str:
    """Return a host for a message. One that is not ASCII is followed by its punycode."""
    letters = to_unicode(host)
    return host if letters == host else f"{letters} ({host})"


def skeleton(name: str) -> str:
    """Return what is equal for two Unicode names that look alike."""
    if not name.isascii():
        bare = "".join([c for c in unicodedata.normalize("NFD", name) if unicodedata.category(c) not in ("Mn", "Cf")])
        name = bare.translate(_confusables()).translate(_NEARLY_ALIKE)
    for written, seen in _ASCII_ALIKE:
        name = name.replace(written, seen)
    return name


def mixed_scripts(host: str) -> list[str]:
    """Return the scripts of the first label that mixes ones that do not belong together."""
    for label in to_unicode(host).split("."):
        scripts = set() if label.isascii() else _scripts(label)
        if len(scripts) > 1 and not any(scripts <= together for together in _WRITTEN_TOGETHER):
            return sorted(scripts, key=lambda script: (script != "Latin", script))
    return []


def latin_disguise(host: str) -> str | None:
    """Return the Latin name that a host passes for, if a label is wholly of Latin-looking Cyrillic letters."""
    *labels, suffix = to_unicode(host).split(".")
    if not suffix.isascii() or suffix in _SUFFIXES_WHERE_CYRILLIC_IS_USUAL:
        return None
    for label in labels:
        latin = label.replace("ӏ", "l").translate(_confusables())
        if not label.isascii() and _scripts(label) == {"Cyrillic"} and re.fullmatch("[a-z-]{3,}", latin):
            return to_unicode(host).replace(label, latin)
    return None


def _decoded(label: str) -> str:
    if label.startswith("xn--") and len(label) <= _LONGEST_LABEL:
        with suppress(UnicodeError):
            return label[4:].encode().decode("punycode")
    return label


def _scripts(label: str) -> set[str]:
    words = {unicodedata.name(c, "").partition(" ")[0] for c in label if unicodedata.category(c) in ("Ll", "Lo", "Lu")}
    return {_SCRIPT_NAMES.get(word, word.title()) for word in words if word}


@cache
def _confusables() -> dict[int, str]:
    lines = files("linksift.auditing").joinpath("confusables.txt").read_text("utf-8").splitlines()
    rows = (line.split() for line in lines if not line.startswith("#"))
    return {int(point, 16): prototype for prototype, *points in rows for point in points}
