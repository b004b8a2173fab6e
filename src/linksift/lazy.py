"""Late imports and patterns, for a short start-up. Every import inside a function stands in `with importing():`."""

import os
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, AnyStr, cast

from linksift.errors import LinksiftError

# Python deadlocks if one thread imports a package while another imports a module that this package needs.
_LOCK = threading.RLock()
PDFIUM_LOCK = threading.RLock()
"""Held while PDFium is in use. It lives here so that a fork takes both locks, and always in the same order."""
_LONGEST_WAIT_FOR_IMPORT = 5  # Seconds.
_forking = threading.local()

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property:  # noqa: N801
        """That of Python 3.11 has one lock for all objects, which stays taken for ever in the child of a fork."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute = compute
            self.__doc__ = compute.__doc__

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            return instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))


class _LatePattern:
    def __init__(self, source: Any, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Copying and pickling ask before there are any attributes.
            raise AttributeError(name)
        value = self.__dict__[name] = getattr(regex(*self._arguments), name)
        return value


def regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like `re.compile`. A pattern with a possessive group, such as `(?:ab?c)*+`, must come through here."""
    if sys.version_info < (3, 11, 5):  # Debian 12 has 3.11.2.
        source = with_last_branch(source)
    return re.compile(source, flags)


def with_last_branch(source: AnyStr) -> AnyStr:
    """End each possessive group with a branch that fails, or it keeps what a failed repeat read (CPython #106052)."""
    if isinstance(source, bytes):
        return with_last_branch(source.decode("latin-1")).encode("latin-1")
    token = r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\)(?=(?:[*+?]|\{[\d,]+\})\+)"
    return re.sub(token, lambda found: "|(?!))" if found[0] == ")" else found[0], source)


def pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Return a pattern that is compiled on first use. A short run uses few of them, and each costs up to 2 ms."""
    return cast("re.Pattern[AnyStr]", _LatePattern(source, flags))


@contextmanager
def importing(extra: str = "", purpose: str = "") -> Iterator[None]:
    """Let one thread import at a time. If the block needs an `extra` that is missing, say how to install it."""
    try:
        with _LOCK:
            yield
    except ImportError as error:
        if not extra:
            raise
        advice = f"install it with: pip install 'linksift[{extra}]'"
        raise LinksiftError(f"{purpose} needs the {extra} extra ({error}); {advice}") from None


def import_named(name: str) -> ModuleType:
    """Return the module `linksift.{name}`, for tables that name their modules."""
    with importing():
        return import_module(f"linksift.{name}")


def guard_forks() -> None:
    """Make a fork wait for other threads to finish a PDF or an import, which they could not do in the child.

    The hooks that were registered last run first, so call this again after importing a module that locks at a fork.
    """
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork_in_child)


def _before_fork() -> None:
    if not getattr(_forking, "held", None):
        PDFIUM_LOCK.acquire()
        _forking.held = [PDFIUM_LOCK]
        # The import may itself be waiting for a lock that another library's hook has taken for this fork.
        if _LOCK.acquire(timeout=_LONGEST_WAIT_FOR_IMPORT):
            _forking.held.append(_LOCK)


def _after_fork() -> None:
    while getattr(_forking, "held", None):
        _forking.held.pop().release()


def _after_fork_in_child() -> None:
    global _LOCK
    _after_fork()
    _LOCK = threading.RLock()


guard_forks()
