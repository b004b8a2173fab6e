"""Which addresses are the same page, and which lie inside a crawl. Pure functions."""

import re
from collections.abc import Iterable
from string import ascii_letters, digits
from typing import NamedTuple, Self

from linksift.net.targets import target_of
from linksift.urls.tracking import strip_tracking

_SESSION_PARAMETERS = ("phpsessid", "jsessionid", "aspsessionid*", "cfid", "cftoken")
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/?;]*", re.IGNORECASE)
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}")
_UNRESERVED = frozenset(ascii_letters + digits + "-._~")


def page_address(url: str) -> str | None:
    """Return the one address of the page that a parsed URL leads to; None unless it is http or https.

    It has no credentials, fragment, trackers or session id, and one spelling of each escape.
    """
    target = target_of(url)
    if target is None:
        return None
    address = target.url
    if ";" in address:
        address = _SESSION_IN_PATH.sub("", address)
    if "?" in address:
        path, _, query = strip_tracking(address, extra=_SESSION_PARAMETERS).partition("?")
        address = f"{path}?{query}" if query else path
    return _ESCAPE.sub(_one_spelling, address) if "%" in address else address


def _one_spelling(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if character in _UNRESERVED else escape[0].upper()


class Parts(NamedTuple):
    """A `page_address`, taken apart. `authority` is the host with its port."""

    origin: str
    authority: str
    path: str
    query: str


def parts_of(address: str) -> Parts:
    """Take apart an http or https address that has no credentials or fragment."""
    scheme, _, authority, rest = address.split("/", 3)
    path, _, query = rest.partition("?")
    return Parts(f"{scheme}//{authority}", authority, f"/{path}", query)


class Scope(NamedTuple):
    """A host and a folder, by http and https alike."""

    origin: str
    authority: str
    folder: str

    @classmethod
    def around(cls, start: str, landing: str, links: Iterable[str]) -> Self:
        """Return the scope of a crawl whose `start` led to `landing`, a page with these `links`."""
        asked = parts_of(start).path
        origin, authority, path, _ = parts_of(landing)
        # `/docs` names a folder if it leads into `/docs/`, by a redirect or by a link.
        if any(url.startswith(f"{origin}{asked}/") for url in (landing, *links)) and not asked.endswith("/"):
            return cls(origin, authority, f"{asked}/")
        return cls(origin, authority, _folder_of(asked if path.startswith(_folder_of(asked)) else path))

    @property
    def url(self) -> str:
        """The address of the folder."""
        return self.origin + self.folder

    def holds(self, address: str) -> bool:
        """Tell whether a page lies inside."""
        _, authority, path, _ = parts_of(address)
        return authority == self.authority and f"{path}/".startswith(self.folder)


def _folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]
