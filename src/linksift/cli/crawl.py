"""`linksift crawl`"""

import asyncio
from functools import partial
from typing import Any

import click

from linksift.checking.options import CheckOptions
from linksift.cli.console import GIVES_VERDICT, Console, writer_for
from linksift.cli.network import NetworkFlags, network_options
from linksift.cli.options import limit_options, list_option, output_option
from linksift.crawling.options import DEFAULT_MAX_PAGES, CrawlOptions
from linksift.jobs.crawl import run_crawl
from linksift.limits import Limits
from linksift.output.tables import TABLES
from linksift.settings import load_settings

_EXAMPLES = """\b
Examples:
  linksift crawl https://example.com/docs/                    A line for each page in that folder
  linksift crawl https://example.com --tree                   The site's hierarchy
  linksift crawl https://example.com --check                  Dead links, on the site and off it
  linksift crawl https://example.com --findings               What else to mend
  linksift crawl https://example.com --edges --to csv         Every link, with its page and status
  linksift crawl https://example.com --sitemap sitemap.xml    A sitemap for search engines
  linksift crawl https://example.com --to html > site.html    A report with a picture of the site
  linksift crawl https://example.com --state crawl.sqlite     Can be stopped, and run again to go on

Exit status: 1 if --check finds a dead link, or --findings anything; 2 if the start could not be
fetched, or too many pages were missed to write the sitemap.
"""


@click.command("crawl", epilog=_EXAMPLES)
@click.argument("url")
@output_option("pages")
@click.option("--depth", type=int, metavar="N", help="Follow at most N links from the start.  [default: any]")
@click.option("--max-pages", type=int, metavar="N", default=DEFAULT_MAX_PAGES, show_default=True, help="Stop after N.")
@click.option("--match", metavar="REGEX", multiple=True, help="Follow only URLs that contain a match.")
@click.option("--exclude", metavar="REGEX", multiple=True, help="Skip URLs that contain a match.")
@click.option("--robots/--no-robots", default=True, help="Obey robots.txt and nofollow.  [default: robots]")
@click.option("--seeds/--no-seeds", default=True, help="Visit what the site's sitemaps list.  [default: seeds]")
@click.option("--state", metavar="FILE", help="Keep the crawl in this file, and resume from it.")
@click.option("--sitemap", "sitemap_file", metavar="FILE", help="Write a sitemap of the live, indexable pages.")
@click.option("--tree", is_flag=True, help="Print the site's hierarchy in place of the lines.")
@click.option("--edges", is_flag=True, help="Write each link in place of each page.")
@click.option("--findings", is_flag=True, help="Write what to mend, such as orphans and redirect chains.")
@click.option("--check", is_flag=True, help="Check every link on the pages, as `linksift check` does.")
@click.option("--deep", is_flag=True, help="Read each page: find soft 404s, bot walls and dead refreshes.")
@click.option("-v", "--verbose", is_flag=True, help="List good and skipped links in the summary too.")
@click.option("--strict/--no-strict", default=None, help="Fail on unsure links too.")
@click.option("--anchors/--no-anchors", default=None, help="Check that #fragments exist.  [default: anchors]")
@list_option("--accept", "accept", "CODE", "Count this status code or range as ok, such as 403 or 500-599.")
@click.option("--config", metavar="FILE", help="The settings.  [default: linksift.toml or pyproject.toml]")
@network_options
@limit_options
def command(
    *,
    url: str,
    to: str,
    depth: int | None,
    max_pages: int,
    match: tuple[str, ...],
    robots: bool,
    seeds: bool,
    state: str | None,
    sitemap_file: str | None,
    tree: bool,
    edges: bool,
    findings: bool,
    check: bool,
    deep: bool,
    verbose: bool,
    config: str | None,
    network: NetworkFlags,
    limits: Limits,
    **flags: Any,
) -> None:
    """Follow a site's links, breadth first, inside the host and folder of URL.

    Each line has a page's address, status, HTTP code, depth, number of links and title.
    """
    if tree and to != "lines":
        raise click.UsageError(f"--tree and --to {to} exclude each other")
    views = [name for name, given in {"tree": tree, "edges": edges, "findings": findings}.items() if given]
    if len(views) > 1:
        raise click.UsageError(f"--{views[0]} and --{views[1]} exclude each other")
    records: Any = "edges" if edges else "findings" if findings and to != "html" else "pages"
    if records != "pages" and to not in TABLES:
        raise click.UsageError(f"--{records} and --to {to} exclude each other")
    settings = load_settings(config).with_flags(**flags)
    exclude = settings.exclude
    options = CrawlOptions(url, depth, max_pages, match, exclude, robots, seeds, limits)
    checking = CheckOptions(
        anchors=settings.anchors is not False, exclude=exclude, accept=settings.accept, limits=limits, deep=deep
    )
    # The formats that are neither a table nor the page tell of the links alone.
    check = check or deep or to not in (*TABLES, "html")
    click.get_current_context().meta[GIVES_VERDICT] = check or findings
    kind = "tree" if tree else "site findings" if records == "findings" else records
    console, writer = Console(), writer_for(kind, to, verbose=verbose)
    job = run_crawl(
        options,
        network.policy(settings, limits, [url]),
        partial(console.emit, writer.write),
        console,
        state=state,
        sitemap_file=sitemap_file,
        checking=checking if check else None,
        strict=bool(settings.strict),
        records=records,
        surveys=to == "html",
    )
    writer.close(report := asyncio.run(job))
    console.exit(found=bool((report.check and report.check.failures) or (findings and report.findings)))
