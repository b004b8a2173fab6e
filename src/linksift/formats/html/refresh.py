"""When a `<meta>` refresh happens."""

import re

from linksift.model.link import Link, start_in, whole_text

NEVER = float("inf")


def refresh_delay(link: Link, *, runs_scripts: bool = True) -> float:
    """Return the seconds until a refresh is followed. A browser that runs scripts passes over `<noscript>`."""
    text = whole_text(link)
    before = text.utf8[: start_in(link, text)].lower()
    unseen = (b"template", b"noscript") if runs_scripts else (b"template",)
    if any(before.rfind(b"<" + name) > before.rfind(b"</" + name) for name in unseen):
        return NEVER
    found = re.search(rb"""content\s*=["'\s]*(\d{0,9})[\d.]*[;,\s][^<>]{0,40}\Z""", before[-200:])
    return float(found[1] or 0) if found else 0
