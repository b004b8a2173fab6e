"""A faster `LinkExtractor` for Scrapy, with the same arguments and the same results. It needs the `scrapy` extra."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from inspect import signature
from operator import attrgetter
from typing import Any
from urllib.parse import urljoin

from linksift.errors import LinksiftError
from linksift.formats.html.elements import Choice, values_in
from linksift.lazy import importing
from linksift.urls.resolver import Resolver, parse_url

try:
    with importing("scrapy", "linksift.scrapy"):
        from lxml.etree import tostring
        from scrapy import Selector
        from scrapy.http import HtmlResponse, TextResponse
        from scrapy.link import Link
        from scrapy.linkextractors.lxmlhtml import LxmlLinkExtractor
        from scrapy.utils.misc import arg_to_iter, rel_has_nofollow
        from scrapy.utils.response import get_base_url
        from w3lib.url import canonicalize_url, safe_url_string
except LinksiftError as error:
    raise ImportError(error.cause, name=__name__) from None

__all__ = ["LinkExtractor"]

_Names = str | Iterable[str]
_Patterns = str | re.Pattern[str] | Iterable[str | re.Pattern[str]]

_XHTML = "{http://www.w3.org/1999/xhtml}"
_WHITESPACE = " \t\n\r\f"
_NEVER_FOLLOWED = ("javascript:", "mailto:", "tel:")
# A URL in which neither urljoin nor w3lib finds anything to escape or drop. The groups are its host and its path.
_PLAIN_URL = re.compile(
    r"https?://([a-z0-9._:-]+)(/(?!/)[\w!$%&'()*+,./:=@~-]*)(?:\?[\w!$%&()*+,./:;=?@~-]+)?(?:#[\w!$%&'()*+,./:;=?@~-]+)?",
    re.ASCII,
)
# One from which `canonicalize_url` takes only the fragment.
_CANONICAL_URL = re.compile(r"(https?://[a-z0-9._-]+(?::\d+)?/(?:[\w,~-][\w,.~-]*+/?)*)(?:#.*)?", re.ASCII)
# A subclass that overrides one of these may want a tree, or links that Scrapy would drop.
_HOOKS = ("_extract_links", "_process_links", "_link_allowed")


class LinkExtractor(LxmlLinkExtractor):
    """Stands in for `scrapy.linkextractors.LinkExtractor`, whose manual describes the arguments.

    It builds no tree where it can do without, and resolves and filters plain URLs without parsing them.
    """

    def __init__(
        self,
        allow: _Patterns = (),
        deny: _Patterns = (),
        allow_domains: _Names = (),
        deny_domains: _Names = (),
        restrict_xpaths: _Names = (),
        tags: _Names | None = ("a", "area"),
        attrs: _Names | None = ("href",),
        canonicalize: bool = False,
        unique: bool = True,
        process_value: Callable[[Any], Any] | None = None,
        deny_extensions: _Names | None = None,
        restrict_css: _Names = (),
        strip: bool = True,
        restrict_text: _Patterns | None = None,
        deny_tags: _Names = (),
        deny_attrs: _Names = (),
    ) -> None:
        given, parameters = locals(), signature(LinkExtractor).parameters
        values = {name: tuple(given[name]) if isinstance(given[name], Iterator) else given[name] for name in parameters}
        # Defaults are left out, so that an older Scrapy refuses only the arguments that are used.
        self._arguments: dict[str, Any] = {
            name: value for name, value in values.items() if value != parameters[name].default
        }
        super().__init__(**self._arguments)
        tags, attrs = (
            {*arg_to_iter(values[kind])} - {*arg_to_iter(values[f"deny_{kind}"])} for kind in ("tags", "attrs")
        )
        self._choice = Choice(tags, attrs)
        self._tags_in_tree = [*tags, *(_XHTML + tag for tag in tags)] if self._choice.is_usable else ["*"]
        if not isinstance(key := self.link_extractor.link_key, attrgetter):
            self.link_extractor.link_key = partial(_canonical_key, key)

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self._arguments.items())
        return f"{type(self).__name__}({arguments})"

    def extract_links(self, response: TextResponse) -> list[Link]:
        """Return the response's links that meet the conditions, as Scrapy orders them."""
        # A tree that is there already may have been changed, as by `response.css("nav").drop()`.
        has_tree = getattr(response, "_cached_selector", None) is not None
        if isinstance(response, HtmlResponse) and not (self.restrict_xpaths or has_tree or self._is_overridden()):
            found = values_in(response.text.encode("utf-8", "replace"), self._choice)
            if found is not None:
                return self._process_links(self._links(found, response.url, response.encoding, get_base_url(response)))
        return super().extract_links(response)

    def _is_overridden(self) -> bool:
        return any(getattr(getattr(self, name), "__func__", None) is not vars(LinkExtractor)[name] for name in _HOOKS)

    def _extract_links(
        self, selector: Selector, response_url: str, response_encoding: str, base_url: str
    ) -> list[Link]:
        return self._links(self._values_below(selector.root), response_url, response_encoding, base_url)

    def _values_below(self, root: Any) -> Iterator[tuple[str, str, str]]:
        wants_tag, wants_attribute = self.link_extractor.scan_tag, self.link_extractor.scan_attr
        for element in root.iter(*self._tags_in_tree):
            if isinstance(element.tag, str) and wants_tag(element.tag.removeprefix(_XHTML)):
                for name, value in element.items():
                    if wants_attribute(name):
                        yield value, element.get("rel"), _text_of(element)

    def _links(self, found: Iterable[Sequence[str]], page: str, encoding: str, base: str) -> list[Link]:
        settings = self.link_extractor
        process = self._arguments.get("process_value")
        urls = _Urls(page, encoding, base, process if callable(process) else None)
        dropped = () if process or self._is_overridden() else _NEVER_FOLLOWED
        links = [
            Link(url, text, "", bool(rel) and rel_has_nofollow(rel))
            for value, rel, text in found
            if not value.startswith(dropped) and (url := urls.of(value.strip(_WHITESPACE) if settings.strip else value))
        ]
        return settings._process_links(links)

    def _process_links(self, links: list[Link]) -> list[Link]:
        links = list(filter(self._link_allowed, links))
        if self.canonicalize:
            for link in links:
                link.url = _canonical(link.url)
        return self.link_extractor._process_links(links)

    def _link_allowed(self, link: Link) -> bool:
        url = link.url
        plain = _PLAIN_URL.fullmatch(url)
        if not plain:
            return super()._link_allowed(link)
        host, path = plain.groups()
        return not (
            (self.allow_res and not _matches(url, self.allow_res))
            or (self.deny_res and _matches(url, self.deny_res))
            or (self.allow_domains and not _is_within(host, self.allow_domains))
            or (self.deny_domains and _is_within(host, self.deny_domains))
            or ("." in path and _has_extension(path.lower(), self.deny_extensions))
            or (self.restrict_text and not _matches(link.text, self.restrict_text))
        )


class _Urls:
    """Makes the URLs of one page as Scrapy does: joined to the base, processed, escaped, and joined to the page."""

    def __init__(self, page: str, encoding: str, base: str, process: Callable[[str], Any] | None) -> None:
        self._page, self._base, self._process = page, base, process
        # As in a browser. Scrapy would put a byte order mark and zero bytes into each query.
        self._encoding = "utf-8" if encoding.lower().startswith(("utf-16", "utf-32")) else encoding
        is_plain = _is_plain(base) and parse_url(base) == base
        self._shortcut = Resolver(base if is_plain else None).shortcut
        self._known: dict[str, str | None] = {}

    def of(self, value: str) -> str | None:
        """Return the URL for an attribute's value; None if it is invalid, or `process_value` drops it."""
        if self._process:
            return self._made(value)
        if value not in self._known:
            self._known[value] = self._made(value)
        return self._known[value]

    def _made(self, value: str) -> str | None:
        plain = self._plain(value)
        try:
            url = plain or urljoin(self._base, value)
        except ValueError:
            return None
        if self._process:
            url = self._process(url)
        if url is None or url == plain:
            return url
        try:
            return urljoin(self._page, safe_url_string(url, self._encoding))
        except ValueError:
            return None

    def _plain(self, value: str) -> str | None:
        """Return the URL where the URL Standard and Scrapy are sure to agree on it."""
        data = value.encode("utf-8", "replace")
        url = self._shortcut(data, 0, len(data))
        # Whether a bare host gets a slash depends on the version of w3lib.
        return url if url and url[-1] == value[-1] and _is_plain(url) else None


def _is_plain(url: str) -> bool:
    found = _PLAIN_URL.fullmatch(url)
    return found is not None and "//" not in found[2]


def _canonical(url: str) -> str:
    found = _CANONICAL_URL.fullmatch(url)
    return found[1] if found else canonicalize_url(url)


def _canonical_key(key: Callable[[Link], str], link: Link) -> str:
    """Older releases of Scrapy tell duplicates by their canonical URL, which a plain one is already."""
    return link.url if "#" not in link.url and _CANONICAL_URL.fullmatch(link.url) else key(link)


def _text_of(element: Any) -> str:
    return str(tostring(element, method="text", encoding="unicode", with_tail=False))


def _matches(text: str, patterns: Iterable[re.Pattern[str]]) -> bool:
    return any(pattern.search(text) for pattern in patterns)


def _is_within(host: str, domains: Iterable[str]) -> bool:
    return f".{host}".endswith(tuple([f".{domain.lower()}" for domain in domains]))


def _has_extension(path: str, extensions: set[str]) -> bool:
    """An extension begins with a dot, and may have more of them, as `.tar.gz` does."""
    dot = path.find(".")
    while dot >= 0 and path[dot:] not in extensions:
        dot = path.find(".", dot + 1)
    return dot >= 0
