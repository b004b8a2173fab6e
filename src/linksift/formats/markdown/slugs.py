"""The names that GitHub gives to headings and footnotes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

# Letters, marks, digits, letter-like numerals and connectors such as `_`.
_KEPT_CATEGORIES = ("L", "M", "Nd", "Nl", "Pc")
_EXPLICIT_ID = re.compile(r"\{:? ?#([^\s{}]++)[^{}]*+\}$")


def heading_names(headings: Iterable[str]) -> set[str]:
    """Return each heading's slug, with repeats numbered from 1, and the id that `{#id}` gives it elsewhere."""
    slugs: set[str] = set()
    explicit: set[str] = set()
    repeats: Counter[str] = Counter()
    for heading in headings:
        name = plain = _slug(heading)
        while name in slugs:
            repeats[plain] += 1
            name = f"{plain}-{repeats[plain]}"
        slugs.add(name)
        explicit.update(_EXPLICIT_ID.findall(heading))
    return (slugs | explicit) - {""}


def _slug(heading: str) -> str:
    kept = (c for c in heading.lower() if c in " -" or unicodedata.category(c).startswith(_KEPT_CATEGORIES))
    return "".join(kept).replace(" ", "-")


def footnote_names(references: Iterable[str]) -> set[str]:
    """Return the ids of the footnotes with these labels, and of each reference to them."""
    names = set()
    for label, count in Counter(references).items():
        names |= {f"fn-{label}", f"fnref-{label}", *(f"fnref-{label}-{number}" for number in range(2, count + 1))}
    return names
