"""Links, gathered column by column. This loop is the hot path of a batch, after reading itself."""

from collections.abc import Hashable, Sequence
from typing import Any

from linksift.model.link import Link


class Repeated:
    """A column of few distinct values: each is kept once, and a row has only its number."""

    def __init__(self) -> None:
        self.numbers: dict[Any, int] = {}
        self.rows: list[int] = []

    def add(self, value: Hashable) -> None:
        """Add a row."""
        number = self.numbers.get(value)
        if number is None:
            number = self.numbers[value] = len(self.numbers)
        self.rows.append(number)


class Columns:
    """`pages` holds (source, page) and `roles` holds (kind, element, attribute, rel)."""

    def __init__(self) -> None:
        self.urls: list[str] = []
        self.texts: list[str] = []
        self.pages = Repeated()
        self.roles = Repeated()
        self.hosts = Repeated()
        self.characters = 0
        """About how much text the rows hold."""

    def add(self, source: str, page: str | None, links: Sequence[Link]) -> None:
        """Add a row for each link of one document."""
        place = (source, page)
        for link in links:
            url, text = link.url, link.text
            self.urls.append(url)
            self.texts.append(text)
            self.pages.add(place)
            self.roles.add((link.kind, link.element, link.attribute, link.rel))
            self.hosts.add(link.host)
            self.characters += len(url) + len(text)
        self.characters += len(page or "") * len(links)
