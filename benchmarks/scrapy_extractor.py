"""Race `linksift.scrapy.LinkExtractor` against Scrapy's own, in one run.

    python benchmarks/scrapy_extractor.py FOLDER

FOLDER holds pages (`.html` or `.html.gz`), and may hold `index.tsv`, with a file's name and its address on each line.
A response keeps its text and its tree once they are made, so each turn gets new responses. Both extractors pay for
decoding and parsing, except where a case says that the spider has used a selector already. The figure is the best CPU
time, and `same` counts the pages on which the two give equal lists.
"""

import argparse
import gzip
import time
import warnings
from pathlib import Path
from typing import Any
from urllib.parse import clear_cache

import scrapy.linkextractors
from scrapy.http import HtmlResponse

import linksift.scrapy

ADDRESS = "https://example.com/folder/page.html"
EXTRACTORS = (scrapy.linkextractors.LinkExtractor, linksift.scrapy.LinkExtractor)
RESTRICTED = {"restrict_css": "main, article, nav"}
# The arguments, and whether the tree is there beforehand.
CASES: dict[str, tuple[dict[str, Any], bool]] = {
    "defaults": ({}, False),
    "allow, deny, deny_domains": ({"allow": r"/\w", "deny": "/tag/", "deny_domains": "facebook.com"}, False),
    "tags, attrs": ({"tags": ["a", "img", "script"], "attrs": ["href", "src"], "deny_extensions": []}, False),
    "canonicalize": ({"canonicalize": True}, False),
    "restrict_css": (RESTRICTED, False),
    "defaults, selector cached": ({}, True),
    "restrict_css, selector cached": (RESTRICTED, True),
}


def read_pages(folder: Path) -> list[tuple[str, bytes]]:
    index = folder / "index.tsv"
    addresses = dict(line.split("\t")[:2] for line in index.read_text().splitlines()) if index.exists() else {}
    paths = sorted([*folder.rglob("*.html"), *folder.rglob("*.html.gz")])
    bodies = [gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in paths]
    return [(addresses.get(path.name) or ADDRESS, body) for path, body in zip(paths, bodies, strict=True)]


def turn(extractor: Any, pages: list[tuple[str, bytes]], has_tree: bool) -> tuple[float, list[Any]]:
    seconds, found = 0.0, []
    clear_cache()
    for address, body in pages:
        response = HtmlResponse(address, body=body)
        if has_tree:
            response.css("title")
        started = time.process_time()
        found.append(extractor.extract_links(response))
        seconds += time.process_time() - started
    return seconds, found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    if not (pages := read_pages(arguments.folder)):
        parser.error(f"{arguments.folder} holds no pages")
    warnings.simplefilter("ignore")
    print(f"{len(pages)} pages, {sum(len(body) for _, body in pages) / 1e6:.1f} MB, Scrapy {scrapy.__version__}")
    print(f"{'ms a page':30}{'Scrapy':>8}{'linksift':>10}{'faster':>8}{'links':>8}{'same':>6}")
    for name, (options, has_tree) in CASES.items():
        rounds = [[turn(each(**options), pages, has_tree) for each in EXTRACTORS] for _ in range(arguments.rounds)]
        theirs, ours = (min(turns[side][0] for turns in rounds) * 1000 / len(pages) for side in (0, 1))
        (_, expected), (_, found) = rounds[0]
        links, same = sum(map(len, found)), sum(a == b for a, b in zip(expected, found, strict=True))
        print(f"{name:30}{theirs:8.2f}{ours:10.2f}{theirs / ours:7.1f}x{links:8}{same:6}")


if __name__ == "__main__":
    main()
