"""The scheme, host, site and parent domains of a URL that is written as the URL Standard writes it."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from linksift import lazy
from linksift.lazy import importing

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_HOST = lazy.pattern(r"[^:/]*://(?:[^/?#]*@)?(\[[^\]]*\]|[^/?#:]*)")
_CREDENTIALS = r"^(\s*(?:[a-zA-Z][\w+.-]*:)?//)[^/?#]*@"

LONGEST_DOMAIN = 253


def scheme_of(url: str) -> str:
    """Return the scheme, without its colon."""
    return url[: url.find(":")]


def host_of(url: str) -> str:
    """Return the host without its port, or "" where the URL has none."""
    if end := origin_end(url):
        return url[8 if url[4] == "s" else 7 : end]
    found = _HOST.match(url)
    return found[1] if found else ""


def origin_end(url: str) -> int:
    """Return where the path begins in a web URL without a user, a port or an IPv6 address, and else 0."""
    start = 8 if url.startswith("https://") else 7 if url.startswith("http://") else len(url)
    for at in range(start, len(url)):
        character = url[at]
        if character == "/":
            return at
        if character in ":@[?#":
            break
    return 0


def is_ip_address(host: str) -> bool:
    """Tell whether a parsed host is an IP address: no domain may end in a number."""
    return host.startswith("[") or host.rpartition(".")[2].isdigit()


@cache
def suffix_list() -> "PublicSuffixList":
    """Return the Public Suffix List, private section included."""
    with importing():
        from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()


@lru_cache(maxsize=8192)
def site_of(host: str) -> str:
    """Return the registrable domain. An IP address, `localhost` or a bare suffix is its own site."""
    if not host or is_ip_address(host):
        return host
    name = host.lower().removesuffix(".")
    return suffix_list().privatesuffix(name) or name


def domains_of(host: str) -> Iterator[str]:
    """Yield a host and each domain above it: `a.example.com`, `example.com`, `com`."""
    name = host.removesuffix(".")
    if len(name) > LONGEST_DOMAIN:
        name = name[-LONGEST_DOMAIN - 1 :].partition(".")[2]
    while name:
        yield name
        name = name.partition(".")[2]


def without_credentials(url: str) -> str:
    """Return a URL, valid or not, without its user name and password."""
    return re.sub(_CREDENTIALS, r"\1", url) if "@" in url else url
