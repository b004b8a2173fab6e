"""`linksift ui`: a local page to paste or drop a document into."""

import sys
import webbrowser
from threading import Thread

import click

from linksift.cli import options
from linksift.cli.audit import list_options, make_auditor
from linksift.cli.console import Console
from linksift.limits import Limits
from linksift.settings import load_settings
from linksift.ui.server import serve


@click.command("ui")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: any free port]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@list_options
@options.size_options
def command(
    *,
    port: int,
    no_browser: bool,
    trusted: tuple[str, ...],
    blocked: tuple[str, ...],
    config: str | None,
    limits: Limits,
) -> None:
    """Open a page to paste or drop a document into. It runs on this computer, and nothing leaves it."""
    console = Console()

    def announce(address: str) -> None:
        print(address, flush=True)
        console.note("the page is ready; stop it with Ctrl-C")
        if sys.stdout.isatty() and not no_browser:
            # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    settings = load_settings(config)
    serve(make_auditor(trusted, blocked, settings, console), limits, settings, port=port, announce=announce)
