"""Look a host up in a table of domains, each of which covers the hosts below it too."""

from collections.abc import Container

from linksift.urls.parts import LONGEST_DOMAIN


def listed(host: str, table: Container[str]) -> str | None:
    """Return the nearest entry that covers a host, if any."""
    end = len(host) - host.endswith(".")
    for start in range(max(0, end - LONGEST_DOMAIN), end):
        if (start == 0 or host[start - 1] == ".") and (domain := host[start:end]) in table:
            return domain
    return None
