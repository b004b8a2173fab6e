"""Remove tracking parameters from a URL, and leave every other byte as it was."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from linksift import lazy
from linksift.urls.parts import domains_of, host_of
from linksift.urls.resolver import Resolver, parse_url, trim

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
_SIGNED_WORDS = ("signature", "sig", "hmac")
_SIGNED_NAMES = ("hdnts", "hdnea", "__token__")
_SIGNED_ENDINGS = _SIGNED_WORDS + _SIGNED_NAMES
SIGNATURES = lazy.pattern(rf"(?:.*[-_.])?(?:{'|'.join(_SIGNED_WORDS)})|{'|'.join(_SIGNED_NAMES)}")

# The `#` of a character reference begins no fragment.
_QUERY = lazy.pattern(r"(?:&#\w+;|[^#])*+")
# Markup inside a string leaves its ampersands escaped. Any other character reference separates nothing.
_SEPARATOR = lazy.pattern(r"&(?:amp;|#0*38;|#x0*26;)*+(?!(?:quot|apos|[lg]t|nbsp|#x?[0-9a-f]+);)", re.IGNORECASE)
_ANY_PAGE = "https://page.invalid/"
_RESOLVER = Resolver(None)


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
    if "?" not in url:
        return url
    # Compiled code takes no subclass of `str`.
    query = Query(str.__str__(url), "", Names(extra), Names(keep))
    for start, end in reversed(query.cuts(query.trackers)):
        url = url[:start] + url[end:]
    return url


class Names:
    """Parameter names and prefixes, in lower case."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._whole = {pattern.lower() for pattern in ((patterns,) if isinstance(patterns, str) else patterns)}
        self._prefixes = tuple([pattern[:-1] for pattern in self._whole if pattern.endswith("*")])

    def has(self, name: str) -> bool:
        """Tell whether a name in lower case is among them."""
        return name in self._whole or name.startswith(self._prefixes)


_TRACKERS = Names(TRACKERS)


class Parameter:
    """The parameter at `start:end` of its URL, and at `index` of its query. `name` is decoded and in lower case."""

    index: int
    start: int
    end: int
    name: str
    value: str


class Query:
    """The `parameters` of a URL as it is written, and the `trackers` among them, without which it is the same page.

    A relative URL is taken to be on `host`. `extra` are trackers too, and `keep` are none.
    """

    def __init__(self, url: str, host: str, extra: Names, keep: Names) -> None:
        self._read(url, host, extra, keep)

    def _read(self, url: str, host: str, extra: Names, keep: Names) -> None:
        self.url = url
        self.parameters: list[Parameter] = []
        self.trackers: list[Parameter] = []
        link = trim(url)
        self._start = url.find(link) if len(link) < len(url) else 0
        self._end = self._start + len(link)
        mark, fragment = url.find("?"), url.find("#")
        if mark >= 0 and not 0 <= fragment < mark:
            query = _QUERY.match(url, mark, self._end) if fragment >= 0 else None
            self._split(mark + 1, query.end() if query else self._end)
            self.trackers = self._trackers(host, extra, keep)

    def _split(self, start: int, end: int) -> None:
        url = self.url
        may_be_escaped = url.find(";", start, end) >= 0
        at = start
        while (at := url.find("&", at, end)) >= 0:
            if not may_be_escaped:
                self._add(start, at)
                start = at + 1
            elif separator := _SEPARATOR.match(url, at, end):
                self._add(start, at)
                start = separator.end()
            at += 1
        self._add(start, end)

    def _add(self, start: int, end: int) -> None:
        equals = self.url.find("=", start, end)
        name = self.url[start : end if equals < 0 else equals]
        parameter = Parameter.__new__(Parameter)
        parameter.index, parameter.start, parameter.end = len(self.parameters), start, end
        parameter.name = (unquote(name) if "%" in name else name).lower()
        parameter.value = "" if equals < 0 else self.url[equals + 1 : end]
        self.parameters.append(parameter)

    def _trackers(self, host: str, extra: Names, keep: Names) -> list[Parameter]:
        found = []
        for each in self.parameters:
            is_named = _TRACKERS.has(each.name) or extra.has(each.name) or each.name in _INSTAGRAM
            if is_named and not (keep.has(each.name) or self._may_be_several(each)):
                found.append(each)
        if not found or self._holds_address() or self._is_needed_whole():
            return []
        address = _web_address(trim(self.url))
        if address is None:
            return []
        needed = _needed_on(host if address.startswith(_ANY_PAGE) else host_of(address))
        return [each for each in found if not needed.has(each.name) or extra.has(each.name)]

    def _may_be_several(self, parameter: Parameter) -> bool:
        """Some servers split a query at semicolons too."""
        semicolon = self.url.find(";", parameter.start, parameter.end)
        return semicolon >= 0 and self.url.find("=", semicolon, parameter.end) >= 0

    def _holds_address(self) -> bool:
        """In an archive's or Proofpoint's link, the query is part of the address that the path begins."""
        url, path = self.url, self._start
        mark = url.find("?")
        slash = url.find("/", path, mark)
        if slash >= 0 and url.startswith("//", slash):
            path = url.find("/", slash + len("//"), mark)
        return path >= 0 and (url.find(":/", path, mark) >= 0 or url.startswith("/v3/__", path, mark))

    def _is_needed_whole(self) -> bool:
        """Tell whether the query is signed, or is that of a Firebase Dynamic Link."""
        has_link = has_app = False
        for each in self.parameters:
            if each.name.endswith(_SIGNED_ENDINGS) and SIGNATURES.fullmatch(each.name):
                return True
            has_link |= each.name == "link"
            has_app |= each.name in _APP_IDS
        return has_link and has_app

    def cuts(self, unwanted: list[Parameter]) -> list[tuple[int, int]]:
        """Return the spans to delete, in order, so that these parameters, in order too, go with one separator each."""
        if not unwanted:
            return []
        first, last = self.parameters[0], self.parameters[-1]
        gone = set(unwanted)
        cuts: list[tuple[int, int]] = []
        if not self._has_more_than(gone):
            # A link that is only a query keeps its "?": without it, it would mean the page with the page's own query.
            cuts.append((first.start - (first.start - 1 > self._start), last.end))
        else:
            kept = 0
            while self.parameters[kept] in gone:
                kept += 1
            if kept:
                cuts.append((first.start, self.parameters[kept].start))
            for each in unwanted[kept:]:
                previous = self.parameters[each.index - 1]
                joins = bool(cuts) and cuts[-1][1] == previous.end
                cuts.append((cuts.pop()[0] if joins else previous.end, each.end))
        start, end = cuts[-1]
        # A space that stood last would be taken for padding, so the separator after it stays.
        if end == self._end and self.url[start - 1] <= " ":
            cuts[-1] = (min([each.start for each in self.parameters if each.start > start]), end)
        return cuts

    def _has_more_than(self, gone: set[Parameter]) -> bool:
        for each in self.parameters:  # noqa: SIM110 (a generator is slow when compiled)
            if each.start < each.end and each not in gone:
                return True
        return False


_NEEDED_ELSEWHERE = Names(_INSTAGRAM)
_DOMAINS_THAT_DIFFER = (*PAYLOADS, "instagram.com", ".")  # A host may end in a dot.


def _needed_on(host: str) -> Names:
    """Return the names that are trackers on some hosts, but not on this one."""
    if not host.endswith(_DOMAINS_THAT_DIFFER):
        return _NEEDED_ELSEWHERE
    payload = [name for domain in domains_of(host) for name in PAYLOADS.get(domain, ())]
    return Names(payload if "instagram.com" in domains_of(host) else [*payload, *_INSTAGRAM])


def _web_address(link: str) -> str | None:
    address = _RESOLVER.resolve(link)
    if address is None and " " not in link.partition("?")[0]:  # Words with spaces are prose, not a relative link.
        address = parse_url(link, _ANY_PAGE)
    return address if address and address.startswith(("http:", "https:")) else None
