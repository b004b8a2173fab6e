"""`linksift audit`: flag deceptive links."""

import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from linksift.auditing import Auditor, Severity
from linksift.auditing.finding import NO_GUARANTEE
from linksift.auditing.lists import Entry, looks_like_file
from linksift.cli import options
from linksift.cli.console import FAILED, Console, writer_for
from linksift.errors import SourceError
from linksift.jobs.audit import run_audit
from linksift.jobs.report import counted
from linksift.settings import Settings, load_settings
from linksift.sources import SourceReader

_FAILING = {"warning": (Severity.WARNING,), "note": tuple(Severity), "never": ()}

_EXAMPLES = f"""\b
Examples:
  linksift audit newsletter.eml
  linksift audit inbox.mbox --trusted mybank.example --blocked hosts.txt
  linksift audit invoice.pdf --to html > report.html

Exit status: 1 on a warning; otherwise 2 if anything could not be read.
{NO_GUARANTEE}
"""


def list_options(command: options.Command) -> options.Command:
    """Add the flags whose values `make_auditor` takes."""
    flags = (
        ("--config", "FILE", False, "The settings.  [default: linksift.toml or pyproject.toml]"),
        ("--blocked", "DOMAIN|FILE", True, "A domain to flag, a list of them, or a hosts file."),
        ("--trusted", "DOMAIN|FILE", True, "A domain that you know, or a list: flag its imitations."),
    )
    for flag, metavar, multiple, help in flags:
        command = click.option(flag, metavar=metavar, multiple=multiple, help=help)(command)
    return command


@click.command("audit", epilog=_EXAMPLES)
@options.sources_argument
@list_options
@click.option(
    "--fail-on",
    type=click.Choice(list(_FAILING), case_sensitive=False),
    metavar="SEVERITY",
    default="warning",
    show_default=True,
    help="Exit with 1 on a warning, on a note too, or never.",
)
@click.option("--no-notes", is_flag=True, help="Show only the warnings.")
@options.defang_option
@options.output_option("findings")
@options.reading_options
def command(
    *,
    sources: tuple[str, ...],
    trusted: tuple[str, ...],
    blocked: tuple[str, ...],
    config: str | None,
    fail_on: str,
    no_notes: bool,
    defang: bool,
    to: str,
    reader: SourceReader,
) -> None:
    """Show where links really go, and flag those that pretend to go elsewhere. No link is opened."""
    if no_notes and (fail_on == "note" or to == "html"):
        raise click.UsageError(f"--no-notes and {'--to html' if to == 'html' else '--fail-on note'} exclude each other")
    console = Console(defang=defang)
    auditor = make_auditor(trusted, blocked, load_settings(config), console)
    writer = writer_for("findings", to, defang=defang)
    report = run_audit(sources, reader, auditor, partial(console.emit, writer.write), console, notes=not no_notes)
    console.emit(writer.close, report)
    if report.links or not console.failed:
        found = " and ".join(counted(report.severities[severity], severity) for severity in Severity)
        unread = f"; {len(report.unread):,} not read" if report.unread else ""
        console.note(f"{found} in {counted(report.links, 'link')}{unread}. {NO_GUARANTEE}")
    is_found = any(report.severities[severity] for severity in _FAILING[fail_on])
    if report.unread and not (is_found or report.severities[Severity.WARNING]):
        sys.exit(FAILED)
    console.exit(found=is_found)


def make_auditor(trusted: Sequence[str], blocked: Sequence[str], settings: Settings, console: Console) -> Auditor:
    """Return the auditor for the user's flags and settings file."""
    return Auditor(
        trusted=[*settings.trusted, *map(_entry, trusted)],
        blocked=map(_entry, blocked),
        report=console.warn,
        wrappers=settings.wrappers,
    )


def _entry(value: str) -> Entry:
    if os.path.exists(value) and not os.path.isdir(value):  # noqa: PTH110, PTH112 (these never raise)
        return Path(value)
    if looks_like_file(value) or not ("." in value or ":" in value):
        raise SourceError("there is no such file, and it is not a domain such as example.com", value)
    return value
