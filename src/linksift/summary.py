"""Count links by URL, host, site, kind and scheme."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from linksift.model import Link
from linksift.model.document import Links, links_of
from linksift.urls.parts import site_of

Entry = tuple[str, str, str, str]
"""All that a summary needs to know of a link: its URL, host, kind and scheme."""


@dataclass(kw_only=True, slots=True)
class Summary:
    """How many links there are, and how often each value occurs. It keeps counters, and no links.

    A link without a host or a scheme, such as a relative one, is left out of those counters.
    """

    total: int = 0
    urls: Counter[str] = field(default_factory=Counter)
    hosts: Counter[str] = field(default_factory=Counter)
    sites: Counter[str] = field(default_factory=Counter)
    """By registrable domain: `blog.example.co.uk` counts for `example.co.uk`."""
    kinds: Counter[str] = field(default_factory=Counter)
    schemes: Counter[str] = field(default_factory=Counter)

    def as_dict(self) -> dict[str, Any]:
        """Return the totals, and all counters but `urls` with the most common first, ready for JSON."""
        return {
            "total": self.total,
            "unique_urls": len(self.urls),
            "unique_hosts": len(self.hosts),
            "unique_sites": len(self.sites),
            **{name: dict(getattr(self, name).most_common()) for name in ("sites", "hosts", "kinds", "schemes")},
        }


def summarize(links: Links) -> Summary:
    """Count links, or those of documents, which may come from a generator of any length.

    >>> summarize([Link("https://example.com/"), Link("https://www.example.com/tea")]).sites
    Counter({'example.com': 2})
    """
    summary = Summary()
    add_to_summary(summary, map(summary_entry, links_of(links)))
    return summary


def summary_entry(link: Link) -> Entry:
    """Return what `add_to_summary` takes for a link."""
    return link.url, link.host, link.kind._value_, link.scheme  # `value` is a call into Python code.


def add_to_summary(summary: Summary, entries: Iterable[Entry]) -> None:
    """Count some more links."""
    left = iter(entries)
    while batch := list(islice(left, 1024)):  # A counter counts a sequence several times as fast as a loop does.
        urls, hosts, kinds, schemes = zip(*batch, strict=True)
        summary.total += len(batch)
        summary.urls.update(urls)
        summary.kinds.update(kinds)
        summary.hosts.update(filter(None, hosts))
        summary.sites.update(map(site_of, filter(None, hosts)))
        summary.schemes.update(filter(None, schemes))
