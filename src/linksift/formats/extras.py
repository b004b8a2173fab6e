"""Say how to install an optional library that is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from linksift.errors import LinksiftError


@contextmanager
def needing(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import in the block into an error that names the `extra` which has the library."""
    try:
        yield
    except ImportError as error:
        advice = f"install it with: pip install 'linksift[{extra}]'"
        raise LinksiftError(f"{purpose} needs the {extra} extra ({error}); {advice}") from None
