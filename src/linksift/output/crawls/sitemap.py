"""A sitemap, as the protocol at sitemaps.org has it."""

import gzip
import os
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from urllib.parse import quote

from linksift.crawling import Page
from linksift.editing.files import write_atomically
from linksift.errors import OptionError
from linksift.net.targets import strict_uri

MOST_URLS = 50_000
MOST_BYTES = 50_000_000
_URL_LENGTHS = range(12, 2048)
_NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"


class Sitemap:
    """`add` each page, then `write`. A path that cannot be written is refused at once, not after the crawl."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._entries: list[bytes] = []
        if self.path.is_dir():
            raise OptionError("this is a folder; name the sitemap's file", str(path))
        if not self.path.parent.is_dir():
            raise OptionError("there is no such folder for the sitemap", str(self.path.parent))

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, page: Page) -> None:
        """List a page, if it is indexable."""
        if page.indexable and len(uri := strict_uri(page.url)) in _URL_LENGTHS:
            modified = f"<lastmod>{page.modified.isoformat()}</lastmod>" if page.modified else ""
            self._entries.append(f"<url><loc>{escape(uri)}</loc>{modified}</url>\n".encode())

    def write(self, folder_url: str) -> None:
        """Write the file. If one cannot hold all, it is an index of numbered files, to be served in `folder_url`."""
        parts = list(_split(sorted(self._entries)))
        if len(parts) == 1:
            _write(self.path, "urlset", parts[0])
            return
        stem, dot, suffixes = self.path.name.partition(".")
        index = []
        for number, part in enumerate(parts, 1):
            name = f"{stem}-{number}{dot}{suffixes}"
            _write(self.path.with_name(name), "urlset", part)
            index.append(
                f"<sitemap><loc>{escape(strict_uri(folder_url) + quote(os.fsencode(name)))}</loc></sitemap>\n".encode()
            )
        _write(self.path, "sitemapindex", index)


def _split(entries: Iterable[bytes]) -> Iterator[list[bytes]]:
    part: list[bytes] = []
    size = 0
    for entry in entries:
        if len(part) == MOST_URLS or size + len(entry) > MOST_BYTES:
            yield part
            part, size = [], 0
        part.append(entry)
        size += len(entry)
    yield part


def _write(path: Path, root: str, entries: list[bytes]) -> None:
    opening = f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="{_NAMESPACE}">\n'
    data = b"".join([opening.encode(), *entries, f"</{root}>\n".encode()])
    write_atomically(path, gzip.compress(data, mtime=0) if path.suffix.lower() == ".gz" else data)
