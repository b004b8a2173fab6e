"""Search one text with the user's options."""

from linksift.formats.reading import Content, Reading
from linksift.formats.text.collector import Collector
from linksift.formats.text.spelling import refangings, respell, unescapings
from linksift.formats.text.wrapping import bracket_mendings, margin_mendings
from linksift.model import Kind, Link


def links_in(
    content: Content,
    reading: Reading,
    *,
    element: str = "",
    kind: Kind = Kind.NAVIGATION,
    bare_domains: str | None = None,
    emails: bool = True,
    join_lines: bool | None = None,
) -> list[Link]:
    """Return the addresses in plain text. None stands for the user's option."""
    text, options = reading.decode(content), reading.options
    data = text.utf8
    defanged = "defanged" in options.include
    edits = [*unescapings(data), *bracket_mendings(data)]
    if options.join_lines if join_lines is None else join_lines:
        edits += margin_mendings(data)
    if defanged:
        edits += refangings(data)
    respelled = respell(text, edits) if edits else None
    bare_domains = bare_domains or options.bare_domains
    collector = Collector(reading.place(text), respelled, kind, element, bare_domains, emails, options.schemes)
    collector.trusts_respelling = defanged
    collector.scan()
    return collector.links
