"""Judge whether a name with no scheme is meant as an address: `example.ch`, but not `setup.py` or `self.id`."""

import re

from linksift.formats.text import lines
from linksift.formats.text import vocabulary as words
from linksift.formats.text.tlds import PRIVATE, is_tld

REACH = 120
"""How much of the line on either side is evidence."""

_PORT_AND_PATH = re.compile(rb"(?::\d+)?/(?:[A-Za-z@~#?\x80-\xff][^\s/]{0,80}|\d+[A-Za-z/-]|\d{3}|(?=[\s\"'>)]|\Z))")
_USED_AS_CODE = re.compile(rb"[(\[]|\s?(?:[-+*|&!<>=:]?=|\+\+)")
_BEFORE_IN_PROSE = re.compile(rb"(?:\A|[\s\x00,;|\x80-\xff])[(\[<\"'*_]*\Z")
_AFTER_IN_PROSE = re.compile(rb"(?::\d+)?[)\]>\"'*_.,;:!?]*(?:[\s\x00,;|\x80-\xff]|\Z)")
_CODE_IN_LINE = re.compile(
    rb"[\w\])][(\[]|\s[-+*|&!<>=]?=+\s|[{}]|;\s*\Z|&&|\|\||=>|\A\s*(?:from \S+ import|import|return|using|package)\s"
    rb"|\A\s+(?:if|elif|for|while|assert|with|del|yield|raise|and|or)\s"
)
_CAMEL_CASE = re.compile(r"\b[a-z]{2,}[A-Z]")
_SCREEN_DENSITY = re.compile(r"[\d.]+x\b")


def is_likely_domain(data: bytes, start: int, end: int) -> bool:
    """Judge the name at `start:end`, which has a real top-level domain."""
    name = data[start:end].decode("utf-8", "replace")
    labels = name.lower().replace("。", ".").split(".")
    tld = labels[-1]
    if tld in words.CLASSIC_TLDS:
        return labels[0] not in ("self", "this") or len(labels) > 2
    if _is_code_name(labels) or not _has_case_of_domain(name):
        return False
    if len(labels) > 2 and len(tld) == 2 and labels[-2] in words.REGISTRY_LABELS:
        return True
    before = data[lines.line_start(data, start, REACH) : start]
    after = data[end : lines.line_end(data, end, REACH)]
    if _has_path(after):
        return tld not in words.WORD_TLDS or before.endswith((b'"', b"'", b"/")) or not _CODE_IN_LINE.search(before)
    return _is_likely_alone(labels, before, after)


def _is_code_name(labels: list[str]) -> bool:
    first = labels[0].rpartition("-")[2]
    if first in words.RECEIVERS or (first in words.REVERSED_ROOTS and len(labels) > 2):
        return True
    return ".".join(labels) in words.PRODUCTS or any("_" in label for label in labels)


def _has_case_of_domain(name: str) -> bool:
    """Tell whether the case is not that of a new sentence (`done.It`), a constant or a name in camel case."""
    owner, _, tld = name.rpartition(".")
    if not tld.isascii() or tld.lower().startswith("xn--"):
        return True
    if name.isupper():
        return tld.lower() in words.COMMON_TLDS
    return tld.islower() and not _CAMEL_CASE.search(owner)


def _has_path(after: bytes) -> bool:
    """Tell whether a path follows, and not a divisor or a second file as in `setup.py/setup.cfg`."""
    path = _PORT_AND_PATH.match(after)
    if path is None:
        return False
    _, dot, extension = path[0].rstrip(b".,;:)").rpartition(b".")
    return not (dot and (is_tld(extension) or extension in (b"cfg", b"toml", b"txt", b"h", b"in")))


def _is_likely_alone(labels: list[str], before: bytes, after: bytes) -> bool:
    owner, tld = labels[-2:]
    if not tld.isascii() or tld.startswith("xn--"):
        # Not a numbered heading, such as `1.公司`.
        return not owner.isascii() or (len(owner) > 1 and not owner.isdigit())
    if _USED_AS_CODE.match(after) or (owner.isdigit() and len(owner) < 3):
        return False
    if _is_invited(before) or (owner == "example" and tld not in words.FILE_TLDS):
        return True
    if tld in words.FILE_TLDS or tld in words.WORD_TLDS:
        return False
    is_odd = len(owner) < 3 or not words.COMMON_NAMES.isdisjoint((labels[0], owner))
    if tld in words.COMMON_TLDS:
        return not is_odd or _is_quoted(before, after) or _is_prose(before, after)
    if len(labels) > 3 or owner in words.FILE_EXTENSIONS:
        return False
    return not is_odd and _is_prose(before, after)


def _is_invited(before: bytes) -> bool:
    last_words = before.lower().rsplit(None, 1)
    return bool(last_words) and last_words[-1].removesuffix(b":").decode("latin-1") in words.INVITATIONS


def _is_quoted(before: bytes, after: bytes) -> bool:
    return after[:1] == before[-1:] and after[:1] in (b'"', b"'")


def _is_prose(before: bytes, after: bytes) -> bool:
    if not (_BEFORE_IN_PROSE.search(before[-8:]) and _AFTER_IN_PROSE.match(after)):
        return False
    return not _CODE_IN_LINE.search(before + b"." + after)


def is_likely_mail_domain(domain: bytes, any_tld: bool) -> bool:
    """Judge what follows an `@`: not `logo@2x.png`, `lint@v4.2.0` or `matrix@self.data`."""
    name = domain.decode("utf-8", "replace")
    owner, _, tld = name.rpartition(".")
    last = tld.encode()
    if _SCREEN_DENSITY.match(name) and tld.lower() not in words.CLASSIC_TLDS:
        return False
    if is_tld(last) or last.lower() in PRIVATE:
        return any_tld or owner not in ("self", "this")
    if not (tld.isalpha() and owner[0].isalpha()) or tld.lower() in words.FILE_EXTENSIONS - {"c", "h"}:
        return False
    return any_tld or (len(tld) <= 3 and tld.islower())
