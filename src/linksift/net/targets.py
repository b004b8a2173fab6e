"""A parsed URL, taken apart for sending."""

import re
from base64 import b64encode
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from linksift import lazy

WEB_PREFIXES = ("http://", "https://")

_WEB_URL = lazy.pattern(r"(https?)://(?:([^/?#]*)@)?((\[[^\]]*\]|[^/?#:]*)[^/?#]*)([^#]*)")
# What browsers leave as it is, but RFC 3986 does not allow in a path or a query.
_NOT_IN_URI = r"(?a)[^\w.~:/?@!$&'()*+,;=%-]|%(?![0-9A-Fa-f]{2})"


class Target(NamedTuple):
    """`authority` is the host, with its port unless that is the default. `path` includes the query."""

    scheme: str
    userinfo: str
    authority: str
    host: str
    path: str

    @property
    def origin(self) -> str:
        """The scheme, host and port."""
        return f"{self.scheme}://{self.authority}"

    @property
    def url(self) -> str:
        """The address without credentials and fragment."""
        return f"{self.scheme}://{self.authority}{self.path}"

    @property
    def port(self) -> str:
        """The port, also where it is the default."""
        return self.authority[len(self.host) + 1 :] or ("443" if self.scheme == "https" else "80")

    @property
    def hides_email(self) -> bool:
        """Whether this is what Cloudflare writes for a `mailto:` link, which its script turns back."""
        return self.path == "/cdn-cgi/l/email-protection"

    def authorization(self) -> dict[str, str]:
        """Return the header that carries the URL's own user name and password, if it has any."""
        if not self.userinfo:
            return {}
        user, _, password = self.userinfo.partition(":")
        return {"authorization": "Basic " + b64encode(unquote_to_bytes(f"{user}:{password}")).decode()}


def target_of(url: str) -> Target | None:
    """Take apart a URL that is written as the URL Standard writes it; None unless it is http or https."""
    found = _WEB_URL.match(url)
    return Target(*found.groups("")) if found else None


def strict_uri(url: str) -> str:
    """Return a parsed web URL as schemas want it: by RFC 3986, without credentials and fragment."""
    target = target_of(url)
    return target.origin + re.sub(_NOT_IN_URI, lambda found: quote(found[0]), target.path) if target else url
