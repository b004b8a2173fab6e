"""What the generators for Markdown have in common: pages that include other files, and templates that add ids."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from linksift import lazy
from linksift.checking.layouts.base import (
    LEAVES_THE_SITE,
    NAVIGATION,
    NOT_BUILT,
    BuiltSite,
    Target,
    any_of,
    beside,
    is_below,
    join,
    ok,
    skipped,
    split_link,
    unsure,
)
from linksift.checking.layouts.config import as_list, dig, link_in, placed_front_matter
from linksift.checking.layouts.markups import undefined_label
from linksift.formats.markdown.anchors import Heading, MarkdownAnchors
from linksift.formats.markdown.front_matter import front_matter_end
from linksift.lazy import cached_property
from linksift.model.link import Link, span_of
from linksift.model.resource import Anchors

IMPORT = rb"""import\s[^'"]{0,1000}+['"][^\n]*+"""
"""The `include_sign` of MDX."""
_MOST_PARTS = 1000
_ID_IN_TEMPLATE = lazy.pattern(r"""id(?<![\w-]id)\s*=\s*(["']?)([^\s"'<>{}]*+)(\{?)""")
_FILLED_IN_LABEL = lazy.pattern(rb"\[[^\]\n{]*+\{\{[^\]\n]*+\]:")
_TERM = lazy.pattern(rb"(?m)^([^\s:][^\n]*+)\n[ \t]*+: ")
_EMOJI_NAME = lazy.pattern(r"(?<!\w):[a-z0-9_+-]+:(?!\w)")
_SMART_MARKS = lazy.pattern(r"---?|\.\.\.")


class Part(NamedTuple):
    """A file that a page includes, or the bytes `start:end` of its UTF-8."""

    path: str
    start: int = 0
    end: int = sys.maxsize


@dataclass(eq=False, repr=False)
class Page:
    """The outline of a page with all that it includes. A layout adds what its generator makes of that."""

    path: str
    headings: list[Heading] = field(default_factory=list)
    """In order, without those that are written in HTML."""
    files: dict[str, MarkdownAnchors] = field(default_factory=dict)
    parts: int = 0
    names: set[str] = field(default_factory=set)
    doubts: dict[str, str] = field(default_factory=dict)
    """Why the page may have more names that begin so."""
    later: Callable[[], None] = lambda: None
    """Adds the names and doubts that cost most to find. It is called only if the others do not do."""

    def add_template(self, source: str, name: str) -> None:
        """Take the ids that a template writes. Of one that it works out, only the beginning is known."""
        for _, start, goes_on in _ID_IN_TEMPLATE.findall(source):
            if goes_on:
                self.doubts.setdefault(start, f"{name} may make it")
            else:
                self.names.add(start)

    def anchors(self, *more: Iterable[str]) -> Anchors:
        """Return its names, those that its files give in HTML, and more."""
        self.names.update(*more)
        return _Names(self)

    @property
    def attribute_ids(self) -> set[str]:
        """The ids that `{#id}` gives to anything but a heading."""
        return {name for file in self.files.values() for name in file.attribute_ids}

    @property
    def footnotes(self) -> list[str]:
        """The label of each footnote, once."""
        return list(dict.fromkeys(label for file in self.files.values() for label in file.footnotes))

    @property
    def terms(self) -> list[str]:
        """The terms of its definition lists."""
        return [
            term.decode("utf-8", "replace") for file in self.files.values() for term in _TERM.findall(file.text.utf8)
        ]

    @property
    def generated(self) -> list[tuple[str, str]]:
        """The name of each shortcode, component or directive, with the file that uses it."""
        return list(dict.fromkeys((name, path) for path, file in self.files.items() for name in file.generated))


class _Names(Anchors):
    def __init__(self, page: Page) -> None:
        self._page = page

    @cached_property
    def names(self) -> frozenset[str]:
        self._page.later()
        return frozenset(self._page.names).union(*(file.html_ids for file in self._page.files.values())) - {""}

    def surely_has(self, name: str) -> bool:
        return name in self._page.names

    def doubt_of(self, name: str) -> str:
        return next((why for start, why in self._page.doubts.items() if name.startswith(start)), "")


class MarkdownSite(BuiltSite):
    """A subclass says what a link means on a page, which file an include names, and which names a page has."""

    includes: ClassVar[tuple[str, ...]] = ()
    """The elements of the references that put one file into another."""
    include_sign: ClassVar[bytes] = b""
    """A pattern for such a reference, as far as the name of the file or further."""

    def link_target(self, link: Link, page: str) -> Target | None:
        """Return what a link means on the page that is built from a file."""
        raise NotImplementedError

    def page_anchors(self, page: Page) -> Anchors:
        """Return the names of a page."""
        raise NotImplementedError

    def included(self, link: Link, page: str) -> Part | Target:
        """Return what an include names, or the verdict on one that names no file."""
        raise NotImplementedError

    def is_unbuilt(self, path: str) -> bool:
        """Tell whether a file is written for this site although it makes no page: a draft, a part or a template."""
        return False

    def owns(self, path: str) -> bool:
        if not is_below(path, self.folder) and not is_below(path, self.content):
            return False
        if self.route_of(path) is not None or self.is_unbuilt(path):
            return True
        return is_below(path, self.content) and bool(self._hosts(path))

    def resolve(self, link: Link, page: str) -> Target | None:
        if link.element in self.includes:
            part = self.included(link, page)
            return self.file(part.path) if isinstance(part, Part) else part
        target = self.link_target(link, page)
        if link.element == "label":
            return any_of(target or undefined_label(link), lambda: self._labels_elsewhere(link, page))
        if target is None or link.element.startswith(NAVIGATION):
            return target
        if target.verdict is LEAVES_THE_SITE.verdict and self._names_a_source(link, page):
            target = NOT_BUILT._replace(others=target.others)
        return any_of(target, lambda: self._in_hosts(link, page))

    def anchors(self, path: str) -> Anchors | None:
        if self.files.format_of(path) != "markdown":
            return self.files.anchors(path)
        page = Page(path)
        self._compose(page, Part(path), ())
        return self.page_anchors(page) if page.files else self.files.anchors(path)

    def parts(self, path: str, file: MarkdownAnchors) -> Iterator[tuple[int, Part]]:
        """Yield what a file includes, each with the offset at which it does."""
        for link in file.includes:
            if link.element in self.includes and isinstance(part := self.included(link, path), Part):
                yield span_of(link)[0], part

    def buttons(self) -> Iterator[Link]:
        """Yield the links of `hero.actions` and `features` in front matter, which make a home page's buttons."""
        for path in self.files.sources:
            utf8 = self.files.utf8(path) if self.files.format_of(path) == "markdown" else b""
            if utf8.startswith(b"---") and b"link:" in utf8[: front_matter_end(utf8)] and self.route_of(path):
                meta = placed_front_matter(utf8)
                for entry in (*as_list(dig(meta, "hero", "actions")), *as_list(meta.get("features"))):
                    yield from link_in(self.files, path, dig(entry, "link"), dig(entry, "text"), "a")

    def region(self, path: str, start: str, end: str) -> Part | None:
        """Return the part of a file between the first matches of two patterns; None if the first has none."""
        text = self.files.text(path)
        if not text or not (first := re.search(start.encode(), text.utf8)):
            return None if text else Part(path)
        last = re.compile(end.encode()).search(text.utf8, first.end())
        return Part(path, first.start(), last.start() if last else sys.maxsize)

    def defined_label(self, link: Link, paths: Iterable[str]) -> Target | None:
        """Return the verdict on a label if one of these files defines it."""
        definition = re.compile(rf"(?im)^ {{0,3}}\[{re.escape(link.url)}\]:")
        return (
            ok("an included file defines it")
            if any(definition.search(self.files.string(each)) for each in paths)
            else None
        )

    def _names_a_source(self, link: Link, page: str) -> bool:
        """A link such as `../README.md` works in the repository. One to HTML may lead to a site beside this one."""
        path = split_link(link.url)[0]
        return not path.startswith("/") and not path.endswith(".html") and self.files.is_file(beside(page, path))

    def _labels_elsewhere(self, link: Link, page: str) -> Iterator[Target | None]:
        around = list(self._around(page))
        yield self.defined_label(link, around)
        if any(_FILLED_IN_LABEL.search(self.files.utf8(each)) for each in (page, *around)):
            yield unsure(f"nothing defines the label {link.url}, but a template may")

    def _in_hosts(self, link: Link, path: str) -> Iterator[Target | None]:
        """The links of an included file stand on the pages that include it."""
        is_page = self.route_of(path) is not None
        # A part that is built as a page too has no title of its own. Others are not worth a search of the site.
        headings = getattr(self.files.anchors(path), "headings", ()) if is_page else ()
        hosts = [] if any(each.level == 1 for each in headings) else self._hosts_of(path)
        if not hosts and not is_page:
            yield skipped(f"{self.title} makes no page of the file that has it")
        yield from (self.link_target(link, host) for host in hosts)

    def _hosts_of(self, path: str) -> list[str]:
        found = [path]
        for each in found:
            found += [host for host in self._hosts(each) if host not in found]
        return found[1:]

    def _around(self, path: str) -> Iterator[str]:
        """Yield the files that stand on one page with this one."""
        for host in (path, *self._hosts_of(path)):
            self._compose(page := Page(host), Part(host), ())
            yield from (each for each in page.files if each != path)

    def _compose(self, page: Page, part: Part, reading: tuple[Part, ...]) -> None:
        file = self.files.anchors(part.path, "markdown") if self.files.is_file(part.path) else None
        page.parts += 1
        if not isinstance(file, MarkdownAnchors) or page.parts > _MOST_PARTS:
            page.doubts.setdefault("", "a file that the page includes was not read")
            return
        page.files[part.path] = file
        pieces: list[tuple[int, Heading | Part]] = [(each.start, each) for each in file.headings if not each.is_html]
        for at, piece in sorted([*pieces, *self.parts(part.path, file)], key=lambda each: each[0]):
            if not part.start <= at < part.end:
                continue
            if isinstance(piece, Heading):
                page.headings.append(piece)
            elif piece not in (*reading, part) and self.files.format_of(piece.path) in ("markdown", "html"):
                self._compose(page, piece, (*reading, part))

    def _hosts(self, path: str) -> list[str]:
        """Return the files that include one. Only those that hold its name are parsed."""
        name = os.fsencode(os.path.splitext(os.path.basename(path))[0])  # noqa: PTH119, PTH122 (as in Files)
        if path not in self._known_hosts:
            files = (
                (each, self.files.anchors(each, "markdown")) for each, text in self._may_include.items() if name in text
            )
            self._known_hosts[path] = [
                each
                for each, file in files
                if isinstance(file, MarkdownAnchors) and any(part.path == path for _, part in self.parts(each, file))
            ]
        return self._known_hosts[path]

    @cached_property
    def _known_hosts(self) -> dict[str, list[str]]:
        return {}

    @cached_property
    def _may_include(self) -> dict[str, bytes]:
        """Of each Markdown file, the text that looks like an include."""
        inside = (join(self.content, name) for name in self.files.walk(self.content))
        sign = lazy.regex(self.include_sign)
        paths = dict.fromkeys([*self.outputs.values(), *inside]) if self.includes else {}
        found = (
            (path, sign.findall(self.files.utf8(path))) for path in paths if self.files.format_of(path) == "markdown"
        )
        return {path: b"".join(lines) for path, lines in found if lines}


def spellings(*titles: Iterable[str]) -> list[tuple[str, ...]]:
    """Return the ways in which versions or settings may read a page's titles, each once."""
    return list(dict.fromkeys(map(tuple, titles)))


def without_emoji(title: str) -> str:
    """Return a title without names such as `:rocket:`, which an extension turns into pictures."""
    return _EMOJI_NAME.sub("", title) if ":" in title else title


def smartened(title: str) -> str:
    """Return a title as it is with smart punctuation, in which `--` has become a dash that no slug keeps."""
    return _SMART_MARKS.sub("\u2013", title)
