"""The record of a page, and how an answer is read into it: its links, and what it tells robots."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from linksift.checking.bodies import PAGE_SIZE, is_page, load_body, page_size
from linksift.checking.results import Status, Verdict
from linksift.checking.verdicts import judge
from linksift.crawling.addresses import page_address
from linksift.crawling.fetching import Lead
from linksift.errors import LinksiftError, UnsupportedFormatError
from linksift.limits import Limits
from linksift.model import Document, Kind, Link
from linksift.model.link import start_in, whole_text
from linksift.net.response import Hop, Response
from linksift.sources import noting_scripts
from linksift.urls.parts import without_credentials
from linksift.urls.resolver import parse_url

HEADERS = ("content-type", "last-modified", "link", "refresh", "x-robots-tag")
"""All that a crawl reads of an answer's headers."""

_LEADING_KINDS = (Kind.NAVIGATION, Kind.FRAME, Kind.REDIRECT)
_LEADING_RELS = frozenset({"next", "prev", "canonical"})
# Any other word before a colon names the robot that the rest of the header is meant for.
_TAKE_A_VALUE = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")
_CANONICAL_HEADER = re.compile(r"""<([^<>]*)>[^<]*?;\s*rel\s*=\s*"?canonical\b""", re.IGNORECASE)
_TRANSLATION_HEADER = re.compile(r"<([^<>]*)>[^<]*?;\s*hreflang\s*=", re.IGNORECASE)


def header_values(response: Response, name: str) -> list[str]:
    """Return each value of a header that may be repeated. `name` is in lower case."""
    return [value for written, value in response.headers.items() if written.lower() == name]


def robot_rules(document: Document, response: Response, user_agent: str) -> set[str]:
    """Return the words, such as `noindex`, that a page has for every robot or for this one."""
    name = user_agent.partition("/")[0].strip().lower()
    written = [document.meta[key] for key in ("robots", name) if key in document.meta]
    # A theme and a plug-in may each write a tag, and all of them count.
    written += [content for key, content in document._later_meta if key in ("robots", name)]
    for value in header_values(response, "x-robots-tag"):
        written += _meant_for(name, value.lower())
    words = {word for text in written for word in re.split(r"[\s,;]+", re.sub(r":\s+", ":", text.lower()))}
    return words | {"noindex", "nofollow"} if "none" in words else words


def _meant_for(name: str, header: str) -> Iterator[str]:
    is_ours = True
    for rule in header.split(","):
        robot, colon, rest = map(str.strip, rule.partition(":"))
        if colon and robot not in _TAKE_A_VALUE and " " not in robot:
            is_ours, rule = robot in (name, "*"), rest
        if is_ours:
            yield rule


def leads_on(link: Link) -> bool:
    """Tell whether a link leads to a page, and not to a part of this one such as an image."""
    return link.kind in _LEADING_KINDS or not _LEADING_RELS.isdisjoint(link.rel) or is_translation(link)


def is_translation(link: Link) -> bool:
    """Tell whether a link is an `alternate` with `hreflang`, and no feed."""
    if "alternate" not in link.rel:
        return False
    text = whole_text(link)
    at = start_in(link, text)
    tag = text.utf8[max(text.utf8.rfind(b"<", 0, at), 0) : text.utf8.find(b">", at)].lower()
    return bool(re.search(rb"\shreflang\s*=", tag)) and b"+xml" not in tag.replace(b"xhtml+xml", b"")


def translations_in_headers(response: Response) -> list[str]:
    """Return the addresses that a `Link` header gives with `hreflang`."""
    written = [url for value in header_values(response, "link") for url in _TRANSLATION_HEADER.findall(value)]
    return [url for each in written if (url := parse_url(each, response.url))]


def canonical_of(document: Document, response: Response) -> str | None:
    """Return the address that a page names as its own."""
    named = [link.url for link in document.links if "canonical" in link.rel and link.element == "link"]
    for value in header_values(response, "link"):
        named += _CANONICAL_HEADER.findall(value)
    return page_address(parse_url(named[0], response.url) or "") if named else None


def modified_at(response: Response) -> datetime | None:
    """Return the time in `Last-Modified`, in UTC."""
    try:
        time = parsedate_to_datetime(response.headers.get("Last-Modified", ""))
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


@dataclass(frozen=True, kw_only=True, slots=True)
class Page:
    """One address that a crawl asked for. Its `links` keep the page's text alive; `as_dict()` does not."""

    url: str
    status: Status
    """As in `check`. A permanent redirect is `moved`, and a temporary one `ok`."""
    code: int | None = None
    reason: str = ""
    title: str = ""
    depth: int = 0
    """The number of links from the start. A redirect adds none, and a page that only a sitemap lists has 1."""
    parent: str | None = None
    """The page, redirect or sitemap that first led here."""
    redirect: str | None = None
    """Where it redirects to. That address has a record of its own, if it lies inside the crawl."""
    content_type: str | None = None
    canonical: str | None = None
    indexable: bool = False
    """Whether it belongs in a sitemap: a live HTML page without `noindex` that is its own canonical address."""
    modified: datetime | None = None
    links: tuple[Link, ...] = field(default=(), repr=False)
    problems: tuple[str, ...] = ()
    """Whatever could not be read."""

    def as_dict(self) -> dict[str, Any]:
        """Return the record of `--to jsonl`, in which `links` has each distinct URL once."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__} | {
            "status": self.status.value,
            "modified": self.modified and self.modified.isoformat(),
            "links": list(dict.fromkeys([without_credentials(link.url) for link in self.links])),
            "problems": list(self.problems),
        }


def redirect_page(lead: Lead, hop: Hop) -> Page:
    """Return the record of an address that leads elsewhere."""
    return Page(
        url=lead.url,
        status=Status.MOVED if hop.permanent else Status.OK,
        code=hop.code,
        reason=Response(hop.url, hop.code).status_line,
        depth=lead.depth,
        parent=lead.parent,
        redirect=hop.target,
    )


class PageReader:
    """Reads HTML and Markdown. Of anything else, such as an image or a PDF, only the headers are fetched."""

    def __init__(self, limits: Limits, user_agent: str, *, obeys_nofollow: bool) -> None:
        self._limits = limits
        self._user_agent = user_agent
        self._obeys_nofollow = obeys_nofollow

    def body_size(self, response: Response) -> int:
        """Return how much of an answer's body to fetch."""
        return page_size(self._limits, response)

    def start_size(self, response: Response) -> int:
        """The user named the start, so it is read in any format, as `check` reads it."""
        return int(self._limits.document_size) if response.ok else 0

    def read(self, lead: Lead, response: Response, document: Document, fault: Verdict | None) -> tuple[Page, list[str]]:
        """Return the record of the last answer on a lead's way, and the addresses that it leads on to."""
        status, reason, *_ = fault or judge(replace(response, hops=()), ())
        if status is Status.OK and response.failure:
            status, reason = Status.UNSURE, f"the page broke off: {response.reason}"
        links = tuple(document.links)
        rules = robot_rules(document, response, self._user_agent)
        canonical = canonical_of(document, response)
        translations = translations_in_headers(response)
        is_live = status is Status.OK and response.code == 200 and document.format == "html"
        is_itself = canonical in (None, lead.url) and not refreshes_to(lead.url, links)
        page = Page(
            url=lead.url,
            status=status,
            code=response.code,
            reason=reason,
            title=document.title,
            depth=lead.depth,
            parent=lead.parent,
            content_type=response.content_type,
            canonical=canonical,
            indexable=is_live and is_itself and "noindex" not in rules,
            modified=modified_at(response),
            links=links,
            problems=tuple(document.problems),
        )
        return page, [] if self._obeys_nofollow and "nofollow" in rules else self._onward(links) + translations

    def document(self, response: Response, *, is_start: bool) -> Document:
        """Return what an answer holds."""
        if not (is_start or is_page(response)):
            return Document()
        try:
            document = load_body(response, self._limits, self._limits.unpacked_size if is_start else PAGE_SIZE)
        except UnsupportedFormatError:
            return Document()
        except LinksiftError as error:
            return Document(problems=[error.cause])
        if response.truncated:
            document.problems.append(f"only the first {len(response.body):,} bytes were read")
        return noting_scripts(document, response)

    def _onward(self, links: tuple[Link, ...]) -> list[str]:
        return [
            link.url
            for link in links
            if link.absolute and leads_on(link) and not (self._obeys_nofollow and "nofollow" in link.rel)
        ]


def refreshes_to(url: str, links: tuple[Link, ...]) -> str | None:
    """Return where a page leads that is there only to send its reader on: it links to no third."""
    targets = {page_address(link.url) for link in links if link.kind is Kind.REDIRECT} - {url}
    is_all = all(page_address(link.url) in targets for link in links if link.kind is Kind.NAVIGATION)
    return min(filter(None, targets), default=None) if is_all else None
