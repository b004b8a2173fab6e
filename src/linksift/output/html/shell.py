"""The page of a report, and the sections that stand in it. Every string that is passed in stays text."""

import base64
import hashlib
import html
import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Literal, NamedTuple

from linksift.output import safe

Tone = Literal["", "good", "note", "warning", "bad"]

_MOST_BARS = 10


class Total(NamedTuple):
    """A large number with its label. The tone colours it unless it is zero."""

    label: str
    value: int | str
    tone: Tone = ""


class Column(NamedTuple):
    """A table's column. `filter` adds a menu of its values."""

    title: str
    style: Literal["text", "label", "code", "url", "place", "number", "badge"] = "text"
    filter: bool = False


class Cell(NamedTuple):
    """A value that is more than text."""

    text: str | int
    detail: str = ""
    """A quieter second line."""
    tone: Tone = ""
    """The colour of a badge. Badges sort by it, the worst first."""
    clickable: bool = False
    """Whether a `url` cell is a link. Only an http(s) URL ever is."""
    items: Sequence[str] = ()
    """A list that opens at a click on the text."""
    href: str = ""
    """The http(s) URL that the text is a link to."""


def page(title: str, sections: Iterable[str], *, footer: str = "") -> str:
    """Return a whole HTML document of `sections`, which come from the functions below."""
    style = asset("theme.css") + asset("report.css")
    script = asset("elements.js") + asset("report.js")
    policy = f"default-src 'none'; style-src '{_digest(style)}'; script-src '{_digest(script)}'; img-src data:"
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}; base-uri 'none'; form-action 'none'">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{as_text(title)}</title>
<style>{style}</style>
</head>
<body>
<header><p class="brand">link<b>sift</b></p><h1>{as_text(title)}</h1></header>
<main>
{"".join(sections)}</main>
<footer>{as_text(footer)}</footer>
<script type="module">{script}</script>
</body>
</html>
"""


def totals(figures: Iterable[Total]) -> str:
    """Return a row of large numbers."""
    cards = (
        f'<div class="card {tone if value else ""}"><dt>{as_text(label)}</dt><dd>{_figure(value)}</dd></div>'
        for label, value, tone in figures
    )
    return f'<dl class="totals">{"".join(cards)}</dl>\n'


def verdict(sentence: str, tone: Tone) -> str:
    """Return the line with which a report opens."""
    return f'<p class="verdict {tone}">{as_text(sentence)}</p>\n'


def not_read(problems: Iterable[object]) -> str:
    """Return a section that names what was not looked at, or nothing if all was."""
    return warnings("Not read", problems, "links in these were not looked at")


def warnings(heading: str, problems: Iterable[object], aside: str = "") -> str:
    """Return a section of warnings, or nothing. A long list scrolls, so that it does not bury what follows."""
    notes = "".join(f'<p class="saying warning">{as_text(str(problem))}</p>' for problem in problems)
    return section(heading, f'<div class="notes" tabindex="0">{notes}</div>', aside) if notes else ""


def nothing_found(heading: str, sentence: str, unread: Sequence[object]) -> str:
    """Return a section that gives an all-clear only if everything was read."""
    if unread:
        return paragraph(heading, f"Not everything was read. Of the rest: {sentence.lower()}.", tone="warning")
    return paragraph(heading, f"{sentence}.", tone="good")


def bar_chart(
    heading: str, counts: Mapping[str, int], *, filters: str = "", shown: Callable[[int], str] = "{:,}".format
) -> str:
    """Return bars for the largest counts, or nothing if there are none.

    Pressing a bar filters by its label in the last table that has a filter for the column titled `filters`.
    """
    largest = Counter(counts).most_common(_MOST_BARS)
    if not largest:
        return ""
    opening = f'button type="button" data-filters="{as_text(filters)}"' if filters else "div"
    bars = (
        f'<li><{opening} class="bar"><bdi>{as_text(label)}</bdi><svg aria-hidden="true">'
        f'<rect width="{100 * count / (largest[0][1] or 1):.1f}%" height="100%" rx="3"/></svg>'
        f"<span>{shown(count)}</span></{opening.split()[0]}></li>"
        for label, count in largest
    )
    aside = f"top {len(largest)} of {len(counts):,}" if len(counts) > len(largest) else ""
    return section(heading, f'<ol class="bars">{"".join(bars)}</ol>', aside)


def paragraph(heading: str, text: str, *, tone: Tone = "") -> str:
    """Return a section that only says something, such as that there is nothing to list."""
    return section(heading, f'<p class="saying {tone}">{as_text(text)}</p>')


def table(
    heading: str,
    columns: Sequence[Column],
    rows: Iterable[Sequence[Cell | str | int | None]],
    *,
    page_size: int = 100,
    groups: Sequence[str] = (),
) -> str:
    """Return a table that can be searched, sorted and filtered. Only one page of its rows is drawn at a time.

    `groups` are the titles of the columns by which a button groups the rows. The first does so at the start.
    """
    data = {
        "columns": [column._asdict() for column in columns],
        "rows": [[_encoded(cell) for cell in row] for row in rows],
        "pageSize": page_size,
        "groups": groups,
    }
    # Without "<", nothing can end the script element or open a comment in it.
    encoded = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    fallback = '<noscript><p class="saying">This table needs JavaScript.</p></noscript>'
    return section(heading, f'{fallback}<script type="application/json">{encoded}</script>')


def asset(name: str) -> str:
    """Return one of the style sheets and scripts in this folder."""
    return files("linksift.output.html").joinpath(name).read_text("utf-8")


def section(heading: str, body: str, aside: str = "") -> str:
    top = f'<div class="top"><h2>{as_text(heading)}</h2><span class="count" role="status">{aside}</span></div>'
    return f'<section class="card" aria-label="{as_text(heading)}">{top}{body}</section>\n'


def _encoded(cell: object) -> object:
    if isinstance(cell, Cell):
        return {name: _encoded(value) for name, value in cell._asdict().items() if value}
    if isinstance(cell, list | tuple):
        return list(map(_encoded, cell))
    return safe.terminal(cell) if isinstance(cell, str) else cell


def as_text(text: str) -> str:
    """Direction controls are spelled out, as on a terminal, since they could turn an address round."""
    return html.escape(safe.terminal(text))


def _figure(value: int | str) -> str:
    return as_text(value) if isinstance(value, str) else f"{value:,}"


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
