"""Race the search of plain text against turbohtml, linkify-it-py and urlextract, and show that it is linear.

    python benchmarks/text.py FOLDER [prose] [dense] [short] [growth]

FOLDER holds pages (`.html`, `.html.gz`) or texts (`.txt`, `.log`, `.md`, `.rst`). `prose` is the texts and the
pages' paragraphs; `dense` is a log with one of their URLs a line. Each is searched file by file, where
the cost of a call counts, and joined into one text. Every contestant takes bytes and returns URLs, offline,
in turns, and the figure is its best CPU time. The two peers in pure Python get a sample.
`short` takes the sentences of the prose for messages, and searches each by itself.
"""

import argparse
import gzip
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import turbohtml
from linkify_it import LinkifyIt
from racing import race
from turbohtml.clean import LinkDetector
from urlextract import URLExtract

import linksift

DETECTOR = LinkDetector()
SAMPLE_SIZE = 200_000
LOG_LINE = "2030-01-02 10:11:12 INFO fetched {} status=200 in 12 ms\n"
# What comes first, and what is repeated after it, on one line.
RUNS = [
    *(
        ("", unit)
        for unit in ("a.", "(", "a@", "[", "<", "a:", "a.com ", "a.py/=", "http://", "<http://a", "あ.", '",')
    ),
    *(("http://a.com/", unit) for unit in ("a", ".", "(", "()", "[", "'", "\\/")),
]


def read_documents(folder: Path) -> list[tuple[bytes, bool]]:
    """Return each file's bytes, and whether it is a page."""
    documents = []
    for path in sorted(folder.rglob("*")):
        suffix = Path(path.name.removesuffix(".gz")).suffix
        if suffix in (".html", ".htm", ".txt", ".log", ".md", ".rst"):
            data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
            documents.append((data, suffix.startswith(".htm")))
    return documents


def prose(data: bytes, is_page: bool) -> bytes:
    if is_page:
        return "\n".join(node.text for node in turbohtml.parse(data).select("p")).encode()
    return data.decode("utf-8", "replace").encode()


def dense(data: bytes, is_page: bool) -> bytes:
    links = linksift.extract(data, format="html" if is_page else "text", base="https://example.com/")
    return "".join(LOG_LINE.format(link.url) for link in links if link.url.startswith("http")).encode()


def ours(data: bytes) -> list[str]:
    return [link.url for link in linksift.extract(data, format="text")]


def race_long(name: str, texts: list[bytes]) -> None:
    turbo = {"turbohtml": lambda data: [span.url for span in DETECTOR.find(data.decode())]}
    race(name, {"linksift": ours} | turbo, texts)


def race_pure_python(texts: list[bytes]) -> None:
    linkify = LinkifyIt()
    with tempfile.TemporaryDirectory() as cache:
        extractor = URLExtract(extract_email=True, cache_dns=False, cache_dir=cache, limit=None)
    stride = 1 + sum(map(len, texts)) // SAMPLE_SIZE
    sample = [text[:SAMPLE_SIZE].decode("utf-8", "ignore").encode() for text in texts[::stride]]
    peers = {
        "linkify-it-py": lambda data: [match.url for match in linkify.match(data.decode()) or ()],
        "urlextract": lambda data: extractor.find_urls(data.decode()),
    }
    race("a sample of prose", {"linksift": ours} | peers, sample, 2)


def race_short(texts: list[bytes]) -> None:
    """Sentences stand for chat messages. Every tenth gets an address."""
    sentences = [each for text in texts for each in re.split(r"(?<=[.!?]) |\n", text.decode()) if 20 < len(each) < 280]
    messages = [text if n % 10 else f"{text} https://example.com/{n}" for n, text in enumerate(sentences)]
    columns = [messages[start : start + 1000] for start in range(0, len(messages), 1000)]
    extract, extract_many = linksift.extract, linksift.extract_many
    finders = {
        "extract": lambda column: [link.url for text in column for link in extract(text, format="text")],
        "extract_many": lambda column: [link.url for row in extract_many(column, format="text") for link in row],
        "extract, with no format": lambda column: [link.url for text in column for link in extract(text)],
        "turbohtml": lambda column: [span.url for text in column for span in DETECTOR.find(text)],
    }
    race(f"{len(messages):,} messages", finders, columns)
    linkers = {"linkify": linksift.linkify, "turbohtml": turbohtml.clean.linkify}
    race("the same as HTML", {name: partial(linked, linker) for name, linker in linkers.items()}, columns)


def linked(linker: Callable[[str], str], column: list[str]) -> list[str]:
    return [html for html in map(linker, column) if "</a>" in html]


def timed(contestant: Callable[[bytes], list], inputs: list[bytes]) -> tuple[float, int]:
    started = time.process_time()
    found = sum(len(contestant(data)) for data in inputs)
    return time.process_time() - started, found


def with_everything(data: bytes) -> list[tuple]:
    links = linksift.extract(data, format="text", bare_domains="all", join_lines=True, include="defanged")
    return [(link.url, link.text, link.line, link.column) for link in links]


def growth() -> None:
    print(f"{'ten times the run costs':28}{'by default':>20}{'with every option':>20}")
    for start, unit in RUNS:
        small, large = ((start + unit * (size // len(unit))).encode() for size in (50_000, 500_000))
        columns = []
        for contestant in (ours, with_everything):
            before, after = (min(timed(contestant, [data]) for _ in range(3))[0] for data in (small, large))
            columns.append(f"{after / before:5.1f}x {after * 1000:7.1f} ms")
        print(f"  {start + unit * 3:26}{columns[0]:>20}{columns[1]:>20}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=["prose", "dense", "short", "growth"])
    arguments = parser.parse_args()
    documents = read_documents(arguments.folder)
    if not documents:
        parser.error(f"{arguments.folder} holds no pages or texts")
    paragraphs = [prose(*document) for document in documents]
    if "prose" in arguments.parts:
        race_long("prose", paragraphs)
        race_long("prose, joined", [b"\n".join(paragraphs)])
        race_pure_python(paragraphs)
    if "dense" in arguments.parts:
        logs = [dense(*document) for document in documents]
        race_long("logs", logs)
        race_long("logs, joined", [b"\n".join(logs)])
    if "short" in arguments.parts:
        race_short(paragraphs)
    if "growth" in arguments.parts:
        growth()


if __name__ == "__main__":
    main()
