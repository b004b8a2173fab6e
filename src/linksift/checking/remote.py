"""Check web links: each page is asked for once, whatever number of fragments point into it."""

import asyncio
from collections import Counter, defaultdict, deque
from collections.abc import AsyncGenerator, Iterable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from linksift.checking.bodies import challenge_size, page_in, page_size
from linksift.checking.fragments import anchor_name, judge_anchor
from linksift.checking.moves import is_login
from linksift.checking.options import CheckOptions
from linksift.checking.results import Status, Verdict
from linksift.checking.verdicts import judge
from linksift.checking.visits import Visitor, refresh_of
from linksift.model import Document
from linksift.model.resource import Anchors
from linksift.net.response import TOO_MANY_REQUESTS, Failure, Hop, Response
from linksift.urls.parts import without_credentials

if TYPE_CHECKING:
    from linksift.net.client import Client


_WORKING = (Status.OK, Status.MOVED)
_DOUBTED = (Status.DEAD, Status.UNSURE)
_UNREACHED = {
    Failure.NO_SUCH_HOST,
    Failure.LOOKUP,
    Failure.REFUSED,
    Failure.UNREACHABLE,
    Failure.TIMEOUT,
    Failure.PROXY,
}


class _Page(NamedTuple):
    verdict: Verdict
    anchors: Anchors | None = None

    def verdict_for(self, url: str) -> Verdict:
        verdict = self.verdict
        fragment = url.partition("#")[2]
        # A fragment that a redirect gives replaces the link's own, as in a browser.
        name = "" if "#" in (verdict.final_url or "") else anchor_name(url)
        verdict = judge_anchor(verdict, name, self.anchors)
        if fragment and verdict.final_url and "#" not in verdict.final_url:
            verdict = verdict._replace(final_url=f"{verdict.final_url}#{fragment}")
        if verdict.replacement and without_credentials(url) != url:
            return verdict._replace(replacement=None)
        if fragment and verdict.replacement and "#" not in verdict.replacement:
            return verdict._replace(replacement=f"{verdict.replacement}#{fragment}")
        return verdict


class _Job:
    __slots__ = ("page", "url", "wants_anchors")

    def __init__(self, url: str) -> None:
        self.url = url
        self.wants_anchors = False
        self.page: asyncio.Future[_Page] = asyncio.get_running_loop().create_future()


class RemoteChecker:
    """Each host has a queue and a few workers of its own, so a waiting URL costs little and holds up no other host."""

    def __init__(self, client: "Client", options: CheckOptions, anchors: dict[str, Anchors]) -> None:
        """`anchors` are those of the pages that the caller has read already, by address."""
        self.reached = self.unreached = 0
        """The pages whose host did and did not answer at all."""
        self._anchors = anchors
        self._client = client
        self._options = options
        self._visitor = Visitor(self._get, options.limits, options.accepted)
        self._jobs: dict[str, _Job] = {}
        self._queues: defaultdict[str, deque[_Job]] = defaultdict(deque)
        self._busy: Counter[str] = Counter()
        self._workers: set[asyncio.Task[None]] = set()

    def learn(self, url: str, response: Response, document: Document | None, fault: Verdict | None = None) -> None:
        """Take the answer to a GET that someone else made, with its document and the `fault` that its body showed."""
        job = self._jobs[url.partition("#")[0]] = _Job(url)
        job.page.set_result(self._page(response, _anchors_of(response, document), fault))

    async def verdicts(self, urls: Iterable[str]) -> AsyncGenerator[tuple[str, Verdict], None]:
        """Yield each URL with its verdict, as the answers come."""
        waiting: defaultdict[asyncio.Future[_Page], list[str]] = defaultdict(list)
        for url in urls:
            waiting[self._request(url)].append(url)
        finished: asyncio.Queue[asyncio.Future[_Page]] = asyncio.Queue()
        for page in waiting:
            page.add_done_callback(finished.put_nowait)
        while waiting:
            page = await finished.get()
            for url in waiting.pop(page):
                yield url, page.result().verdict_for(url)

    async def close(self) -> None:
        """Abandon what is left."""
        for worker in self._workers:
            worker.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)
        for job in self._jobs.values():
            if job.page.done():
                job.page.exception()  # The first was raised. asyncio would print each of the others.

    def _request(self, url: str) -> "asyncio.Future[_Page]":
        page = url.partition("#")[0]
        job = self._jobs.get(page)
        if job is None:
            job = self._jobs[page] = _Job(page)
            self._enqueue(job)
        # No worker runs before all URLs are in.
        job.wants_anchors |= self._options.anchors and bool(anchor_name(url))
        return job.page

    def _enqueue(self, job: _Job) -> None:
        host = job.url.split("/", 3)[2]
        self._queues[host].append(job)
        if self._busy[host] < self._client.policy.host_concurrency:
            self._busy[host] += 1
            worker = asyncio.create_task(self._work(host))
            self._workers.add(worker)
            worker.add_done_callback(self._workers.discard)

    async def _work(self, host: str) -> None:
        queue = self._queues[host]
        while queue:
            job = queue.popleft()
            try:
                job.page.set_result(await self._check(job))
            except Exception as error:
                job.page.set_exception(error)
        self._busy[host] -= 1

    async def _check(self, job: _Job) -> _Page:
        follow = self._is_wanted if self._options.excluded else None
        known = self._anchors.get(job.url)
        if self._options.deep or (job.wants_anchors and not known):
            response = await self._get(job.url)
            document = page_in(response, self._options.limits)
            fault = await self._visitor.visit(job.url, response, document) if self._options.deep else None
            return self._page(response, _anchors_of(response, document) if job.wants_anchors else None, fault)
        response = await self._client.fetch(job.url, method="HEAD", follow=follow, persist=False)
        # Many servers answer HEAD wrongly, in every way there is. One that asks for a rest gets no more requests.
        if response.code != TOO_MANY_REQUESTS and judge(response, self._options.accepted).status in _DOUBTED:
            response = await self._client.fetch(job.url, body=challenge_size, follow=follow)
        return self._page(response, known)

    async def _get(self, url: str) -> Response:
        if self._options.excludes(url):
            return Response(url, failure=Failure.VETOED)
        follow = self._is_wanted if self._options.excluded else None
        return await self._client.fetch(url, body=partial(page_size, self._options.limits), follow=follow)

    async def _is_wanted(self, hop: Hop) -> bool:
        return not self._options.excludes(hop.target)

    def _page(self, response: Response, anchors: Anchors | None = None, fault: Verdict | None = None) -> _Page:
        verdict = fault or judge(response, self._options.accepted)
        if response.code is None and not response.hops and response.failure in _UNREACHED:
            self.unreached += 1
        elif response.hops or verdict.status is not Status.SKIPPED:
            self.reached += 1
        wanted = self._options.anchors and verdict.status in _WORKING
        return _Page(verdict, anchors.detached(_doubt(response)) if anchors and wanted else None)


def _anchors_of(response: Response, document: Document | None) -> Anchors | None:
    """A page that sends its visitor on need have none, since a refresh drops the link's fragment."""
    return document._anchors if document and not refresh_of(response, document) else None


def _doubt(response: Response) -> str:
    """Return why the body may not be the whole page that a visitor sees, or ""."""
    if response.failure:
        return f"the page broke off: {response.reason}"
    if response.hops and is_login(response.url):
        return "the page is behind a login"
    return "the page is too long to read to its end" if response.truncated else ""
