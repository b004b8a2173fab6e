"""Fetch a source that the user named: a page whole, a web archive as a stream."""

import asyncio
import io
import re
import time
from collections.abc import AsyncGenerator, AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

from linksift.errors import SourceError
from linksift.formats.compression import as_file
from linksift.formats.registry import is_named_archive
from linksift.lazy import importing
from linksift.limits import Limits
from linksift.net.policy import Policy
from linksift.net.response import Failure, Response
from linksift.net.resuming import Download
from linksift.net.targets import target_of
from linksift.net.threads import reading_in_thread, run_blocking
from linksift.urls.parts import without_credentials
from linksift.urls.resolver import parse_url

if TYPE_CHECKING:
    from linksift.net.client import Client

_Span = tuple[int, int] | None
_WARC_IN_NAME = re.compile(r"\.warc\b[^/]*$", re.IGNORECASE)


def is_archive_name(name: str) -> bool:
    """Tell whether a path or URL is named like a web archive, and so may be of any size."""
    target = target_of(parse_url(name) or "")
    paths = [target.path.partition("?")[0]] if target else name.split("::")
    return any(is_named_archive(path) or _WARC_IN_NAME.search(path) for path in paths)


@contextmanager
def open_url(
    url: str, limits: Limits, *, stream: bool = False, span: _Span = None, render: bool = False
) -> Iterator[tuple[Response, BinaryIO]]:
    """Give the last answer for an http or https URL, and its body as a file. It works under a running event loop too.

    The body is streamed if `stream` is set or the URL is named like a web archive. It may then be of any size,
    `limits.timeout` is the longest silence, and gzip is left for the loader to unpack within its limits.
    Any other body is fetched first, as by `download`. So no server can lift the limits by what it answers.
    Of a streamed body, only the `span` of bytes is asked for.

    Raises:
        SourceError: There was no 2xx answer. Reading the file raises it too, if the body breaks off for good.
    """
    if not (stream or is_archive_name(url)):
        response = download(url, limits, render=render)
        yield response, io.BytesIO(response.body)
        return

    async def pieces() -> AsyncGenerator[bytes, None]:
        async with _requested(url, limits, stream=True, span=span) as response:
            responses.append(response)
            if response.stream:
                async for piece in response.stream:
                    yield piece

    responses: list[Response] = []
    with reading_in_thread(pieces()) as read, as_file(read) as file:
        file.peek()  # Waits for the answer, and raises its error.
        yield responses[0], file


def download(url: str, limits: Limits, *, render: bool = False) -> Response:
    """Fetch the whole of an http or https URL, and wait for it. This works under a running event loop too.

    Raises:
        SourceError: There was no whole 2xx answer within `limits.timeout`, redirects and retries included.
        LimitError: The body, decompressed, is larger than `limits.document_size`.
    """

    async def fetch() -> Response:
        async with _requested(url, limits, stream=False, render=render) as response:
            return response

    return run_blocking(fetch())


async def fetch_source(client: "Client", url: str, limits: Limits) -> Response:
    """Like `download`, through a client whose policy names `url`."""
    return _accepted(await _fetch(client, url, limits), url, limits)


def refused(response: Response, source: str) -> SourceError:
    """Return the error for a source whose answer is not `ok`."""
    cause = response.reason if response.failure else f"the server answered {response.reason}"
    return SourceError(f"{cause} (redirected to {response.hops[-1].target})" if response.hops else cause, source)


@asynccontextmanager
async def _requested(
    url: str, limits: Limits, *, stream: bool, span: _Span = None, render: bool = False
) -> AsyncIterator[Response]:
    """Give a 2xx answer, from a client of its own that stays open for the block."""
    with importing():
        from linksift.net.client import Client

    policy = Policy(timeout=limits.timeout, render=render).naming([url])
    if stream:
        policy = replace(policy, retries=0)  # An archive is worth a longer wait than a page, and `Download` has that.
    is_timed = not (stream or render)
    deadline = time.monotonic() + limits.timeout if is_timed else None
    try:
        async with asyncio.timeout(limits.timeout if is_timed else None):
            async with Client(policy, deadline=deadline) as client:
                response = await _fetch(client, url, limits, stream, span)
                # A public source cannot send us into the private network, but one that is inside it may move there.
                (host,) = policy.named_hosts
                if response.failure is not Failure.PRIVATE or not await client.is_private(host):
                    yield _accepted(response, url, limits)
                    return
            async with Client(replace(policy, allow_private=True), deadline=deadline) as client:
                yield _accepted(await _fetch(client, response.url, limits, stream, span), url, limits)
    except TimeoutError:
        raise SourceError(f"timed out after {limits.timeout:g} s", without_credentials(url)) from None


async def _fetch(client: "Client", url: str, limits: Limits, stream: bool = False, span: _Span = None) -> Response:
    address = parse_url(url)
    if address is None or target_of(address) is None:
        raise SourceError("this is not a valid http or https URL", without_credentials(url))
    if stream:
        return await Download(client, address, span).begin()
    return await client.fetch(address, body=lambda answer: int(limits.document_size) + 1 if answer.ok else 0)


def _accepted(response: Response, url: str, limits: Limits) -> Response:
    source = without_credentials(url)
    if not response.ok:
        raise refused(response, source)
    if len(response.body) > limits.document_size:
        raise limits.exceeded("document_size", source)
    return response
