"""How a host name looks to a reader: its letters, their scripts, and what they may be taken for (UTS #39)."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from importlib.resources import files

_LONGEST_LABEL = 63

# Alike in an address bar, though Unicode's table does not pair them with ASCII.
_NEARLY_ALIKE = str.maketrans("вкмнптшщчьъԋβεκμτχωþðĸᴀʙᴅᴇɢʜᴊᴋʟᴍɴᴘʀᴛ", "bkmhntwwybbhbekutxwpdkabdeghjklmnprt")
# Alike within ASCII. A host has no case, so paypaI.com arrives as paypai.com.
_ASCII_ALIKE = (("0", "o"), ("1", "l"), ("i", "l"), ("rn", "m"), ("vv", "w"))

# A letter's name begins with its script, but for these.
_SCRIPT_NAMES = {"CJK": "Han", "IDEOGRAPHIC": "Han", "KATAKANA-HIRAGANA": "Katakana"}
_WRITTEN_TOGETHER = (
    {"Latin", "Han", "Hiragana", "Katakana"},
    {"Latin", "Han", "Hangul"},
    {"Latin", "Han", "Bopomofo"},
)
_SUFFIXES_WHERE_CYRILLIC_IS_USUAL = {"bg", "by", "kg", "kz", "mk", "mn", "rs", "ru", "su", "ua", "uz"}


def readable(host: str) -> str:
    """Return a host with its `xn--` labels decoded."""
    return ".".join(map(_decoded, host.split("."))) if "xn--" in host else host


def both_spellings(host: str) -> str:
    """Return a host for a message. One that is not ASCII is followed by the spelling that cannot deceive."""
    letters = readable(host)
    return host if letters == host else f"{letters} ({host})"


def skeleton(name: str) -> str:
    """Return what is equal for two readable names that look alike."""
    if not name.isascii():
        bare = "".join(c for c in unicodedata.normalize("NFD", name) if unicodedata.category(c) not in ("Mn", "Cf"))
        name = bare.translate(_confusables()).translate(_NEARLY_ALIKE)
    for written, seen in _ASCII_ALIKE:
        name = name.replace(written, seen)
    return name


def mixed_scripts(host: str) -> list[str]:
    """Return the scripts of the first label that mixes ones that do not belong together."""
    for label in readable(host).split("."):
        scripts = set() if label.isascii() else _scripts(label)
        if len(scripts) > 1 and not any(scripts <= together for together in _WRITTEN_TOGETHER):
            return sorted(scripts, key=lambda script: (script != "Latin", script))
    return []


def latin_disguise(host: str) -> str | None:
    """Return the Latin name that a host passes for, if a label is wholly of Latin-looking Cyrillic letters."""
    *labels, suffix = readable(host).split(".")
    if not suffix.isascii() or suffix in _SUFFIXES_WHERE_CYRILLIC_IS_USUAL:
        return None
    for label in labels:
        latin = label.replace("ӏ", "l").translate(_confusables())
        if not label.isascii() and _scripts(label) == {"Cyrillic"} and re.fullmatch("[a-z-]{3,}", latin):
            return readable(host).replace(label, latin)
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
