"""A repository as GitHub shows it: a link leads to a file or folder, and `/x` starts from the top."""

# ruff: noqa: PTH118, PTH119, PTH120

import os
import re

from linksift import lazy
from linksift.checking.layouts.base import SiteLayout, Target, beside, dead, is_below, join, ok, skipped, split_link
from linksift.checking.layouts.markups import is_markups_own, markup_anchors
from linksift.formats.registry import BY_EXTENSION, extension_of
from linksift.model import Link
from linksift.model.resource import Anchors

_RENDERED = frozenset({"markdown", "rst", "asciidoc", "notebook"})
# The tabs of a repository's front page: #readme, #readme-ov-file, #MIT-1-ov-file.
_TAB = lazy.pattern(r"readme|.+-ov-file", re.IGNORECASE)
_LINES = lazy.pattern(r"L(\d+)(?:C\d+)?(?:-L?\d+(?:C\d+)?)?")
_IN_SUBMODULE = skipped("it lies in a submodule that is not checked out")


class GitHub(SiteLayout):
    title = "GitHub"
    is_fallback = reads_by_folder = True

    def owns(self, path: str) -> bool:
        """GitHub shows any other file as source, so its links are meant for a web server."""
        return is_below(path, self.folder) and self.files.format_of(path) in _RENDERED

    def resolve(self, link: Link, page: str) -> Target | None:
        written, fragment = split_link(link.url)
        if is_markups_own(link, self.files.format_of(page)):
            return None
        path = join(self.folder, written) if written.startswith("/") else beside(page, written) if written else page
        if not is_below(path, self.folder):
            return None if self.files.is_file(path) else self._outside(written, path)
        if self.files.is_folder(path):
            readme = self._readme_in(path)
            return Target(readme, fragment) if readme and fragment and not _TAB.fullmatch(fragment) else _folder(path)
        if not self.files.is_file(path):
            return _IN_SUBMODULE if self._in_submodule(path) else Target(path)
        is_source = "plain=1" in link.url or self.files.format_of(path) not in _RENDERED
        if is_source and (lines := _LINES.fullmatch(fragment)):
            return self._line(path, int(lines[1][:12]))
        is_tab = _TAB.fullmatch(fragment) and os.path.basename(path).lower().startswith("readme")
        return Target(path, "" if is_tab or "plain=1" in link.url else fragment)

    def anchors(self, path: str) -> Anchors | None:
        anchors = markup_anchors(self, path)
        return getattr(anchors, "on_github", anchors)

    def _outside(self, written: str, path: str) -> Target:
        """Above `blob/main/` lie the issues, the wiki and the releases, but not the repository's files again."""
        name = re.sub(r"^(?:\.\.?/)+", "", written)
        is_near = is_below(path, os.path.dirname(os.path.dirname(self.folder)))
        if is_near and extension_of(name) and self.files.is_file(join(self.folder, name)):
            return dead("the path climbs above the top of the repository")
        return skipped("a page of GitHub outside the repository's files")

    def _readme_in(self, folder: str) -> str | None:
        """The front page takes its README from `.github/` or `docs/` too."""
        folders = [join(folder, ".github"), folder, join(folder, "docs")] if folder == self.folder else [folder]
        for each in folders:
            for name in sorted(self.files.listing(each)):
                if name.lower().startswith("readme.") and name.count(".") == 1 and extension_of(name) in BY_EXTENSION:
                    return os.path.join(each, name)
        return None

    def _in_submodule(self, path: str) -> bool:
        modules = self.files.text(join(self.folder, ".gitmodules"))
        folders = (
            re.findall(r"(?m)^\s*path\s*=\s*(.*?)\s*$", modules.utf8.decode("utf-8", "replace")) if modules else ()
        )
        return any(is_below(path, each := join(self.folder, name)) and not self.files.listing(each) for name in folders)

    def _line(self, path: str, number: int) -> Target:
        text = self.files.text(path)
        lines = len(text.utf8.splitlines()) if text else number
        return Target(path) if number <= max(lines, 1) else dead(f"no line {number}: the file has {lines:,}")


def _folder(path: str) -> Target:
    return ok("the folder exists", path)
