"""Where a link leads, as the rules need to know it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from linksift.model import Kind, Link
from linksift.model.link import ATTACHMENT, PASSWORD, QR
from linksift.urls.known_wrappers import Wrapper
from linksift.urls.parts import host_of, scheme_of
from linksift.urls.resolver import parse_url
from linksift.urls.wrappers import parse_with_any_scheme, wrapper_layers

# In an app's own scheme (fb://profile/1) what stands for the host is no domain.
_NETWORK_SCHEMES = {"http", "https", "ftp", "ftps", "sftp", "ws", "wss", "file", "smb"}
# Windows reads `\\host\share` as a share, and so do `file:` URLs with any number of slashes before the host.
_SHARE = re.compile(
    r"(?i)\s*(?:file:(?:[/\\]{4,}|[/\\]+(?=\\\\)[/\\]{2})|\\\\)(?:\?\\UNC\\)?(?P<host>[^/\\?@:.][^/\\?@:]*)(?:@\w+)*(?P<rest>[/\\].*)?",
    re.DOTALL,
)


class Target(NamedTuple):
    """A link, and the URLs that a click on it passes through. It is worked out once for all rules."""

    link: Link
    chain: list[str]
    """Parsed URLs, from the link's own to the destination. That is "" where a finding needs none."""
    wrappers: list[str]
    host: str
    """Of the destination; for `mailto:`, the first recipient's domain."""
    texts: Sequence[str] = ()
    """What the link shows, where that is not its text."""

    @property
    def destination(self) -> str:
        return self.chain[-1]

    @property
    def scheme(self) -> str:
        return scheme_of(self.destination) if self.destination else ""


def targets_of(link: Link, wrappers: Sequence[Wrapper] = ()) -> Iterator[Target]:
    """Yield each place at which a link may end. Any host may serve a wrapper's path, so that host comes first."""
    address = address_of(link)
    if address is None:
        if link.element in (ATTACHMENT, QR) or link.kind is Kind.REDIRECT or PASSWORD in link.rel:
            yield Target(link, [""], [], "")
        return
    chain, names = [address], list[str]()
    for layer in wrapper_layers(address, wrappers):
        if not layer.is_vouched_for:
            yield Target(link, [*chain], [*names], domain_in(chain[-1]))
        chain.append(layer.target)
        names.append(layer.wrapper)
    yield Target(link, chain, names, domain_in(chain[-1]))


def domain_in(url: str) -> str:
    """Return the host that a parsed URL reaches, without a final dot, or ""."""
    scheme = scheme_of(url) if url else ""
    if scheme == "mailto":
        recipient = unquote(url.partition("?")[0]).partition(",")[0]
        url = parse_url("http://" + recipient.partition("@")[2].strip(" >")) or ""
    elif scheme not in _NETWORK_SCHEMES:
        return ""
    return host_of(url).lower().removesuffix(".")


def address_of(link: Link) -> str | None:
    """Return the parsed URL at which a click on a link begins, if it has one."""
    if link.element == ATTACHMENT:
        return None
    if _may_be_share(link.raw):
        written = link.raw.replace("%5C", "\\").replace("%5c", "\\")
        share = _SHARE.fullmatch(written) if "\\" in written or written[:7].lower() == "file://" else None
        # In a page on the web, backslashes stand for slashes.
        if share and not (link.page and link.url.startswith("http")):
            return parse_url(f"file://{share['host']}{share['rest'] or ''}")
    return link.url if link.absolute else parse_with_any_scheme(link.url)


def _may_be_share(raw: str) -> bool:
    if not raw:
        return False
    first = raw[0]
    return first in "fF\\%" or first.isspace()
