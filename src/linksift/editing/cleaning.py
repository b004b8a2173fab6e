"""The changes that `linksift clean` makes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from linksift.editing.rewriting import is_relative
from linksift.errors import OptionError
from linksift.model import Kind, Link
from linksift.urls.resolver import trim
from linksift.urls.tracking import strip_tracking
from linksift.urls.wrappers import unwrap

_PLACEHOLDER = re.compile(r"\{[{%]|\$\{|<[?%]")
_ORIGIN = re.compile(r"(?:[A-Za-z][A-Za-z0-9+.-]*:)?//[^/?#]+")


@dataclass(frozen=True, kw_only=True)
class Cleaning:
    """A `change` for `rewrite`. Its steps run in the order of the fields, each on the result of the last."""

    absolute: bool = False
    unwrap: bool = False
    strip_tracking: bool = False
    prefixes: Sequence[tuple[str, str]] = ()
    """Pairs of an old and a new prefix; the first that fits is used."""

    def __post_init__(self) -> None:
        if not all(old for old, _ in self.prefixes):
            raise OptionError("the prefix to replace must not be empty")

    def __call__(self, link: Link) -> str | None:
        url = written = trim(link.raw)
        # A namespace is a name, and `#top` or `url(#mask)` works only as long as it has no address before it.
        if link.kind is Kind.NAMESPACE or written.startswith("#"):
            return None
        relative = is_relative(link)
        if self.absolute and relative and not _PLACEHOLDER.search(written):
            url = link.url
        if self.unwrap and (target := unwrap(link.url)) != link.url:
            url = target
        if self.strip_tracking:
            url = strip_tracking(url)
        moved = self._moved(url)
        if moved is None and url == written and not relative:
            moved = self._moved(link.url)  # Such as `www.example.com` in prose, or a host in capitals.
        return url if moved is None else moved

    def _moved(self, url: str) -> str | None:
        for old, new in self.prefixes:
            rest = url.removeprefix(old)
            # `https://example.com` is no prefix of `https://example.community`.
            if rest != url and (rest[:1] in "/?#" or not _ORIGIN.fullmatch(old)):
                return new + rest
        return None
