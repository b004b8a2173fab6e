"""Whether a fragment points at something."""

from typing import NamedTuple, cast
from urllib.parse import unquote

from linksift.checking.results import Status, Verdict
from linksift.formats.options import Options
from linksift.formats.reading import Reading
from linksift.formats.registry import AnchorReader, reader_for
from linksift.limits import Limits

ANCHOR_FORMATS = ("html", "markdown")

_TEXT_DIRECTIVE = ":~:"
_ROUTE_SIGNS = ("!", "/")
# GitHub and GitLab put this before the ids of what their users wrote, and a script takes it off again.
_USER_CONTENT = "user-content-"


class Anchors(NamedTuple):
    """The names in one page. `doubt` says why it may have others."""

    names: set[str]
    doubt: str = ""
    any_case: bool = False

    def judge(self, verdict: Verdict, name: str) -> Verdict:
        """Return the page's `verdict` if it has the anchor `name`, or else a worse one."""
        decoded = unquote(name)
        spellings = (name, decoded, _USER_CONTENT + decoded)
        if not self.names.isdisjoint(spellings):
            return verdict
        if self.any_case and decoded.lower().removeprefix(_USER_CONTENT) in self.names:
            return verdict
        status = Status.UNSURE if self.doubt else Status.DEAD
        reason = ", but ".join(filter(None, (f"no anchor #{decoded}", self.doubt)))
        return verdict._replace(status=status, reason=reason, replacement=None)


def anchor_name(url: str) -> str:
    """Return the name that a URL's fragment asks for; "" if it has none, or one that every page satisfies."""
    name = url.partition("#")[2].partition(_TEXT_DIRECTIVE)[0]
    return "" if name.startswith(_ROUTE_SIGNS) or name.lower() == "top" else name


def anchors_of(content: bytes, format: str, limits: Limits, encoding: str | None = None) -> Anchors:
    """Read the anchors of a page in one of `ANCHOR_FORMATS`."""
    reading = Reading(Options(limits=limits), encoding=encoding)
    names = cast(AnchorReader, reader_for(format)).anchors(content, reading)
    if format == "markdown":
        return Anchors(names, any_case=True)
    from linksift.formats.html import is_scripted

    return Anchors(names, "the page's scripts may add it" if is_scripted(content, reading) else "")
