"""What `weigh` works out from a page and its styles: the cascade, media queries, `srcset` and fonts."""

from importlib import import_module

from fuzz import twin
from fuzz.case import BASE

INPUTS = ("weighing", "html")
PACKAGES = ("linksift.weighing",)


def check(case):
    twin.agreed(lambda library: _wanted(library, case.text))


def _wanted(library, text):
    markup, styles = (import_module(f"linksift.weighing.{name}") for name in ("markup", "styles"))
    page = markup.Markup(text, BASE)
    cascade, urls = styles.Cascade(page.tree, page.base), []
    for sheet in page.sheets():
        rules = styles.parsed(sheet.text or "")
        urls += [url for url, _ in styles.imports_of(rules, page.base)]
        cascade.add(rules, page.base)
    urls += [each.url for each in (*page.wanted(), *page.icon(), *cascade.wanted())]
    assert all(library.Link(url).absolute for url in urls), ("a request has no absolute URL", urls)
    return urls, page.runs_scripts, page.inline_frames()
