"""Write a URL or a name for each place that reStructuredText has for one, or refuse."""

import re
from typing import NamedTuple
from urllib.parse import quote

from linksift import lazy
from linksift.errors import RewriteError
from linksift.formats.rst.inline import SIMPLE_NAME
from linksift.formats.rst.lines import width
from linksift.model.link import Link, escape_for
from linksift.urls.resolver import parse_url, trim

EMAIL = lazy.pattern(r"[-\w!~*'{|}/#?^`&=+$%.]++@[-\w!~*'{|}/#?^`&=+$%.]+(?<=[\w~*/=+])\Z", re.ASCII)
"""docutils puts `mailto:` before a URI of this shape."""

_NOT_IN_PROSE = lazy.pattern(r"""[^-\w.!~*'()\[\];/:@&=+$,%?#]|[^\w~*/=+]\Z""", re.ASCII)
_MARKUP_IN_PROSE = lazy.pattern(r"_(?![A-Za-z0-9(])|\*")


class Confines(NamedTuple):
    """What the lines around a link ask of its new URL."""

    table: bool = False
    """The columns to its right must stay where they are."""
    forbidden: str = ""
    """The characters that would end a CSV cell."""
    growth: int | None = None
    """How much longer it may get before a title is longer than its underline."""

    def fit(self, old: str, ends_line: bool, new: str) -> str:
        """Return what to write for `new` in place of `old`. Spaces make up for a shorter end of a cell's line."""
        change = width(new) - width(old)
        if self.table and (change > 0 or (change and not ends_line) or re.search("[\t\r\n]", old)):
            raise RewriteError(f"{new!r} is not as wide as the link in this table, whose columns would break")
        if self.growth is not None and change > self.growth:
            raise RewriteError(f"{new!r} would make this title longer than its underline")
        if not set(self.forbidden).isdisjoint(new + old):
            raise RewriteError(f"{new!r} cannot be written in this cell of a CSV table")
        return new + " " * -change if self.table else new


FREE = Confines()


def escape_uri(url: str) -> str:
    """For `text <here>`_, `.. _name: here` and `:target: here`. What ends in an underscore would be a name."""
    written = re.sub(r"[\s\x00-\x1f`<>\\]|^:", _percent_encoded, _filled(url))
    if not re.match(r"[A-Za-z]+://\w", written, re.ASCII):
        written = re.sub(r"_\Z", "%5F", written)
    return written.replace("@", "%40") if EMAIL.match(written) else written


def escape_image(url: str) -> str:
    """For `.. image:: here`. Sphinx takes a path as it stands, so a space is not percent-encoded."""
    return re.sub(r"[^\S ]|[\x00-\x1f\\]|^:", _percent_encoded, _filled(url)).replace(" ", "\\ ")


def escape_entry(url: str) -> str:
    """For a URL where a name may stand too, as in a toctree."""
    if "://" not in url:
        raise RewriteError(f"{url!r} would be read as the name of a document here")
    return escape_uri(url)


def escape_name(name: str) -> str:
    """For the target of a role, an entry of a toctree, a path to include, or a reference between backquotes."""
    if not name or name != name.strip() or re.search(r"[^\S ]|[\x00-\x1f`<>\\|]|  |^[!:]|://", name):
        raise RewriteError(f"{name!r} cannot stand where reStructuredText expects a name")
    return name


def escape_word(name: str) -> str:
    """For the reference `here_`."""
    if not lazy.regex(SIMPLE_NAME).fullmatch(name):
        raise RewriteError(f"{name!r} cannot be a reference without backquotes")
    return name


def escape_standalone(found: Link, url: str) -> str:
    """For the URL in running text that was `found`. docutils ends one sooner than a person would."""
    url = _filled(url)
    url = _NOT_IN_PROSE.sub(_percent_encoded, url if url.isascii() and "\\" not in url else parse_url(url) or url)
    return _MARKUP_IN_PROSE.sub(r"\\\g<0>", escape_for(found, url))


def escape_code(found: Link, url: str) -> str:
    """For a URL in a literal or a comment, where nothing can be escaped."""
    return escape_for(found, url.replace("`", "%60"))


def _filled(url: str) -> str:
    if written := re.sub("[\t\n\r]", "", trim(url)):
        return written
    raise RewriteError("a link in reStructuredText cannot be empty")


def _percent_encoded(found: re.Match[str]) -> str:
    return quote(found[0], safe="", errors="replace") if found[0] not in "_.-~" else f"%{ord(found[0]):02X}"
