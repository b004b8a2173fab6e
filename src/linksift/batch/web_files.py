"""An fsspec file system on linksift's HTTP client, for the end of a chain such as `zip://*.warc::https://host/x.zip`."""

import shutil
import tempfile
from typing import Any, BinaryIO, cast

from fsspec import AbstractFileSystem, register_implementation
from fsspec.spec import AbstractBufferedFile

from linksift.errors import SourceError
from linksift.limits import MIB, Limits
from linksift.net.downloading import open_url
from linksift.net.response import PARTIAL_CONTENT, Response
from linksift.net.resuming import CHANGED, is_same_file, size_of

_PROTOCOL = "linksift-web"


def chained(url: str, limits: Limits) -> tuple[str, dict[str, Any]]:
    """Return what stands for an http(s) URL in a chain, and the options that fsspec needs for it."""
    register_implementation(_PROTOCOL, _WebFiles, clobber=True)
    # In hexadecimal, the `?` of a query is no wildcard and the `::` of an IPv6 address no chain.
    return f"{_PROTOCOL}://{url.encode().hex()}", {_PROTOCOL: {"limits": limits}}


class _WebFiles(AbstractFileSystem):  # type: ignore[misc]
    """Only for reading. A file is read in ranges, or from a temporary copy if its server has none."""

    protocol = _PROTOCOL
    cachable = False

    def __init__(self, limits: Limits, **options: Any) -> None:
        super().__init__(**options)
        self.limits = limits

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        with open_url(self._url(path), self.limits, stream=True, span=(0, 1)) as (response, _file):
            return {"name": path, "type": "file", "size": size_of(response)}

    def get_file(self, rpath: str, lpath: str, **_: Any) -> None:
        with open_url(self._url(rpath), self.limits, stream=True) as (_response, body), open(lpath, "wb") as copy:  # noqa: PTH123
            shutil.copyfileobj(body, copy, MIB)

    def _open(self, path: str, mode: str = "rb", **_: Any) -> BinaryIO:
        with open_url(self._url(path), self.limits, stream=True, span=(0, 1)) as (response, body):
            if response.code != PARTIAL_CONTENT:
                return _copy_of(body)
            if size_of(response):
                return cast(BinaryIO, _RangedFile(self, path, response))
        with open_url(self._url(path), self.limits, stream=True) as (response, body):
            return _copy_of(body)

    def read_range(self, path: str, start: int, end: int, first: Response) -> bytes:
        """Return the bytes from `start` up to `end`, if the file is still that of the `first` answer."""
        with open_url(self._url(path), self.limits, stream=True, span=(start, end)) as (response, body):
            if not response.headers.get("Content-Range", "").startswith(f"bytes {start}-"):
                raise SourceError("the server did not send the part of the file that was asked for")
            if not is_same_file(response, first):
                raise SourceError(CHANGED)
            return body.read(end - start)

    def _url(self, path: str) -> str:
        return bytes.fromhex(self._strip_protocol(path)).decode()


class _RangedFile(AbstractBufferedFile):  # type: ignore[misc]
    def __init__(self, files: _WebFiles, path: str, first: Response) -> None:
        self._first = first
        super().__init__(files, path, size=size_of(first))

    def _fetch_range(self, start: int, end: int) -> bytes:
        end = min(end, self.size)
        data = b""
        # fsspec takes a short answer for the end of the file, and a server may send less than is asked for.
        while start + len(data) < end:
            if not (more := self.fs.read_range(self.path, start + len(data), end, self._first)):
                raise SourceError("the server sent nothing of the part of the file that was asked for")
            data += more
        return data


def _copy_of(body: BinaryIO) -> BinaryIO:
    copy = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
    try:
        shutil.copyfileobj(body, copy, MIB)
        copy.seek(0)
    except BaseException:
        copy.close()
        raise
    return copy
