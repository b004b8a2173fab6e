"""Read and write files by path or URL. A remote input streams, and an output appears whole or not at all."""

import errno
import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar
from uuid import uuid4

from linksift.errors import LinksiftError, SourceError
from linksift.formats.compression import as_file
from linksift.lazy import importing
from linksift.limits import MIB, Limits
from linksift.net.downloading import open_url
from linksift.net.patience import Patience
from linksift.net.resuming import CHANGED
from linksift.sources import Source, SourceKind, is_url, open_source
from linksift.sources.locating import cause_of
from linksift.urls.parts import without_credentials

if TYPE_CHECKING:
    from fsspec import AbstractFileSystem

T = TypeVar("T")

_DRIVERS = {"s3": "s3fs", "s3a": "s3fs", "gs": "gcsfs", "gcs": "gcsfs", "az": "adlfs", "abfs": "adlfs"}
# s3fs lets the errors of these libraries through, and they are no `OSError`.
_STORE_LIBRARIES = ("botocore", "aiobotocore", "aiohttp")


def is_remote(name: str) -> bool:
    """Tell whether a name is a URL, other than a local file's."""
    return re.match(r"(?!file://)[a-z][\w+.:-]+://", name, re.IGNORECASE) is not None


def filesystem_of(name: str, limits: Limits | None = None) -> tuple["AbstractFileSystem", str]:
    """Return the file system of a path or URL, and the absolute path in it. An input has `limits`."""
    with importing():
        import fsspec

    if not is_remote(name):
        # fsspec would take the `::` in a local name for a chain of file systems.
        local = fsspec.filesystem("file", auto_mkdir=True)
        return local, local._strip_protocol(name)
    chain = name
    options: dict[str, object] = {}
    # fsspec would use its own HTTP client.
    if web := re.search(r"(?:^|::)(https?(://|::))", name, re.IGNORECASE):
        if limits is None or web[2] == "::":
            raise SourceError("an http(s) URL can only be an input, by itself or at the end of a `::` chain")
        with importing():
            from linksift.batch.web_files import chained

        end, options = chained(name[web.start(1) :], limits)
        chain = name[: web.start(1)] + end
    try:
        filesystem, path = fsspec.url_to_fs(chain, **options)
    except ImportError as error:
        raise SourceError(_install_advice(chain, error), None if web else name) from None
    except ValueError as error:
        raise SourceError(str(error), None if web else name) from None
    # fsspec keeps a file system and its listings for the life of the process, which for a Dask worker is long.
    filesystem.invalidate_cache()
    return filesystem, path


def _install_advice(chain: str, error: ImportError) -> str:
    for scheme in re.findall(r"(?:^|::)(\w+)://", chain):
        if scheme in _DRIVERS:
            return f"{scheme}:// needs {_DRIVERS[scheme]}; install it with: pip install {_DRIVERS[scheme]}"
    return str(error)


@contextmanager
def writing_to(name: str) -> Iterator[None]:
    """Turn a failure of the disk or the store in the block into an error about the output `name`."""
    try:
        yield
    except Exception as error:
        if not isinstance(error, OSError) and type(error).__module__.partition(".")[0] not in _STORE_LIBRARIES:
            raise
        raise LinksiftError(f"the output could not be written: {_cause(error)}", name) from None


@contextmanager
def atomic_write(filesystem: "AbstractFileSystem", path: str) -> Iterator[BinaryIO]:
    """Give a file to write that takes the place of `path` when the block ends well."""
    # Readers of a Parquet folder pass over a name that starts with `_` and does not end in `.parquet`.
    unfinished = f"{filesystem._parent(path)}/_{uuid4().hex}.tmp"
    try:
        with filesystem.open(unfinished, "wb") as file:
            yield file
            if _is_local(filesystem):
                file.flush()
                os.fsync(file.fileno())
        move(filesystem, unfinished, path)
    except BaseException:
        with suppress(OSError):
            filesystem.rm_file(unfinished)
        raise


def move(filesystem: "AbstractFileSystem", old: str, new: str) -> None:
    """Rename a file in one step, over any that has the new name."""
    if _is_local(filesystem):
        filesystem.makedirs(filesystem._parent(new), exist_ok=True)
        os.replace(old, new)  # noqa: PTH105
    else:
        # `mv` and `rm` would take a name with `[` or `*` for a pattern.
        filesystem.cp_file(old, new)
        filesystem.rm_file(old)


def remove(names: Sequence[str]) -> None:
    """Delete files that are no longer needed, if that can be done."""
    for name in names:
        with suppress(LinksiftError), writing_to(name):
            filesystem, path = filesystem_of(name)
            filesystem.rm_file(path)


def remove_tree(filesystem: "AbstractFileSystem", path: str) -> None:
    """Delete a file, or all that is in a folder."""
    if _is_local(filesystem):
        filesystem.rm(path, recursive=True)
        return
    for each in filesystem.find(path):
        filesystem.rm_file(each)


def _is_local(filesystem: "AbstractFileSystem") -> bool:
    return bool(filesystem.protocol == ("file", "local"))


@contextmanager
def open_any(source: Source, limits: Limits) -> Iterator[BinaryIO]:
    """Open a local or remote file, to be read once from its start."""
    if source.kind is not SourceKind.URL:
        with open_source(source) as file:
            yield file
    elif is_url(source.name):
        with open_url(source.name, limits, stream=True) as (_, file):
            yield file
    else:
        with as_source_error():
            filesystem, path = filesystem_of(source.name, limits)
            remote = patiently(source.name, filesystem.open, path, "rb")
        with remote:
            read = partial(patiently, source.name, remote.read)
            yield as_file(as_source_error("the download broke off: ")(read), MIB)


def patiently(name: str, work: Callable[..., T], *arguments: Any) -> T:
    """Wait out a busy store as a busy web server. s3fs gives up within seconds, and a read that fails moves nothing."""
    patience = Patience(without_credentials(name.partition("::")[0]))
    while True:
        try:
            return work(*arguments)
        except OSError as error:
            if error.errno != errno.EBUSY:
                raise
            if type(error).__name__ == "FileExpired":  # s3fs asks for each range by the ETag that the first had.
                raise SourceError(CHANGED) from None
            if (wait := patience.wait_after(_cause(error), busy=True)) is None:
                raise
        time.sleep(wait)


@contextmanager
def as_source_error(prefix: str = "") -> Iterator[None]:
    """Turn any failure of a file system in the block into a `SourceError`."""
    try:
        yield
    except LinksiftError:
        raise
    except TimeoutError:
        raise SourceError(f"{prefix}timed out") from None
    except FileNotFoundError:
        raise SourceError(f"{prefix}no such file") from None
    except Exception as error:  # Each file system has errors of its own.
        raise SourceError(prefix + _cause(error)) from None


def _cause(error: Exception) -> str:
    return cause_of(error) if isinstance(error, OSError) else str(error) or type(error).__name__
