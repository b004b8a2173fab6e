"""Resolve URLs by the URL Standard: through a shortcut where that is provably the same, else ada-url."""

import ada_url

from linksift.native import search

# What the URL parser strips from both ends of its input.
_PADDING = "".join(map(chr, range(0x21)))


def trim(value: str) -> str:
    """Strip what the URL parser would strip from the ends of `value`."""
    return value.strip(_PADDING)


def parse_url(value: str, base: str | None = None) -> str | None:
    """Return `value` as the URL Standard writes it, or None if it is invalid or lacks a base."""
    try:
        return ada_url.normalize_url(value) if base is None else ada_url.join_url(base, value)
    except ValueError:
        return None


class Resolver:
    """Resolves URLs against one base, which is a parsed URL or None."""

    def __init__(self, base: str | None) -> None:
        self.base = base

    def resolve(self, value: str) -> str | None:
        """Return the absolute URL for `value`, or None."""
        data = value.encode("utf-8", "surrogatepass")
        return self.resolve_span(data, 0, len(data))

    def resolve_span(self, data: bytes, start: int, end: int) -> str | None:
        """Return the absolute URL for the UTF-8 in `data[start:end]`, or None."""
        return parse_url(search.decode(data, start, end), self.base)
