"""One function a code. Each looks at a link's route, and returns a verdict or None."""

import ipaddress
import re
from collections.abc import Callable, Container
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from linksift.auditing.finding import Code, Severity
from linksift.auditing.known_hosts import BRANDS, CLICK_TRACKERS, FAMILIES, MIRRORS, SHORTENERS
from linksift.auditing.lookalikes import Imitation, Originals
from linksift.auditing.route import Route, domain_in
from linksift.auditing.shown import Shown, shown_address
from linksift.auditing.spelling import both_spellings, latin_disguise, mixed_scripts
from linksift.model import Kind
from linksift.urls.domains import domains_of
from linksift.urls.parts import host_of, is_ip_address, site_of
from linksift.urls.payloads import percent
from linksift.urls.resolver import parse_url

_BRANDS = Originals(BRANDS)
_FAMILY_OF = {site: family for family in FAMILIES for site in family}
_SCRIPT_SCHEMES = ("javascript", "vbscript", "livescript")
_ACTIVE_DATA = re.compile(r"data:\s*(?:text/html|[\w/+.-]*(?:xml|script))\s*[;,]", re.IGNORECASE)
_COUNTRIES_THAT_END_FILES = ("ai", "cl", "in", "pl", "pt")
_OPENED_KINDS = (Kind.NAVIGATION, Kind.REDIRECT, Kind.FORM)
_USERINFO = re.compile(r"[a-z]+://(?P<name>[^/?#:@]*+)[^/?#]*@")
_HTTP_VALUE = re.compile(r"(?:^|[&=])(https?(?::|%3A)[^&]+)", re.IGNORECASE)
_LOCAL_NETWORKS = [
    ipaddress.ip_network(network)
    for network in ("0.0.0.0/32", "10.0.0.0/8", "127.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1/128", "fc00::/7")
]


class Verdict(NamedTuple):
    severity: Severity
    message: str


class Lists:
    """The user's domains."""

    def __init__(self, trusted: set[str], blocked: set[str]) -> None:
        self.trusted = trusted
        self.blocked = blocked
        self._originals = Originals(trusted)
        self.imitation_by = lru_cache(maxsize=4096)(self._imitation_by)

    def _imitation_by(self, host: str) -> Imitation | None:
        site = site_of(host)
        if site in self._originals or site in _BRANDS or site in _FAMILY_OF or _listed(host, MIRRORS):
            return None
        found = self._originals.forged_by(host) or self._originals.resembled_by(host) or _BRANDS.forged_by(host)
        if found is None and (latin := latin_disguise(host)):
            return Imitation("is Cyrillic that looks like {}", latin)
        return found


def blocked(route: Route, lists: Lists) -> Verdict | None:
    for host in map(domain_in, reversed(route.stops)):
        if entry := _listed(host, lists.blocked):
            reason = "which is" if entry == host else f"and {entry} is"
            way = "to" if host == route.host else "through"
            return Verdict(Severity.WARNING, f"goes {way} {both_spellings(host)}, {reason} on the blocked list")
    return None


def text_mismatch(route: Route, lists: Lists) -> Verdict | None:
    link = route.link
    runs_script = _runs_script(route)
    if link.kind is not Kind.NAVIGATION or not (route.host or runs_script) or _is_written_out(route):
        return None
    shown = shown_address(link.text)
    if shown is None or _names_the_route(shown, route) or _names_the_file(route):
        return None
    claim = f"shows {both_spellings(shown.host)} but"
    if runs_script:
        return Verdict(Severity.WARNING, f"{claim} runs a script")
    if tracker := _listed(route.host, CLICK_TRACKERS):
        owner = CLICK_TRACKERS[tracker]
        return Verdict(Severity.NOTE, f"{claim} goes through {owner}'s click tracker, which hides the destination")
    # A page's own redirector, like a trusted one, leads to a site that the reader has already chosen.
    is_familiar = _listed(route.host, lists.trusted) or site_of(route.host) == site_of(host_of(link.page or ""))
    return Verdict(Severity.NOTE if is_familiar else Severity.WARNING, f"{claim} {_goes_to(route)}")


def lookalike(route: Route, lists: Lists) -> Verdict | None:
    if "." not in route.host or is_ip_address(route.host) or _listed(route.host, lists.trusted):
        return None
    if found := lists.imitation_by(route.host):
        return Verdict(Severity.WARNING, f"{_goes_to(route)}, which {found.how.format(both_spellings(found.domain))}")
    return None


def mixed_script(route: Route, lists: Lists) -> Verdict | None:
    if "xn--" in route.host and not _listed(route.host, lists.trusted) and (scripts := mixed_scripts(route.host)):
        return Verdict(Severity.WARNING, f"{_goes_to(route)}, which mixes {' and '.join(scripts)} letters")
    return None


def userinfo(route: Route, lists: Lists) -> Verdict | None:
    found = _USERINFO.match(route.destination)
    if found is None or not route.host:
        return None
    # Any other name may be a token, and a password is never repeated.
    name = unquote(found["name"])
    shown = shown_address(name)
    what = f"{both_spellings(shown.host)}@" if shown else "a name or password"
    is_usual = not shown and route.scheme not in ("http", "https")
    return Verdict(Severity.NOTE if is_usual else Severity.WARNING, f"begins with {what} but {_goes_to(route)}")


def ip_host(route: Route, lists: Lists) -> Verdict | None:
    if not is_ip_address(route.host) or route.host in lists.trusted:
        return None
    try:
        address = ipaddress.ip_address(route.host.strip("[]"))
    except ValueError:  # The host of an unusual scheme is not checked by the URL parser.
        return None
    if any(address in network for network in _LOCAL_NETWORKS):
        return Verdict(Severity.NOTE, f"goes to the local address {route.host}")
    return Verdict(Severity.WARNING, f"goes to the bare IP address {route.host}")


def script_scheme(route: Route, lists: Lists) -> Verdict | None:
    if not _runs_script(route):
        return None
    if route.scheme == "data":
        return Verdict(Severity.WARNING, "opens a page that is packed into the link and can run scripts")
    return Verdict(Severity.NOTE, "runs a script instead of going anywhere")


def shortener(route: Route, lists: Lists) -> Verdict | None:
    if route.scheme != "mailto" and _listed(route.host, SHORTENERS):
        return Verdict(Severity.NOTE, f"goes to the shortener {route.host}, which hides the destination")
    return None


def embedded_url(route: Route, lists: Lists) -> Verdict | None:
    if route.scheme not in ("http", "https"):
        return None
    for value in _HTTP_VALUE.findall(route.destination.partition("#")[0].partition("?")[2]):
        inner = parse_url(percent(value))
        if inner and site_of(host_of(inner)) != site_of(route.host):
            return Verdict(Severity.NOTE, f"{_goes_to(route)}, which may or may not send you on to {inner}")
    return None


def wrapped(route: Route, lists: Lists) -> Verdict | None:
    if not route.wrappers:
        return None
    return Verdict(Severity.NOTE, f"goes through {' and '.join(dict.fromkeys(route.wrappers))} to {route.destination}")


RULES: dict[Code, Callable[[Route, Lists], Verdict | None]] = {
    Code.BLOCKED: blocked,
    Code.TEXT_MISMATCH: text_mismatch,
    Code.LOOKALIKE: lookalike,
    Code.MIXED_SCRIPT: mixed_script,
    Code.USERINFO: userinfo,
    Code.IP_HOST: ip_host,
    Code.SCRIPT_SCHEME: script_scheme,
    Code.SHORTENER: shortener,
    Code.EMBEDDED_URL: embedded_url,
    Code.WRAPPED: wrapped,
}


def _listed(host: str, table: Container[str]) -> str | None:
    return next((domain for domain in domains_of(host) if domain in table), None)


def _goes_to(route: Route) -> str:
    return f"{'writes' if route.scheme == 'mailto' else 'goes'} to {both_spellings(route.host)}"


def _runs_script(route: Route) -> bool:
    if route.scheme == "data":
        return route.link.kind in _OPENED_KINDS and _ACTIVE_DATA.match(route.destination) is not None
    return route.scheme in _SCRIPT_SCHEMES


def _is_written_out(route: Route) -> bool:
    """Tell whether the text is the link itself, as in prose. A relative `href` only seems so: its base decides."""
    link = route.link
    text = "".join(link.text.split())
    return text in route.stops or (text == link.raw and (not link.attribute or parse_url(text) is not None))


def _names_the_route(shown: Shown, route: Route) -> bool:
    site, shown_site = site_of(route.host), site_of(shown.host)
    if shown_site == site or shown_site in _FAMILY_OF.get(site, ()):
        return True
    if shown.cut:  # Enough must be left to reach into the site's own name.
        host, start = route.host.removeprefix("www."), shown.host.removeprefix("www.")
        return host.startswith(start) and len(start) > len(host) - len(site)
    # A wrapper's own address, cut short. Its bare host would be a disguise: www.google.com over Google's redirect.
    return len(shown.rest) > 1 and any(f"//{shown.host}{shown.rest}" in stop for stop in route.stops[:-1])


def _names_the_file(route: Route) -> bool:
    """`Makefile.in` and `logo.ai` are files where the path ends so. A forger can arrange that, so nothing else is."""
    name = route.link.text
    return name.partition(".")[2] in _COUNTRIES_THAT_END_FILES and route.destination.endswith(f"/{name}")
