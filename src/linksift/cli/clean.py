"""`linksift clean`: rewrite the links of documents and nothing else."""

import sys
from dataclasses import replace

import click

from linksift.cli.console import Console, write_document
from linksift.cli.options import cleaning_options, cleaning_settings, file_options, sources_argument
from linksift.editing.cleaning import Cleaning
from linksift.jobs.clean import CleanedFile, run_clean
from linksift.jobs.inputs import list_sources
from linksift.sources import SourceReader

_EXAMPLES = """\b
Examples:
  linksift clean letter.html > clean.html
  linksift clean notes/ --diff
  linksift clean site/ --in-place --replace http://cdn.old.example/ https://cdn.example/
  linksift clean page.html --absolute --base https://example.com/docs/page.html
"""


@click.command("clean", epilog=_EXAMPLES)
@sources_argument
@cleaning_options
@click.option("--absolute", is_flag=True, help="Make relative links absolute; see --base.")
@click.option("--replace", "prefixes", nargs=2, multiple=True, metavar="OLD NEW", help="Replace a prefix of URLs.")
@click.option("--diff", is_flag=True, help="Show the changes instead of the document.")
@click.option("-i", "--in-place", is_flag=True, help="Change the files themselves.")
@file_options
def command(
    sources: tuple[str, ...],
    strip_tracking: bool,
    unwrap: bool,
    config: str | None,
    absolute: bool,
    prefixes: tuple[tuple[str, str], ...],
    diff: bool,
    in_place: bool,
    reader: SourceReader,
) -> None:
    """Rewrite a document's links and leave every other byte as it was.

    It strips tracking parameters and unwraps redirects, unless you name the changes to make.
    """
    if not (strip_tracking or unwrap or absolute or prefixes):
        strip_tracking = unwrap = True
    cleaning = Cleaning(absolute=absolute, unwrap=unwrap, strip_tracking=strip_tracking, prefixes=prefixes)
    if own := cleaning_settings(config, strip_tracking or unwrap):
        cleaning = replace(cleaning, trackers=own.trackers, wrappers=own.wrappers)
    console = Console()
    files = list_sources(sources, console)
    if len(files) > 1 and not (diff or in_place):
        raise click.UsageError("several files need --in-place or --diff")

    def show(cleaned: CleanedFile, stored: bytes) -> None:
        if diff:
            write_document(cleaned.diff(), "utf-8" if str(cleaned.encoding).startswith("utf") else cleaned.encoding)
        elif not in_place:
            write_document(cleaned.after if sys.stdout.isatty() else stored, cleaned.encoding)

    run_clean(files, reader, cleaning, show, console, in_place=in_place)
    console.exit()
