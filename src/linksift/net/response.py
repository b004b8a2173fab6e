"""What came of asking for a URL. A failure is a value, not an exception."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from http import HTTPStatus
from typing import NamedTuple

PARTIAL_CONTENT = 206
TOO_MANY_REQUESTS = 429
END = -1
"""The second offset of a span that reaches to the end of its file."""

_PHRASES = {status.value: status.phrase for status in HTTPStatus}


class Failure(Enum):
    """Why there is no complete answer. The value is the usual wording."""

    NO_SUCH_HOST = "no such host"
    LOOKUP = "the host name could not be looked up"
    REFUSED = "connection refused"
    UNREACHABLE = "the host cannot be reached"
    CERTIFICATE = "bad certificate"
    UNKNOWN_ISSUER = "the certificate's issuer is unknown; if only an intermediate is missing, a browser finds it"
    NO_FILES = "this process cannot open more connections"
    TLS = "the TLS handshake failed"
    TIMEOUT = "timed out"
    DROPPED = "the connection was dropped"
    MALFORMED = "the answer is not valid HTTP"
    PROXY = "the proxy failed"
    INVALID_URL = "not a valid URL"
    REDIRECT_LOOP = "redirect loop"
    NOT_WEB = "not an http or https address"
    PRIVATE = "a private address"
    VETOED = "the redirect was not followed"


class Hop(NamedTuple):
    """One redirect. `target` has the fragment of the `Location` header, if any. Neither URL has credentials."""

    url: str
    code: int
    target: str

    @property
    def permanent(self) -> bool:
        """Whether the server says that the old address should no longer be used."""
        return self.code in (301, 308)


class Sent(NamedTuple):
    """What a browser adds to a request. The names of the headers are in lower case."""

    headers: dict[str, str]
    data: bytes | None = None


@dataclass(slots=True)
class Response:
    """The last answer on the way to a URL."""

    url: str
    """The last address that was asked for or refused, without credentials and fragment."""
    code: int | None = None
    """It may stand beside a `failure`: the body broke off, or the redirect was not followed."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Names match in any letter case."""
    body: bytes = field(default=b"", repr=False)
    """Decompressed, and no longer than was asked for."""
    truncated: bool = False
    """Whether the body went on beyond what was read of it."""
    hops: tuple[Hop, ...] = ()
    failure: Failure | None = None
    detail: str = ""
    """A more exact wording of the failure."""
    stream: AsyncIterator[bytes] | None = field(default=None, repr=False)
    """The body in pieces, if it was asked for so. One that breaks off ends early, and sets `failure`."""
    transferred: int = 0
    """The bytes of the body that were received, before decompression."""
    rendered: bool = False
    """Whether the body is the page as its scripts left it."""
    problems: tuple[str, ...] = ()
    """Why its scripts may not have built all of it."""

    @property
    def ok(self) -> bool:
        """Whether a 2xx answer arrived, with as much of the body as was wanted."""
        return self.failure is None and self.code is not None and 200 <= self.code < 300

    @property
    def reason(self) -> str:
        """The failure, or else the `status_line`. It never holds credentials."""
        return (self.detail or self.failure.value) if self.failure else self.status_line

    @property
    def status_line(self) -> str:
        """The code with its standard phrase, not the server's own."""
        return f"{self.code} {_PHRASES.get(self.code or 0, '')}".rstrip()

    @property
    def content_type(self) -> str | None:
        """The media type in lower case, without parameters."""
        return self.headers.get("Content-Type", "").partition(";")[0].strip().lower() or None
