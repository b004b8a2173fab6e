"""Write src/linksift/auditing/confusables.txt from Unicode's confusables.txt (UTS #39).

    python tools/generate_confusables.py path/to/confusables.txt

Only characters that can stand in a host name and that look like ASCII letters or digits are kept.
"""

import re
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import ada_url

TABLE = Path(__file__).parent.parent / "src/linksift/auditing/confusables.txt"
HEADER = """\
# What a reader may take a character of a host name for: the ASCII, then the code points that look like it.
# Written by tools/generate_confusables.py from confusables.txt of UTS #39, version {version}.
# © Unicode, Inc. Used under the Unicode License: https://www.unicode.org/license.txt
"""


def pairs(source: str) -> Iterator[tuple[str, str]]:
    """Yield each character with its prototype, less the prototype's accents."""
    for point, prototype in re.findall(r"^([0-9A-F]+) ;\t([0-9A-F ]+) ;", source, re.MULTILINE):
        letters = unicodedata.normalize("NFD", "".join(chr(int(code, 16)) for code in prototype.split()))
        yield chr(int(point, 16)), "".join(c for c in letters if unicodedata.category(c) != "Mn").lower()


def survives_in_a_host(character: str) -> bool:
    """Tell whether the URL parser keeps the character, rather than mapping or refusing it."""
    try:
        host = ada_url.URL(f"https://{character}.example/").hostname
    except ValueError:
        return False
    return host == f"xn--{character.encode('punycode').decode()}.example"


def main(path: str) -> None:
    source = Path(path).read_text("utf-8-sig")
    table: dict[str, list[str]] = {}
    for character, prototype in pairs(source):
        if re.fullmatch("[a-z0-9-]+", prototype) and survives_in_a_host(character):
            table.setdefault(prototype, []).append(f"{ord(character):04X}")
    lines = (f"{prototype} {' '.join(sorted(points))}\n" for prototype, points in sorted(table.items()))
    version = re.findall(r"^# Version: (\S+)", source, re.MULTILINE)[0]
    TABLE.write_text(HEADER.format(version=version) + "".join(lines), "utf-8", newline="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
