"""Measure `linksift batch` on web archives that are built from a folder of pages.

    python benchmarks/batch.py PAGES

Each run is a whole process, start-up included. The peer is a pipeline of fastwarc, selectolax,
can-ada and pyarrow that writes the same columns. Linux and macOS only.
"""

import argparse
import gzip
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pyarrow.dataset

ARCHIVES = 8
CRAWL_PAGES = 3_000_000_000
HTTP_HEADER = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"
PEER = Path(__file__).with_name("batch_peer.py")
# A child's peak memory starts at its parent's, so a small parent starts the command and reports on it.
METER = """
import os, sys
_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0)
print(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
sys.exit(status != 0)
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    """Of its largest process."""
    rows: int
    output_bytes: int


def read_pages(folder: Path) -> list[bytes]:
    paths = sorted(path for pattern in ("*.html", "*.htm", "*.html.gz") for path in folder.rglob(pattern))
    return [gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in paths]


def record(type: str, url: str, content_type: str, block: bytes) -> bytes:
    fields = f"WARC-Type: {type}\r\nWARC-Date: 2026-01-01T00:00:00Z\r\nWARC-Target-URI: {url}\r\n"
    header = f"WARC/1.0\r\n{fields}Content-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n"
    return gzip.compress(header.encode() + block + b"\r\n\r\n", 6)


def capture(url: str, page: bytes) -> bytes:
    """Return a request, a response and metadata, each in its own gzip member, as Common Crawl stores a page."""
    return (
        record("request", url, "application/http; msgtype=request", b"GET / HTTP/1.1\r\n\r\n")
        + record("response", url, "application/http; msgtype=response", HTTP_HEADER + page)
        + record("metadata", url, "application/warc-fields", b"fetchTimeMs: 100\r\n")
    )


def write_archive(path: Path, captures: bytes, copies: int) -> Path:
    with path.open("wb") as file:
        for _ in range(copies):
            file.write(captures)
    return path


def measure(command: list[str], archives: list[Path], out: Path) -> Run:
    shutil.rmtree(out, ignore_errors=True)
    before, started = os.times(), time.perf_counter()
    arguments = [sys.executable, "-c", METER, sys.executable, *command, "--out", out, *archives]
    done = subprocess.run(arguments, capture_output=True, text=True)
    seconds, after = time.perf_counter() - started, os.times()
    if done.returncode:
        sys.exit(done.stderr)
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    size = sum(path.stat().st_size for path in out.glob("*.parquet"))
    return Run(seconds, cpu, int(done.stdout), pyarrow.dataset.dataset(out).count_rows(), size)


def linksift(jobs: int) -> list[str]:
    return ["-m", "linksift", "batch", "--jobs", str(jobs)]


def race(archives: list[Path], pages: int, rounds: int, out: Path) -> Run:
    """Print the speeds, and return the best run of one worker."""
    commands = {"peer": [str(PEER)], "one worker": linksift(1), "two workers": linksift(2)}
    turns = [[measure(command, archives, out) for command in commands.values()] for _ in range(rounds)]
    peer, one, two = best = [min(runs) for runs in zip(*turns, strict=True)]
    print(f"{'':12}{'seconds':>9}{'CPU s':>9}{'pages/s':>9}{'rows':>12}")
    for name, run in zip(commands, best, strict=True):
        print(f"{name:12}{run.seconds:9.1f}{run.cpu_seconds:9.1f}{pages / run.seconds:9,.0f}{run.rows:12,}")
    by_cpu = peer.cpu_seconds / one.cpu_seconds
    print(f"one worker against the peer: {peer.seconds / one.seconds:.2f}x ({by_cpu:.2f}x by CPU time)")
    print(f"two workers against one:     {one.seconds / two.seconds:.2f}x")
    return one


def print_estimate(run: Run, pages: int, html_bytes: float, archive_bytes: float) -> None:
    rate = pages / run.cpu_seconds
    print(f"\nInputs of the estimate, for {CRAWL_PAGES:,} pages like these")
    print(f"pages a core-second: {rate:,.0f}, so {CRAWL_PAGES / rate / 3600:,.0f} core-hours")
    print(f"HTML a page:         {html_bytes / 1e3:,.0f} kB")
    print(
        f"archive a page:      {archive_bytes / 1e3:,.1f} kB, so {archive_bytes * CRAWL_PAGES / 1e12:,.0f} TB to read"
    )
    print(f"rows a page:         {run.rows / pages:,.0f}, so {run.rows / pages * CRAWL_PAGES / 1e9:,.0f} billion rows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="PAGES", help="a folder of .html or .html.gz files")
    parser.add_argument("--pages", type=int, default=3000, help=f"in each of the {ARCHIVES} archives (default: 3000)")
    parser.add_argument("--rounds", type=int, default=3, help="the best round counts (default: 3)")
    arguments = parser.parse_args()
    pages = read_pages(arguments.folder) or parser.error("the folder has no pages")
    captures = b"".join(capture(f"https://www.site{n}.com/news/page.html", page) for n, page in enumerate(pages))
    copies = max(1, arguments.pages // len(pages))
    each = copies * len(pages)
    with tempfile.TemporaryDirectory() as name:
        folder, out = Path(name), Path(name, "links")
        archives = [write_archive(folder / f"{n}.warc.gz", captures, copies) for n in range(ARCHIVES)]
        subprocess.run([sys.executable, "-m", "linksift", "--version"], check=True)
        print(f"{ARCHIVES} archives of {each:,} pages, from {len(pages):,} different ones\n")
        one = race(archives, ARCHIVES * each, arguments.rounds, out)
        print("\nA worker's peak memory")
        for times in (1, 10):
            archive = write_archive(folder / "memory.warc.gz", captures, copies * times)
            peak = measure(linksift(1), [archive], out).peak_bytes
            print(f"archive of {archive.stat().st_size / 1e6:5,.0f} MB: {peak / 1e6:,.0f} MB")
        print_estimate(one, ARCHIVES * each, sum(map(len, pages)) / len(pages), len(captures) / len(pages))
        # Repeated pages would compress better than a crawl's do.
        once = measure(linksift(1), [write_archive(folder / "once.warc.gz", captures, 1)], out)
        size = once.output_bytes / len(pages)
        print(f"Parquet a page:      {size / 1e3:,.1f} kB, so {size * CRAWL_PAGES / 1e12:,.0f} TB to write")


if __name__ == "__main__":
    main()
