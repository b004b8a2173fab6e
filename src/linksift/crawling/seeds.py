"""The pages that a site's sitemaps list."""

from collections import deque
from collections.abc import AsyncGenerator, Callable

from linksift.crawling.addresses import Scope
from linksift.crawling.pages import read_capped
from linksift.crawling.robots import PoliteClient
from linksift.errors import LinksiftError, SourceError
from linksift.limits import MIB, Limits
from linksift.model import Document, Kind

SITEMAP_SIZE = 50 * MIB
MOST_SITEMAPS = 1000

_INDEX = "sitemapindex"
# The element that holds a page's address, by the root of each XML format that may serve as a sitemap.
_PAGE_ELEMENTS = {"urlset": "loc", _INDEX: "loc", "rss": "link", "feed": "link"}


async def listed_pages(
    client: PoliteClient, scope: Scope, start: str, limits: Limits, warn: Callable[[str], None]
) -> AsyncGenerator[tuple[str, list[str]], None]:
    """Yield each sitemap's address with its pages. A sitemap is fetched only when the one before it is used up."""
    named = await client.sitemaps(scope.origin)
    if start.endswith((".xml", ".xml.gz")):
        named.insert(0, start)
    guessed = {f"{scope.url}sitemap.xml", *([] if named else [f"{scope.origin}/sitemap.xml"])} - {*named}
    waiting = deque(dict.fromkeys([*named, *sorted(guessed)]))
    known = set(waiting)
    for _ in range(MOST_SITEMAPS):
        if not waiting:
            return
        sitemap = waiting.popleft()
        try:
            is_index, urls = _entries(await _read(client, sitemap, limits))
        except LinksiftError as error:
            if sitemap not in guessed:
                warn(f"{sitemap}: the sitemap was not read: {error.cause}")
            continue
        if is_index:
            waiting += [url for url in dict.fromkeys(urls) if url not in known][: MOST_SITEMAPS + 1 - len(waiting)]
            known.update(waiting)
        else:
            yield sitemap, urls
    if waiting:
        warn(f"only the first {MOST_SITEMAPS:,} sitemaps were read")


async def _read(client: PoliteClient, url: str, limits: Limits) -> Document:
    size = int(min(SITEMAP_SIZE, limits.document_size))
    response = await client.fetch(url, body=lambda answer: size if answer.ok else 0)
    if not response.ok:
        raise SourceError(response.reason)
    if response.truncated:
        raise SourceError(f"it is larger than {size:,} bytes")
    is_text = response.url.endswith((".txt", ".txt.gz")) or response.body.startswith(b"http")
    return read_capped(response, "text" if is_text else "xml", limits, size)


def _entries(document: Document) -> tuple[bool, list[str]]:
    """Return whether a sitemap lists sitemaps and not pages, and what it lists."""
    root = document.meta.get("root", "")
    element = _PAGE_ELEMENTS.get(root) if document.format == "xml" else ""
    if element is None:
        raise SourceError("it is not a sitemap")
    links = [link for link in document.links if link.absolute and link.element == element]
    return root == _INDEX, [link.url for link in links if element == "loc" or link.kind is Kind.NAVIGATION]
