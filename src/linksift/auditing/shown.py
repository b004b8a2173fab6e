"""Tell which host a link's text claims, if it reads as an address."""

import re
import unicodedata
from typing import NamedTuple

from linksift.urls.parts import host_of, is_ip_address, site_of, suffix_list
from linksift.urls.resolver import parse_url

# Most newer top-level domains are words, and so end names in code: window.open, user.name, Date.now.
# Only these, and countries, make a bare name an address.
_PLAIN_SUFFIXES = {
    *("com", "org", "net", "edu", "gov", "mil", "int", "biz", "info", "app", "dev", "xyz"),
    *("bank", "online", "shop", "site", "store", "tech", "example", "invalid"),
}
# Countries that end more file names and attributes than addresses: setup.py, README.md, user.id.
_FILE_SUFFIXES = {"ac", "am", "as", "cc", "cf", "do", "gd", "id", "in", "is", "la", "md", "mk", "ml", "mm", "mo"}
_FILE_SUFFIXES |= {"pm", "ps", "py", "rs", "sc", "sh", "so", "st", "sv", "tf"}
_NOT_ADDRESSES = re.compile(r"(?i:(?:asp|ado|vb|ml|json|quartz|akka|paint)\.net|socket\.io)|.*[a-z#]\.NET")
_CODE_OWNERS = {"console", "document", "java", "log", "logger", "logging", "os", "self", "sys", "this", "window"}

# In a longer text an address is being talked about, as in a post or a headline.
_MOST_WORDS = 6
_LONGEST_TEXT = 4096
_PUNCTUATION = "\"'()<>[]{}«»“”‘’.,;:!?*|•·→›"
_REVERSED = re.compile("\u202e([^\u202c]*)")
_ELLIPSIS = re.compile(r"…|\.\.\.")
_ADDRESS = re.compile(
    r"(?P<scheme>(?:https?|ftp):[/\\]*|mailto:)?(?P<user>[^/?#@]+@)?(?P<host>[^/\\?#@:()\[\]]+|\[[0-9a-f:]+\])"
    r"(?::\d+)?(?P<rest>[/\\?#].*)?",
    re.IGNORECASE,
)


class Shown(NamedTuple):
    """An address in a link's text."""

    host: str
    rest: str
    """What follows the host, up to any ellipsis."""
    cut: bool
    """Whether an ellipsis may have taken the end of the host."""


def shown_address(text: str) -> Shown | None:
    """Return the address that is the whole text, or the only one with a scheme or `www.` in a short text."""
    words = [word for word in _as_seen(text[:_LONGEST_TEXT]).split() if word.strip(_PUNCTUATION + "…")]
    if len(words) > _MOST_WORDS:
        return None
    found = [shown for word in words if (shown := _address(word, alone=len(words) == 1))]
    return found[0] if len(found) == 1 else None


def _as_seen(text: str) -> str:
    if text.isascii():
        return text
    text = _REVERSED.sub(lambda override: override[1][::-1], text)
    visible = "".join(c for c in text if unicodedata.category(c) != "Cf")
    return unicodedata.normalize("NFKC", visible).replace("。", ".")


def _address(word: str, *, alone: bool) -> Shown | None:
    written, *lost = _ELLIPSIS.split(word, maxsplit=1)
    parts = _ADDRESS.fullmatch(written.strip(_PUNCTUATION)) if "." in written else None
    if parts is None:
        return None
    host = host_of(parse_url(f"http://{parts['host']}") or "")
    if "." not in host and not is_ip_address(host):
        return None
    if parts["scheme"] or (host.startswith("www.") and host.count(".") > 1):
        reads_as_address = True
    else:
        reads_as_address = alone and _is_bare_host(parts["host"], host, has_more=bool(parts["user"] or parts["rest"]))
    return Shown(host, parts["rest"] or "", bool(lost) and not parts["rest"]) if reads_as_address else None


def _is_bare_host(written: str, host: str, *, has_more: bool) -> bool:
    labels = host.split(".")
    suffix = labels[-1]
    if not re.fullmatch(r"[a-z0-9.-]+", host) or not all(labels) or is_ip_address(host):
        return False
    if suffix not in _PLAIN_SUFFIXES and suffix_list().publicsuffix(host, accept_unknown=False) is None:
        return False
    if _NOT_ADDRESSES.fullmatch(written) or _is_abbreviation(written):
        return False
    if has_more or site_of(host).count(".") > 1 or suffix == "com":
        return True
    is_country = len(suffix) == 2 and suffix not in _FILE_SUFFIXES
    return (is_country or suffix in _PLAIN_SUFFIXES or suffix.startswith("xn--")) and labels[0] not in _CODE_OWNERS


def _is_abbreviation(written: str) -> bool:
    """Tell `M.Sc`, `p.de` and `Dr.No` from a host."""
    front, _, suffix = written.rpartition(".")
    return len(suffix) == 2 and (suffix.istitle() or len(front) == 1)
