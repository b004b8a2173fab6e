"""Race the HTML reader against frostwork, turbohtml, selectolax, lxml and Beautiful Soup, in one run.

    python benchmarks/pages.py FOLDER

FOLDER holds pages (`.html` or `.html.gz`). Every contestant takes bytes and returns absolute URLs as
strings, in turns, and the figure is its best CPU time. The peers resolve with can-ada, the fastest
resolver there is for them, and look in the ten commonest attributes; turbohtml has a list of its own.
"""

import argparse
import gzip
import re
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import can_ada
import frostwork
import lxml.html
import turbohtml
from bs4 import BeautifulSoup
from selectolax.lexbor import LexborHTMLParser

import linksift

BASE = "https://example.com/folder/page.html"
ATTRIBUTES = ("href", "src", "srcset", "imagesrcset", "action", "formaction", "poster", "cite", "data", "background")
SELECTOR = ",".join(f"[{name}]" for name in ATTRIBUTES)
CANDIDATE = re.compile(r"(?:^|,\s)\s*([^\s,]\S*)")

FIELDS = frostwork.Page()
for attribute in ATTRIBUTES:
    FIELDS = FIELDS.field_all(attribute, f"[{attribute}]::attr({attribute})")


def resolved(values: Iterable[str]) -> list[str]:
    base, urls = can_ada.parse(BASE), []
    for value in values:
        try:  # noqa: SIM105 (suppress would slow the peers down)
            urls.append((base + value).href)
        except ValueError:
            pass
    return urls


def values_of(elements: Iterable[Mapping[str, str | None]]) -> Iterator[str]:
    for attributes in elements:
        for name, value in attributes.items():
            if value and name in ATTRIBUTES:
                yield from CANDIDATE.findall(value) if name.endswith("srcset") else [value]


def with_linksift(page: bytes) -> list[str]:
    return [link.url for link in linksift.extract(page, format="html", base=BASE)]


def with_frostwork(page: bytes) -> list[str]:
    values = []
    for name, found in FIELDS.extract(page).to_dict().items():
        values += [url for value in found for url in CANDIDATE.findall(value)] if name.endswith("srcset") else found
    return resolved(values)


def with_turbohtml(page: bytes) -> list[str]:
    return resolved([link.url for link in turbohtml.parse(page, positions=False).links()])


def with_selectolax(page: bytes) -> list[str]:
    with suppress(UnicodeDecodeError):
        return resolved(values_of(node.attributes for node in LexborHTMLParser(page).css(SELECTOR)))
    return []


def with_lxml(page: bytes) -> list[str]:
    return resolved(values_of(element.attrib for element in lxml.html.fromstring(page).iter("*")))


def with_beautiful_soup(page: bytes) -> list[str]:
    return resolved(values_of(tag.attrs for tag in BeautifulSoup(page, "lxml").find_all()))


CONTESTANTS: dict[str, Callable[[bytes], list[str]]] = {
    "linksift": with_linksift,
    "frostwork": with_frostwork,
    "turbohtml": with_turbohtml,
    "selectolax": with_selectolax,
    "lxml": with_lxml,
    "Beautiful Soup": with_beautiful_soup,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    paths = sorted([*arguments.folder.rglob("*.html"), *arguments.folder.rglob("*.html.gz")])
    pages = [gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes() for path in paths]
    if not pages:
        parser.error(f"{arguments.folder} holds no pages")
    warnings.simplefilter("ignore")
    best, found = dict.fromkeys(CONTESTANTS, float("inf")), {}
    for _ in range(arguments.rounds):
        for name, contestant in CONTESTANTS.items():
            started = time.process_time()
            found[name] = sum(len(contestant(page)) for page in pages)
            best[name] = min(best[name], time.process_time() - started)
    megabytes = sum(map(len, pages)) / 1e6
    print(f"{len(pages)} pages, {megabytes:.1f} MB")
    for name, seconds in best.items():
        print(
            f"{name:16}{megabytes / seconds:6.0f} MB/s{found[name]:8} links{seconds / best['linksift']:7.1f}x the time"
        )


if __name__ == "__main__":
    main()
