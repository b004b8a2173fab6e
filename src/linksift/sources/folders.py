"""Walk a folder in a stable order, passing over hidden files and those that git ignores."""

# Importing pathlib would cost the command a tenth of its start-up time.
# ruff: noqa: PTH113, PTH119, PTH120, PTH123

import os
import re
from collections.abc import Container, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from linksift.errors import SourceError
from linksift.lazy import cached_property, importing
from linksift.sources.locating import MESSAGE_FOLDERS, Source, SourceKind, cause_of, locate


class _Rule:
    """A line of a .gitignore. It is compiled only for a path that holds its plain text, and most never are."""

    def __init__(self, line: str) -> None:
        self.ignores = not line.startswith("!")
        self.folders_only = line.rstrip(" ").endswith("/")
        self._line = line.rstrip(" ")[:-1] if self.folders_only else line
        self.plain = max(re.split(r"\[.*|\\.*|[*?/!\s]", self._line), key=len)

    def matches(self, path: str) -> bool:
        written = self._line.removeprefix("!")
        if not re.search(r"[\[\\*?\s]", written):  # Importing pathspec costs as much as reading a hundred pages.
            return path == written.removeprefix("/") if "/" in written else path.rpartition("/")[2] == written
        if not re.search(r"\[(?![A-Za-z0-9]+\])|[\\\s]|\*\*", written):
            names, globs = path.split("/"), written.removeprefix("/").split("/")
            names = names if "/" in written else names[-1:]
            return len(names) == len(globs) and all(map(fnmatchcase, names, globs))
        # pathspec also matches whatever lies below a match, and marks that with a group. Git judges each level apart.
        found = self._pattern and self._pattern.search(path)
        return bool(found and not found.lastgroup)

    @cached_property
    def _pattern(self) -> re.Pattern[str] | None:
        with importing():
            from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        try:
            pattern = GitIgnoreSpecPattern(self._line)
        except (ValueError, re.error):
            return None
        return None if pattern.include is None else pattern.regex


class _RuleFile(NamedTuple):
    """A path below the walk's start becomes one below this file's folder as `above + path[below:]`."""

    rules: tuple[_Rule, ...]
    above: str = ""
    below: int = 0


class _IgnoreRules(NamedTuple):
    """The rules in force in one folder, the one that wins first. Paths are relative to the start of the walk."""

    files: tuple[_RuleFile, ...] = ()

    @classmethod
    def above(cls, folder: str) -> "_IgnoreRules":
        """Return the rules that reach `folder` from the repository around it."""
        parent, below = os.path.realpath(folder), ""
        files: list[_RuleFile] = []
        while name := os.path.basename(parent):
            parent, below = os.path.dirname(parent), f"{name}/{below}"
            is_root = os.access(f"{parent}/.git", os.F_OK)
            files.append(_RuleFile(_rules_in(parent, is_root), below))
            if is_root:
                rules = cls(tuple(file for file in files if file.rules))
                # Whoever names an ignored folder, such as a built site, wants it read. `site/*` ignores any name.
                return cls() if rules.ignores("") or rules.ignores("\0") else rules
        return cls()

    def within(self, folder: str, prefix: str, names: Container[str]) -> "_IgnoreRules":
        """Return the rules for the entries of `folder`, which holds `names`."""
        is_root = ".git" in names
        if not is_root and ".gitignore" not in names:
            return self
        own = _RuleFile(_rules_in(folder, is_root), below=len(prefix))
        return _IgnoreRules((own,) if is_root else (own, *self.files))

    def ignores(self, path: str) -> bool:
        """Tell whether a path is ignored. That of a folder ends in `/`."""
        for file in self.files:
            own = file.above + path[file.below :]
            is_folder, name = own.endswith("/"), own.removesuffix("/")
            for rule in file.rules:
                if rule.plain in name and (is_folder or not rule.folders_only) and rule.matches(name):
                    return rule.ignores
        return False


def _rules_in(folder: str, is_root: bool) -> tuple[_Rule, ...]:
    files = [".git/info/exclude", ".gitignore"] if is_root else [".gitignore"]
    return tuple(reversed([rule for file in files for rule in _parse(f"{folder}/{file}")]))


def _parse(path: str) -> Iterator[_Rule]:
    try:
        with open(path if os.path.isfile(path) else os.devnull, "rb") as file:  # A pipe would block for ever.
            data = file.read()
    except OSError:
        return
    for line in data.removeprefix(b"\xef\xbb\xbf").splitlines():
        if line.strip() and not line.startswith(b"#"):
            yield _Rule(os.fsdecode(line))


class _Folder(NamedTuple):
    path: str
    prefix: str
    """Its path below the folder where the walk began: "" or `docs/api/`."""
    rules: _IgnoreRules


def expand(names: Iterable[str | os.PathLike[str]]) -> Iterator[Source]:
    """Yield what each name stands for, a folder as its files. One that is missing comes with its `problem`."""
    for name in names:
        try:
            source = locate(name)
        except SourceError as error:
            yield Source(os.fsdecode(name), problem=error.cause)
            continue
        yield from walk(source.name) if source.kind is SourceKind.FOLDER else [source]


def walk(folder: str | os.PathLike[str]) -> Iterator[Source]:
    """Yield the files below `folder`, by name. A folder that cannot be listed comes with its `problem`.

    Symbolic links to files are followed. Those to folders are not, so a walk always ends.
    """
    path = os.fsdecode(folder)
    waiting: list[Source | _Folder] = [_Folder(path, "", _IgnoreRules.above(path))]
    while waiting:
        item = waiting.pop()
        if isinstance(item, Source):
            yield item
            continue
        try:
            waiting.extend(reversed(_contents(item)))
        except OSError as error:
            yield Source(item.path, relative=item.prefix, problem=cause_of(error))


def is_ignored(path: str, top: str) -> bool:
    """Tell whether git would ignore a file below the folder `top`, whether or not it exists."""
    if "\0" in path:  # A link may say so, but no file has such a name.
        return False
    rules, prefix = _IgnoreRules.above(top), ""
    *folders, last = os.path.relpath(path, top).replace(os.sep, "/").split("/")
    for name in (*(f"{folder}/" for folder in folders), last):
        here = f"{top}/{prefix}"
        rules = rules.within(here, prefix, [each for each in (".git", ".gitignore") if os.access(here + each, os.F_OK)])
        prefix += name
        if rules.ignores(prefix):
            return True
    return False


def _contents(folder: _Folder) -> list[Source | _Folder]:
    with os.scandir(folder.path) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    folders = {entry.name for entry in entries if entry.is_dir(follow_symlinks=False)}
    rules = folder.rules.within(folder.path, folder.prefix, {entry.name for entry in entries})
    is_maildir = folders >= {*MESSAGE_FOLDERS, "tmp"}
    contents: list[Source | _Folder] = []
    for entry in entries:
        name, relative = entry.name, folder.prefix + entry.name
        if name in folders:
            # A Maildir keeps unfinished messages in `tmp`.
            wanted = _is_mailbox(entry, folders) if name.startswith(".") else not (is_maildir and name == "tmp")
            if wanted and not rules.ignores(relative + "/"):
                contents.append(_Folder(entry.path, relative + "/", rules))
        # The loose files of a Maildir are its server's indexes.
        elif not (is_maildir or name.startswith(".") or rules.ignores(relative)) and _is_file(entry):
            contents.append(Source(entry.path, relative=relative))
    return contents


def _is_mailbox(entry: os.DirEntry[str], beside: set[str]) -> bool:
    """Tell whether a hidden folder is one such as `.Sent` in a Maildir, which in a copy may lack its empty folders."""
    in_maildir = not beside.isdisjoint(MESSAGE_FOLDERS)
    return in_maildir and any(os.access(f"{entry.path}/{name}/", os.F_OK) for name in MESSAGE_FOLDERS)


def _is_file(entry: os.DirEntry[str]) -> bool:
    """Pass over pipes and devices, which may block for ever, but not a broken link, which should be reported."""
    try:
        return entry.is_file() or not entry.stat()
    except OSError:
        return True
