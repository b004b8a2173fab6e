"""The answers that a crawl has had, in a SQLite file.

No queue is stored. A resumed crawl begins again and takes these answers in place of requests, so it comes
to every page that it would have come to, wherever it was stopped.
"""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from multidict import CIMultiDict

from linksift.crawling.pages import HEADERS
from linksift.errors import OptionError, SourceError
from linksift.net.response import Failure, Hop, Response
from linksift.sources.locating import naming_failures

VERSION = 1
_APPLICATION_ID = int.from_bytes(b"LSCR")
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
    "CREATE TABLE crawl (start TEXT NOT NULL)",
    "CREATE TABLE answers (url TEXT PRIMARY KEY, head TEXT NOT NULL, body BLOB NOT NULL)",
)
_APPLICATION_ID_AT = 68
_FOREIGN = "this is not the state of a crawl"
_CAUSES = {
    "SQLITE_BUSY": "another crawl is using this state",
    "SQLITE_NOTADB": _FOREIGN,
    "SQLITE_CORRUPT": "the state is damaged; delete it to crawl afresh",
}


class State:
    """Opens or makes the file, and holds it alone until `close`. A file that is refused is left as it is."""

    def __init__(self, path: str | os.PathLike[str], start: str, *, render: bool = False) -> None:
        self._render = render
        self._name = os.fspath(path)
        file = Path(path).absolute()
        # Pages behind a login are for the user's eyes only.
        with naming_failures(self._name), suppress(FileExistsError):
            file.touch(0o600, exist_ok=False)
        # SQLite would write over a very short file, and merely opening another program's database can change it.
        with naming_failures(self._name):
            if file.is_file() and file.stat().st_size and not _is_marked(file):
                raise OptionError(_FOREIGN, self._name)
        with self._explaining():
            self._database = sqlite3.connect(file, timeout=0, isolation_level=None)
            try:
                self._open(start)
            except BaseException:
                self.close()
                raise

    def __len__(self) -> int:
        with self._explaining():
            return int(self._database.execute("SELECT count(*) FROM answers").fetchone()[0])

    def close(self) -> None:
        """Let go of the file. Every answer is in it already."""
        self._database.close()

    def get(self, url: str) -> Response | None:
        """Return the answer that `url` had. One that cannot be read counts as none, and so is asked for again."""
        with self._explaining():
            row = self._database.execute("SELECT head, body FROM answers WHERE url = ?", [url]).fetchone()
        try:
            return _response(row[0], row[1], self._render) if row else None
        except (ValueError, LookupError, TypeError, zlib.error):
            return None

    def put(self, url: str, response: Response) -> None:
        """Keep an answer that is whole, or that stopped at a redirect."""
        head = {
            "url": response.url,
            "code": response.code,
            "headers": [[name, value] for name, value in response.headers.items() if name.lower() in HEADERS],
            "redirects": response.hops,
            "stopped": response.failure is Failure.VETOED,
            "truncated": response.truncated,
        }
        if self._render:
            head["rendered"] = response.rendered
        row = (url, json.dumps(head), zlib.compress(response.body, 3))
        with self._explaining():
            self._database.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", row)

    def _open(self, start: str) -> None:
        run = self._database.execute
        run("PRAGMA locking_mode = EXCLUSIVE")
        run("BEGIN EXCLUSIVE")
        if run("SELECT 1 FROM sqlite_master").fetchone():
            self._verify(start)
        else:
            for statement in _SCHEMA:
                run(statement)
            run("INSERT INTO crawl VALUES (?)", [start])
        run("COMMIT")
        # Each answer is then safe from a kill as soon as it is put, without a wait for the disk.
        run("PRAGMA journal_mode = WAL")
        run("PRAGMA synchronous = NORMAL")

    def _verify(self, start: str) -> None:
        run = self._database.execute
        (version,) = run("PRAGMA user_version").fetchone()
        if version != VERSION:
            raise OptionError(f"this state has version {version}; this linksift reads version {VERSION}", self._name)
        (other,) = run("SELECT max(start) FROM crawl").fetchone()
        if other != start:
            raise OptionError(f"this is the state of a different crawl, of {other}; name another file", self._name)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if cause := _CAUSES.get(getattr(error, "sqlite_errorname", "")):
                raise OptionError(cause, self._name) from None
            raise SourceError(f"the state cannot be used: {error}", self._name) from None


def _is_marked(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.read(_APPLICATION_ID_AT + 4)[_APPLICATION_ID_AT:] == _APPLICATION_ID.to_bytes(4)


def _response(written: str, body: bytes, render: bool) -> Response | None:
    head = json.loads(written)
    if render != ("rendered" in head):
        return None
    return Response(
        head["url"],
        head["code"],
        CIMultiDict([(name, value) for name, value in head["headers"]]),
        zlib.decompress(body),
        head["truncated"],
        tuple(Hop(*hop) for hop in head["redirects"]),
        Failure.VETOED if head["stopped"] else None,
        rendered=head.get("rendered", False),
    )
