"""`linksift extract`: list links."""

import os
from functools import partial

import click

from linksift.cli import options
from linksift.cli.console import Console, writer_for
from linksift.jobs.extract import LinkFilter, run_extract
from linksift.selection import Selection
from linksift.sources import SourceReader

_VIEWS = {"count": "counts", "group": "groups", "stats": "stats"}
_EXAMPLES = """\b
Examples:
  linksift page.html --base https://example.com/ --pages --internal
  linksift https://example.com --kind image,media --unique
  linksift notes/ papers/ --external --count
  linksift newsletter.eml --unwrap --strip-tracking --to table
  linksift site/ --to html > links.html
  linksift access.log.gz --host example.com --stats

Flags that select may be repeated. Scripts should write `linksift extract`, since a command's name
wins over a file's.
"""


@click.command("extract", epilog=_EXAMPLES)
@options.sources_argument
@options.output_option("links")
@click.option("--count", is_flag=True, help="Show each URL once, with its number of occurrences.")
@click.option("--group", is_flag=True, help="Group the URLs by element, then attribute.")
@click.option("--stats", is_flag=True, help="Show totals, and links by site and by kind.")
@options.defang_option
@options.selection_options
@options.cleaning_options
@options.reading_options
@options.render_option
@options.jobs_option
def command(
    *,
    sources: tuple[str, ...],
    to: str,
    selection: Selection,
    strip_tracking: bool,
    unwrap: bool,
    config: str | None,
    defang: bool,
    reader: SourceReader,
    render: bool,
    jobs: int | None,
    **views: bool,
) -> None:
    """List the links in files, folders and web pages, or in standard input."""
    chosen = [view for view, given in sorted(views.items()) if given]
    if len(flags := [f"--{view}" for view in chosen] + ["--to html"] * (to == "html")) > 1:
        raise click.UsageError(f"{' and '.join(flags)} exclude each other")
    if views["count"]:
        selection.unique = False  # It shows each URL once already, and every count would be 1.
    is_one_document = len(sources) == 1 and not os.path.isdir(sources[0])  # noqa: PTH112
    writer = writer_for(_VIEWS[chosen[0]] if chosen else "links", to, with_source=not is_one_document, defang=defang)
    own = options.cleaning_settings(config, unwrap or strip_tracking)
    link_filter = LinkFilter(selection, unwrap=unwrap, strip_tracking=strip_tracking, own=own)
    if render:
        reader.render()
    console = Console(defang=defang)
    are_folders = bool(sources) and all(map(os.path.isdir, sources))
    emit = partial(console.emit_soon if are_folders else console.emit, writer.write_encoded)
    writer.close(run_extract(sources, reader, link_filter, writer.encode, emit, console, jobs))
    console.exit()
