"""The disk as a check sees it: in exact letter case on any file system, with each folder and file read once."""

# pathlib costs more for each file than all the rest of checking it.
# ruff: noqa: PTH112, PTH113, PTH118

import os
from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, cast

from linksift.errors import LinksiftError, UnsupportedFormatError
from linksift.formats.context import ReadContext
from linksift.formats.markdown.front_matter import front_matter, front_matter_end
from linksift.formats.registry import BY_EXTENSION, FORMATS, extension_of
from linksift.model.kind import Kind
from linksift.model.link import Link, new_link, set_text, set_url
from linksift.model.place import Role
from linksift.model.resource import Anchors, DocumentInfo
from linksift.model.text import Text
from linksift.sources import Source, SourceReader
from linksift.urls.resolver import parse_url

if TYPE_CHECKING:
    from linksift.formats.markdown.anchors import MarkdownAnchors

Shared = TypeVar("Shared")
Listing = dict[str, bool]
"""Whether each name in a folder is a folder. What is neither that nor a regular file is left out."""

_NEVER_WALKED = ("node_modules", "__pycache__")


class Files:
    """All paths are absolute and normalized. Files that are no sources are read with `reader`."""

    def __init__(self, reader: SourceReader, absent: frozenset[str] = frozenset()) -> None:
        self.problems: list[tuple[str, str]] = []
        """The path of each file that a layout needs and could not read, with the cause."""
        self._reader = reader
        self._absent = absent
        self._here = os.path.join(os.getcwd(), "")  # noqa: PTH109
        self._listings: dict[str, Listing | None] = {}
        self._kinds: dict[str, bool | None] = {}
        self._texts: dict[str, Text | None] = {}
        self._front_matter: dict[str, dict[str, Any]] = {}
        self._anchors: dict[tuple[str, str | None], Anchors | None] = {}
        self._sources: dict[str, DocumentInfo] = {}
        self._extensions: set[str] = set()
        self._shared: dict[object, object] = {}

    def add_source(self, path: str, info: DocumentInfo) -> None:
        """Remember how a file was read, for the links that point into it."""
        self._sources[os.path.normpath(os.path.join(self._here, path))] = info
        self._extensions.add(extension_of(path))

    @property
    def sources(self) -> Iterable[str]:
        """The files that were read for their links."""
        return self._sources

    def shared(self, make: "Callable[[Files], Shared]") -> Shared:
        """Return the one object that `make` makes of these files."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(Shared, self._shared[make])

    def is_source(self, path: str) -> bool:
        """Tell whether a file was read for its links."""
        return path in self._sources

    def format_of(self, path: str) -> str:
        """Return the format in which a source was read, or else that which a file's name implies, or ""."""
        if info := self._sources.get(path):
            return info.format
        return implied.name if (implied := BY_EXTENSION.get(extension_of(path))) else ""

    def listing(self, folder: str) -> Listing:
        """Return the names in a folder; none if it cannot be listed."""
        if folder not in self._listings:
            self._listings[folder] = names = _list(folder)
            if names and self._absent:
                self._listings[folder] = {
                    name: is_folder
                    for name, is_folder in names.items()
                    if is_folder or os.path.join(folder, name) not in self._absent
                }
        return self._listings[folder] or {}

    def listed(self) -> list[str]:
        """Return the path of all that is in the folders listed so far."""
        return [os.path.join(folder, name) for folder, names in self._listings.items() for name in names or ()]

    def kind(self, folder: str, name: str) -> bool | None:
        """Return True for a folder, False for a file, and None if there is neither by exactly that name."""
        listing = self.listing(folder)
        if self._listings[folder] is not None:
            return listing.get(name)
        # A folder may let us through without letting us list it.
        return None if "/" in name or os.sep in name else _kind_at(os.path.join(folder, name))

    def is_file(self, path: str) -> bool:
        """Tell whether there is a file of exactly this name."""
        return self._kind_of(path) is False

    def is_folder(self, path: str) -> bool:
        """Tell whether there is a folder of exactly this name."""
        return self._kind_of(path) is True

    def walk(self, folder: str) -> Iterator[str]:
        """Yield the files below a folder by name, with `/` between the names of their path from there.

        Hidden names and `node_modules` are left out. Links to folders are followed, but not in a circle.
        """
        waiting = [(folder, "", frozenset([os.path.realpath(folder)]))]
        while waiting:
            here, prefix, above = waiting.pop()
            for name, is_folder in sorted(self.listing(here).items()):
                if name.startswith(".") or name in _NEVER_WALKED:
                    continue
                if not is_folder:
                    yield prefix + name
                elif (real := os.path.realpath(os.path.join(here, name))) not in above:
                    waiting.append((os.path.join(here, name), f"{prefix}{name}/", above | {real}))

    def first_file(self, folder: str, names: Iterable[str]) -> str:
        """Return the path of the first of these names that is a file in a folder, or ""."""
        paths = (os.path.normpath(os.path.join(folder, name)) for name in names)
        return next(filter(self.is_file, paths), "")

    def same_but_for_case(self, path: str) -> str | None:
        """Return the path of what would be found where letter case does not count, if anything."""
        folder, name = os.path.split(path)
        if not name or self._kind_of(path) is not None:
            return path
        found = self.same_but_for_case(folder)
        twins = [each for each in self.listing(found) if each.casefold() == name.casefold()] if found else []
        return os.path.join(found, name if name in twins else twins[0]) if found and twins else None

    def text(self, path: str) -> Text | None:
        """Return the text of a file. None if there is none, or if it cannot be read, which is one of the `problems`."""
        if path not in self._texts:
            if read := self._read_as_markdown(path):
                return read.text
            self._texts[path] = None
            try:
                if self.is_file(path):
                    data: Any = self._reader.whole(Source(path)).content
                    self._texts[path] = ReadContext(self._reader.options, encoding=self._reader.encoding).decode(data)
            except LinksiftError as error:
                self.problems.append((path, error.cause))
        return self._texts[path]

    def utf8(self, path: str) -> bytes:
        """Return the text of a file in UTF-8; nothing if there is none."""
        text = self.text(path)
        return text.utf8 if text else b""

    def string(self, path: str) -> str:
        """Return the text of a file as a string with `\\n` between its lines; "" if there is none."""
        return self.utf8(path).decode("utf-8", "replace").replace("\r\n", "\n")

    def links(self, path: str) -> list[Link]:
        """Return the links of a file that lists a site's pages."""
        try:
            documents = self._reader.read(Source(path)) if self.is_file(path) else ()
            return [link for document in documents for link in document.links]
        except LinksiftError as error:
            self.problems.append((path, error.cause))
            return []

    def front_matter(self, path: str, *keys: str) -> dict[str, Any]:
        """Return the front matter of a file, in which every scalar is a string. It may be {} if it has no such keys."""
        if keys:
            head = (utf8 := self.utf8(path))[: front_matter_end(utf8)]
            if not any(key.encode() in head for key in keys):
                return {}
        if path not in self._front_matter:
            if read := self._read_as_markdown(path):
                return read.front_matter
            text = self.text(path)
            self._front_matter[path] = front_matter(text.utf8) if text else {}
        return self._front_matter[path]

    def link_at(self, path: str, start: int, end: int, url: str, *, text: str = "", element: str = "nav") -> Link:
        """Return the link to `url` that a settings file has at bytes `start:end` of its text's UTF-8."""
        context = ReadContext(self._reader.options, shown_path(path))
        context.info.format, context.info.is_local = "text", True
        link = new_link(context.place(self.text(path) or Text(b"")), Role(Kind.NAVIGATION, element), start, end, url)
        set_url(link, parse_url(url))
        set_text(link, text)
        return link

    def anchors(self, path: str, format: str | None = None) -> Anchors | None:
        """Return a file's anchors as its reader has them; None in a format that has none.

        Give the `format` of a file that another includes, whose name may say nothing.
        """
        info = self._sources.get(path)
        if info and info.anchors and format in (None, info.format):
            return info.anchors
        if (path, format) not in self._anchors:
            self._anchors[path, format] = self._load_anchors(path, format or (info.format if info else None), info)
        return self._anchors[path, format]

    def _read_as_markdown(self, path: str) -> "MarkdownAnchors | None":
        info = self._sources.get(path)
        return cast("MarkdownAnchors", info.anchors) if info and info.format == "markdown" else None

    def _load_anchors(self, path: str, format: str | None, info: DocumentInfo | None) -> Anchors | None:
        reader = self._reader
        # `--from` says what the sources are, and so also what files like them are.
        format = format or (reader.format if extension_of(path) in self._extensions else None)
        if (format and not FORMATS[format].anchors) or not os.path.isfile(path):  # A pipe may block for ever.
            return None
        reader = SourceReader(reader.options, format=format, encoding=info.encoding if info else reader.encoding)
        try:
            return next((document._anchors for document in reader.read(Source(path), attrgetter("anchors"))), None)
        except UnsupportedFormatError:
            return None
        except LinksiftError as error:
            return Anchors().detached(f"the file could not be read: {error.cause}")

    def _kind_of(self, path: str) -> bool | None:
        if path not in self._kinds:
            folder, name = os.path.split(path)
            # The folders above the current one have the case that the user typed, which may not be their own.
            is_given = not name or self._here.startswith(path + os.sep)
            self._kinds[path] = True if is_given else self.kind(folder, name) if self._kind_of(folder) else None
        return self._kinds[path]


def shown_path(path: str) -> str:
    """Return a path as it is reported: from the current folder."""
    try:
        return os.path.relpath(path)
    except ValueError:  # It is on another drive.
        return path


def _list(folder: str) -> Listing | None:
    try:
        with os.scandir(folder) as entries:
            kinds = {
                each.name: False if each.is_file(follow_symlinks=False) else _kind_at(each.path) for each in entries
            }
    except (OSError, ValueError):
        return None
    return {name: kind for name, kind in kinds.items() if kind is not None}


def _kind_at(path: str) -> bool | None:
    return os.path.isdir(path) or (False if os.path.isfile(path) else None)
