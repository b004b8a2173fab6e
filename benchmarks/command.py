"""What the command costs around the readers: start-up, memory on a huge log, and what `--jobs` gains.

    python benchmarks/command.py [--log-size MIB] [FOLDER]

The log is written to a temporary folder. FOLDER, if given, is read with one process and with one a core.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

LINKSIFT = ["-m", "linksift"]
PAGE = '<!doctype html><title>Tea</title><a href="/green">Green</a> <img src="https://example.com/cup.png">'
LOG_LINE = (
    '203.0.113.7 - - [01/Mar/2024:12:00:00 +0000] "GET /tea/{0} HTTP/1.1" 200 512 "https://example.com/{0}" "curl"\n'
)


class Run(NamedTuple):
    first_output: float
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the largest process."""


def run(arguments: list[str], folder: Path) -> Run:
    # An installed package has its bytecode, so it is cached here too.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, env=environment) as process:
        process.stdout.read(1)
        first_output = time.perf_counter() - started
        while process.stdout.read(1 << 16):
            pass
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        print(f"failed: {' '.join(arguments)}", file=sys.stderr)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Run(first_output, time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def start_up(folder: Path) -> None:
    page = folder / "small.html"
    page.write_text(PAGE)
    commands = (["-c", "import click, ada_url"], [*LINKSIFT, str(page)])
    rounds = [[run(command, folder) for command in commands] for _ in range(31)][1:]
    for clock in ("seconds", "cpu_seconds"):
        bare, ours = (statistics.median(getattr(each, clock) for each in runs) for runs in zip(*rounds, strict=True))
        print(f"start-up, {clock}: {ours:.3f} against {bare:.3f} for the imports alone, {ours / bare:.2f}x")


def huge_log(folder: Path, mebibytes: int) -> None:
    log = folder / "access.log"
    block = "".join(map(LOG_LINE.format, range(10_000))).encode()
    with log.open("wb") as file:
        while file.tell() < mebibytes << 20:
            file.write(block)
    for flags in ("", "--to json", "--to csv", "--count", "--stats", f"--jobs 2 {folder / 'small.html'}"):
        report(
            f"{mebibytes} MiB log {flags.partition(str(folder))[0]}", run([*LINKSIFT, str(log), *flags.split()], folder)
        )


def report(name: str, result: Run) -> None:
    print(
        f"{name:28} first output {result.first_output:6.2f} s, all {result.seconds:6.2f} s, "
        f"CPU {result.cpu_seconds:6.2f} s, {result.megabytes:4.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--log-size", type=int, default=2048, metavar="MIB")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        start_up(Path(name))
        huge_log(Path(name), arguments.log_size)
        for flags in ("--jobs 1", "") if arguments.folder else ():
            report(f"folder {flags}", run([*LINKSIFT, arguments.folder, *flags.split()], Path(name)))


if __name__ == "__main__":
    main()
