"""Gather the places of each distinct URL, and set aside those that are not checked. This is a check's hot path."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from urllib.parse import unquote

from linksift import lazy
from linksift.checking.layouts.markups import undefined_label
from linksift.checking.local import format_of
from linksift.checking.options import CheckOptions
from linksift.checking.results import Status, Verdict
from linksift.checking.site import NOWHERE, ROOTED, Address, LinkResolver, Site
from linksift.editing.templates import templates_among
from linksift.model import Kind
from linksift.model.link import REFERENCE, Link, info_of, set_url, start_in, whole_text, with_url, written_in_html
from linksift.model.text import Text
from linksift.sources import is_url
from linksift.urls.placeholders import has_placeholder
from linksift.urls.resolver import parse_url

_BY_KIND = {
    Kind.FORM: "a form action or ping, which takes data",
    Kind.NAMESPACE: "a namespace, which is only a name",
}
_HINTS = frozenset({"preconnect", "dns-prefetch"})
_ENDPOINTS = frozenset({"pingback", "webmention"})
_PLUG_INS = ("applet", "object")
_MAY_BE_SKIPPED = frozenset({*_BY_KIND, Kind.OBJECT, Kind.METADATA})

_IGNORE_COMMENT = lazy.pattern(rb"linksift: ?ignore(-next-line)?(?![\w-])")


def special_links(links: Sequence[Link]) -> list[Link]:
    """Return the few links of a document that `skipped_by_role` needs to see."""
    return [link for link in links if link.kind in _MAY_BE_SKIPPED]


def skipped_by_role(special: Sequence[Link]) -> Iterator[tuple[Link, str]]:
    """Yield each link that no one is meant to fetch as it stands, with the reason."""
    for link in special:
        if link.kind in _BY_KIND:
            yield link, _BY_KIND[link.kind]
        elif link.element == "base" or link.attribute == "xml:base":
            yield link, "a base address, which is never fetched"
        elif link.rel and _HINTS.issuperset(link.rel):
            yield link, "a preconnect hint, which names only a host"
        elif not _ENDPOINTS.isdisjoint(link.rel):
            yield link, _BY_KIND[Kind.FORM]
    for tag in _tags([link for link in special if link.element in _PLUG_INS]):
        if any(link.attribute == "codebase" for link in tag):
            yield from ((link, "under a codebase, which only plug-ins used") for link in tag)


def ignored_lines(text: Text) -> set[int]:
    """Return the lines that a `linksift: ignore` or `linksift: ignore-next-line` comment covers."""
    return {text.line(found.start()) + bool(found[1]) for found in _IGNORE_COMMENT.finditer(text.utf8)}


def _tags(links: list[Link]) -> Iterator[list[Link]]:
    """Group links by the tag that holds them. Without their text, like neighbours count as one tag."""
    tag: list[Link] = []
    for link in links:
        if tag and not _share_a_tag(tag[-1], link):
            yield tag
            tag = []
        tag.append(link)
    yield tag


def _share_a_tag(first: Link, second: Link) -> bool:
    text = whole_text(second)
    return first.element == second.element and b"<" not in text.utf8[start_in(first, text) : start_in(second, text)]


_INVALID = Verdict(Status.DEAD, "not a valid URL")
_EXCLUDED = Verdict(Status.SKIPPED, "excluded")
_IGNORED = Verdict(Status.SKIPPED, "ignored by a comment")
TEMPLATE = Verdict(Status.SKIPPED, "a template's placeholder")
_BACKSLASH = Verdict(Status.DEAD, "a backslash does not separate folders in Markdown")
_DRIVE = Verdict(Status.DEAD, "a path on one Windows machine, which no browser follows")
_NO_SITE = Verdict(Status.SKIPPED, "a reference in a document that belongs to no site")
_NO_BASE = Verdict(Status.SKIPPED, "a relative link with nothing to resolve it against; see --root and --base")
_FOREIGN_FILE = Verdict(Status.SKIPPED, "a file: link in a document that is not a local file")


class Uses:
    """The places of one URL: those that want it checked, and those `settled` without that."""

    __slots__ = ("local", "places", "settled", "verdict")

    def __init__(self) -> None:
        self.places: list[Link] = []
        self.local = False
        """Whether one of the user's own documents has it. Only then may it lead to the disk."""
        self.settled: list[Link] = []
        self.verdict = _EXCLUDED

    def settle(self, verdict: Verdict) -> list[Link]:
        """Return the list for places that need no check, for this reason."""
        self.verdict = verdict
        return self.settled


class Holder:
    """What the links of one document have in common."""

    __slots__ = ("address", "base_href", "format", "is_own", "path", "resolver")

    def __init__(self, link: Link, site: Site, base_href: str | None = None) -> None:
        source, page, info = link.source, link.page, info_of(link)
        from_web = is_url(source or "") or not (page is None or (site.locate(page) and source))
        self.format = format_of(link)
        self.is_own = not from_web and (info.is_local if info else self.format.local_links)
        self.base_href: str | None = info.base_href if info else base_href
        is_file = self.is_own and os.path.isfile(source or "")  # noqa: PTH113 (never raises)
        self.path = site.absolute(source or "") if is_file else ""
        """Where it lies, if it is one of the user's own files."""
        self.address: Address = site.address_of(self.path or None) if self.is_own else NOWHERE
        self.resolver = LinkResolver(self.address, self.base_href)


def by_document(links: list[Link]) -> list[list[Link]]:
    """Split links into runs that share a document. An attachment is one of its own, and so is a piece of a stream."""
    runs: list[list[Link]] = []
    for link in links:
        if not (runs and _share_a_document(runs[-1][0], link)):
            runs.append([])
        runs[-1].append(link)
    return runs


def _share_a_document(first: Link, second: Link) -> bool:
    if info_of(first) is not info_of(second) or whole_text(first) is not whole_text(second):
        return False
    return first.source == second.source and first.page == second.page


class Collector:
    """`uses` has each URL in the order of its first appearance."""

    def __init__(self, site: Site, options: CheckOptions) -> None:
        self.uses: defaultdict[str, Uses] = defaultdict(Uses)
        self.remapped: dict[int, Link] = {}
        """By `id`, the links whose `url` is not what their document says."""
        self._site = site
        self._options = options
        self._ignored: tuple[str | None, set[int]] = (None, set())
        # Where a link goes, by how it is written: for those that mean the same everywhere, and in one folder.
        self._everywhere: dict[object, dict[str, list[Link]]] = {}
        self._folder: tuple[object, dict[str, list[Link]]] = (None, {})

    def wanted(self, links: list[Link], *, detached: bool = False) -> tuple[Holder, list[Link]]:
        """Settle those of a document's links that need no check, and return the others, remapped, for `add`.

        If `detached`, copies are kept, which let the document's text go.
        """
        if format_of(links[0]).name == "xml":
            links = _under_xml_bases(links)
        special = special_links(links)
        # A caller who made the links, perhaps from stored values, gives the base as one of them.
        base_href = next((link.url for link in special if link.element == "base" and not link.part), None)
        holder = Holder(links[0], self._site, base_href)
        # By `id`, since two links may be equal.
        settled = {id(link): Verdict(Status.SKIPPED, reason) for link, reason in skipped_by_role(special)}
        if holder.format.name == "markdown" and holder.is_own:
            settled.update((id(link), _BACKSLASH) for link in links if "\\" in link.url and _has_backslash(link))
        settled.update((id(link), TEMPLATE) for link in templates_among(links))
        if ignored := self._ignored_lines(links[-1]):
            settled.update((id(link), _IGNORED) for link in links if link.line in ignored)
        if settled:
            for link in links:
                if verdict := settled.get(id(link)):
                    self._settle(copy(link) if detached else link, verdict, holder)
            links = [link for link in links if id(link) not in settled]
        links = list(map(copy, links)) if detached else links
        return holder, [self._remap(link, holder) for link in links] if self._options.remapping else links

    def add(self, holder: Holder, links: Sequence[Link]) -> None:
        """Take links that are `wanted`."""
        address = holder.address
        kind = (holder.is_own, bool(holder.path), holder.format.anchors, address.prefix, address.top, holder.base_href)
        everywhere = self._everywhere.setdefault(kind, {})
        folder = (kind, address.url.rpartition("/")[0])
        if self._folder[0] != folder:
            self._folder = (folder, {})
        nearby = self._folder[1]
        for link in links:
            written = link.url
            if link.attribute == REFERENCE:
                self._places_of_reference(link).append(link)
                continue
            places = everywhere.get(written) or nearby.get(written)
            if places is None:
                places = self._places_for(link, holder)
                if link.absolute or written.startswith(ROOTED):
                    everywhere[written] = places
                elif written[:1] not in "#?":
                    nearby[written] = places
            places.append(link)

    def places_of_web_link(self, url: str) -> list[Link]:
        """Return the list for the places of a link that a layout has turned into a URL."""
        uses = self.uses[parse_url(url) or url]
        if self.is_excluded(url, url):
            return uses.settle(_EXCLUDED)
        return uses.places if parse_url(url) else uses.settle(_INVALID)

    def is_excluded(self, written: str, url: str) -> bool:
        """Tell whether the user wants a link left out."""
        return bool(self._options.excluded) and any(
            map(self._options.excludes, (written, self._site.path_in_site(url)))
        )

    def _ignored_lines(self, link: Link) -> set[int]:
        """A long file comes in pieces, and a comment at the end of one may cover the first line of the next."""
        text, (source, earlier) = whole_text(link), self._ignored
        lines = ignored_lines(text)
        self._ignored = (link.source, lines)
        return lines | earlier if earlier and source == link.source and text.line(0) > 1 else lines

    def _settle(self, link: Link, verdict: Verdict, holder: Holder) -> None:
        # A base does not apply to itself.
        resolver = LinkResolver(holder.address, None) if link.element == "base" else holder.resolver
        written = link.url.replace("\\", "%5C") if verdict is _BACKSLASH else link.url
        url = written if link.absolute or link.attribute == REFERENCE else resolver.resolve(written) or written
        self.uses[url].settle(_EXCLUDED if self.is_excluded(link.url, url) else verdict).append(link)

    def _remap(self, link: Link, holder: Holder) -> Link:
        """A pattern is tried on a relative link as it is written, and then on its URL."""
        new = self._options.remapped(link.url)
        if new is None and not link.absolute and link.attribute != REFERENCE:
            new = self._options.remapped(holder.resolver.resolve(link.url) or "")
        if new is None:
            return link
        twin = with_url(link, new)
        set_url(twin, parse_url(new))
        twin = twin if twin.absolute else with_url(twin, new)
        self.remapped[id(twin)] = twin
        return twin

    def _places_of_reference(self, link: Link) -> list[Link]:
        """Only a document that is no file has its references here, unless they are excluded."""
        verdict = undefined_label(link).verdict if link.element == "label" else None
        return self.uses[link.url].settle(_EXCLUDED if self.is_excluded(link.url, link.url) else verdict or _NO_SITE)

    def _places_for(self, link: Link, holder: Holder) -> list[Link]:
        written = link.url
        # Of one that begins with a placeholder, not even the host is known.
        url = written if link.absolute or written.startswith(("{{", "{%")) else holder.resolver.resolve(written)
        uses = self.uses[url or written]
        if self.is_excluded(written, url or written):
            return uses.settle(_EXCLUDED)
        if is_placeholder(link):
            return uses.settle(TEMPLATE)
        if not url:
            return uses.settle(_INVALID if url is None else _NO_BASE)
        if link.absolute and not holder.path and url.startswith("file:"):
            return uses.settle(_FOREIGN_FILE)
        if holder.format.anchors and url[1:3] in (":\\", ":/") and url[3:4] != "/":
            return uses.settle(_DRIVE)
        uses.local |= holder.is_own
        return uses.places


def is_placeholder(link: Link) -> bool:
    """Tell whether a template has yet to fill a link in."""
    if "{" in link.raw and format_of(link).name == "asciidoc":  # Its own attributes are filled in when it is read.
        return link.attribute != REFERENCE and has_placeholder(unquote(link.url))
    return has_placeholder(link.raw)


def _under_xml_bases(links: list[Link]) -> list[Link]:
    """Put before each relative link the relative `xml:base` of each element around it, which its `part` names."""
    bases = {link.part: link.url for link in links if link.attribute == "xml:base" and not link.absolute}
    moved = []
    for link in links if bases else ():
        url, part = link.url, link.part
        while part and not (link.absolute or url.startswith(("/", "#")) or link.attribute == "xml:base"):
            base = bases.get(part, "")
            url, part = base[: base.rfind("/") + 1] + url, part.rpartition("/")[0]
        moved.append(link if url == link.url else with_url(link, url))
    return moved or links


def _has_backslash(link: Link) -> bool:
    """Markdown writes a backslash as %5C. In HTML, a browser takes it for a slash."""
    if link.absolute or link.attribute == REFERENCE or written_in_html(link) or is_placeholder(link):
        return False
    return "\\" in link.url.partition("#")[0].partition("?")[0]
