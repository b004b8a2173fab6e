"""Markdown beside markdown-it-py, and how the time grows on input that is made to be slow.

python benchmarks/markdown_links.py FOLDER

Every .md file below FOLDER is read. Times are CPU time, the best of three runs.
"""

import argparse
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

from markdown_it import MarkdownIt

import linksift

REPEATED = ["[", "![", "[a](", "[a](b)", "[a]: b\n", "https://example.com/*a*", "<a href=x>", "> ", "- ", "# a\n"]

extract = partial(linksift.extract, format="markdown")


def seconds(read: Callable[[str], object], documents: list[str]) -> float:
    return min(timeit.repeat(lambda: list(map(read, documents)), timer=time.process_time, number=1, repeat=3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    files = [file.read_bytes() for file in parser.parse_args().folder.rglob("*.md") if file.is_file()]
    if not files:
        parser.error("the folder has no .md files")
    megabytes = sum(map(len, files)) / 1e6
    documents = [data.decode("utf-8", "replace") for data in files]
    print(f"{len(files)} files, {megabytes:.2f} MB")
    for name, read in {"linksift": extract, "markdown-it-py": MarkdownIt("gfm-like").parse}.items():
        print(f"{name:28}{megabytes / seconds(read, documents):8.1f} MB/s")
    print("\nTen times the input takes")
    for unit in REPEATED:
        print(f"{unit!r:28}{seconds(extract, [unit * 30_000]) / seconds(extract, [unit * 3_000]):8.1f} times as long")


if __name__ == "__main__":
    main()
