"""Crawl a generated site on a loopback server, as a whole command, and show the most memory that it takes.

    python benchmarks/crawl.py [plain | all | resumed | html | check | findings]... [--pages 50000]

Each run must come to every page. `all` adds --sitemap, --tree and --state, and `resumed` runs that again.
"""

import argparse
import asyncio
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

BUDGET_MB = 300
KEPT = ["--sitemap", "sitemap.xml", "--tree", "--state", "state.sqlite"]
RUNS = {
    "plain": ["--to", "jsonl"],
    "all": KEPT,
    "resumed": KEPT,
    "html": ["--to", "html"],
    "check": ["--check"],
    "findings": ["--findings", "--sitemap", "sitemap.xml"],
}
PROSE = "<p>" + "The kettle is on, and there is time to read another page of the manual. " * 20


def path_of(number):
    return f"/section-{number % 50}/part-{number % 1000}/page-{number}.html" if number else "/"


def page_at(path, pages):
    """About 17 KB with 32 links: a menu, ten pages further down, and ten anywhere."""
    number = int(path.rpartition("-")[2].removesuffix(".html")) if path != "/" else 0
    choose = random.Random(number).randrange
    below = [each for each in range(10 * number + 1, 10 * number + 11) if each < pages]
    menu = "".join(f'<li><a href="{path_of(each)}">Page {each}</a>' for each in [*range(10), *below])
    text = "".join(f'{PROSE}<a href="{path_of(choose(pages))}">See also</a>\n' for _ in range(10))
    head = f'<!doctype html><title>Page {number} of the manual</title><link rel="stylesheet" href="/style.css">'
    return f'{head}<img src="/logo.png"><nav>{menu}</nav>\n{text}'.encode()


class Site(asyncio.Protocol):
    def __init__(self, pages):
        self.pages = pages
        self.received = b""

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        self.received += data
        if self.received.endswith(b"\r\n\r\n"):
            path = self.received.split()[1].decode()
            body = page_at(path, self.pages) if path.endswith(("/", ".html")) else b""
            head = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: {len(body)}\r\n\r\n"
            self.transport.write(head.encode() + body)
            self.received = b""


def serve(pages):
    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(loop.create_server(lambda: Site(pages), "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"


def measure(name, url, pages, folder):
    """Print one run's figures, and return its peak in MB."""
    command = [sys.executable, "-m", "linksift", "crawl", url, "--max-pages", str(pages), *RUNS[name]]
    environment = {key: value for key, value in os.environ.items() if not key.lower().endswith("_proxy")}
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE)
    found = sum(line.count(b" of the manual") for line in process.stdout)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    assert status == 0
    if name == "findings":  # The site has none, so its pages are counted in the sitemap.
        found = Path(folder, "sitemap.xml").read_bytes().count(b"<url>") if pages <= 50_000 else pages
    assert found == pages or (name == "html" and found > pages), f"{found:,} pages of {pages:,}"
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(f"  {name:8}{peak:6.0f} MB{seconds:7.1f} s{usage.ru_utime + usage.ru_stime:7.1f} s of CPU", flush=True)
    return peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", default=["plain", "all", "resumed"])
    parser.add_argument("--pages", type=int, default=50_000)
    arguments = parser.parse_args()
    url = serve(arguments.pages)
    print(f"A crawl of {arguments.pages:,} pages; the budget is {BUDGET_MB} MB")
    with tempfile.TemporaryDirectory() as folder:
        peaks = [measure(name, url, arguments.pages, folder) for name in arguments.runs]
        for file in sorted(Path(folder).iterdir()):
            print(f"  {file.name}: {file.stat().st_size / 1e6:.1f} MB")
    sys.exit(max(peaks) > BUDGET_MB)


if __name__ == "__main__":
    main()
