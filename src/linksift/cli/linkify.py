"""`linksift linkify`: turn the addresses in text into HTML links."""

import click

from linksift.cli.console import Console, write_document
from linksift.cli.options import size_options, sources_argument, text_options
from linksift.editing.anchors import AnchorMaker
from linksift.editing.linking import FORMATS
from linksift.formats.options import make_options
from linksift.jobs.linkify import run_linkify
from linksift.limits import Limits
from linksift.sources import SourceReader

_EXAMPLES = """\b
Examples:
  echo "Tea at example.com" | linksift linkify
  linksift linkify comment.txt --rel "nofollow ugc" --shorten 40
  linksift linkify --from html page.html > linked.html
"""


@click.command("linkify", epilog=_EXAMPLES)
@sources_argument
@click.option(
    "--from",
    "format",
    type=click.Choice(FORMATS, case_sensitive=False),
    metavar="FORMAT",
    help="text escapes everything; html adds links to existing HTML.  [default: by extension, else text]",
)
@click.option("--rel", metavar="WORDS", help="The rel of each link, such as nofollow.")
@click.option("--target", metavar="NAME", help="The target of each link, such as _blank.")
@click.option("--class", "css_class", metavar="NAMES", help="The class of each link.")
@click.option("--shorten", type=click.IntRange(min=2), metavar="N", help="Show at most N characters of an address.")
@text_options
@size_options
def command(
    sources: tuple[str, ...],
    format: str | None,
    rel: str | None,
    target: str | None,
    css_class: str | None,
    shorten: int | None,
    encoding: str | None,
    bare_domains: str,
    text_schemes: tuple[str, ...],
    limits: Limits,
) -> None:
    """Turn addresses in text into HTML links.

    Text becomes escaped HTML in UTF-8. HTML keeps its encoding and every byte, scripts too: this is no sanitizer.
    """
    maker = AnchorMaker(rel=rel, target=target, css_class=css_class, shorten=shorten)
    options = make_options((), bare_domains, False, text_schemes, limits)
    console = Console()
    for linked in run_linkify(sources, SourceReader(options, format=format, encoding=encoding), maker, console):
        write_document(*linked)
    console.exit()
