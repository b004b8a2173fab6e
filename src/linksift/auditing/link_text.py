"""Tell which host a link's text claims, if it reads as an address."""

import re
import unicodedata
from typing import NamedTuple

from linksift.formats.text.bare_domains import BareDomain
from linksift.formats.text.hosts import is_tld
from linksift.urls.parts import host_of, is_ip_address
from linksift.urls.resolver import parse_url

# In a longer text an address is being talked about, as in a post or a headline.
_MOST_WORDS = 6
_LONGEST_TEXT = 4096
_PUNCTUATION = "\"'()<>[]{}«»“”‘’.,;:!?*|•·→›"
_REVERSED = re.compile("\u202e([^\u202c]*)")
_ELLIPSIS = re.compile(r"…|\.\.\.")
_HOST_NAME = re.compile(r"(?:[a-z0-9-]+\.)+[a-z0-9-]+")
_ADDRESS = re.compile(
    r"(?P<scheme>(?:https?|ftp):[/\\]*|mailto:)?(?P<user>[^/?#@]+@)?(?P<host>[^/\\?#@:()\[\]]+|\[[0-9a-f:]+\])"
    r"(?::\d+)?(?P<rest>[/\\?#].*)?",
    re.IGNORECASE,
)


class DisplayedUrl(NamedTuple):
    """An address in a link's text."""

    host: str
    rest: str
    """What follows the host, up to any ellipsis."""
    cut: bool
    """Whether an ellipsis may have taken the end of the host."""


def may_show_address(text: str) -> bool:
    """An address has a dot, or something beyond ASCII that looks like one."""
    return "." in text or not text.isascii()


def displayed_url(text: str) -> DisplayedUrl | None:
    """Return the address that is the whole text, or the only one with a scheme or `www.` in a short text."""
    if not may_show_address(text):
        return None
    words = [word for word in _as_displayed(text[:_LONGEST_TEXT]).split() if word.strip(_PUNCTUATION + "…")]
    if len(words) > _MOST_WORDS:
        return None
    found = [shown for word in words if (shown := _address(word, alone=len(words) == 1))]
    return found[0] if len(found) == 1 else None


def _as_displayed(text: str) -> str:
    if text.isascii():
        return text
    text = _REVERSED.sub(lambda override: override[1][::-1], text)
    visible = "".join(c for c in text if unicodedata.category(c) != "Cf")
    return unicodedata.normalize("NFKC", visible).replace("。", ".")


def _address(word: str, *, alone: bool) -> DisplayedUrl | None:
    written, *lost = _ELLIPSIS.split(word, maxsplit=1)
    parts = _ADDRESS.fullmatch(written.strip(_PUNCTUATION)) if "." in written else None
    if parts is None:
        return None
    host = host_of(parse_url(f"http://{parts['host']}") or "")
    if ("." not in host or "." not in parts["host"]) and not is_ip_address(host):
        return None
    if parts["scheme"] or (host.startswith("www.") and host.count(".") > 1):
        reads_as_address = True
    else:
        reads_as_address = alone and _is_bare_address(parts, host)
    return DisplayedUrl(host, parts["rest"] or "", bool(lost) and not parts["rest"]) if reads_as_address else None


def _is_bare_address(parts: re.Match[str], host: str) -> bool:
    """Tell `example.ch` from `setup.py` and `user.name`, as in prose."""
    suffix = host.rpartition(".")[2]
    if not _HOST_NAME.fullmatch(host) or not (is_tld(suffix.encode()) or suffix == "example"):
        return False
    name = parts["host"].encode()
    address = name + (parts["rest"] or "").encode("utf-8", "replace")
    return bool(parts["user"]) or BareDomain(address, 0, len(name)).is_likely()
