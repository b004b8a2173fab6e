"""The cookies of a run: those of the user's file, and those that sites set on the way."""

import re
from collections.abc import Iterable
from urllib.parse import quote, unquote

import aiohttp
from multidict import MultiMapping
from yarl import URL

from linksift.net.policy import Cookie
from linksift.net.response import Response
from linksift.net.targets import Target
from linksift.urls.parts import site_of

_DOMAIN = re.compile(r"(?i);\s*+domain\s*+=\s*+\.?([^;\s]++)")
_VALUE = re.compile(r"^([^=;]*+=)([^;]*+)")
_LEAVE = r"(?:(?:log|sign)[-_]?o(?:ut|ff)|end[-_]?session)"
_LOG_OUT = re.compile(
    rf"(?i)^[^?]*/(?:\w+[-_])?{_LEAVE}(?:\.(?:php|aspx?|jsp|do|cgi))?/?(?:[?;]|$)"
    rf"|[?&](?:(?:action|do|mode|op|act|cmd|task)=(?:\w+\.)?|title=\w+(?::|%3A)User)?{_LEAVE}(?:[=&]|$)"
)


def is_log_out(target: Target) -> bool:
    """Tell whether asking for an address may end the session. A page of a manual, `logout.html`, does not."""
    return bool(_LOG_OUT.search(target.url[len(target.origin) :]))


class Cookies:
    """Most runs meet none, and then cost nothing."""

    def __init__(self, given: Iterable[Cookie]) -> None:
        self._jar: aiohttp.CookieJar | None = None
        for each in given:
            self._add([each.header], f"https://{each.host}/")

    def keep(self, target: Target, response: Response) -> None:
        """Take what an answer sets, but nothing for all of a public suffix such as `github.io`."""
        if isinstance(response.headers, MultiMapping) and "Set-Cookie" in response.headers:
            lines = [line for line in response.headers.getall("Set-Cookie") if line.isascii() and line.isprintable()]
            site = f".{site_of(target.host)}"
            own = [line for line in lines if all(f".{each.lower()}".endswith(site) for each in _DOMAIN.findall(line))]
            self._add(own, target.url)

    def header_for(self, target: Target) -> str:
        """Return the value of the `Cookie` header, or ""."""
        if self._jar is None:
            return ""
        cookies = self._jar.filter_cookies(URL(target.url, encoded=True))
        return "; ".join(f"{name}={unquote(cookie.value)}" for name, cookie in cookies.items())

    def for_scripts(self, url: str) -> list[tuple[str, str]]:
        """Return the names and values that the scripts of a page may read."""
        if self._jar is None:
            return []
        secret = {
            cookie.key for cookie in self._jar if cookie["httponly"] or cookie.key.startswith(("__Host-", "__Secure-"))
        }
        cookies = self._jar.filter_cookies(URL(url, encoded=True))
        return [(name, unquote(cookie.value)) for name, cookie in cookies.items() if name not in secret]

    def _add(self, lines: list[str], url: str) -> None:
        if self._jar is None:
            self._jar = aiohttp.CookieJar(unsafe=True, quote_cookie=False)
        # The jar would change the quotes of a value, which a browser sends back as they came.
        lines = [_VALUE.sub(lambda found: found[1] + quote(found[2].strip(), safe=""), line) for line in lines]
        self._jar.update_cookies_from_headers(lines, URL(url, encoded=True))
