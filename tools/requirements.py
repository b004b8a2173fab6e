"""Print the libraries that an extra needs: python tools/requirements.py test"""

import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PROJECT = SETTINGS["project"]


def requirements(extra: str) -> Iterator[str]:
    for requirement in PROJECT["optional-dependencies"][extra]:
        own_extra = re.fullmatch(r"linksift\[(\w+)\]", requirement)
        yield from requirements(own_extra[1]) if own_extra else [requirement]


if __name__ == "__main__":
    print(*requirements(sys.argv[1]), sep="\n")
