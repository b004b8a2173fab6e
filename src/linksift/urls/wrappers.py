"""Read the destination out of a redirect wrapper, offline."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from linksift import lazy
from linksift.errors import OptionError
from linksift.native import search
from linksift.urls.domains import listed
from linksift.urls.known_wrappers import ANY_HOST, WRAPPERS, Wrapper, from_base64, percent_decode
from linksift.urls.parts import domains_of, host_of
from linksift.urls.resolver import parse_url, trim

MOST_LAYERS = 32
_KEYS = {"host", "parameter", "path", "encoding", "name"}
_DECODERS = {"percent": percent_decode, "base64": from_base64}

# No port: whatever listens on another one is not the wrapper.
_WEB_URL = lazy.pattern(r"https?://(?:[^/?#]*@)?(?P<host>[^/?#:]+)(?P<rest>(?P<path>/[^?#]*)\??(?P<query>[^#]*).*)")
_PATH_ON_ANY_HOST = b"/CL0/"
_path_pattern = lru_cache(maxsize=256)(re.compile)


def _by_host() -> dict[str, list[Wrapper]]:
    index: dict[str, list[Wrapper]] = {}
    for wrapper in WRAPPERS:
        for host in wrapper.hosts.split():
            index.setdefault(host, []).append(wrapper)
    return index


_BY_HOST = _by_host()
_DOMAINS = frozenset([host.removeprefix("*.") for host in _BY_HOST if host != ANY_HOST])
# The last label but one of each. A host can be looked up here without making a string of it.
_NAMES = search.name_table({domain.split(".")[-2]: 1 for domain in _DOMAINS})


class Layer(NamedTuple):
    """One wrapper that was taken off: its name, and the parsed URL that it held."""

    wrapper: str
    target: str
    is_vouched_for: bool
    """False where only the path says that it is a wrapper."""


def unwrap(url: str, *, extra: Iterable[Mapping[str, str]] = ()) -> str:
    """Return where a redirect wrapper leads, through any wrappers inside it. Any other URL comes back untouched.

    >>> unwrap("https://www.google.com/url?q=https%3A%2F%2Fexample.com%2Ftea&sa=D")
    'https://example.com/tea'

    Nothing is fetched, so shorteners and other wrappers that hide their target stay as they are.
    `extra` has more wrappers, each with a `host`, a `parameter`, and perhaps a `path`, an `encoding` and a `name`.
    """
    if not isinstance(url, str):
        raise TypeError(f"expected a URL, not {type(url).__name__}; of a link, pass link.url")
    return unwrapped(str.__str__(url), tuple(map(own_wrapper, extra)))  # Compiled code takes no subclass.


def unwrapped(url: str, own: Sequence[Wrapper]) -> str:
    """Like `unwrap`, with the user's `own` wrappers checked already."""
    layers = wrapper_layers(url, own)
    return layers[-1].target if layers else url


def own_wrapper(given: Mapping[str, str]) -> Wrapper:
    """Return the wrapper that the user describes, or raise `OptionError`."""
    is_whole = isinstance(given, Mapping) and {"host", "parameter"} <= given.keys() <= _KEYS
    if not (is_whole and all(isinstance(value, str) and value for value in given.values())):
        raise OptionError(
            "a wrapper has a host and a parameter, and may have a path, an encoding and a name, all as text"
        )
    host, encoding = given["host"].lower(), given.get("encoding", "percent").lower()
    if not re.fullmatch(r"(?:\*\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*", host):
        raise OptionError(f"a wrapper's host is such as go.example.com or *.example.com, not {host!r}")
    if encoding not in _DECODERS:
        raise OptionError(f"a wrapper's encoding is percent or base64, not {encoding!r}")
    path = re.escape("/" + given.get("path", "*").lstrip("/")).replace(r"\*", ".*")
    return Wrapper(given.get("name", host), host, path, given["parameter"], _DECODERS[encoding])


def wrapper_layers(url: str, own: Sequence[Wrapper] = ()) -> list[Layer]:
    """Return the wrappers of a URL, from the outside in."""
    layers: list[Layer] = []
    address = parse_with_any_scheme(url)
    while address and len(layers) < MOST_LAYERS and (layer := _outer_layer(address, own)):
        layers.append(layer)
        address = layer.target
    return layers


def may_be_wrapped(address: str, own: Sequence[Wrapper]) -> bool:
    """Rule out, by its host alone, a parsed URL that has no `wrapper_layers`."""
    data = address.encode("utf-8", "replace")
    size = len(data)
    start = search.find(data, 0, size, ord("/")) + len(b"//")
    end = search.find4(data, start, size, ord("/"), ord("@"), ord(":"), ord(":"))
    # With a user or a port, the host is not so easily told.
    if search.byte_at(data, end, size) != ord("/") or search.starts_exactly(data, end, size, _PATH_ON_ANY_HOST):
        return True
    suffix = search.find_last(data, start, end - 1, ord("."), ord("."))
    name = max(start, search.find_last(data, start, max(0, suffix), ord("."), ord(".")) + 1)
    if name < suffix and search.look_up(data, name, suffix, _NAMES) and listed(host_of(address), _DOMAINS):
        return True
    return bool(own) and _is_own(host_of(address), own)


def _is_own(host: str, own: Sequence[Wrapper]) -> bool:
    return any(wrapper.hosts.removeprefix("*.") in host for wrapper in own)


def parse_with_any_scheme(url: str) -> str | None:
    """Parse a URL that names its host, though perhaps not its scheme, as `//example.com/` does."""
    link = trim(url)
    return parse_url("https:" + link if link[:2].replace("\\", "/") == "//" else link)


def _outer_layer(address: str, own: Sequence[Wrapper]) -> Layer | None:
    parts = _WEB_URL.match(address) if may_be_wrapped(address, own) else None
    if parts is None:
        return None
    for wrapper in _wrappers_at(parts["host"], parts["path"], own):
        try:
            target = parse_url(_written_target(wrapper, parts))
        except ValueError:
            continue
        if target and target.startswith(("http:", "https:")):
            # A browser carries a fragment across a redirect, unless the target has its own.
            fragment = "" if "#" in target else address.partition("#")[2]
            return Layer(wrapper.name, f"{target}#{fragment}" if fragment else target, wrapper.hosts != ANY_HOST)
    return None


def _written_target(wrapper: Wrapper, parts: re.Match[str]) -> str:
    found = _path_pattern(wrapper.path).fullmatch(parts["path" if wrapper.parameters else "rest"])
    if found is None:
        raise ValueError("not this wrapper's path")
    if wrapper.parameters:
        return wrapper.decode(_parameter(parts["query"], wrapper.parameters))
    scheme = f"http{found['secure'] or ''}://" if "secure" in found.groupdict() else ""
    return scheme + wrapper.decode(found["target"])


def _parameter(query: str, names: str) -> str:
    pairs = [parameter.partition("=") for parameter in query.split("&")]
    for name in names.split():
        values = {value for key, _, value in pairs if key == name and value}
        if len(values) > 1:
            raise ValueError("only the wrapper knows which of the values it follows")
        if values:
            return values.pop()
    raise ValueError("no target")


def _wrappers_at(host: str, path: str, own: Sequence[Wrapper]) -> list[Wrapper]:
    found: list[Wrapper] = []
    for level, domain in enumerate(domains_of(host)):
        pattern = f"*.{domain}" if level else domain
        found += _BY_HOST.get(pattern, ())
        found += [wrapper for wrapper in own if wrapper.hosts == pattern]
    return found + _BY_HOST[ANY_HOST] if path.encode().startswith(_PATH_ON_ANY_HOST) else found
