"""The addresses that local files would have if deployed, and the way back from an address to a path."""

# pathlib costs more for each file than all the rest of checking it.
# ruff: noqa: PTH100, PTH110, PTH112, PTH120

import os
from typing import NamedTuple
from urllib.parse import quote, unquote

from linksift.checking.options import CheckOptions
from linksift.net.targets import target_of
from linksift.urls.resolver import Resolver

# Links resolve on this made-up host as they would on a real one: `..` stops at the top, and `//host` leaves it.
_STAND_IN = "https://site.invalid"
_FILE = "file://"
_PAGE_ENDINGS = (".html", ".htm", ".md")

ROOTED = ("/", "\\")
"""How a relative link begins if it means the same in every folder."""


class Address(NamedTuple):
    """Where a document stands. On the stand-in host, `prefix` takes its place, or `top` for a link like `/x`."""

    url: str
    prefix: str | None = None
    top: str | None = None


class LinkResolver:
    """Resolves the relative links of one document, whose `<base href>` may be relative too."""

    def __init__(self, address: Address, base_href: str | None) -> None:
        self._resolver = Resolver(address.url)
        self._prefix = address.prefix
        self._top = address.top
        if base_href is not None and (base := self._resolver.resolve(base_href)):
            self._resolver = Resolver(base)
            self._prefix = self._top if base_href.startswith(ROOTED) else self._prefix

    def resolve(self, written: str) -> str | None:
        """Return the link's URL; None if it is invalid, and "" if there is nothing to resolve it against."""
        url = self._resolver.resolve(written)
        if url is None or not url.startswith(_STAND_IN + "/"):
            return url
        prefix = self._top if written.startswith(ROOTED) else self._prefix
        return "" if prefix is None else prefix + url[len(_STAND_IN) :]


NOWHERE = Address(_STAND_IN + "/")


class Site:
    """Without a root, `/x` starts from the folder that the user named, and `../x` may leave that folder."""

    def __init__(self, options: CheckOptions) -> None:
        sources = [os.path.abspath(source) for source in options.sources if os.path.exists(source)]
        self._here = os.getcwd()  # noqa: PTH109
        self._folders = sorted([*filter(os.path.isdir, sources), *options.tops], key=len)
        self.base = options.base and _folder_address(options.base)
        self.root = None if options.root is None else os.path.abspath(options.root)
        if self.base and self.root is None and sources:
            self.root = os.path.commonpath([path if os.path.isdir(path) else os.path.dirname(path) for path in sources])
        self._root_file = file_url(self.root) if self.root else None
        self._tops = [(file_url(top), top) for top in filter(None, [self.root, *self._folders])]
        if self.base and self.root:
            self._tops.insert(0, (self.base.removesuffix("/"), self.root))

    def absolute(self, path: str) -> str:
        """As `abspath`, which asks the system for the current folder each time."""
        return os.path.normpath(os.path.join(self._here, path))  # noqa: PTH118

    def address_of(self, source: str | None) -> Address:
        """Return where a file stands, by its absolute path. What is no file stands at the top of the site."""
        root_url = self._tops[0][0] if self.root else None
        if source is None:
            return Address(self.base) if self.base else Address(NOWHERE.url, root_url, root_url)
        url = file_url(source)
        if self._root_file and (below := _below(url, self._root_file)):
            return Address(f"{root_url}{below}") if self.base else Address(_STAND_IN + below, root_url, root_url)
        target = target_of(self.base or "")
        top = target.origin if target else root_url or next((top for top, _ in self._tops if _below(url, top)), None)
        return Address(_STAND_IN + url[len(_FILE) :], _FILE, top)

    def locate(self, url: str) -> tuple[str, list[str]] | None:
        """Return a folder and the names that lead from it to a URL's file, or None if the URL is not local."""
        page = url.partition("#")[0].partition("?")[0]
        for top, folder in self._tops:
            if below := _below(page + "/", top):
                return folder, _names(below[1:-1])
        if not page.startswith(_FILE + "/") or page.startswith(_FILE + "//"):
            return None
        names = _names(page[len(_FILE) + 1 :])
        return (names[0] + os.sep, names[1:]) if os.name == "nt" and names[0].endswith(":") else (os.sep, names)

    def path_in_site(self, url: str) -> str:
        """Return a `file:` URL without the part above the site, which differs from one machine to the next."""
        if not url.startswith(_FILE):
            return url
        return next((below for top, _ in self._tops if (below := _below(url, top))), url.rpartition("/")[2])


def file_url(path: str) -> str:
    """Return the URL of an absolute path, with no slash at its end."""
    escaped = quote(os.fsencode(path.replace(os.sep, "/")), safe="/!$&'()*+,;=:@[]|")
    return f"{_FILE}/{escaped.lstrip('/')}".removesuffix("/")


def _below(url: str, top: str) -> str:
    return url[len(top) :] if url.startswith(top) and url[len(top) : len(top) + 1] == "/" else ""


def _names(path: str) -> list[str]:
    return [unquote(name, errors="surrogateescape") for name in path.split("/")]


def _folder_address(base: str) -> str:
    """Return `base` as a folder. Given the address of a page, that is the folder around it."""
    target = target_of(base)
    path = target.path.partition("?")[0] if target else ""
    folder = path.rpartition("/")[0] if path.endswith(_PAGE_ENDINGS) else path.removesuffix("/")
    return f"{target.origin if target else base}{folder}/"
