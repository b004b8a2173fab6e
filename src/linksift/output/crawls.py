"""The pages, links or findings of a crawl, as a table or a tree, followed by the check of the links."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import methodcaller
from typing import NamedTuple, Self, TextIO
from urllib.parse import unquote

from linksift.checking.results import CheckResult, Status
from linksift.crawling.addresses import parts_of
from linksift.crawling.edges import Edge
from linksift.crawling.findings import SiteFinding
from linksift.crawling.pages import Page
from linksift.crawling.url_filter import MOST_SEGMENTS
from linksift.jobs.crawl import CrawlReport
from linksift.jobs.report import counted
from linksift.output import safe
from linksift.output.checks import unread_records
from linksift.output.tables import TABLES, Row, table_writer
from linksift.output.writer import Style, Writer, open_writer

BROKEN = (Status.DEAD, Status.UNSURE)
_LONGEST_TITLE = 300


class Entry(NamedTuple):
    """A `Page` without its links, which would keep its whole text alive."""

    url: str
    status: Status
    reason: str
    title: str
    depth: int
    parent: str | None
    redirect: str | None
    indexable: bool
    links: int

    @classmethod
    def of(cls, page: Page) -> Self:
        """Return a page's entry."""
        title = page.title[:_LONGEST_TITLE]
        where = (page.depth, page.parent, page.redirect)
        return cls(page.url, page.status, page.reason, title, *where, page.indexable, count_links(page))

    @property
    def remark(self) -> str:
        """The title of a good page; for another, where it leads or what is wrong with it."""
        if self.redirect:
            return f"-> {self.redirect}"
        return self.title if self.status is Status.OK else f"{self.status}: {self.reason}"


def count_links(page: Page) -> int:
    """Return the number of distinct URLs in a page."""
    return len({link.url for link in page.links})


@dataclass(slots=True)
class Node:
    """A page, a folder, or both. `pages` and `broken` count this node and all below it."""

    name: str
    entry: Entry | None = None
    children: dict[str, "Node"] = field(default_factory=dict)
    pages: int = 0
    broken: int = 0

    @property
    def label(self) -> str:
        """The name as people read it. A folder's ends in a slash."""
        is_folder = any(not name.startswith("?") for name in self.children) or (
            self.entry is not None and self.entry.url.endswith("/") and not self.name.startswith("?")
        )
        return unquote(self.name) + "/" * is_folder

    def in_order(self) -> list["Node"]:
        """Return the children by name, with `page-2` before `page-10`."""
        return sorted(self.children.values(), key=_natural)


def hierarchy(entries: Iterable[Entry], home: str) -> Node:
    """Return the folder at the address `home`. The redirects that led the crawl there are left out."""
    _, authority, folder, _ = parts_of(home)
    root = Node(home.removesuffix("/"))
    for entry in entries:
        parts = parts_of(entry.url)
        if parts.authority == authority and f"{parts.path}/".startswith(folder):
            below = parts.path[len(folder) :].removesuffix("/")
            names = below.split("/", MOST_SEGMENTS) if below else []
            _place(entry, root, [*names, f"?{parts.query}"] if parts.query else names)
    return root


def _place(entry: Entry, root: Node, names: list[str]) -> None:
    trail = [root]
    for name in names:
        trail.append(trail[-1].children.setdefault(name, Node(name)))
    # `/docs` and `/docs/`, or http and https, share a node. It shows the page, not the redirect to it.
    node, rival = trail[-1], trail[-1].entry
    if rival is None or rival.redirect or entry.status in BROKEN:
        node.entry = entry
    for each in trail:
        each.pages += rival is None
        each.broken += entry.status in BROKEN


def _natural(node: Node) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), node.name.lower())


_COLUMNS = ("url", "status", "code", "depth", "links", "title")
_RED, _FAINT = "31", "2"


class PageTable(Writer):
    """A row for each page. A format that is no table tells only of the check."""

    def __init__(self, out: TextIO, style: Style) -> None:
        super().__init__(out, style)
        self._is_json = style.format in ("json", "jsonl")
        row_of = _whole_row if self._is_json else _flat_row
        self._table = table_writer(out, style, _COLUMNS, row_of) if style.format in TABLES else None

    def write_encoded(self, rows: Sequence[Page]) -> None:
        if self._table:
            self._table.write(rows)

    def close(self, report: CrawlReport) -> None:
        if self._table is None:
            open_writer("checks", self.out, self.style).close(report.check)
            return
        if report.check and self._is_json:
            self._table.write([*report.check.having(), *unread_records(report)])
        self._table.close(report)
        if not self._is_json:
            _write_summary(self.out, self.style, report)


class EdgeTable(Writer):
    """A row for each link. The summary of a check follows, or goes aside."""

    columns: Sequence[str] = Edge._fields

    def __init__(self, out: TextIO, style: Style) -> None:
        super().__init__(out, style)
        self._table = table_writer(out, style, self.columns, methodcaller("as_dict"))

    def write_encoded(self, rows: Sequence[Edge | SiteFinding]) -> None:
        self._table.write(rows)

    def close(self, report: CrawlReport) -> None:
        self._table.close(report)
        _write_summary(self.out, self.style, report)


class FindingTable(EdgeTable):
    """A row for each finding."""

    columns = SiteFinding._fields


class FindingList(Writer):
    """Each finding with the pages on which to mend it, and their count."""

    def close(self, report: CrawlReport) -> None:
        for finding in report.findings:
            others = [page for page in finding.pages if page != finding.url]
            more = finding.page_count - len(finding.pages)
            lines = [finding.message, *others, *([f"and {counted(more, 'more page')}"] if more else [])]
            self.out.write(f"{safe.coloured(finding.code, '1;33', self.style.colour)}  {safe.url_line(finding.url)}\n")
            self.out.write("".join(f"    {safe.terminal(line)}\n" for line in lines) + "\n")
        counts = Counter(finding.code for finding in report.findings)
        total = counted(len(report.findings), "finding") + ": " if counts else "No findings"
        unread = f"; {len(report.unread):,} not read" if report.unread else ""
        self.out.write(f"{total}{', '.join(f'{count:,} {code}' for code, count in counts.items())}{unread}\n")
        _write_summary(self.out, self.style, report)


class Tree(Writer):
    """A line for each page and folder."""

    encode = Entry.of

    def close(self, report: CrawlReport) -> None:
        self.out.writelines(_lines(hierarchy(self.rows, report.title), "", "", self.style.colour))
        _write_summary(self.out, self.style, report)


def _write_summary(out: TextIO, style: Style, report: CrawlReport) -> None:
    if report.check and style.format in ("lines", "table"):
        out.write("\n")
        open_writer("checks", out, style._replace(format="summary")).close(report.check)
    elif report.check and style.aside:
        open_writer("checks", style.aside, Style("summary", verbose=style.verbose)).close(report.check)
        style.aside.flush()


def _whole_row(record: Page | CheckResult | Row) -> Row:
    return record.as_dict() if isinstance(record, Page | CheckResult) else record


def _flat_row(page: Page) -> Row:
    values = (page.url, page.status.value, page.code, page.depth, count_links(page), page.title)
    return dict(zip(_COLUMNS, values, strict=True))


def _lines(node: Node, branch: str, trunk: str, colour: bool) -> Iterator[str]:
    yield f"{branch}{safe.terminal(node.label)}{_remark(node, colour)}\n"
    children = node.in_order()
    for child in children:
        fork, below = ("└── ", "    ") if child is children[-1] else ("├── ", "│   ")
        yield from _lines(child, trunk + fork, trunk + below, colour)


def _remark(node: Node, colour: bool) -> str:
    if node.entry is None or not node.entry.remark:
        return ""
    return "  " + safe.coloured(
        safe.terminal(node.entry.remark), _RED if node.entry.status in BROKEN else _FAINT, colour
    )
