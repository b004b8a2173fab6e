"""Tell which known domain a host imitates."""

import re
from collections.abc import Iterable, Iterator
from os.path import commonprefix
from typing import NamedTuple

from linksift.auditing.known_hosts import LURES, ORDINARY_NAMES
from linksift.auditing.spelling import readable, skeleton
from linksift.urls.domains import LONGEST_DOMAIN
from linksift.urls.parts import is_ip_address, site_of, suffix_list

# The shorter a name, the more honest names resemble it by chance. It needs this many letters to be recognised:
_FROM_A_SLIP = 5  # with ASCII lookalikes, or with letters swapped or doubled
_AS_A_WORD = 6  # between hyphens or dots, or with any one letter wrong
_ANYWHERE = 8  # inside a longer word, or with another first letter

_LURES = frozenset(map(skeleton, LURES))
_SEPARATOR = re.compile(r"[._-]+")


class Imitation(NamedTuple):
    """`how` completes "goes to HOST, which ..."; its `{}` stands for `domain`."""

    how: str
    domain: str


class _Host(NamedTuple):
    """`login.example.co.uk` has the `name` `example`, and the `words` `login` and `example` as skeletons."""

    site: str
    name: str
    words: list[str]


def _split(host: str) -> _Host:
    site = site_of(host)
    name, _, suffix = readable(site).partition(".")
    front = readable(host[-LONGEST_DOMAIN:]).removesuffix(f".{suffix}")
    return _Host(site, name, _SEPARATOR.split(skeleton(front)))


class Originals:
    """Domains that may be imitated, indexed so that their number does not slow a look-up."""

    def __init__(self, domains: Iterable[str]) -> None:
        self._by_skeleton: dict[str, _Host] = {}
        self._by_words: dict[str, _Host] = {}
        self._by_omission: dict[str, list[_Host]] = {}
        names = (domain for domain in domains if not is_ip_address(domain))
        self._sites = {site_of(name) for name in names if suffix_list().is_private(name)}
        for original in map(_split, sorted(self._sites)):
            self._by_skeleton.setdefault("".join(original.words), original)
            self._by_words.setdefault(_SEPARATOR.sub(".", skeleton(readable(original.site))), original)
            for variant in _omissions(original.name):
                self._by_omission.setdefault(variant, []).append(original)
        self._longest = max(map(len, self._by_words), default=0)

    def __contains__(self, site: str) -> bool:
        return site in self._sites

    def forged_by(self, host: str) -> Imitation | None:
        """Find what no honest host does: a homoglyph, the whole domain in front of another, or a lure."""
        parts = _split(host)
        return self._homoglyph(parts) or self._embedding(parts) or self._lure(parts)

    def resembled_by(self, host: str) -> Imitation | None:
        """Find what a stranger's host may do by chance, so that only the user's own list is judged by it."""
        parts = _split(host)
        return self._same_name(parts) or self._typo(parts) or self._extra_words(parts)

    def _homoglyph(self, host: _Host) -> Imitation | None:
        original = self._by_skeleton.get(_SEPARATOR.sub("", skeleton(host.name)))
        if original is None or original.name.replace("-", "") == host.name.replace("-", ""):
            return None
        if host.name.isascii() and original.name.isascii() and len(original.name) < _FROM_A_SLIP:
            return None
        return Imitation("looks like {}", original.site)

    def _embedding(self, host: _Host) -> Imitation | None:
        for run in self._runs(host.words, "."):
            if original := self._by_words.get(run):
                return Imitation("has {} in its name but is another site", original.site)
        return None

    def _lure(self, host: _Host) -> Imitation | None:
        has_lure = not _LURES.isdisjoint(host.words)
        for word in host.words:
            names = [word] if has_lure else []
            names += [word.removeprefix(lure) for lure in _LURES if word.startswith(lure)]
            names += [word.removesuffix(lure) for lure in _LURES if word.endswith(lure)]
            for name in sorted(names):
                original = self._by_skeleton.get(name)
                if original and original.name != host.name and original.name not in ORDINARY_NAMES:
                    return Imitation("borrows the name of {}", original.site)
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
                    return Imitation("is one slip away from {}", original.site)
        return None

    def _extra_words(self, host: _Host) -> Imitation | None:
        for pieces, shortest in ((host.words, _AS_A_WORD), (list("".join(host.words)), _ANYWHERE)):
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


def _omissions(name: str) -> list[str]:
    """Return a name, whole and less each letter. Two names one edit apart share one of these."""
    return [name, *(name[:at] + name[at + 1 :] for at in range(len(name)))]


def _is_typo(name: str, original: str) -> bool:
    """Tell whether two different names are one edit apart, and the original is long enough for that to count."""
    at = len(commonprefix((name, original)))  # noqa: RUF071 (letter by letter is meant)
    shorter, longer = sorted((name[at:], original[at:]), key=len)
    is_doubling = longer[1:] == shorter and name[:at].endswith(longer[0])
    is_swap = len(shorter) > 1 and longer == shorter[1] + shorter[0] + shorter[2:]
    if is_doubling or is_swap:
        return len(original) >= _FROM_A_SLIP
    if shorter.isdigit() and longer.isdigit():  # Siblings: channel4 and channel5.
        return False
    return longer[1:] in (shorter, shorter[1:]) and len(original) >= (_AS_A_WORD if at else _ANYWHERE)
