"""Fetch what a page loads: as its markup and styles say, or as a browser asks for it."""

import asyncio
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from linksift.checking.bodies import page_in
from linksift.checking.results import Status
from linksift.checking.verdicts import judge
from linksift.checking.visits import MOST_REFRESHES, refresh_of
from linksift.formats.encodings import as_text
from linksift.limits import MIB, Limits
from linksift.model import Kind
from linksift.net.client import Client
from linksift.net.downloading import refused
from linksift.net.response import Response, Sent
from linksift.net.targets import WEB_PREFIXES
from linksift.urls.parts import without_credentials
from linksift.weighing.markup import Markup, Sheet, Wanted, preloads_in
from linksift.weighing.results import PAGE, Load, loads_of
from linksift.weighing.styles import Cascade, imports_of, parsed

MOST_REQUESTS = 2000
LARGEST_FILE = 64 * MIB
START_OF_MEDIA = 256 * 1024

_DEEPEST = 5
"""Frames in frames, and imports of imports."""
_READ = (PAGE, Kind.FRAME, Kind.STYLESHEET)
# Servers choose a picture's format by this.
_ACCEPT = {
    PAGE: "text/html,application/xhtml+xml,*/*;q=0.8",
    Kind.FRAME: "text/html,application/xhtml+xml,*/*;q=0.8",
    Kind.IMAGE: "image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8",
    Kind.STYLESHEET: "text/css,*/*;q=0.1",
}
_BROWSER_KINDS = {"document": Kind.FRAME, "texttrack": Kind.MEDIA} | {kind.value: kind for kind in Kind}


class Loader:
    """Weighs one page. `warn` is told what was not weighed, and of which address."""

    def __init__(self, client: Client, limits: Limits, warn: Callable[[str, str], None]) -> None:
        self.url = ""
        """The page at which the visitor ends."""
        self.runs_scripts = False
        self._client = client
        self._limits = limits
        self._warn = warn
        self._answers: dict[str, tuple[str, asyncio.Future[Response]]] = {}
        self._is_full = False
        self._imports = 0
        self._opened: set[str] = set()

    async def loads(self, url: str) -> list[Load]:
        """Return each request, the page's first. Raises `SourceError` if the page cannot be fetched."""
        try:
            await self._load_page(url)
            answers = [(kind, await answer) for kind, answer in self._answers.values()]
        finally:
            for _, answer in self._answers.values():
                answer.cancel()
        for _, each in answers:
            if each.truncated:
                self._warn(f"only the first {each.transferred:,} bytes were weighed", each.url)
            elif each.failure or judge(each, ()).status is Status.UNSURE:
                self._warn(f"not weighed: {each.reason}", each.url)
        loads = (load for kind, answer in answers for load in loads_of(answer, kind, self.url))
        return list({load.url: load for load in loads}.values())

    async def _load_page(self, url: str) -> None:
        for _ in range(MOST_REFRESHES + 1):
            page = await self._fetch(url, PAGE)
            if not page.ok:
                raise refused(page, without_credentials(url))
            self.url = page.url
            self._opened.add(page.url)
            shown = (
                await (await self._client.browser()).rendered(page, self._take) if self._client.policy.render else page
            )
            for problem in shown.problems:
                self._warn(problem, page.url)
            document = page_in(shown, self._limits)
            url = refresh_of(shown, document) if document else ""
            if not url or url in self._answers:
                break
        if markup := self._markup_of(shown):
            if shown.rendered:  # Players fetch in pieces, as long as they are left to.
                self._want(each for each in markup.wanted() if each.kind is Kind.MEDIA)
            else:
                await self._load_markup(markup, 0)
                self._want(preloads_in(page))
            self._want(markup.icon())  # A browser without a window asks for none.

    def _take(self, url: str, resource_type: str, response: Response) -> None:
        answer: asyncio.Future[Response] = asyncio.get_running_loop().create_future()
        answer.set_result(replace(response, body=b""))
        self._answers.setdefault(url, (_BROWSER_KINDS.get(resource_type, Kind.OBJECT), answer))

    async def _load_markup(self, markup: Markup, depth: int) -> None:
        self.runs_scripts |= markup.runs_scripts
        sheets, wanted = list(markup.sheets()), list(markup.wanted())
        self._want([*(Wanted(sheet.url, Kind.STYLESHEET) for sheet in sheets if sheet.text is None), *wanted])
        cascade = Cascade(markup.tree, markup.base)
        for sheet in sheets:
            await self._add_sheet(sheet, cascade, ())
        self._want(cascade.wanted())
        frames = [Markup(text, markup.base) for text in markup.inline_frames()]
        urls = [each.url for each in wanted if each.kind is Kind.FRAME and each.url not in self._opened]
        self._opened.update(urls)
        for url in dict.fromkeys(urls):
            frames += filter(None, [self._markup_of(await self._fetch(url, Kind.FRAME))])
        for frame in frames if depth < _DEEPEST else ():
            await self._load_markup(frame, depth + 1)

    async def _add_sheet(self, sheet: Sheet, cascade: Cascade, importers: tuple[str, ...]) -> None:
        text, base = sheet.text, sheet.url
        if text is None:
            response = await self._fetch(sheet.url, Kind.STYLESHEET)
            text, base = _text_of(response) if response.ok else "", response.url
        rules: list[Any] = parsed(text)
        imports = [(url, applies) for url, applies in imports_of(rules, base) if url not in importers]
        self._want(Wanted(url, Kind.STYLESHEET) for url, _ in imports)
        for url, applies in dict(imports).items():
            self._imports += 1
            if len(importers) >= _DEEPEST or self._imports > MOST_REQUESTS:
                self._warn("its imports go too deep to be followed", sheet.url)
                break
            await self._add_sheet(Sheet(url, None, sheet.applies and applies), cascade, (*importers, sheet.url))
        if sheet.applies:
            cascade.add(rules, base)

    def _markup_of(self, response: Response) -> Markup | None:
        document = page_in(response, self._limits) if response.ok else None
        if document is None or document.format != "html":
            return None
        return Markup(as_text(response.body, document.encoding), response.url)

    def _want(self, wanted: Iterable[Wanted]) -> None:
        for each in wanted:
            self._begin(each.url, each.kind, each.only_start)

    async def _fetch(self, url: str, kind: str) -> Response:
        self._begin(url, kind, False)
        return await self._answers[url][1] if url in self._answers else Response(url)

    def _begin(self, url: str, kind: str, only_start: bool) -> None:
        if url in self._answers or not url.startswith(WEB_PREFIXES):
            return
        if len(self._answers) < MOST_REQUESTS:
            self._answers[url] = kind, asyncio.ensure_future(self._request(url, kind, only_start))
        elif not self._is_full:
            self._is_full = True
            self._warn(f"only the first {MOST_REQUESTS:,} requests were weighed", self.url)

    async def _request(self, url: str, kind: str, only_start: bool) -> Response:
        size = START_OF_MEDIA if only_start else int(min(LARGEST_FILE, self._limits.document_size))
        referrer = {"referer": "/".join(self.url.split("/")[:3]) + "/"} if self.url else {}
        sent = Sent({"accept": _ACCEPT.get(kind, "*/*"), **referrer})
        response = await self._client.fetch(url, body=lambda _: size, sent=sent, span=(0, size) if only_start else None)
        if only_start:
            return replace(response, body=b"", truncated=False, transferred=min(size, response.transferred))
        return response if kind in _READ else replace(response, body=b"")


def _text_of(response: Response) -> str:
    charset = re.search(r"(?i)charset=\W?([\w-]+)", response.headers.get("Content-Type", ""))
    return as_text(response.body, charset[1] if charset else None)
