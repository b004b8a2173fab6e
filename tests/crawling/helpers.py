import asyncio

from linksift import crawl
from linksift.checking.soft_404 import MADE_UP_NAME
from tests.net.servers import page


def linking(*urls, head=""):
    """A page with a link to each URL."""
    return page(head + "".join(f'<a href="{url}">link</a>' for url in urls))


def crawled(site, start="/", **options):
    """The pages of a crawl of a loopback server, by path, in their order."""

    async def main():
        return [each async for each in crawl(site.url(start), **{"retries": 0, **options})]

    pages = asyncio.run(main())
    by_path = {each.url.removeprefix(site.url("")): each for each in pages}
    assert len(by_path) == len(pages)
    return by_path


def asked(site):
    """The paths that a server was asked for, but for robots.txt, sitemaps and the made-up address."""
    own = ("/robots.txt", "/sitemap.xml", MADE_UP_NAME)
    return [visit.path for visit in site.visits if not visit.path.endswith(own)]
