"""The rules for anchors, one function a code. Each looks at where a link leads, and returns a verdict or None."""

import ipaddress
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote

from linksift.auditing.finding import Severity, Verdict
from linksift.auditing.known_hosts import BRANDS, CLICK_TRACKERS, FAMILIES, MIRRORS, SHORTENERS
from linksift.auditing.link_text import DisplayedUrl, displayed_url
from linksift.auditing.lookalikes import Imitation, KnownDomains, display_host, latin_disguise, mixed_scripts
from linksift.auditing.targets import Target, domain_in
from linksift.model import Kind, Link
from linksift.urls.domains import listed
from linksift.urls.known_wrappers import from_base64, percent_decode
from linksift.urls.parts import host_of, is_ip_address, site_of
from linksift.urls.resolver import parse_url

_BRANDS = KnownDomains(BRANDS)
_FAMILY_OF = {site: family for family in FAMILIES for site in family}
_SCRIPT_SCHEMES = ("javascript", "vbscript", "livescript")
_ACTIVE_DATA = re.compile(r"data:\s*(?:text/html|[\w/+.-]*(?:xml|script))\s*[;,]", re.IGNORECASE)
_COUNTRIES_THAT_END_FILES = ("ai", "cl", "in", "pl", "pt")
_OPENED_KINDS = (Kind.NAVIGATION, Kind.REDIRECT, Kind.FORM)
USERINFO = re.compile(r"[a-z]+://(?P<name>[^/?#:@]*+)[^/?#]*@")
_HTTP_VALUE = re.compile(r"(?:^|[&=])(https?(?::|%3A)[^&]+)", re.IGNORECASE)
HTTP_IN_BASE64 = "aHR0c"
_BASE64_VALUE = re.compile(HTTP_IN_BASE64 + r"[A-Za-z0-9+/_-]{8,}")
_LOCAL_NETWORKS = [
    ipaddress.ip_network(network)
    for network in ("0.0.0.0/32", "10.0.0.0/8", "127.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1/128", "fc00::/7")
]


class UserLists:
    """The user's domains."""

    def __init__(self, trusted: set[str], blocked: set[str]) -> None:
        self.trusted = trusted
        self.blocked = blocked
        self._known = KnownDomains(trusted)
        self._imitation_by = lru_cache(maxsize=4096)(self._find_imitation)

    def imitation_by(self, host: str) -> Imitation | None:
        """Tell which trusted domain or brand a host imitates."""
        return self._imitation_by(host) if self.trusted or _BRANDS.may_be_named_in(host) else None

    def _find_imitation(self, host: str) -> Imitation | None:
        site = site_of(host)
        if site in self._known or site in _BRANDS or site in _FAMILY_OF or listed(host, MIRRORS):
            return None
        found = self._known.forged_by(host) or self._known.resembled_by(host) or _BRANDS.forged_by(host)
        if found is None and (latin := latin_disguise(host)):
            return Imitation("is Cyrillic that looks like {}", latin)
        return found


def blocked(target: Target, lists: UserLists) -> Verdict | None:
    for host in map(domain_in, reversed(target.chain)):
        if entry := listed(host, lists.blocked):
            reason = "which is" if entry == host else f"and {entry} is"
            way = "to" if host == target.host else "through"
            return Verdict(Severity.WARNING, f"goes {way} {display_host(host)}, {reason} on the blocked list")
    return None


def text_mismatch(target: Target, lists: UserLists) -> Verdict | None:
    link = target.link
    runs_script = _runs_script(target)
    if link.kind is not Kind.NAVIGATION or not (target.host or runs_script):
        return None
    readings = [shown for text in target.texts if (shown := displayed_url(text))]
    if not (readings or is_written_out(link, target.chain) or _names_the_file(target)):
        readings = [shown] if (shown := displayed_url(link.text)) else []
    shown = next((each for each in readings if not _names_the_target(each, target)), None)
    if shown is None:
        return None
    claim = f"shows {display_host(shown.host)} but"
    if runs_script:
        return Verdict(Severity.WARNING, f"{claim} runs a script")
    if tracker := listed(target.host, CLICK_TRACKERS):
        owner = CLICK_TRACKERS[tracker]
        return Verdict(Severity.NOTE, f"{claim} goes through {owner}'s click tracker, which hides the destination")
    # A page's own redirector, like a trusted one, leads to a site that the reader has already chosen.
    is_familiar = listed(target.host, lists.trusted) or site_of(target.host) == site_of(host_of(link.page or ""))
    return Verdict(Severity.NOTE if is_familiar else Severity.WARNING, f"{claim} {_goes_to(target)}")


def lookalike(target: Target, lists: UserLists) -> Verdict | None:
    if "." not in target.host or is_ip_address(target.host) or listed(target.host, lists.trusted):
        return None
    if found := lists.imitation_by(target.host):
        return Verdict(
            Severity.WARNING, f"{_goes_to(target)}, which {found.how.format(display_host(found.domain))}{found.detail}"
        )
    return None


def mixed_script(target: Target, lists: UserLists) -> Verdict | None:
    if "xn--" in target.host and not listed(target.host, lists.trusted) and (scripts := mixed_scripts(target.host)):
        return Verdict(Severity.WARNING, f"{_goes_to(target)}, which mixes {' and '.join(scripts)} letters")
    return None


def userinfo(target: Target, lists: UserLists) -> Verdict | None:
    found = USERINFO.match(target.destination)
    if found is None or not target.host:
        return None
    # Any other name may be a token, and a password is never repeated.
    name = unquote(found["name"])
    shown = displayed_url(name)
    what = f"{display_host(shown.host)}@" if shown else "a name or password"
    is_usual = not shown and target.scheme not in ("http", "https")
    return Verdict(Severity.NOTE if is_usual else Severity.WARNING, f"begins with {what} but {_goes_to(target)}")


def ip_host(target: Target, lists: UserLists) -> Verdict | None:
    if not is_ip_address(target.host) or target.host in lists.trusted:
        return None
    try:
        address = ipaddress.ip_address(target.host.strip("[]"))
    except ValueError:  # The host of an unusual scheme is not checked by the URL parser.
        return None
    if any(address in network for network in _LOCAL_NETWORKS):
        return Verdict(Severity.NOTE, f"goes to the local address {target.host}")
    return Verdict(Severity.WARNING, f"goes to the bare IP address {target.host}")


def script_scheme(target: Target, lists: UserLists) -> Verdict | None:
    if not _runs_script(target):
        return None
    if target.scheme == "data":
        return Verdict(Severity.WARNING, "opens a page that is packed into the link and can run scripts")
    return Verdict(Severity.NOTE, "runs a script instead of going anywhere")


def shortener(target: Target, lists: UserLists) -> Verdict | None:
    if target.scheme != "mailto" and listed(target.host, SHORTENERS):
        return Verdict(Severity.NOTE, f"goes to the shortener {target.host}, which hides the destination")
    return None


def embedded_url(target: Target, lists: UserLists) -> Verdict | None:
    if target.scheme not in ("http", "https"):
        return None
    for inner in map(parse_url, _addresses_in(target.destination)):
        if inner and site_of(host_of(inner)) != site_of(target.host):
            return Verdict(Severity.NOTE, f"{_goes_to(target)}, which may or may not send you on to {inner}")
    return None


def _addresses_in(url: str) -> Iterator[str]:
    page, _, fragment = url.partition("#")
    query = page.partition("?")[2]
    yield from map(percent_decode, _HTTP_VALUE.findall(query))
    for value in _BASE64_VALUE.findall(unquote(f"{query}#{fragment}")):
        with suppress(ValueError):
            yield from_base64(value)


def wrapped(target: Target, lists: UserLists) -> Verdict | None:
    if not target.wrappers:
        return None
    return Verdict(
        Severity.NOTE, f"goes through {' and '.join(dict.fromkeys(target.wrappers))} to {target.destination}"
    )


def _goes_to(target: Target) -> str:
    return f"{'writes' if target.scheme == 'mailto' else 'goes'} to {display_host(target.host)}"


def _runs_script(target: Target) -> bool:
    if target.scheme == "data":
        return target.link.kind in _OPENED_KINDS and _ACTIVE_DATA.match(target.destination) is not None
    return target.scheme in _SCRIPT_SCHEMES


def is_written_out(link: Link, chain: list[str]) -> bool:
    """Tell whether the text is the URL itself. That is not so for a relative `href`, whose base may lead anywhere."""
    text = "".join(link.text.split())
    return text in chain or (text == link.raw and (not link.attribute or parse_url(text) is not None))


def _names_the_target(shown: DisplayedUrl, target: Target) -> bool:
    site, shown_site = site_of(target.host), site_of(shown.host)
    if shown_site == site or shown_site in _FAMILY_OF.get(site, ()):
        return True
    if shown.cut:  # Enough must be left to reach into the site's own name.
        host, start = target.host.removeprefix("www."), shown.host.removeprefix("www.")
        return host.startswith(start) and len(start) > len(host) - len(site)
    # The text may be the start of a wrapper's URL. The host alone will not do: www.google.com can hide any redirect.
    return len(shown.rest) > 1 and any(f"//{shown.host}{shown.rest}" in stop for stop in target.chain[:-1])


def _names_the_file(target: Target) -> bool:
    """Take `Makefile.in` for a file if the path ends so. Few suffixes count, as a forger picks the path too."""
    name = target.link.text
    return name.partition(".")[2] in _COUNTRIES_THAT_END_FILES and target.destination.endswith(f"/{name}")
