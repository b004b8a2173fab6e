"""Hold extraction to a browser and to public suites. Nothing is requested from the network.

    python benchmarks/accuracy.py pages FOLDER        # .html or .html.gz files; needs the browser extra and Chromium
    python benchmarks/accuracy.py urls FILE           # url/resources/urltestdata.json of web-platform-tests/wpt
    python benchmarks/accuracy.py text FILE...        # see SUITES below for the files and their repositories
    python benchmarks/accuracy.py source              # false links in Python's own library

`--verbose` lists the cases that fail.
"""

import argparse
import base64
import html
import json
import re
import shutil
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml
from racing import BASE, read_pages

import linksift
from linksift.formats.html.attributes import HTML_ATTRIBUTES, Syntax

Case = tuple[str, list[str]]
Outcome = tuple[object, object, object]
"""What the case is, what linksift gave, and what was expected."""

ONE_URL = {
    element: [name for name, (_, syntax) in row.items() if syntax in (Syntax.URL, Syntax.BY_REL)]
    for element, row in HTML_ATTRIBUTES.items()
}
# A document that XMLHttpRequest parses runs no script and loads nothing.
IN_BROWSER = """async ([encoded, address, table]) => {
  const request = new XMLHttpRequest();
  const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  request.open("GET", URL.createObjectURL(new Blob([bytes], { type: "text/html" })));
  request.responseType = "document";
  await new Promise((done) => { request.onloadend = done; request.send(); });
  const page = request.response, found = [];
  const base = URL.parse(page.querySelector("base[href]")?.getAttribute("href") ?? "", address) ?? address;
  const walk = (root) => root.querySelectorAll("*").forEach((element) => {
    for (const name of element instanceof HTMLElement ? table[element.localName] ?? [] : []) {
      const value = element.getAttribute(name), url = value?.trim() && URL.parse(value, base);
      if (url) found.push([element.localName, name, url.href, element.textContent]);
    }
    if (element instanceof HTMLTemplateElement) walk(element.content);
  });
  walk(page);
  return found;
}"""


def report(name: str, outcomes: Iterable[Outcome], verbose: bool) -> None:
    outcomes = list(outcomes)
    failures = [outcome for outcome in outcomes if outcome[1] != outcome[2]]
    print(f"{name}: {len(outcomes) - len(failures):,} of {len(outcomes):,}")
    for case, got, expected in failures if verbose else ():
        print(f"    {case!r:.150}: got {got!r:.200}, expected {expected!r:.200}")


def pages(folder: Path, verbose: bool) -> None:
    from playwright.sync_api import sync_playwright

    links, texts = [], []
    with sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=shutil.which("chromium")).new_context(offline=True).new_page()
        for number, page in enumerate(read_pages(folder)):
            seen = tab.evaluate(IN_BROWSER, [base64.b64encode(page).decode(), BASE, ONE_URL])
            found = [link for link in linksift.extract(page, format="html", base=BASE) if link.absolute]
            found = [link for link in found if link.attribute in ONE_URL.get(link.element, ()) and not link.part]
            ours = {(link.element, link.attribute, as_in_chromium(link.url)) for link in found}
            theirs = {(element, name, as_in_chromium(url)) for element, name, url, _ in seen}
            links.append((number, ours - theirs, theirs - ours))
            shown = {(as_in_chromium(link.url), " ".join(link.text.split())) for link in found}
            for element, _, url, text in seen:
                if element == "a" and (words := " ".join(text.split())):
                    texts.append((words, (as_in_chromium(url), words) in shown, True))
    report("Pages with exactly Chromium's links", links, verbose)
    report("Anchor texts equal to textContent", texts, verbose)


def as_in_chromium(url: str) -> str:
    """It escapes two characters that the URL Standard leaves as they are."""
    return url.replace("|", "%7C").replace("'", "%27")


def urls(file: Path) -> Iterator[Outcome]:
    for case in json.loads(file.read_bytes()):
        # HTML cannot hold a NUL or half a character, and an empty value is no link.
        if (
            isinstance(case, dict)
            and case["input"].strip("\t\n\f\r ")
            and not re.search("[\0\ud800-\udfff]", case["input"])
        ):
            (link,) = linksift.extract(f'<a href="{html.escape(case["input"])}">', format="html", base=case["base"])
            yield case["input"], link.url if link.absolute else None, case.get("href")


def uts58(source: str) -> Iterator[Case]:
    for line in source.split("\n"):
        if line.strip() and not line.startswith("#"):
            yield re.sub("[⸠⸡]", "", line), re.findall("⸠(.*?)⸡", line)


def twitter_text(source: str) -> Iterator[Case]:
    for name, cases in yaml.safe_load(source)["tests"].items():
        for case in cases if "urls" in name else ():
            yield case["text"], [each if isinstance(each, str) else each["url"] for each in case["expected"]]


def lines_of_linkify_it(source: str) -> list[str]:
    return ["" if line.startswith("%") else line for line in source.split("\n")]


def linkify_it(source: str) -> Iterator[Case]:
    """A text is followed by its first link, unless it is that link."""
    for block in re.split(r"\n\s*\n", "\n".join(lines_of_linkify_it(source)).strip()):
        lines = block.split("\n")
        for start in range(0, len(lines), 2):
            yield lines[start], lines[start : start + 2][-1:]


def not_linkify_it(source: str) -> Iterator[Case]:
    return ((line, []) for line in lines_of_linkify_it(source) if line.strip())


def gfm(source: str) -> Iterator[Case]:
    for text, rendered in re.findall(r"(?s)` example autolink\n(.*?)\n\.\n(.*?)\n`", source):
        for paragraph, element in zip(text.split("\n\n"), rendered.split("\n"), strict=True):
            yield paragraph, [html.unescape(shown) for shown in re.findall(r"<a [^>]*>(.*?)</a>", element)]


SUITES = {
    "LinkDetectionTest.txt": uts58,  # unicode-org/unicodetools, version 17.0.0
    "extract.yml": twitter_text,  # twitter/twitter-text
    "links.txt": linkify_it,  # markdown-it/linkify-it
    "not_links.txt": not_linkify_it,
    "spec.txt": gfm,  # github/cmark-gfm, version 0.29
}


def written_links(text: str, bare_domains: str = "likely") -> list[str]:
    return [text[link.start : link.end] for link in linksift.extract(text, format="text", bare_domains=bare_domains)]


def texts(files: list[Path], bare_domains: str) -> Iterator[Outcome]:
    for file in files:
        suite = SUITES[file.name]
        for text, expected in dict(suite(file.read_bytes().decode())).items():
            found = written_links(text, bare_domains)
            yield text, found[:1] if suite is linkify_it else found, expected


def false_links() -> Iterator[Outcome]:
    """A link is taken for true if it has a scheme, `www.`, an `@` or one of five old top-level domains."""
    code = "".join(file.read_text("utf-8") for file in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")))
    is_true = re.compile(r"(?i)^(?:www\.|[a-z]+:)|@|://|\.(?:com|edu|gov|net|org)\b").search
    for start in range(0, len(code), 20_000):
        yield start, [link for link in written_links(code[start : start + 20_000]) if not is_true(link)], []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=["pages", "urls", "text", "source"])
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--verbose", action="store_true")
    part, paths, verbose = vars(parser.parse_args()).values()
    if part != "source" and not paths:
        parser.error(f"{part} needs a path")
    if part == "pages":
        pages(paths[0], verbose)
    elif part == "urls":
        report("URL cases", urls(paths[0]), verbose)
    elif part == "source":
        report("Blocks of 20 kB with no false link", false_links(), verbose)
    elif unknown := [path.name for path in paths if path.name not in SUITES]:
        parser.error(f"{unknown[0]} is none of {', '.join(SUITES)}")
    else:
        for bare_domains in ("all", "likely"):
            report(f"Text cases, bare_domains={bare_domains}", texts(paths, bare_domains), verbose)


if __name__ == "__main__":
    main()
