"""One request and its answer, through DNS, the address guard, a proxy and aiohttp."""

import asyncio
import errno
import io
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import suppress
from ipaddress import ip_address, ip_network
from typing import Literal
from urllib.request import getproxies_environment

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from linksift.errors import LinksiftError
from linksift.net.certificates import system_tls, trusts_nobody, unverified_tls
from linksift.net.connections import HEAD_SIZE, Connector
from linksift.net.content_encoding import ACCEPTED, Decoder, EncodingError
from linksift.net.guard import is_under, refusal
from linksift.net.policy import Policy
from linksift.net.response import Failure, Response
from linksift.net.targets import WEB_PREFIXES, Target
from linksift.net.threads import in_thread
from linksift.urls.parts import is_ip_address

_SizeOf = Callable[[Response], int]
"""Is given the code and headers, and is asked again with the body so far once that much has come."""
BodySize = _SizeOf | Literal["stream"]
"""How much of a body to read: a function that returns a size, or all as a stream."""

Lookup = Callable[[str], Awaitable[Iterable[str]]]
"""Returns the IP addresses of a host name, or raises `socket.gaierror`."""

Answer = tuple[str, ...] | Failure

_NO_SUCH_NAME = {socket.EAI_NONAME, getattr(socket, "EAI_NODATA", socket.EAI_NONAME)}
REDIRECTS = frozenset({301, 302, 303, 307, 308})

# Some servers refuse a request that accepts no HTML or no language.
_USUAL_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "Accept-Encoding": ACCEPTED,
    "Accept-Language": "en,*;q=0.5",
}

_ERROR_BODY_SECONDS = 0.5

_NETWORK_ERRORS = (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError, EncodingError)
# The first row that fits wins. aiohttp's own messages are never passed on: they may show a proxy's password.
_FAILURES = (
    (TimeoutError, Failure.TIMEOUT),
    (aiohttp.ClientSSLError, Failure.TLS),
    (aiohttp.ClientConnectorError, Failure.UNREACHABLE),
    (aiohttp.ClientResponseError, Failure.MALFORMED),
    (ValueError, Failure.INVALID_URL),
)
# OpenSSL refuses these servers, but browsers still open them.
_OUTDATED_TLS = ("DH_KEY_TOO_SMALL", "WRONG_SIGNATURE_TYPE")
# OpenSSL cannot tell a missing intermediate from an unknown root.
_NO_ISSUER = (2, 20, 21)
_NO_FILES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS)
_NO_AUTHORITIES = "no certificate authority is installed, so no https link can be checked; see SSL_CERT_FILE"


async def system_lookup(host: str) -> list[str]:
    """Ask the system's resolver, except for the names whose answer RFC 6761 fixes."""
    if is_under(host, "localhost"):
        return ["127.0.0.1", "::1"]
    if is_under(host, "invalid"):
        raise socket.gaierror(socket.EAI_NONAME, "reserved name")
    found = await asyncio.wrap_future(in_thread(lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)))
    return [str(address[0]) for *_, address in found]


class CachingResolver(AbstractResolver):
    """Addresses are kept for good, so that DNS cannot answer the guard one way and the connection another."""

    def __init__(self, lookup: Lookup, timeout: float) -> None:
        self._lookup = lookup
        self._timeout = timeout
        self._answers: dict[str, asyncio.Task[Answer]] = {}

    async def answer(self, host: str) -> Answer:
        """Return the addresses of a URL's host, or why it has none."""
        if is_ip_address(host):
            return (host.strip("[]"),)
        task = self._answers.get(host)
        if task is None:
            task = self._answers[host] = asyncio.create_task(self._ask(host))
        return task.result() if task.done() else await asyncio.shield(task)

    def forget_failure(self, host: str) -> None:
        """Let the next request ask again, if the lookup failed for a temporary reason."""
        task = self._answers.get(host)
        if task and task.done() and task.result() in (Failure.LOOKUP, Failure.NO_FILES):
            del self._answers[host]

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_UNSPEC) -> list[ResolveResult]:
        """Give aiohttp the kept addresses."""
        answer = await self.answer(host)
        if isinstance(answer, Failure):
            self.forget_failure(host)
            raise socket.gaierror(socket.EAI_NONAME, answer.value)
        return [ResolveResult(hostname=host, host=each, port=port, family=family, proto=0, flags=0) for each in answer]

    async def close(self) -> None:
        """Abandon the lookups that are under way."""
        for task in self._answers.values():
            task.cancel()

    async def _ask(self, host: str) -> Answer:
        # No name has an empty label. aiohttp would mend "host.." and connect to a name that was never judged.
        if ".." in host:
            return Failure.NO_SUCH_HOST
        try:
            async with asyncio.timeout(self._timeout):
                return tuple(dict.fromkeys(await self._lookup(host))) or Failure.NO_SUCH_HOST
        except UnicodeError:
            return Failure.NO_SUCH_HOST
        except TimeoutError:
            return Failure.LOOKUP
        except OSError as error:
            if error.errno in _NO_FILES or _is_out_of_files():
                return Failure.NO_FILES
            return Failure.NO_SUCH_HOST if error.errno in _NO_SUCH_NAME else Failure.LOOKUP


def _is_out_of_files() -> bool:
    """A resolver that cannot open its own files may say that a name does not exist."""
    try:
        socket.socket().close()
    except OSError as error:
        return error.errno in _NO_FILES
    return False


class Transport:
    """The connections of one client."""

    def __init__(self, policy: Policy, lookup: Lookup, tls: ssl.SSLContext | None) -> None:
        self.resolver = CachingResolver(lookup, policy.timeout)
        self._policy = policy
        self._tls = tls
        self._proxies = Proxies()
        connector = Connector(self.resolver, policy.concurrency)
        self.most_requests = connector.most_requests
        self._session = aiohttp.ClientSession(
            connector=connector,
            auto_decompress=False,
            headers={"User-Agent": policy.user_agent, **_USUAL_HEADERS},
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
            max_line_size=HEAD_SIZE,
            max_field_size=HEAD_SIZE,
            max_headers=HEAD_SIZE,
        )

    async def close(self) -> None:
        """Close every connection."""
        await self._session.close()
        await self.resolver.close()

    async def send(
        self, method: str, target: Target, headers: dict[str, str], body: BodySize | None, data: bytes | None = None
    ) -> Response:
        """Send one request, unless the guard refuses it."""
        response = Response(target.url)
        proxy = self._proxies.proxy_for(target)
        response.failure, response.detail = await self._check_host(target.host, proxy)
        if response.failure:
            return response
        is_plain = target.scheme == "http" and not (proxy or "").lower().startswith("https:")
        tls = is_plain or ((self._tls or system_tls()) if self._policy.verifies(target) else unverified_tls())
        streams = body == "stream"
        try:
            async with asyncio.timeout(self._policy.timeout):
                answer = await self._session.request(
                    method,
                    _request_url(target),
                    headers={"accept-encoding": "gzip", **headers} if streams else headers,
                    data=data,
                    proxy=proxy,
                    ssl=tls,
                    allow_redirects=False,
                )
                response.code, response.headers = answer.status, answer.headers
                if streams and response.ok:
                    response.stream = self._stream(answer, response)
                    return response
                async with answer:
                    if callable(body) and not is_redirect(response) and body(response):
                        await (_read_body if response.ok else _read_error_body)(answer.content, body, response)
        except _NETWORK_ERRORS as error:
            self._fail(response, error, proxy)
        is_untrusted = response.failure in (Failure.CERTIFICATE, Failure.UNKNOWN_ISSUER)
        if is_untrusted and isinstance(tls, ssl.SSLContext) and trusts_nobody(tls):
            raise LinksiftError(_NO_AUTHORITIES)
        return response

    async def _stream(self, answer: aiohttp.ClientResponse, response: Response) -> AsyncIterator[bytes]:
        try:
            async with answer:
                while True:
                    async with asyncio.timeout(self._policy.timeout):
                        piece = await answer.content.readany()
                    if not piece:
                        return
                    yield piece
        except _NETWORK_ERRORS as error:
            self._fail(response, error, None)

    def _fail(self, response: Response, error: Exception, proxy: str | None) -> None:
        response.failure, response.detail = _explain(error, proxied=proxy is not None)
        if proxy and isinstance(error, aiohttp.ClientSSLError) and _is_of_proxy(error, URL(proxy)):
            response.failure, response.detail = Failure.PROXY, f"the proxy cannot be used: {response.reason}"
        if response.failure is Failure.TIMEOUT:
            response.detail = f"timed out after {self._policy.timeout:g} s"

    async def _check_host(self, host: str, proxy: str | None) -> tuple[Failure | None, str]:
        """Return why no request can go to a host, if there is a reason."""
        guarded = not self._policy.allow_private and host not in self._policy.named_hosts
        if guarded and (reason := refusal(host)):
            return Failure.PRIVATE, reason
        if proxy and not proxy.lower().startswith(WEB_PREFIXES):
            return Failure.PROXY, "only http and https proxies are supported"
        if proxy and not guarded:
            return None, ""
        answer = await self.resolver.answer(host)
        if not isinstance(answer, Failure):
            reason = refusal(host, answer) if guarded else None
            return (Failure.PRIVATE, reason) if reason else (None, "")
        if proxy:  # It may know names that this machine does not.
            return None, ""
        self.resolver.forget_failure(host)
        return answer, ""


class Proxies:
    """`http_proxy`, `https_proxy`, `all_proxy` and `no_proxy`, in either letter case, as they stood at the start."""

    def __init__(self) -> None:
        self._variables = getproxies_environment()
        self._exempt = self._variables.get("no", "").lower().replace(",", " ").split()

    def proxy_for(self, target: Target) -> str | None:
        """Return the proxy's URL, which may hold credentials, or None to connect directly."""
        proxy = self._variables.get(target.scheme) or self._variables.get("all")
        if not proxy or any(_covers(entry, target) for entry in self._exempt):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


def _covers(entry: str, target: Target) -> bool:
    name = entry.removesuffix(f":{target.port}").lstrip("*.")
    if entry == "*" or is_under(target.host, name):
        return True
    try:
        return ip_address(target.host.strip("[]")) in ip_network(name, strict=False)
    except ValueError:
        return False


def _request_url(target: Target) -> URL:
    """yarl would drop the `?` of an empty query, and a redirect that adds one would seem to be a loop."""
    if target.path.endswith("?"):
        return URL.build(scheme=target.scheme, authority=target.authority, path=target.path, encoded=True)
    return URL(target.url, encoded=True)


def _is_of_proxy(error: aiohttp.ClientSSLError, proxy: URL) -> bool:
    """aiohttp raises the same errors for the handshake with a proxy as for that with the site behind it."""
    return (error.host, error.port) == (proxy.raw_host, proxy.port)


def is_redirect(response: Response) -> bool:
    """Tell whether an answer sends us elsewhere."""
    return response.code in REDIRECTS and "Location" in response.headers


async def _read_body(content: aiohttp.StreamReader, wanted: _SizeOf, response: Response) -> None:
    received, size = io.BytesIO(), wanted(response)
    decoder = Decoder(response.headers.get("Content-Encoding", ""))
    try:
        while data := await content.readany():
            response.transferred += len(data)
            for piece in decoder.pieces(data):
                received.write(piece)
                if received.tell() > size:
                    response.body = received.getvalue()
                    size = max(size, wanted(response))
                    response.truncated = received.tell() > size
                if response.truncated:
                    return
        decoder.finish()
    finally:
        response.body = received.getvalue()[:size]


async def _read_error_body(content: aiohttp.StreamReader, wanted: _SizeOf, response: Response) -> None:
    """The status code already says enough, so wait only briefly for the body, and ignore its faults."""
    with suppress(*_NETWORK_ERRORS):
        async with asyncio.timeout(_ERROR_BODY_SECONDS):
            await _read_body(content, wanted, response)


def _explain(error: Exception, *, proxied: bool) -> tuple[Failure, str]:
    if getattr(error, "errno", None) in _NO_FILES and not isinstance(error, ssl.SSLError):
        return Failure.NO_FILES, ""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        if getattr(error.certificate_error, "verify_code", None) in _NO_ISSUER:
            return Failure.UNKNOWN_ISSUER, ""
        problem = getattr(error.certificate_error, "verify_message", None) or "it cannot be verified"
        return Failure.CERTIFICATE, f"bad certificate: {problem.rstrip('.')}"
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return Failure.PROXY, f"the proxy answered {error.status}"
    if any(sign in str(error) for sign in _OUTDATED_TLS):
        return Failure.MALFORMED, "the server's TLS is too outdated to connect to"
    if isinstance(error, EncodingError):
        return Failure.MALFORMED, str(error)
    failure = next((failure for kind, failure in _FAILURES if isinstance(error, kind)), Failure.DROPPED)
    if proxied and failure in (Failure.UNREACHABLE, Failure.INVALID_URL):
        return Failure.PROXY, "the proxy cannot be reached"
    if failure is Failure.UNREACHABLE and _was_refused(error):
        return Failure.REFUSED, ""
    return failure, ""


def _was_refused(error: Exception) -> bool:
    """With several addresses that fail in different ways, only the message keeps each one's number."""
    cause = error.__cause__
    return isinstance(cause, ConnectionRefusedError) or f"[Errno {errno.ECONNREFUSED}]" in str(cause)
