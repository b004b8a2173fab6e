"""A document that has been read."""

from dataclasses import dataclass, field

from linksift.model.link import Link


@dataclass(kw_only=True, slots=True)
class Document:
    """The links of one document, and what else reading it showed."""

    source: str | None = None
    """The file or URL that it came from."""
    format: str = ""
    encoding: str | None = None
    """None for a `str` and for a packed format."""
    page: str | None = None
    """Its own address."""
    base: str | None = None
    """What its relative links resolve against: its `<base href>`, else its address."""
    title: str = ""
    meta: dict[str, str] = field(default_factory=dict)
    """Metadata by lower-case name or property; the first wins."""
    links: list[Link] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Whatever could not be read, so that "no links" never hides "could not look"."""
