"""The site's hierarchy, for a terminal."""

from collections.abc import Iterator
from typing import TextIO

from linksift.output import safe
from linksift.output.crawls.entries import BROKEN
from linksift.output.crawls.hierarchy import Node

_RED, _FAINT = "31", "2"


def write_tree(out: TextIO, root: Node, *, colour: bool = False) -> None:
    """Write a line for each page and folder."""
    out.writelines(_lines(root, "", "", colour))


def _lines(node: Node, branch: str, trunk: str, colour: bool) -> Iterator[str]:
    yield f"{branch}{safe.terminal(node.label)}{_remark(node, colour)}\n"
    children = node.in_order()
    for child in children:
        fork, below = ("└── ", "    ") if child is children[-1] else ("├── ", "│   ")
        yield from _lines(child, trunk + fork, trunk + below, colour)


def _remark(node: Node, colour: bool) -> str:
    if node.entry is None or not node.entry.remark:
        return ""
    remark = safe.terminal(node.entry.remark)
    return f"  \x1b[{_RED if node.entry.status in BROKEN else _FAINT}m{remark}\x1b[0m" if colour else f"  {remark}"
