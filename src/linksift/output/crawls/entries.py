"""The little that is kept of a page for the writers that need every page first."""

from typing import NamedTuple, Self

from linksift.checking.results import Status
from linksift.crawling import Page

BROKEN = (Status.DEAD, Status.UNSURE)
_LONGEST_TITLE = 300


class Entry(NamedTuple):
    """A `Page` without its links, which would keep its whole text alive."""

    url: str
    status: Status
    reason: str
    title: str
    depth: int
    parent: str | None
    redirect: str | None
    indexable: bool
    links: int

    @classmethod
    def of(cls, page: Page) -> Self:
        """Return a page's entry."""
        title = page.title[:_LONGEST_TITLE]
        where = (page.depth, page.parent, page.redirect)
        return cls(page.url, page.status, page.reason, title, *where, page.indexable, count_links(page))

    @property
    def remark(self) -> str:
        """The title of a good page; for another, where it leads or what is wrong with it."""
        if self.redirect:
            return f"-> {self.redirect}"
        return self.title if self.status is Status.OK else f"{self.status}: {self.reason}"


def count_links(page: Page) -> int:
    """Return the number of distinct URLs in a page."""
    return len({link.url for link in page.links})
