"""Choose links, and group them by the markup that they stand in."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from operator import attrgetter
from typing import TypeVar

from linksift import lazy
from linksift.errors import OptionError
from linksift.formats.options import as_names, one_of
from linksift.model import Kind, Link
from linksift.model.document import Links, links_of
from linksift.urls.parts import host_of, scheme_of, site_of
from linksift.urls.resolver import parse_url, trim

SCOPES = ("all", "internal", "external")

_PORT = lazy.pattern(r"(?:[^/?#]*:)?//[^/?#]*:0*(\d+)(?:[/?#]|$)")
_DEFAULT_PORTS = {"http": "80", "ws": "80", "https": "443", "wss": "443", "ftp": "21"}

Patterns = str | re.Pattern[str] | Iterable[str | re.Pattern[str]] | None
Groups = dict[str, dict[str, list[str]]]
_Test = Callable[[Link], bool]
_Item = TypeVar("_Item")


def select(
    links: Links,
    *,
    kinds: Iterable[str] = (),
    schemes: Iterable[str] = (),
    scope: str | None = "all",
    hosts: Iterable[str] = (),
    exclude_hosts: Iterable[str] = (),
    match: Patterns = (),
    exclude: Patterns = (),
    pages: bool = False,
    unique: bool = False,
) -> list[Link]:
    """Return the links that meet every condition, in their order. Within one condition, any value will do.

    >>> links = [Link("https://blog.example.com/tea"), Link("mailto:ann@example.com")]
    >>> [link.url for link in select(links, hosts=["example.com"])]
    ['https://blog.example.com/tea']

    Args:
        links: Links, documents such as `read` yields, or URLs.
        kinds: Keep these kinds, such as `navigation` or `image`.
        schemes: Keep these schemes, such as `https` or `mailto`.
        scope: `internal` keeps links to the site of their page, and relative ones; `external`, those to other sites.
        hosts: Keep these hosts and their subdomains. One with a port, such as `localhost:8080`, means only that port.
        exclude_hosts: Drop these hosts and their subdomains.
        match: Keep URLs in which one of these regular expressions is found.
        exclude: Drop URLs in which one of these regular expressions is found.
        pages: Keep only navigation links to web pages: no `#top`, `javascript:` or `mailto:`.
        unique: Keep only the first link to each URL.

    Raises:
        OptionError: A kind, scope, host or regular expression is not valid.
    """
    selection = Selection(kinds, schemes, scope, hosts, exclude_hosts, match, exclude, pages, unique)
    return selection.choose(links_of(links))


def group(links: Links) -> Groups:
    """Return the URLs by element, then attribute, in order of first appearance.

    >>> group([Link("/tea", element="a", attribute="href")])
    {'a': {'href': ['/tea']}}
    """
    return add_to_groups({}, map(group_entry, links_of(links)))


def group_entry(link: Link) -> tuple[str, str, str]:
    """Return all that `group` needs to know of a link."""
    return link.element, link.attribute, link.url


def add_to_groups(groups: Groups, entries: Iterable[tuple[str, str, str]]) -> Groups:
    """Add what `group_entry` returned to `groups`, and return them."""
    for element, attribute, url in entries:
        groups.setdefault(element, {}).setdefault(attribute, []).append(url)
    return groups


class Selection:
    """The conditions of `select`, checked once. It keeps no state, and can be pickled."""

    def __init__(
        self,
        kinds: Iterable[str] = (),
        schemes: Iterable[str] = (),
        scope: str | None = "all",
        hosts: Iterable[str] = (),
        exclude_hosts: Iterable[str] = (),
        match: Patterns = (),
        exclude: Patterns = (),
        pages: bool = False,
        unique: bool = False,
    ) -> None:
        scope = one_of("scope", scope or "all", SCOPES)
        wanted_kinds = frozenset(one_of("kind", name.lower(), list(Kind)) for name in as_names(kinds or ()))
        wanted_schemes = frozenset(name.lower().rstrip(":/") for name in as_names(schemes or ()))
        conditions: list[tuple[object, _Test]] = [
            (wanted_kinds, partial(_has_kind, wanted_kinds)),
            (wanted_schemes, partial(_has_scheme, wanted_schemes)),
            (pages, is_page),
            (hosts := as_names(hosts or ()), _host_test(hosts, True)),
            (exclude_hosts := as_names(exclude_hosts or ()), _host_test(exclude_hosts, False)),
            (patterns := compile_patterns(match), partial(_matches, patterns, True)),
            (patterns := compile_patterns(exclude), partial(_matches, patterns, False)),
            (scope == "internal", is_internal),
            (scope == "external", is_external),
        ]
        self._tests = [test for given, test in conditions if given]
        self.unique = unique

    def choose(self, links: Iterable[Link], seen: set[str] | None = None) -> list[Link]:
        """Return the chosen links. Pass the same `seen` for each of many documents, and `unique` runs across them."""
        for test in self._tests:
            links = filter(test, links)
        chosen = list(links)
        if not self.unique:
            return chosen
        return first_seen(chosen, map(attrgetter("url"), chosen), set() if seen is None else seen)


def first_seen(items: Iterable[_Item], urls: Iterable[str], seen: set[str]) -> list[_Item]:
    """Return the items whose URL is not yet in `seen`, which takes it in."""
    new = []
    for item, url in zip(items, urls, strict=True):
        if url not in seen:
            seen.add(url)
            new.append(item)
    return new


def is_page(link: Link) -> bool:
    """Tell whether a link leads a reader to a web page."""
    if link.kind is not Kind.NAVIGATION or trim(link.raw).startswith("#"):
        return False
    if link.scheme == "file":
        return not _names_scheme(trim(link.raw))
    return link.scheme in ("http", "https") if link.absolute else not _names_scheme(link.url)


def is_internal(link: Link) -> bool:
    """Tell whether a link stays on the site of its page. An unresolved relative link does."""
    if link.host:
        return link.page is not None and link.site == site_of(host_of(link.page))
    if link.absolute:
        return link.page is not None and link.scheme == scheme_of(link.page) == "file"
    return not (link.url.startswith("//") or _names_scheme(link.url))


def is_external(link: Link) -> bool:
    """Tell whether a link leads to another site. One without a host, such as `mailto:`, leads to none."""
    return bool(link.host) and not is_internal(link)


def _names_scheme(url: str) -> bool:
    return re.match(r"[A-Za-z][A-Za-z0-9+.-]*:", url) is not None


def _has_kind(kinds: frozenset[str], link: Link) -> bool:
    return link.kind in kinds


def _has_scheme(schemes: frozenset[str], link: Link) -> bool:
    return link.scheme in schemes


def _is_on(endings: tuple[str, ...], with_ports: bool, wanted: bool, link: Link) -> bool:
    host = f".{link.host.lower().removesuffix('.')}"
    return (host.endswith(endings) or (with_ports and f"{host}:{_port_of(link.url)}".endswith(endings))) == wanted


def _port_of(url: str) -> str:
    """Return the port that a URL leads to, written or not."""
    found = _PORT.match(url)
    return found[1] if found else _DEFAULT_PORTS.get(scheme_of(url) or "https", "")


def _matches(patterns: tuple[re.Pattern[str], ...], wanted: bool, link: Link) -> bool:
    return any(pattern.search(link.url) for pattern in patterns) == wanted


def _host_test(hosts: Iterable[str], wanted: bool) -> _Test:
    endings = tuple(f".{_parsed_host(name)}" for name in hosts)
    return partial(_is_on, endings, any(":" in ending for ending in endings), wanted)


def _parsed_host(name: str) -> str:
    """Return a host as links have it, from `Bücher.example`, `*.example.com` or a whole URL, with any port."""
    address = name if "://" in name else f"https://{name.strip().lstrip('*.')}"
    host = host_of(parse_url(address) or "").removesuffix(".")
    if not host or "*" in host:
        raise OptionError(f"{name!r} is not a host name such as example.com")
    port = _PORT.match(address.strip())
    return f"{host}:{port[1]}" if port else host


def compile_patterns(patterns: Patterns) -> tuple[re.Pattern[str], ...]:
    try:
        return tuple(map(re.compile, [patterns] if isinstance(patterns, str | re.Pattern) else patterns or ()))
    except re.error as error:
        raise OptionError(f"{error.pattern!r} is not a regular expression: {error}") from None
