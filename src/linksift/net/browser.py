"""Run a page's scripts in Chromium. The browser has no network of its own: our client answers each of its requests."""

import asyncio
import os
import re
import shutil
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import Self

from multidict import CIMultiDict
from playwright.async_api import Browser as Chromium
from playwright.async_api import Error, Page, Request, Route, async_playwright

from linksift.errors import LinksiftError
from linksift.limits import MIB
from linksift.net.cookies import Cookies
from linksift.net.log_out import is_log_out
from linksift.net.policy import VIEWPORT, Policy
from linksift.net.response import Failure, Hop, Response, Sent
from linksift.net.targets import target_of
from linksift.urls.parts import host_of, site_of

Fetch = Callable[..., Awaitable[Response]]
OnLoad = Callable[[str, str, Response], None]
"""Sees each request of a page: its URL, the browser's word for its type, and the answer."""
ReadFile = Callable[[str], Response | None]
"""Answers the requests for the files beside a local page."""

LARGEST_RESOURCE = 64 * MIB
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge")
# What is not handed to us, such as a WebSocket or a preconnect, finds no address, not even one that is written as such.
_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_MOST_TABS = 4
_MOST_REQUESTS = 2000
_MOST_KEPT = 32 * MIB
_QUIET = 0.5
"""A page is done once it has made no request for so many seconds."""
_LONGEST_WAIT = 10
_NEEDED = ("document", "script", "stylesheet", "fetch", "xhr", "other")
_NOT_SENT = re.compile(r"host|connection|content-length|accept-encoding|user-agent|range|sec-.*|:.*")
_NOT_HANDED_ON = ("content-encoding", "content-length", "transfer-encoding", "refresh", "location")
# An application may wait for a timer, with no request under way. This tells whether it was waited for.
_AWAIT_CONTENT = """async (milliseconds) => {
  const isEmpty = () =>
    !document.links.length && /^((loading|please wait).{0,20})?$/is.test(document.body?.innerText.trim() ?? "");
  const wasEmpty = isEmpty(), end = Date.now() + milliseconds;
  while (isEmpty() && Date.now() < end) await new Promise((done) => setTimeout(done, 50));
  return wasEmpty && !isEmpty();
}"""
_SCROLL = """async () => {
  for (let step = 0; step < 100 && step * innerHeight < document.documentElement.scrollHeight; step++) {
    scrollTo({ top: (step + 1) * innerHeight, behavior: "instant" });
    await new Promise((done) => setTimeout(done, 40));
  }
}"""
# A router may have changed the address against which links resolve.
_MARKUP = """(address) => {
  const shadowRoots = [];
  const search = (root) => root.querySelectorAll("*").forEach(({ shadowRoot }) => {
    if (shadowRoot) shadowRoots.push(shadowRoot), search(shadowRoot);
  });
  search(document);
  if (new URL(".", document.baseURI).href !== new URL(".", address).href && !document.querySelector("base[href]")) {
    document.head?.prepend(Object.assign(document.createElement("base"), { href: document.baseURI }));
  }
  return "<!doctype html>" + document.documentElement.getHTML({ shadowRoots }).toWellFormed();
}"""


class Browser:
    """One Chromium, with a fresh profile for each page."""

    def __init__(self, fetch: Fetch, policy: Policy, cookies: Cookies) -> None:
        self.cookies = cookies
        self.policy = policy
        self._fetch = fetch
        self._chromium: Chromium | None = None
        self._closing = AsyncExitStack()
        self._starting = asyncio.Lock()
        self._tabs = asyncio.Semaphore(_MOST_TABS)
        self._kept: dict[str, Response] = {}
        self._kept_size = 0

    async def started(self) -> Self:
        """Start Chromium, unless it runs."""
        async with self._starting:
            if self._chromium is None or not self._chromium.is_connected():
                self._chromium = await self._launch()
        return self

    async def close(self) -> None:
        """End Chromium."""
        with suppress(Exception):  # After Ctrl-C it is gone already.
            await self._closing.aclose()

    async def rendered(
        self, page: Response, on_load: OnLoad | None = None, read_file: ReadFile | None = None
    ) -> Response:
        """Return an answer with the markup that its scripts leave. With `on_load`, all that it shows is loaded too."""
        if page.content_type != "text/html" or not (on_load or has_scripts(page)):
            return page
        assert self._chromium
        tab = _Tab(self, page, on_load, read_file)
        try:
            async with self._tabs:
                markup = await tab.markup(self._chromium)
        except (Error, TimeoutError) as error:
            cause = "they did not finish" if isinstance(error, TimeoutError) else _first_line(error)
            return replace(page, problems=(f"the page was read without its scripts: {cause}",))
        headers = CIMultiDict(page.headers)
        headers["Content-Type"] = "text/html; charset=utf-8"
        if tab.leads_to and not re.search(r"(?i)<meta[^<>]*refresh", re.sub(r"(?s)<noscript.*?</noscript", "", markup)):
            headers["Refresh"] = f"0;url={tab.leads_to}"
        return replace(page, headers=headers, body=markup.encode(), rendered=True, problems=tuple(tab.problems[:3]))

    async def answer(self, request: Request, page_url: str) -> Response:
        """Return the answer to a request of the page at `page_url`. Scripts and styles are fetched once a run."""

        async def follow(hop: Hop) -> bool:
            return not self._refusal(page_url, hop.target, request.method)

        if refusal := self._refusal(page_url, request.url, request.method):
            return Response(request.url, failure=Failure.NOT_WEB, detail=refusal)
        is_kept = request.resource_type in ("script", "stylesheet")
        if is_kept and request.url in self._kept:
            return self._kept[request.url]
        headers = {
            name: value for name, value in (await request.all_headers()).items() if not _NOT_SENT.fullmatch(name)
        }
        response = await self._fetch(
            request.url,
            method=request.method,
            body=lambda _: LARGEST_RESOURCE,
            follow=follow,
            persist=request.method != "POST",
            sent=Sent(headers, request.post_data_buffer),
        )
        if is_kept and response.ok and not response.hops and self._kept_size + len(response.body) <= _MOST_KEPT:
            self._kept[request.url] = response
            self._kept_size += len(response.body)
        return response

    def _refusal(self, page_url: str, url: str, method: str) -> str:
        """A stranger's page may only read, and nothing that the user's headers, cookies or network would open."""
        target, policy, host = target_of(url), self.policy, host_of(page_url)
        if target is None or is_log_out(target):
            return "not an address that is requested"
        if method not in ("GET", "HEAD") and (method != "POST" or host not in policy.named_hosts):
            return f"a {method} request, which may change something"
        if host in policy.named_hosts or host == target.host:
            return ""
        has_cookies = any(site_of(cookie.host) == site_of(target.host) for cookie in policy.cookies)
        is_users = target.host in policy.named_hosts or policy.headers_for(target) or has_cookies
        return "a request from another site to one of yours" if is_users else ""

    async def _launch(self) -> Chromium:
        program = os.environ.get("LINKSIFT_CHROMIUM") or next(filter(None, map(shutil.which, _PROGRAMS)), None)
        driver = await self._closing.enter_async_context(async_playwright())
        # Chromium refuses to run its sandbox as root.
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        try:
            chromium = await driver.chromium.launch(executable_path=program, args=_FLAGS, chromium_sandbox=not is_root)
        except Error as error:
            advice = "install it, run `playwright install chromium`, or set LINKSIFT_CHROMIUM to its path"
            raise LinksiftError(f"--render could not start Chromium ({_first_line(error)}); {advice}") from None
        self._closing.push_async_callback(chromium.close)
        return chromium


class _Tab:
    """The run of one page."""

    def __init__(self, browser: Browser, page: Response, on_load: OnLoad | None, read_file: ReadFile | None) -> None:
        self.leads_to = ""
        """Where the page sent its visitor. That is not followed here."""
        self.problems: list[str] = []
        self._browser = browser
        self._page = page
        self._on_load = on_load
        self._read_file = read_file
        self._tab: Page | None = None
        self._is_open = False
        self._requests = 0
        self._waiting: set[asyncio.Task[object]] = set()
        self._quiet_since = 0.0

    async def markup(self, chromium: Chromium) -> str:
        policy = self._browser.policy
        context = await chromium.new_context(
            user_agent=policy.user_agent,
            viewport={"width": VIEWPORT[0], "height": VIEWPORT[1]},
            service_workers="block",
            accept_downloads=False,
        )
        try:
            cookies = self._browser.cookies.for_scripts(self._page.url)
            await context.add_cookies(
                [{"name": name, "value": value, "url": self._page.url} for name, value in cookies]
            )
            await context.route(lambda _: True, self._handle)
            tab = self._tab = await context.new_page()
            await tab.goto(self._page.url, wait_until="commit", timeout=0)
            await self._settle(policy.timeout)
            async with asyncio.timeout(2 * min(policy.timeout, _LONGEST_WAIT)):
                if not self.leads_to and await tab.evaluate(_AWAIT_CONTENT, min(policy.timeout, _LONGEST_WAIT) * 400):
                    await self._settle(min(policy.timeout, _LONGEST_WAIT) / 4)
                if self._on_load:
                    await tab.evaluate(_SCROLL)
                    await self._settle(min(policy.timeout, _LONGEST_WAIT) / 2)
                return str(await tab.evaluate(_MARKUP, self._page.url))
        finally:
            for task in self._waiting:
                task.cancel()
            await context.close()

    async def _settle(self, seconds: float) -> None:
        """Wait for the requests to end. A page that polls never stops, and is read as it is after a while."""
        started = self._quiet_since = time.monotonic()
        while (now := time.monotonic()) < started + seconds:
            if not self._waiting and (now > self._quiet_since + _QUIET or now > started + _LONGEST_WAIT):
                return
            await asyncio.sleep(_QUIET / 10)
        if self._waiting:
            self.problems.append(f"the page was still loading after {seconds:g} s")

    async def _handle(self, route: Route) -> None:
        task = asyncio.current_task()
        assert task
        self._waiting.add(task)
        try:
            with suppress(Error, asyncio.CancelledError):  # The page was closed meanwhile.
                response = await self._answer(route.request)
                if response is None or response.code is None or response.failure:
                    await route.abort("aborted")
                else:
                    await route.fulfill(status=response.code, headers=_for_browser(response), body=response.body)
        finally:
            self._waiting.discard(task)
            self._quiet_since = time.monotonic()

    async def _answer(self, request: Request) -> Response | None:
        if request.is_navigation_request() and request.frame.parent_frame is None:
            if not self._is_open:
                self._is_open = True
                return self._page
            if request.frame.page is self._tab and request.method == "GET":
                self.leads_to = self.leads_to or request.url
            return Response(request.url, 204)  # The page then stays.
        if not (self._on_load or request.resource_type in _NEEDED) or request.resource_type in (
            "ping",
            "eventsource",
            "media",
        ):
            return None
        self._requests += 1
        if self._requests > _MOST_REQUESTS:
            self.problems.insert(0, f"only the first {_MOST_REQUESTS:,} requests of the page were answered")
            return None
        try:
            local = self._read_file and self._read_file(request.url)
            response = local or await self._browser.answer(request, self._page.url)
        except LinksiftError as error:
            response = Response(request.url, failure=Failure.NOT_WEB, detail=error.cause)
        if self._on_load:
            self._on_load(request.url, request.resource_type, response)
        elif cause := _why_missing(request, response):
            self.problems.append(f"its scripts ran without {response.url}: {cause}")
        return response


def has_scripts(page: Response) -> bool:
    """Tell whether a browser could change a page."""
    return bool(re.search(rb"(?i)<script|\sonload\s*=", page.body))


def _why_missing(request: Request, response: Response) -> str:
    """Data that is refused, or is not there, is an answer that an application expects."""
    if request.resource_type == "script":
        return response.reason if not response.ok else "it is a web page" * (response.content_type == "text/html")
    is_missing = request.resource_type in ("fetch", "xhr") and (response.failure or (response.code or 0) >= 500)
    return response.reason if is_missing else ""


def _for_browser(response: Response) -> dict[str, str]:
    headers: dict[str, str] = {}
    for written, value in response.headers.items():
        name = written.lower()
        if name not in _NOT_HANDED_ON and value.isascii() and value.isprintable():
            joint = "\n" if name == "set-cookie" else ", "
            headers[name] = headers[name] + joint + value if name in headers else value
    # Where this is missing, Playwright would let any page read the answer.
    headers.setdefault("access-control-allow-origin", "none")
    return headers


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].strip()
