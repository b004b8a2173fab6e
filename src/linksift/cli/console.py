"""All that a command says beside its results: warnings, errors, progress, and the exit status."""

import io
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any, NoReturn, cast

import click

from linksift.formats.encodings import decode
from linksift.jobs.report import Problem, Reporter
from linksift.lazy import importing
from linksift.output import safe
from linksift.output.defanging import defang
from linksift.output.writer import Style, Writer, open_writer

DONE = 0
FOUND = 1
FAILED = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
TERMINATED = 143
GIVES_VERDICT = "linksift.gives_verdict"
"""The key in the context's `meta` by which a command says that this run can find something."""

_COLOURS = {"error": "1;31", "warning": "1;33"}
_QUIET_START = 0.5
_REDRAW_AFTER = 0.1
_FLUSH_AFTER = 0.02
_ERASE_LINE = "\r\x1b[K"


class Console(Reporter):
    """Standard error for one run of a command. Results go to `sys.stdout`."""

    def __init__(self, *, defang: bool = False) -> None:
        super().__init__()
        self._defangs = defang
        self._flush_due = 0.0
        self._bar: _ProgressBar | None = None

    def add(self, problem: Problem) -> None:
        super().add(problem)
        self._say(problem.severity, f"{problem}{_command_hint(problem)}")

    def note(self, message: str) -> None:
        self._say("", message)

    def exit(self, *, found: bool = False) -> NoReturn:
        """End the command. `found` is for `audit` and `check`; a failure outranks it."""
        sys.exit(FAILED if self.failed else FOUND if found else DONE)

    @contextmanager
    def progress(self, label: str, total: int | None = None) -> Iterator[Callable[..., None]]:
        """A bar appears on a terminal once the work has taken a moment."""
        if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
            yield lambda *_, **__: None
            return
        self._bar = _ProgressBar(label, total)
        try:
            yield self._bar.advance
        finally:
            self.clear_progress()
            self._bar = None

    def clear_progress(self) -> None:
        """Take the bar off the screen until its next step."""
        if self._bar:
            self._bar.clear()

    def emit(self, write: Callable[[Any], None], records: Any, *, flush: bool = True) -> None:
        """Write results to `sys.stdout`. They keep clear of the bar, and are sent on at once."""
        if self._bar and sys.stdout.isatty():
            self._bar.clear()
        write(records)
        if flush:
            sys.stdout.flush()

    def emit_soon(self, write: Callable[[Any], None], records: Any) -> None:
        """Like `emit`, for a folder, where a write for each file would cost a twentieth of the run.

        Results that closely follow others wait for the next file's.
        """
        now = time.monotonic()
        self.emit(write, records, flush=now >= self._flush_due)
        if now >= self._flush_due:
            self._flush_due = now + _FLUSH_AFTER

    def _say(self, level: str, message: str) -> None:
        self.clear_progress()
        with suppress(OSError, ValueError):  # Where both go to one file, a warning follows the results before it.
            sys.stdout.flush()
        message = defang(message) if self._defangs and level else message
        level = level and safe.coloured(level, _COLOURS[level], has_colour(sys.stderr))
        # If no one hears the warnings, the results are still wanted.
        with suppress(OSError):
            print(*filter(None, ["linksift", level, safe.terminal(message)]), sep=": ", file=sys.stderr, flush=True)


class _ProgressBar:
    """It has no thread, and is drawn only when it advances, so it cannot cut into results on the same terminal."""

    def __init__(self, label: str, total: int | None) -> None:
        self._label = label
        self._total = total
        self._done = 0
        self._started = time.monotonic()
        self._due = self._started + _QUIET_START
        self._showing = False

    def advance(self, steps: int = 1, total: int | None = None, detail: str = "") -> None:
        """Count finished steps. Give `total` when more work has turned up. A `detail` is shown at once."""
        self._done += steps
        self._total = total or self._total
        if (now := time.monotonic()) < self._due and not detail:
            return
        self._due, self._showing = now + _REDRAW_AFTER, True
        minutes, seconds = divmod(int(now - self._started), 60)
        bar = ("=" * (30 * self._done // self._total)).ljust(30, "-") if self._total else "-" * 30
        count = f"{self._done:,}/{self._total:,}" if self._total else f"{self._done:,}"
        line = f"{self._label} {bar} {count}{detail and f' {detail}'} {minutes}:{seconds:02}"
        print(end=_ERASE_LINE + line[: _terminal_width() - 1], file=sys.stderr, flush=True)

    def clear(self) -> None:
        """Erase the bar until it is next drawn."""
        if self._showing:
            self._showing = False
            print(end=_ERASE_LINE, file=sys.stderr, flush=True)


def _terminal_width() -> int:
    with suppress(OSError):
        return os.get_terminal_size(sys.stderr.fileno()).columns or 80
    return 80


def has_colour(stream: object) -> bool:
    """Tell whether a stream is a terminal whose user wants colour."""
    is_terminal = isinstance(stream, io.IOBase) and stream.isatty()
    return is_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def writer_for(
    kind: str, format: str, *, verbose: bool = False, with_source: bool = True, defang: bool = False
) -> Writer:
    """Return the writer of a command's results, on standard output."""
    return open_writer(
        kind, sys.stdout, Style(format, has_colour(sys.stdout), verbose, with_source, sys.stderr, defang)
    )


def write_document(data: bytes, encoding: str | None) -> None:
    """Write the very bytes to a file or a pipe, and to a terminal only text that cannot steer it."""
    if not sys.stdout.isatty():
        sys.stdout.buffer.write(data)
        return
    for line in decode(data, encoding).utf8.splitlines():
        print(*map(safe.terminal, line.decode("utf-8", "replace").split("\t")), sep="\t")


def _command_hint(problem: Problem) -> str:
    """A missing source may be a mistyped command."""
    context = click.get_current_context(silent=True)
    if not (context and problem.message.startswith("no such file") and (problem.source or "").isalpha()):
        return ""
    with importing():
        from difflib import get_close_matches

    commands = cast(click.Group, context.find_root().command).list_commands(context)
    close = get_close_matches(problem.source or "", [*commands, "--help", "--version"], 1, 0.8)
    return f"; for the command, begin with `linksift {close[0]}`" if close else ""


def prepare_streams() -> None:
    """Write UTF-8 to files and pipes whatever the locale, and never fail on a character."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8", "replace"))
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


@contextmanager
def interruptible(finish: Callable[[], None]) -> Iterator[None]:
    """Take SIGTERM as Ctrl-C, and on either, call `finish` and exit as a process that the signal ended."""
    status = INTERRUPTED

    def terminate(number: int, frame: FrameType | None) -> None:
        nonlocal status
        status = TERMINATED
        # A running event loop has its own handler, which lets the tasks clean up.
        handler = signal.getsignal(signal.SIGINT)
        (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)

    is_main = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGTERM, terminate) if is_main else None
    try:
        yield
    except KeyboardInterrupt:
        finish()
        sys.exit(status)
    finally:
        if previous is not None:
            signal.signal(signal.SIGTERM, previous)


@contextmanager
def ending_cleanly(ctx: click.Context) -> Iterator[None]:
    """End with a line and a status, never a traceback; on a closed pipe or Ctrl-C, end without a word."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        _drop_output()
        # A verdict that was cut short must not pass for a good one.
        sys.exit(PIPE_CLOSED if ctx.invoked_subcommand in ("audit", "check") or ctx.meta.get(GIVES_VERDICT) else DONE)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except (click.ClickException, click.Abort, click.exceptions.Exit):
        raise
    except Exception as error:
        if isinstance(error, OSError):
            _drop_output()
        Console().fail(error)
        sys.exit(FAILED)


def _drop_output() -> None:
    """Keep Python from trying a broken standard output once more as it exits."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
