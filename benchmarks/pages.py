"""Race the HTML reader against frostwork, turbohtml, selectolax, lxml and Beautiful Soup, in one run.

    python benchmarks/pages.py FOLDER

FOLDER holds pages (`.html` or `.html.gz`). Every contestant takes bytes and returns absolute URLs as
strings, in turns, and the figure is its best CPU time. The peers resolve with can-ada, the fastest
resolver there is for them, and look in the ten commonest attributes; turbohtml has a list of its own.
"""

import argparse
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import frostwork
import lxml.html
import turbohtml
from bs4 import BeautifulSoup
from racing import BASE, race, read_pages, resolved
from selectolax.lexbor import LexborHTMLParser

import linksift

ATTRIBUTES = ("href", "src", "srcset", "imagesrcset", "action", "formaction", "poster", "cite", "data", "background")
SELECTOR = ",".join(f"[{name}]" for name in ATTRIBUTES)
CANDIDATE = re.compile(r"(?:^|,\s)\s*([^\s,]\S*)")

FIELDS = frostwork.Page()
for attribute in ATTRIBUTES:
    FIELDS = FIELDS.field_all(attribute, f"[{attribute}]::attr({attribute})")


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


def details_with_linksift(page: bytes) -> list[tuple]:
    return [(link.url, link.text, link.line) for link in linksift.extract(page, format="html", base=BASE)]


def details_with_turbohtml(page: bytes) -> list[tuple]:
    links = turbohtml.parse(page).links()
    texts = [link.element.text if link.element.tag == "a" else "" for link in links]
    lines = [link.element.source_line for link in links]
    return list(zip(resolved([link.url for link in links]), texts, lines, strict=False))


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
    pages = read_pages(arguments.folder)
    warnings.simplefilter("ignore")
    race(f"URLs of {len(pages)} pages", CONTESTANTS, pages, arguments.rounds)
    race("With text and line", {"linksift": details_with_linksift, "turbohtml": details_with_turbohtml}, pages)


if __name__ == "__main__":
    main()
