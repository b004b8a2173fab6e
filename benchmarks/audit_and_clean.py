"""What `audit` and `clean` cost, against listing the same links, on several kinds of log.

    python benchmarks/audit_and_clean.py [--links N] [FOLDER]

The logs are written to a temporary folder. FOLDER, if given, is measured too. Nothing in it is changed.
"""

import argparse
import random
import tempfile
from pathlib import Path

from command import LINKSIFT, run

SYLLABLES = [consonant + vowel for consonant in "bcdfghjklmnprstvwz" for vowel in "aeiou"]
LOGS = {
    # How many hosts there are (0 for no repeats), and which share of the links has trackers, and a wrapper.
    "1,000 hosts, a tenth tracked": (1000, 0.1, 0),
    "no host twice, a tenth tracked": (0, 0.1, 0),
    "nine in ten tracked": (1000, 0.9, 0),
    "a tenth wrapped": (1000, 0, 0.1),
}
ROUNDS = 3


def write_log(path: Path, links: int, hosts: int, tracked: float, wrapped: float) -> None:
    generator = random.Random(1)

    def word() -> str:
        return "".join(generator.choices(SYLLABLES, k=generator.randint(3, 6)))

    known = [f"www.{word()}.com" for _ in range(hosts)]
    with path.open("w") as file:
        for number in range(links):
            url = f"https://{generator.choice(known) if known else f'www.{word()}.com'}/{word()}/{number}"
            if generator.random() < tracked:
                url += f"?utm_source={word()}&id={number}&fbclid={generator.getrandbits(128):x}"
            if generator.random() < wrapped:
                url = f"https://www.google.com/url?q={url.replace(':', '%3A').replace('/', '%2F')}&sa=D"
            file.write(f"2030-01-02 10:11:12 INFO fetched {url} 200\n")


def compare(name: str, source: Path, folder: Path) -> None:
    commands = (["extract", "--jobs", "1"], ["audit", "--fail-on", "never"], ["clean", *["--diff"] * source.is_dir()])
    rounds = [[run([*LINKSIFT, *command, str(source)], folder) for command in commands] for _ in range(ROUNDS)]
    listing, *others = (min(runs, key=lambda each: each.cpu_seconds) for runs in zip(*rounds, strict=True))
    figures = (
        f"{command[0]} {each.cpu_seconds / listing.cpu_seconds:5.1f}x {each.megabytes:4.0f} MB"
        for command, each in zip(commands[1:], others, strict=True)
    )
    print(f"{name:32} extract {listing.cpu_seconds:5.2f} s of CPU", *figures, sep="   ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--links", type=int, default=500_000, metavar="N")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, shape in LOGS.items():
            write_log(folder / "access.log", arguments.links, *shape)
            compare(name, folder / "access.log", folder)
        if arguments.folder:
            compare(arguments.folder.name, arguments.folder, folder)


if __name__ == "__main__":
    main()
