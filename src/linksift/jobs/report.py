"""What a job says beside its records: its problems and its progress."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from linksift.errors import LinksiftError
from linksift.formats.context import NOT_SEARCHED
from linksift.sources.locating import cause_of


class Problem(NamedTuple):
    """Something that a job could not read or do. An `error` makes a command exit with 2."""

    source: str | None
    message: str
    severity: Literal["error", "warning"]
    unread: bool = False
    """Whether links may have been missed, because a source or a part of one was not looked at."""

    def __str__(self) -> str:
        return f"{self.source}: {self.message}" if self.source else self.message


@dataclass(kw_only=True)
class Report:
    """How a job went. `title` names its sources."""

    title: str = ""
    problems: list[Problem] = field(default_factory=list)

    @property
    def unread(self) -> list[Problem]:
        """What was not looked at. While there is any, nothing found is no all-clear."""
        return [problem for problem in self.problems if problem.unread]


class Reporter:
    """Collects the problems of one job. The command line's subclass also shows them, with notes and progress."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self._has_missed_pictures = False

    @property
    def failed(self) -> bool:
        """Whether there was an error."""
        return any(problem.severity == "error" for problem in self.problems)

    def add(self, problem: Problem) -> None:
        """Take a problem."""
        self.problems.append(problem)

    def warn(self, message: str, source: str | None = None, *, unread: bool = False) -> None:
        """Say that something was not read or done as well as it might be."""
        self.add(Problem(source, message, "warning", unread))

    def warn_of_document(self, problems: Iterable[str], source: str | None) -> None:
        """Pass on a document's problems. All but two pieces of advice say that a part was not read."""
        for problem in problems:
            if not problem.endswith(NOT_SEARCHED):
                self.warn(problem, source, unread="--join-lines" not in problem)
            elif not self._has_missed_pictures:
                self._has_missed_pictures = True
                self.warn(NOT_SEARCHED)

    def fail(self, error: Exception, source: str | None = None, *, unread: bool = False) -> None:
        """Say that one source failed. The job goes on with the others."""
        explained = explain(error, source)
        self.add(Problem(explained.source or source, explained.cause, "error", unread))

    def note(self, message: str) -> None:
        """Say something that is no fault, such as a closing count."""

    @contextmanager
    def progress(self, label: str, total: int | None = None) -> Iterator[Callable[..., None]]:
        """Give `advance(steps=1, total=None, detail="")` for one stage of the work."""
        yield lambda *_, **__: None


def explain(error: Exception, source: str | None = None) -> LinksiftError:
    """Return any failure as one that can be told in a line. Under `python -X dev`, a bug keeps its traceback."""
    if isinstance(error, LinksiftError):
        return error
    if isinstance(error, MemoryError):
        return LinksiftError("out of memory", source)
    if isinstance(error, OSError):
        return LinksiftError(cause_of(error), source or error.filename)
    if sys.flags.dev_mode:
        raise error
    return LinksiftError(f"a bug in linksift ({error!r}); set PYTHONDEVMODE=1 to see where", source)


def counted(number: int, noun: str) -> str:
    """Return `1 file` or `1,200 files`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
