"""Where a link leads, worked out once for every rule."""

from typing import NamedTuple
from urllib.parse import unquote

from linksift.model import Link
from linksift.urls.parts import host_of, scheme_of
from linksift.urls.resolver import parse_url
from linksift.urls.wrappers import parse_with_any_scheme, peel

# In an app's own scheme (fb://profile/1) what stands for the host is no domain.
_NETWORK_SCHEMES = {"http", "https", "ftp", "ftps", "sftp", "ws", "wss", "file", "smb"}


class Route(NamedTuple):
    """A link, and the URLs that a click passes through."""

    link: Link
    stops: list[str]
    """Parsed URLs, from the link's own to the destination."""
    wrappers: list[str]
    host: str
    """Of the destination; for `mailto:`, the first recipient's domain."""

    @property
    def destination(self) -> str:
        return self.stops[-1]

    @property
    def scheme(self) -> str:
        return scheme_of(self.destination)


def route_of(link: Link) -> Route | None:
    """Return None for a link that names no destination, such as a relative one without a base."""
    address = link.url if link.absolute else parse_with_any_scheme(link.url)
    if address is None:
        return None
    layers = peel(address)
    stops = [address, *(layer.target for layer in layers)]
    return Route(link, stops, [layer.wrapper for layer in layers], domain_in(stops[-1]))


def domain_in(url: str) -> str:
    """Return the host that a parsed URL reaches, without a final dot, or ""."""
    scheme = scheme_of(url)
    if scheme == "mailto":
        recipient = unquote(url.partition("?")[0]).partition(",")[0]
        url = parse_url("http://" + recipient.partition("@")[2].strip(" >")) or ""
    elif scheme not in _NETWORK_SCHEMES:
        return ""
    return host_of(url).lower().removesuffix(".")
