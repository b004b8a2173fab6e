"""Remove tracking parameters from a URL, and leave every other byte as it was."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from linksift import lazy
from linksift.urls.parts import domains_of, host_of
from linksift.urls.resolver import parse_url, trim

# A name belongs here only if removing it cannot change the page. Subscriber tokens (mkt_tok, _kx, _hsenc)
# are needed to unsubscribe, and short names (ref, id, cid, si, source) select content on some site.
TRACKERS = (
    "utm_*",
    *("gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "gad_campaignid", "srsltid"),  # Google
    *("_ga", "_gl"),  # Google Analytics
    *("__hstc", "__hssc", "__hsfp", "hsa_*"),  # HubSpot
    *("mtm_*", "pk_campaign", "pk_kwd", "pk_keyword", "pk_medium", "pk_source"),  # Matomo
    *("yclid", "ysclid"),  # Yandex
    *("mc_cid", "mc_eid"),  # Mailchimp
    "fbclid",  # Meta
    "mibextid",  # Meta
    "epik",  # Pinterest
    "sccid",  # Snapchat
    "irclickid",  # Impact
    "li_fat_id",  # LinkedIn
    "msclkid",  # Microsoft
    "rdt_cid",  # Reddit
    "ttclid",  # TikTok
    "twclid",  # X
)

# These are trackers only on one site.
_INSTAGRAM = ("igsh", "igshid")

# On these domains and below them, the named tags say what to show or to download.
PAYLOADS = {
    "sendgb.com": ("utm_source", "utm_medium"),
    "onet.pl": ("utm_campaign",),
    # Firebase hands the tags to the app that its link opens.
    **dict.fromkeys(("page.link", "app.goo.gl", "appdistribution.firebase.dev"), ("utm_*",)),
    **dict.fromkeys(("appdistribution.firebase.google.com", "firebaseappdistribution.googleapis.com"), ("utm_*",)),
}
# With `link`, these mark a Firebase Dynamic Link on a domain of its owner's.
_APP_IDS = {"apn", "ibi", "isi"}

# A signature may cover the whole query, trackers included.
SIGNATURES = lazy.pattern(r"(?:.*[-_.])?(?:signature|sig|hmac)|hdnts|hdnea|__token__")

# In an archive's or Proofpoint's link, the query is part of the address that the path begins.
_HOLDS_ADDRESS = lazy.pattern(r":/|^/v3/__")
_PARTS = lazy.pattern(r"(?P<head>(?:[^/?#]*//[^/?#]*+)?(?P<path>[^?#]*))\?(?P<query>(?:&#\w+;|[^#])*+).*", re.DOTALL)
# Markup inside a string leaves its ampersands escaped. Any other character reference separates nothing.
_SEPARATOR = lazy.pattern(r"&(?:amp;|#0*38;|#x0*26;)*+(?!(?:quot|apos|[lg]t|nbsp|#x?[0-9a-f]+);)", re.IGNORECASE)
_ANY_PAGE = "https://page.invalid/"


def strip_tracking(url: str, *, extra: Iterable[str] = (), keep: Iterable[str] = ()) -> str:
    """Return `url` without its tracking parameters. A relative link stays relative.

    >>> strip_tracking("https://example.com/tea?utm_source=news&size=2&fbclid=x#buy")
    'https://example.com/tea?size=2#buy'

    Signed URLs, schemes other than http(s), and strings that are no URL come back untouched.

    Args:
        url: An absolute or relative URL.
        extra: More names to remove. Case does not count, and a final `*` makes a name a prefix.
        keep: Names to keep in any case, written in the same way.
    """
    if not isinstance(url, str):
        raise TypeError(f"expected a URL, not {type(url).__name__}; of a link, pass link.url")
    query = Query(url)
    for start, end in reversed(query.cuts(query.trackers(extra, keep))):
        url = url[:start] + url[end:]
    return url


class Parameter(NamedTuple):
    """One parameter at `start:end` of its URL. `name` is decoded and in lower case."""

    start: int
    end: int
    name: str
    value: str


class Query:
    """The `parameters` of a URL as it is written. A relative one is taken to be on `host`."""

    def __init__(self, url: str, host: str = "") -> None:
        self.parameters: list[Parameter] = []
        self._url, self._host = url, host
        link = trim(url) if "?" in url else ""
        start = url.find(link)
        self._parts = _PARTS.match(url, start, start + len(link))
        if self._parts:
            start, end = self._parts.span("query")
            for separator in _SEPARATOR.finditer(url, start, end):
                self._add(start, separator.start())
                start = separator.end()
            self._add(start, end)

    def _add(self, start: int, end: int) -> None:
        name, _, value = self._url[start:end].partition("=")
        self.parameters.append(Parameter(start, end, unquote(name).lower(), value))

    def trackers(self, extra: Iterable[str] = (), keep: Iterable[str] = ()) -> list[Parameter]:
        """Return the parameters without which the URL is the same page."""
        unwanted, wanted = _Names(extra), _Names(keep)
        found = [
            each
            for each in self.parameters
            if (each.name in _TRACKERS or each.name in unwanted or each.name in _INSTAGRAM)
            and not (each.name in wanted or _may_be_several(self._url[each.start : each.end]))
        ]
        if not found or not self._parts or _HOLDS_ADDRESS.search(self._parts["path"]):
            return []
        address, names = _web_address(trim(self._url)), {each.name for each in self.parameters}
        if address is None or any(map(SIGNATURES.fullmatch, names)) or ("link" in names and names & _APP_IDS):
            return []
        host = self._host if address.startswith(_ANY_PAGE) else host_of(address)
        payload = _Names(name for domain in domains_of(host) for name in PAYLOADS.get(domain, ()))
        kept = () if "instagram.com" in domains_of(host) else _INSTAGRAM
        return [each for each in found if not (each.name in payload or each.name in kept) or each.name in unwanted]

    def cuts(self, unwanted: Iterable[Parameter]) -> list[tuple[int, int]]:
        """Return the spans to delete, in order, so that these parameters go with one separator each."""
        gone = set(unwanted)
        if not gone or not self._parts:
            return []
        first, last = self.parameters[0], self.parameters[-1]
        kept = [each for each in self.parameters if each not in gone]
        if all(each.start == each.end for each in kept):
            # A link that is only a query keeps its "?": without it, it would mean the page with the page's own query.
            cuts = [(first.start - bool(self._parts["head"]), last.end)]
        else:
            cuts = [(first.start, kept[0].start)] if first in gone else []
            for previous, each in pairwise(self.parameters):
                if each in gone and each.start > kept[0].start:
                    joins = bool(cuts) and cuts[-1][1] == previous.end
                    cuts.append((cuts.pop()[0] if joins else previous.end, each.end))
        start, end = cuts[-1]
        # A space that stood last would be taken for padding, so the separator after it stays.
        if end == self._parts.end() and self._url[start - 1] <= " ":
            cuts[-1] = (next(each.start for each in self.parameters if each.start > start), end)
        return cuts


class _Names:
    """Parameter names and prefixes, in lower case."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._whole = {pattern.lower() for pattern in ((patterns,) if isinstance(patterns, str) else patterns)}
        self._prefixes = tuple(pattern[:-1] for pattern in self._whole if pattern.endswith("*"))

    def __contains__(self, name: str) -> bool:
        return name in self._whole or name.startswith(self._prefixes)


_TRACKERS = _Names(TRACKERS)


def _may_be_several(parameter: str) -> bool:
    """Some servers split a query at semicolons too."""
    return "=" in parameter.partition(";")[2]


def _web_address(link: str) -> str | None:
    address = parse_url(link)
    if address is None and " " not in link.partition("?")[0]:  # Words with spaces are prose, not a relative link.
        address = parse_url(link, _ANY_PAGE)
    return address if address and address.startswith(("http:", "https:")) else None
