"""Race `linksift check` against lychee, as whole commands: offline on a generated site, and on a loopback server.

    python benchmarks/check.py [offline | online] [--rounds 5]

Each run must report exactly the dead links that were planted.
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

LINKSIFT = [sys.executable, "-m", "linksift", "check"]
LYCHEE = [shutil.which("lychee", path=Path(sys.executable).parent) or "lychee", "--no-progress", "--format", "json"]
PLANTED = 20
LATENCY = 0.05
PROSE = "<p>" + "The kettle is on, and there is time to read another page of the manual. " * 4


def write_site(folder, pages):
    """A manual of sections, each page in a folder of its own, with a menu, cross-references and anchors."""
    choose = random.Random(1).randrange
    paths = [f"section-{number % 40}/page-{number}/" for number in range(pages)]
    head = '<!doctype html><title>Manual</title><link rel="stylesheet" href="/style.css"><img src="/logo.png">'
    menu = "".join(f'<li><a href="/{path}">Section</a>' for path in paths[:20])
    for number, path in enumerate(paths):
        contents = "".join(f'<li><a href="#part-{part}">Part</a>' for part in range(8))
        parts = "".join(
            f'<h2 id="part-{part}">Part</h2>{PROSE}<a href="../../{paths[choose(pages)]}">See also</a>'
            f'{PROSE}<a href="../../{paths[choose(pages)]}index.html#part-{choose(8)}">Details</a>\n'
            for part in range(8)
        )
        target = f"gone-{number}.html" if number % 2 else f"#gone-{number}"
        dead = f'<a href="{target}">Gone</a>' if number < PLANTED else ""
        (folder / path).mkdir(parents=True)
        (folder / path / "index.html").write_text(f"{head}<nav>{menu}</nav>\n{contents}\n{parts}{dead}")
    (folder / "style.css").write_text("")
    (folder / "logo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0")


class SlowServer(asyncio.Protocol):
    """Answers each request after `LATENCY`, at next to no cost."""

    def connection_made(self, transport):
        self.transport = transport
        self.received = b""

    def data_received(self, data):
        self.received += data
        if self.received.endswith(b"\r\n\r\n"):
            status = b"404 Not Found" if b" /gone" in self.received else b"200 OK"
            answer = b"HTTP/1.1 " + status + b"\r\nContent-Type: text/html\r\nContent-Length: 0\r\n\r\n"
            asyncio.get_running_loop().call_later(LATENCY, self.transport.write, answer)
            self.received = b""


def start_server():
    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(loop.create_server(SlowServer, "127.0.0.1", 0, backlog=1024))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return server.sockets[0].getsockname()[1]


def timed(command, folder):
    """Return the seconds on the clock and of CPU, and the output."""
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    started, before = time.perf_counter(), os.times()
    output = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout
    seconds, after = time.perf_counter() - started, os.times()
    return seconds, sum(after[2:4]) - sum(before[2:4]), output


def race(title, ours, theirs, folder, rounds):
    runs = {"linksift": [], "lychee": []}
    for _ in range(rounds):
        *times, output = timed([*LINKSIFT, *ours], folder)
        assert f" {PLANTED} dead, " in output, output[-500:]
        runs["linksift"].append(times)
        *times, output = timed([*LYCHEE, *theirs], folder)
        assert json.loads(output)["errors"] == PLANTED, output[:500]
        runs["lychee"].append(times)
    print(f"{title}, best of {rounds}")
    for name, times in runs.items():
        print(f"  {name:9}{min(times)[0]:6.2f} s{min(cpu for _, cpu in times):6.2f} s of CPU")
    print(f"  linksift takes {min(runs['linksift'])[0] / min(runs['lychee'])[0]:.2f}x lychee's time")


def offline(folder, arguments):
    write_site(folder / "site", arguments.pages)
    theirs = ["--offline", "--include-fragments", "--index-files", "index.html", "--root-dir", folder / "site", "site"]
    race(f"Offline, {arguments.pages:,} pages", ["site", "--offline"], theirs, folder, arguments.rounds)


def online(folder, arguments):
    port, most = start_server(), str(arguments.concurrency)
    paths = [f"gone/{number}" if number < PLANTED else f"page/{number}" for number in range(arguments.urls)]
    (folder / "links.html").write_text("".join(f'<a href="http://127.0.0.1:{port}/{path}">a</a>\n' for path in paths))
    ours = ["links.html", "--allow-private", "--concurrency", most, "--per-host", most]
    theirs = ["links.html", "--max-concurrency", most, "--host-concurrency", most, "--host-request-interval", "0s"]
    title = f"Online, {arguments.urls:,} URLs at {LATENCY * 1000:.0f} ms, {most} at once"
    race(title, ours, theirs, folder, arguments.rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", nargs="?", choices=["offline", "online"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--urls", type=int, default=5000)
    parser.add_argument("--concurrency", type=int, default=64)
    arguments = parser.parse_args()
    for each in (offline, online):
        if arguments.race in (None, each.__name__):
            with tempfile.TemporaryDirectory() as folder:
                each(Path(folder), arguments)


if __name__ == "__main__":
    main()
