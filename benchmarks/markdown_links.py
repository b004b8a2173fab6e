"""Markdown beside pyromark and markdown-it-py, and how the time grows on input that is made to be slow.

python benchmarks/markdown_links.py FOLDER

Every .md file below FOLDER is read. Times are CPU time, the best of three runs. The peers give the
destinations of CommonMark's links alone: no positions, images, HTML, bare URLs or dialects.
"""

import argparse
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyromark
from markdown_it import MarkdownIt
from racing import BASE, race, resolved

import linksift

REPEATED = ["[", "![", "[a](", "[a](b)", "[a]: b\n", "https://example.com/*a*", "<a href=x>", "> ", "- ", "# a\n"]

extract = partial(linksift.extract, format="markdown")
PARSER = MarkdownIt()


def with_linksift(text: str) -> list[str]:
    return [link.url for link in extract(text, base=BASE)]


def with_pyromark(text: str) -> list[str]:
    tags = [event["Start"] for event in pyromark.events(text) if isinstance(event, dict) and "Start" in event]
    return resolved([tag["Link"]["dest_url"] for tag in tags if isinstance(tag, dict) and "Link" in tag])


def with_markdown_it(text: str) -> list[str]:
    inlines = [token for block in PARSER.parse(text) for token in block.children or ()]
    return resolved([token.attrs["href"] for token in inlines if token.type == "link_open"])


def seconds(read: Callable[[str], object], documents: list[str]) -> float:
    return min(timeit.repeat(lambda: list(map(read, documents)), timer=time.process_time, number=1, repeat=3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    files = [file.read_bytes() for file in parser.parse_args().folder.rglob("*.md") if file.is_file()]
    if not files:
        parser.error("the folder has no .md files")
    documents = [data.decode("utf-8", "replace") for data in files]
    contestants = {"linksift": with_linksift, "pyromark": with_pyromark, "markdown-it-py": with_markdown_it}
    race(f"{len(files)} files", contestants, documents, 3)
    print("\nTen times the input takes")
    for unit in REPEATED:
        print(f"{unit!r:28}{seconds(extract, [unit * 30_000]) / seconds(extract, [unit * 3_000]):8.1f} times as long")


if __name__ == "__main__":
    main()
