"""How the client behaves: its limits, its retries, and which headers go to which host."""

import os
import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from linksift import __version__, lazy
from linksift.errors import OptionError
from linksift.formats.encodings import decode
from linksift.limits import DEFAULT_LIMITS
from linksift.net.targets import Target, target_of
from linksift.urls.parts import without_credentials
from linksift.urls.resolver import parse_url

USER_AGENT = f"linksift/{__version__}"
USUAL_PER_HOST = 8
VIEWPORT = (1280, 720)
"""The window in which a page is rendered or weighed, in pixels."""

_HEADER_NAME = lazy.pattern(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_HEADER_VALUE = lazy.pattern(r"[^\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]*")
_SCOPE = lazy.pattern(r"(?:(https?)://)?(\[[^\]]*\]|[^/?#:@*]+)(?::([0-9]+))?/?", re.IGNORECASE)
_LEAST_COUNTS = {"concurrency": 1, "per_host": 1, "retries": 0}
_COOKIE = lazy.pattern(
    r"(?ai)\.?([\w.:\[\]-]+)\s+(true|false)\s+(/[^\t;]*?)\s+(true|false)"
    r"\s+(?:-1|(\d{0,19})(?:\.\d+)?)(?:\t| +)([!-:<>-~]*)(?:(?:\t| +)([^\x00-\x1f\x7f;]*))?"
)


class Cookie(NamedTuple):
    """As a host would have set it."""

    host: str
    header: str


@dataclass(frozen=True)
class Policy:
    """Times are in seconds."""

    concurrency: int = 64
    """Requests in flight, in all."""
    per_host: int | None = None
    """Requests in flight to one host. By default 8, but at most half of `concurrency`."""
    delay: float = 0.0
    """The least time between two requests to one host."""
    timeout: float = DEFAULT_LIMITS.timeout
    """For one request, body included. Waiting for a turn does not count."""
    retries: int = 2
    user_agent: str = USER_AGENT
    headers: Mapping[str, Mapping[str, str]] = field(default_factory=dict, repr=False)
    """Headers by `host`, `host:port` or `https://host`."""
    allow_private: bool = False
    cookies: tuple[Cookie, ...] = field(default=(), repr=False)
    insecure: Iterable[str] = ()
    """Hosts whose certificates are not verified."""
    render: bool = False
    """Whether a page's scripts are run before it is read."""
    backoff: float = 1.0
    """The wait before the first retry. It doubles for each further one, give or take a half."""
    max_wait: float = 60.0
    """The longest `Retry-After` that is waited for."""
    named_hosts: frozenset[str] = frozenset()
    """Hosts that the user named, which may be private."""

    def __post_init__(self) -> None:
        for name, least in _LEAST_COUNTS.items():
            value = getattr(self, name)
            if not (type(value) is int and value >= least) and (name, value) != ("per_host", None):
                raise OptionError(f"{name} must be a whole number, {least} or more, not {value!r}")
        for name in ("delay", "timeout", "backoff", "max_wait"):
            value = getattr(self, name)
            if not isinstance(value, int | float) or not value >= 0:
                raise OptionError(f"{name} must be a number of seconds, zero or more, not {value!r}")
        _checked({"User-Agent": self.user_agent})
        by_scope: dict[str, dict[str, str]] = {}
        for scope, headers in self.headers.items():
            by_scope.setdefault(_scope(scope), {}).update(_checked(headers))
        object.__setattr__(self, "headers", by_scope)
        hosts = [self.insecure] if isinstance(self.insecure, str) else self.insecure
        object.__setattr__(self, "insecure", frozenset(_scope(host, "insecure takes") for host in hosts))

    def verifies(self, target: Target) -> bool:
        """Tell whether a host must have a good certificate."""
        places = (target.host, f"{target.host}:{target.port}")
        return not any(place in self.insecure or f"https://{place}" in self.insecure for place in places)

    @property
    def host_concurrency(self) -> int:
        """`per_host`, or its default, which leaves room for others beside a slow host."""
        return self.per_host or max(1, min(USUAL_PER_HOST, self.concurrency // 2))

    def naming(self, sources: Iterable[str]) -> "Policy":
        """Return the policy for a user who named these URLs: their hosts may be private, and get their credentials."""
        targets = [target for source in sources if (target := target_of(parse_url(source) or ""))]
        headers = dict(self.headers)
        for target in targets:
            if target.userinfo:
                scope = f"{target.scheme}://{target.host}:{target.port}"
                headers[scope] = {**headers.get(scope, {}), **target.authorization()}
        return replace(self, headers=headers, named_hosts=self.named_hosts | {target.host for target in targets})

    def headers_for(self, target: Target) -> dict[str, str]:
        """Return the headers that were given for this very host, by lower-case name."""
        found: dict[str, str] = {}
        if self.headers:
            for place in (target.host, f"{target.host}:{target.port}"):
                found.update(self.headers.get(place, {}))
                found.update(self.headers.get(f"{target.scheme}://{place}", {}))
        return found


def read_cookies(path: str | os.PathLike[str] | None) -> tuple[Cookie, ...]:
    """Return the cookies of a file in Netscape's format that have not expired. No message shows a value."""
    if path is None:
        return ()
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
            text = decode(file.read()).utf8.decode("utf-8", "replace").removeprefix("\ufeff")
    except OSError as error:
        raise OptionError(f"the cookies cannot be read: {error.strerror}", os.fspath(path)) from None
    cookies = []
    for number, written in enumerate(text.splitlines(), 1):
        line = written.strip().removeprefix("#HttpOnly_")
        if not line or line.startswith("#"):
            continue
        if not (found := _COOKIE.fullmatch(line)):
            wanted = "domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value, with tabs between them"
            raise OptionError(f"line {number} is no cookie in Netscape's format: {wanted}", os.fspath(path))
        host, is_wide, folder, is_secure, expiry, name, value = found.groups("")
        host = host.lower() if host.endswith("]") else host.lower().partition(":")[0]
        flags = f"; Domain={host}" * (is_wide.upper() == "TRUE") + "; Secure" * (is_secure.upper() == "TRUE")
        flags += "; HttpOnly" * (line != written.strip())
        if name and not 0 < int(expiry or 0) < time.time():
            cookies.append(Cookie(host, f"{name}={value}; Path={folder}{flags}"))
    return tuple(cookies)


def _scope(written: str, option: str = "headers are given for") -> str:
    found = _SCOPE.fullmatch(str(written))
    target = target_of(parse_url(f"http://{found[2]}/") or "") if found else None
    if not found or not target:
        shown = without_credentials("//" + str(written).rpartition("//")[2])[2:]
        raise OptionError(f"{option} a host such as example.com or example.com:8080, not {shown!r}")
    return (f"{found[1].lower()}://" if found[1] else "") + target.host + (f":{int(found[3])}" if found[3] else "")


def _checked(headers: Mapping[str, str]) -> dict[str, str]:
    """Refuse what cannot be sent. The message never shows a value, since that may be a secret."""
    if not isinstance(headers, Mapping):
        raise OptionError('headers are given for each host, as in {"example.com": {"Name": "value"}}')
    for name, value in headers.items():
        if not isinstance(name, str) or not _HEADER_NAME.fullmatch(name):
            raise OptionError("a header's name may have only letters, digits and hyphens")
        if not isinstance(value, str) or not (value.isprintable() or _HEADER_VALUE.fullmatch(value)):
            raise OptionError(f"the value of the header {name} must be text on one line")
    return {name.lower(): value for name, value in headers.items()}
