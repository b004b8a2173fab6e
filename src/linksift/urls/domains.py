"""Look a host up in tables of domains."""

from collections.abc import Iterator

LONGEST_DOMAIN = 253


def domains_of(host: str) -> Iterator[str]:
    """Yield a host and each domain above it: `a.example.com`, `example.com`, `com`."""
    name = host.removesuffix(".")
    if len(name) > LONGEST_DOMAIN:
        name = name[-LONGEST_DOMAIN - 1 :].partition(".")[2]
    while name:
        yield name
        name = name.partition(".")[2]
