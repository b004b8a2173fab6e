"""`linksift weigh`"""

import click

from linksift.cli.console import GIVES_VERDICT, Console, writer_for
from linksift.cli.network import NetworkFlags, network_options
from linksift.cli.options import Size, limit_options, output_option
from linksift.errors import SourceError
from linksift.jobs.weigh import run_weigh
from linksift.limits import Limits
from linksift.output.weights import verdict_of
from linksift.settings import load_settings

_EXAMPLES = """\b
Examples:
  linksift weigh https://example.com/                         Totals by kind and host, and the heaviest files
  linksift weigh https://example.com/ --render                With all that its scripts load
  linksift weigh https://example.com/ --budget 1.5M           Fail if it is heavier
  linksift weigh https://example.com/ --to html > weight.html

Exit status: 1 above the budget; 2 if the page could not be fetched, or if it keeps to the budget
only as far as it could be weighed.
"""


@click.command("weigh", epilog=_EXAMPLES)
@click.argument("url")
@output_option("weights")
@click.option("--budget", type=Size(), metavar="SIZE", help="Fail if the page is heavier, such as 500K or 2M.")
@click.option("--config", metavar="FILE", help="The settings.  [default: linksift.toml or pyproject.toml]")
@network_options
@limit_options
def command(
    *, url: str, to: str, budget: int | None, config: str | None, network: NetworkFlags, limits: Limits
) -> None:
    """Show what a page loads, from whom, and how heavy it is."""
    click.get_current_context().meta[GIVES_VERDICT] = budget is not None
    console, writer = Console(), writer_for("weights", to)
    report = run_weigh(url, network.policy(load_settings(config), limits, [url]), limits, budget, console)
    writer.close(report)
    if report.is_over_budget and to != "summary":
        console.note(verdict_of(report))
    elif budget is not None and report.unread and not report.is_over_budget:
        console.fail(SourceError("not all was weighed, so the page may be over its budget", report.title))
    console.exit(found=report.is_over_budget)
