"""What the command costs around the readers: start-up, the writers, many small files, and what `--jobs` gains.

    python benchmarks/command.py [--links N] [FOLDER]

The inputs are written to a temporary folder. Each figure is the run with the least CPU time of three. The small
files are also given to lychee. FOLDER, if given, is read with one process and with one a core.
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
LIST_ITEM = '<li><a href="https://example.com/tea/{0}">Tea number {0}</a>\n'
SENTENCE = "The leaves are picked in spring, and the water should not quite boil. "
SMALL_FILES = {
    "html": ('<!doctype html><h1 id="tea">Tea</h1>\n', '<p>{}<a href="{}">Read on</a>\n'),
    "md": ("# Tea\n\n", "{}[Read on]({})\n\n"),
}


class Run(NamedTuple):
    first_output: float
    seconds: float
    cpu_seconds: float
    megabytes: float
    """The peak of the largest process."""


def run(arguments: list[str], folder: Path, program: str = sys.executable) -> Run:
    # An installed package has its bytecode, so it is cached here too.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    started = time.perf_counter()
    with subprocess.Popen([program, *arguments], stdout=subprocess.PIPE, env=environment) as process:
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


def best(arguments: list[str], folder: Path, program: str = sys.executable) -> Run:
    return min((run(arguments, folder, program) for _ in range(3)), key=lambda each: each.cpu_seconds)


def writers(folder: Path, links: int) -> None:
    for name, line in {"access.log": LOG_LINE, "list.html": LIST_ITEM}.items():
        with (folder / name).open("w") as file:
            file.writelines(map(line.format, range(links)))
        for flags in ("", "--to jsonl", "--to csv", "--count", "--stats"):
            report(f"{name} {flags}", best([*LINKSIFT, str(folder / name), *flags.split()], folder))


def small_files(folder: Path) -> None:
    for extension, (title, line) in SMALL_FILES.items():
        for number in range(10_000):
            page = folder / extension / f"part{number // 100}" / f"page{number}.{extension}"
            page.parent.mkdir(parents=True, exist_ok=True)
            targets = [(number + step * step) % 10_000 for step in range(10, 90, 10)]
            paths = [f"../part{target // 100}/page{target}.{extension}#tea" for target in targets]
            page.write_text(title + "".join(line.format(SENTENCE * 5, path) for path in paths))
    jobs = {
        "list 10,000 pages": (["extract"], ["--dump"], "html"),
        "check 10,000 .md files": (["check", "--offline"], ["--offline", "--include-fragments", "--no-progress"], "md"),
    }
    for name, (ours, theirs, below) in jobs.items():
        report(name, best([*LINKSIFT, *ours, str(folder / below)], folder))
        report("  lychee", best([*theirs, str(folder / below)], folder, "lychee"))


def report(name: str, result: Run) -> None:
    print(
        f"{name:28} first output {result.first_output:6.2f} s, all {result.seconds:6.2f} s, "
        f"CPU {result.cpu_seconds:6.2f} s, {result.megabytes:4.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--links", type=int, default=1_000_000, metavar="N")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        start_up(Path(name))
        writers(Path(name), arguments.links)
        small_files(Path(name))
        for flags in ("--jobs 1", "") if arguments.folder else ():
            report(f"folder {flags}", run([*LINKSIFT, arguments.folder, *flags.split()], Path(name)))


if __name__ == "__main__":
    main()
