"""Remove tracking parameters from a URL, and leave every other byte as it was."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from linksift.urls.resolver import parse_url, trim

# A name belongs here only if removing it cannot change the page. Subscriber tokens (mkt_tok, _kx, _hsenc)
# are needed to unsubscribe, and short names (ref, id, cid, si, source) select content on some site.
TRACKERS = (
    "utm_*",
    *("gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "gad_campaignid", "srsltid"),  # Google
    *("yclid", "ysclid"),  # Yandex
    *("mc_cid", "mc_eid"),  # Mailchimp
    "fbclid",  # Meta
    "irclickid",  # Impact
    "li_fat_id",  # LinkedIn
    "msclkid",  # Microsoft
    "rdt_cid",  # Reddit
    "ttclid",  # TikTok
    "twclid",  # X
)

# A signature may cover the whole query, trackers included.
SIGNATURES = re.compile(r"(?:.*[-_.])?(?:signature|sig|hmac)|hdnts|hdnea|__token__")

# In an archive's or Proofpoint's link, the query is part of the address that the path begins.
_HOLDS_ADDRESS = re.compile(r":/|^/v3/__")
_PARTS = re.compile(r"(?P<head>(?:[^/?#]*//[^/?#]*+)?(?P<path>[^?#]*))\?(?P<query>[^#]*)(?P<fragment>.*)", re.DOTALL)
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
    link = trim(url)
    parts = _PARTS.match(link) if "?" in link else None
    if parts is None:
        return url
    unwanted, wanted = _Names(extra), _Names(keep)
    parameters = parts["query"].split("&")
    names = [unquote(parameter.partition("=")[0]).lower() for parameter in parameters]
    kept = [
        parameter
        for parameter, name in zip(parameters, names, strict=True)
        if not (name in _TRACKERS or name in unwanted) or name in wanted or _may_be_several(parameter)
    ]
    if len(kept) == len(parameters) or not _is_web_link(link) or _HOLDS_ADDRESS.search(parts["path"]):
        return url
    if any(SIGNATURES.fullmatch(name) for name in names):
        return url
    # A link that is only a query keeps its "?": without it, it would mean the page with the page's own query.
    query = "?" + "&".join(kept) if any(kept) or not parts["head"] else ""
    stripped = parts["head"] + query + parts["fragment"]
    if trim(stripped) != stripped:  # A space that now stands last would be taken for padding.
        stripped += "&" if query else "?"
    return url.replace(link, stripped, 1)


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


def _is_web_link(link: str) -> bool:
    address = parse_url(link)
    if address is None and " " not in link.partition("?")[0]:  # Words with spaces are prose, not a relative link.
        address = parse_url(link, _ANY_PAGE)
    return address is not None and address.startswith(("http:", "https:"))
