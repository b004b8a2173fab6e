"""Race the search of plain text against turbohtml, linkify-it-py and urlextract, and show that it is linear.

    python benchmarks/text.py FOLDER [prose] [dense] [growth]

FOLDER holds pages (`.html`, `.html.gz`) or texts (`.txt`, `.log`, `.md`, `.rst`). `prose` is the texts and the
pages' paragraphs; `dense` is a log with one of their URLs a line. Each is searched file by file, where
the cost of a call counts, and joined into one text. Every contestant takes bytes and returns URLs, offline,
in turns, and the figure is its best CPU time. The two peers in pure Python get a sample.
"""

import argparse
import gzip
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import turbohtml
from linkify_it import LinkifyIt
from turbohtml.clean import LinkDetector
from urlextract import URLExtract

import linksift

Contestant = Callable[[bytes], list[str]]

ROUNDS = 7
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


def race(name: str, texts: list[bytes]) -> None:
    detector, linkify = LinkDetector(), LinkifyIt()
    with tempfile.TemporaryDirectory() as cache:
        extractor = URLExtract(extract_email=True, cache_dns=False, cache_dir=cache, limit=None)
    stride = 1 + sum(map(len, texts)) // SAMPLE_SIZE
    sample = [text[:SAMPLE_SIZE].decode("utf-8", "ignore").encode() for text in texts[::stride]]
    peers: dict[str, tuple[Contestant, list[bytes], int]] = {
        "turbohtml": (lambda data: [span.url for span in detector.find(data.decode())], texts, ROUNDS),
        "linkify-it-py": (lambda data: [match.url for match in linkify.match(data.decode()) or ()], sample, 2),
        "urlextract": (lambda data: extractor.find_urls(data.decode()), sample, 2),
    }
    print(f"{name:16}{'MB':>6}{'MB/s':>9}{'links':>8}  linksift:{'MB/s':>6}{'links':>8}{'lead':>9}")
    for peer, (contestant, inputs, rounds) in peers.items():
        turns = [(timed(contestant, inputs), timed(ours, inputs)) for _ in range(rounds)]
        (theirs, their_links), (mine, my_links) = map(min, zip(*turns, strict=True))
        size = sum(map(len, inputs)) / 1e6
        print(
            f"  {peer:14}{size:6.1f}{size / theirs:9.1f}{their_links:8}{size / mine:17.0f}{my_links:8}"
            f"{theirs / mine:8.1f}x"
        )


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
    parser.add_argument("parts", nargs="*", default=["prose", "dense", "growth"])
    arguments = parser.parse_args()
    documents = read_documents(arguments.folder)
    if not documents:
        parser.error(f"{arguments.folder} holds no pages or texts")
    for make in (prose, dense):
        if make.__name__ in arguments.parts:
            texts = [make(*document) for document in documents]
            race(make.__name__, texts)
            race(f"{make.__name__}, joined", [b"\n".join(texts)])
    if "growth" in arguments.parts:
        growth()


if __name__ == "__main__":
    main()
