"""What checking finds out about a URL."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from linksift import lazy
from linksift.model import Link
from linksift.urls.parts import host_of, without_credentials

_CREDENTIALS = lazy.pattern(r"(?<=[/\\]{2})[^/\\?#]*@")


class Status(StrEnum):
    """How a link fares, from good to bad; `skipped` ones were not tried."""

    OK = "ok"
    MOVED = "moved"
    UNSURE = "unsure"
    DEAD = "dead"
    SKIPPED = "skipped"


NEEDS_ATTENTION = (Status.DEAD, Status.UNSURE, Status.MOVED)
"""The worst first."""


class Verdict(NamedTuple):
    """The part of a `CheckResult` that does not depend on where the URL is used."""

    status: Status
    reason: str
    code: int | None = None
    final_url: str | None = None
    replacement: str | None = None


OFFLINE = Verdict(Status.SKIPPED, "not requested offline")


class Suggestion(NamedTuple):
    """What to write in place of a link. It is `certain` for another letter case, and for a file that git saw move."""

    link: Link
    written: str
    certain: bool


@dataclass(frozen=True, slots=True)
class CheckResult:
    """One distinct URL, fragment included, and every place that uses it."""

    url: str
    """Without credentials. A local file has its address under `base`, or else a `file:` URL."""
    status: Status
    reason: str
    code: int | None = None
    """The HTTP status of the last answer."""
    final_url: str | None = None
    """Where its redirects end; None if there were none."""
    replacement: str | None = None
    """For a `moved` link, what to write instead; None if that may be another page, such as a home or login page."""
    places: tuple[Link, ...] = field(default=(), repr=False)
    known: bool | None = None
    """Whether the baseline excuses it; None without a baseline."""
    uses: int = 0
    """How often it is used. A crawl keeps only the first `places` of a link that is on very many pages."""
    suggestions: tuple[Suggestion, ...] = field(default=(), repr=False)
    """For a dead local link, what to write at each place for which something is known."""
    wayback: str | None = None
    """For a dead link to another site, where the Wayback Machine would have a copy. That is never requested."""

    def __post_init__(self) -> None:
        if not self.uses:
            object.__setattr__(self, "uses", len(self.places))

    @property
    def suggestion(self) -> str | None:
        """The link as it should be written, at the first place for which that is known."""
        return self.suggestions[0].written if self.suggestions else None

    def as_dict(self) -> dict[str, Any]:
        """Return the record of `--to jsonl`."""
        record = {
            "url": self.url,
            "status": str(self.status),
            "code": self.code,
            "reason": self.reason,
            "final_url": self.final_url,
            "suggestion": self.suggestion,
            "uses": self.uses,
            "places": list(map(_place, self.places)),
        }
        if self.known is not None:
            record["known"] = self.known
        if self.wayback:
            record["wayback"] = self.wayback
        return record


def wayback_address(result: CheckResult) -> str | None:
    """Return the `wayback` of a dead web link. A page that only lacks an anchor needs none."""
    host = host_of(result.url)
    if 200 <= (result.code or 0) < 300 or all(host_of(link.page or "") == host for link in result.places):
        return None
    return f"https://web.archive.org/web/{result.url}"


def _place(link: Link) -> dict[str, Any]:
    return {
        "source": source_of(link),
        "part": link.part,
        "line": link.line,
        "column": link.column,
        "raw": without_secrets(link.raw),
        "text": without_secrets(link.text),
    }


def as_written(link: Link) -> str:
    """Return a link as its writer knows it, fit to be shown."""
    return without_secrets(link.raw)


def without_secrets(text: str) -> str:
    """Return a text without the credentials of the URLs in it."""
    return _CREDENTIALS.sub("", text) if "@" in text else text


def source_of(link: Link) -> str | None:
    """Return the file or URL that holds a link, fit to be shown."""
    source = link.source or link.page
    return without_credentials(source) if source and "@" in source else source
