"""The options that `extract`, `parse` and `read` share, checked once."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from linksift.errors import OptionError
from linksift.formats.encodings import encoding_named
from linksift.lazy import importing
from linksift.limits import DEFAULT_LIMITS, Limits
from linksift.urls.resolver import parse_url

INCLUDES = ("text", "scripts", "comments", "code", "defanged", "identifiers", "hidden", "qr")
BARE_DOMAINS = ("none", "www", "likely", "all")


class Options(NamedTuple):
    """How to search a document and everything inside it."""

    include: frozenset[str] = frozenset()
    bare_domains: str = "likely"
    join_lines: bool = False
    schemes: frozenset[str] = frozenset()
    limits: Limits = DEFAULT_LIMITS
    wants_meta: bool = True
    """Without it, a reader need not parse metadata that costs much, such as front matter."""

    def for_audit(self) -> "Options":
        """Return the options that find all that a reader meets. Without the `qr` extra, pictures are only noted."""
        return self._replace(include=self.include | {"hidden", "qr"})


DEFAULT_OPTIONS = Options()


def make_options(
    include: Iterable[str], bare_domains: str, join_lines: bool, schemes: Iterable[str], limits: Limits
) -> Options:
    """Check the user's arguments, or raise `OptionError`."""
    if not (include or join_lines or schemes) and bare_domains == "likely" and limits is DEFAULT_LIMITS:
        return DEFAULT_OPTIONS
    if not isinstance(limits, Limits):
        raise OptionError(f"limits must be a linksift.Limits, not {limits!r}")
    options = _checked(
        as_names(include),
        one_of("bare_domains", bare_domains, BARE_DOMAINS),
        bool(join_lines),
        as_names(schemes),
        limits,
    )
    if "qr" in options.include:
        with importing("qr", "the search for QR codes"):
            import PIL  # noqa: F401
            import zxingcpp  # noqa: F401
    return options


@lru_cache(maxsize=64)
def _checked(
    include: tuple[str, ...], bare_domains: str, join_lines: bool, schemes: tuple[str, ...], limits: Limits
) -> Options:
    places = frozenset(one_of("include", name, INCLUDES) for name in include)
    return Options(places, bare_domains, join_lines, frozenset(map(_scheme, schemes)), limits)


def as_names(names: Iterable[str]) -> tuple[str, ...]:
    """Take a lone string for one name, not for its letters."""
    return (names,) if isinstance(names, str) else tuple(names or ())


def one_of(option: str, value: str, allowed: Iterable[str]) -> str:
    """Return `value` if it is allowed, else raise an `OptionError` that lists what is."""
    if value not in allowed:
        raise OptionError(f"{option} must be one of {', '.join(allowed)}, not {value!r}")
    return str.__str__(value)  # Compiled code takes no subclass.


def page_address(base: str | None) -> str | None:
    """Return the user's `base` as a parsed URL."""
    if base is None or base == "":
        return None
    address = parse_url(str(base))
    if address is None:
        raise OptionError(f"base must be an absolute URL such as https://example.com/, not {base!r}")
    return address


def known_encoding(label: str) -> str:
    """Return the user's `encoding`, or raise `OptionError` if it names none."""
    if encoding_named(label) is None:
        raise OptionError(f"{label!r} is not a known encoding")
    return str.__str__(label)  # Compiled code takes no subclass.


def _scheme(name: str) -> str:
    scheme = name.lower().rstrip(":/")
    if not re.fullmatch(r"[a-z][a-z0-9+.-]{0,29}", scheme):
        raise OptionError(f"{name!r} is not a URL scheme")
    return scheme
