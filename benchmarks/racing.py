"""What the benchmarks of the library share: their pages, the peers' resolver, and the clock."""

import gzip
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from pathlib import Path
from typing import Any

import can_ada

BASE = "https://example.com/folder/page.html"
Contestants = Mapping[str, Callable[[Any], Sized]]


def read_pages(folder: Path) -> list[bytes]:
    """Return the `.html` and `.html.gz` files below a folder."""
    paths = sorted([*folder.rglob("*.html"), *folder.rglob("*.html.gz")])
    if not paths:
        sys.exit(f"{folder} holds no pages")
    return [gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in paths]


def resolved(values: Iterable[str]) -> list[str]:
    """Return absolute URLs by can-ada, the fastest resolver there is for a peer."""
    base, urls = can_ada.parse(BASE), []
    for value in values:
        try:  # noqa: SIM105 (suppress would slow the peers down)
            urls.append((base + value).href)
        except ValueError:
            pass
    return urls


def race(title: str, contestants: Contestants, inputs: Sequence[Any], rounds: int = 9) -> None:
    """Give the inputs to each contestant in turn, and print its best CPU time against the first one's."""
    best, found = dict.fromkeys(contestants, float("inf")), {}
    for _ in range(rounds):
        for name, contestant in contestants.items():
            started = time.process_time()
            found[name] = sum(len(contestant(each)) for each in inputs)
            best[name] = min(best[name], time.process_time() - started)
    megabytes = sum(sum(map(len, each)) if isinstance(each, list) else len(each) for each in inputs) / 1e6
    print(f"{title}, {megabytes:.1f} MB")
    first = next(iter(best.values()))
    for name, seconds in best.items():
        print(f"  {name:24}{megabytes / seconds:8.1f} MB/s{found[name]:8} found{seconds / first:8.2f}x the time")
