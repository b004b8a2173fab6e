"""Judge the links to which a site's generator gives a meaning, once every source has been read."""

# ruff: noqa: PTH100, PTH120

import os
from collections.abc import Iterable, Iterator

from linksift.checking.collecting import TEMPLATE, Collector, Holder, is_placeholder
from linksift.checking.files import Files, shown_path
from linksift.checking.layouts import SETTINGS_FILES, LayoutFinder
from linksift.checking.layouts.base import BuiltSite, SiteLayout, Target, is_below, split_link
from linksift.checking.layouts.markups import is_markups_own
from linksift.checking.local import Found, LocalChecker
from linksift.checking.options import CheckOptions
from linksift.checking.results import Status, Verdict
from linksift.checking.site import ROOTED, LinkResolver, Site, file_url
from linksift.model.link import REFERENCE, Link, written_in_html

Judged = dict[tuple[str, Verdict], list[Link]]
"""The places of each URL and verdict. A link that is written alike may fare differently in two sites."""


class SiteLinks:
    def __init__(self, site: Site, options: CheckOptions, files: Files, collector: Collector) -> None:
        self.local = LocalChecker(site, options, files)
        self._sources = [os.path.abspath(source) for source in options.sources]
        self.finder = LayoutFinder(files, self._sources, options.layout)
        self.holders: dict[str | None, Holder] = {}
        """The user's own files, by the `source` of their links."""
        self._site = site
        self._navigation: dict[Holder, SiteLayout] = {}
        self._options = options
        self._files = files
        self._collector = collector
        self._held: list[tuple[Holder, SiteLayout, list[Link]]] = []

    @property
    def layouts(self) -> list[str]:
        """The sites that were used, each with its settings file."""
        used = [layout for layout in self.finder.used if not self._is_overruled(layout)]
        names = (f"{each.title} ({shown_path(each.settings)})" if each.settings else each.title for each in used)
        return list(dict.fromkeys(names))

    def add(self, links: list[Link], *, detached: bool = False) -> None:
        """Take the links of one document. Those that mean the same anywhere go straight to the collector."""
        holder, wanted = self._collector.wanted(links, detached=detached)
        if holder.path:
            self.holders[links[0].source] = holder
        self._hold(holder, self.layout_of(holder), wanted)

    def layout_of(self, holder: Holder) -> SiteLayout | None:
        """Return the site of a document, if it has one."""
        layout = self._navigation.get(holder) or (self.finder.layout_of(holder.path) if holder.path else None)
        return None if layout and self._is_overruled(layout) else layout

    def judge(self) -> Judged:
        """Judge what is held. What turns out to be an ordinary link goes to the collector."""
        for layout, links in self._navigations():
            self._add_navigation(layout, links)
        judged: Judged = {}
        known: dict[tuple[object, ...], list[Link]] = {}
        for holder, layout, links in self._held:
            folder = os.path.dirname(holder.path) if layout.reads_by_folder else holder.path
            ordinary: list[Link] = []
            for link in links:
                where: object = holder.path if link.url[:1] in "#?" else folder
                if holder.format.name == "asciidoc":  # Its attributes change from line to line.
                    where = (holder.path, link.line)
                elif link.attribute == REFERENCE and link.element not in ("wikilink", "embed"):
                    where = holder.path
                key = (layout, where, link.url, link.element, link.attribute, written_in_html(link))
                places = known.get(key)
                if places is None:
                    places = self._places_for(holder, layout, link, judged)
                    if places is None:
                        ordinary.append(link)
                        continue
                    known[key] = places
                places.append(link)
            self._collector.add(holder, ordinary)
        self._held = []
        return judged

    def try_link(self, holder: Holder, link: Link) -> Found | None:
        """Return how a relative link or a reference would fare in a document; None if it leads to no local file."""
        layout = self.layout_of(holder) or self.local.plain
        if target := self._target_of(holder, layout, link):
            return None if target.url else self.local.judge(layout, target)
        url = holder.resolver.resolve(link.url)
        return self.local.served(url, [link]) if url else None

    def _is_overruled(self, layout: SiteLayout) -> bool:
        """The user's `root` or `base` says that the files are served, and not shown by a repository's viewer."""
        return layout.is_fallback and bool(self._site.root) and not self._options.layout

    def _hold(self, holder: Holder, layout: SiteLayout | None, links: list[Link]) -> None:
        base = self._site.base if isinstance(layout, BuiltSite) else None
        format = holder.format.name
        held: list[Link] = []
        ordinary: list[Link] = []
        for link in links:
            if link.absolute:
                is_local = (base and link.url.startswith(base)) or (layout and layout.claims(link))
                (held if is_local else ordinary).append(link)
            elif link.url.startswith(("{{", "{%")):  # Only the template knows even where it begins.
                ordinary.append(link)
            else:
                (held if layout or (holder.path and is_markups_own(link, format)) else ordinary).append(link)
        self._collector.add(holder, ordinary)
        if held:
            self._held.append((holder, layout or self.local.plain, held))

    def _navigations(self) -> Iterator[tuple[SiteLayout, Iterable[Link]]]:
        """Yield the navigation of each site whose pages are all checked, and else what the named settings hold."""
        named = {path for path in (*self._sources, *self._options.settings) if path.endswith(SETTINGS_FILES)}
        near = (layout for path in sorted(named) for layout in self.finder.around(os.path.dirname(path)))
        used = list(self.finder.used)
        for layout in dict.fromkeys([*used, *near]):
            is_whole = layout in used and any(is_below(layout.content, each) for each in self._sources)
            if is_whole or layout.settings in named:
                self.finder.used[layout] = None
                yield layout, layout.navigation()
            elif named and (
                links := [each for each in layout.navigation() if os.path.abspath(each.source or "") in named]
            ):
                self.finder.used[layout] = None
                yield layout, links

    def _add_navigation(self, layout: SiteLayout, navigation: Iterable[Link]) -> None:
        by_file: dict[str, list[Link]] = {}
        for link in navigation:
            by_file.setdefault(link.source or "", []).append(link)
        for source, links in by_file.items():
            # In a file that was read as a source, the reader has found the web links already.
            is_read = self._files.is_source(os.path.abspath(source))
            links = [link for link in links if not (is_read and link.absolute)]
            if links and not self._options.excludes_path(source):
                holder, wanted = self._collector.wanted(links)
                self.holders.setdefault(source, holder)
                self._navigation[holder] = layout
                self._hold(holder, layout, wanted)

    def _places_for(self, holder: Holder, layout: SiteLayout, link: Link, judged: Judged) -> list[Link] | None:
        url = link.url if link.absolute or link.attribute == REFERENCE else self._url_of(holder, layout, link.url)
        if self._collector.is_excluded(link.url, url):
            return None
        target = self._target_of(holder, layout, link)
        if target is None:
            return None
        if target.url:
            return self._collector.places_of_web_link(target.url)
        verdict, path = self.local.judge(layout, target)
        if verdict.status is not Status.OK and is_placeholder(link):
            verdict = TEMPLATE
        elif link.attribute == REFERENCE and path:
            url = file_url(path) + (f"#{target.fragment}" if target.fragment else "")
        return judged.setdefault((url, verdict), [])

    def _target_of(self, holder: Holder, layout: SiteLayout, link: Link) -> Target | None:
        if link.absolute and isinstance(layout, BuiltSite) and not layout.claims(link):
            return layout.serve(*split_link(link.url[len(self._site.base or "/") - 1 :]))
        return self.local.target_of(layout, link, holder.path)

    def _url_of(self, holder: Holder, layout: SiteLayout, written: str) -> str:
        """Return the URL by which a link is reported: where it would lead if the file were served as it lies."""
        if written.startswith(ROOTED) and (layout.is_fallback or not holder.address.top) and not self._site.root:
            return LinkResolver(holder.address._replace(top=file_url(layout.content)), None).resolve(written) or written
        return holder.resolver.resolve(written) or written
