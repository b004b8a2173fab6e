"""Write a URL so that it reads back unchanged from each place in HTML, and cannot break out of it."""

import re

from linksift import lazy
from linksift.errors import RewriteError
from linksift.urls.resolver import trim

_IN_TEXT = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;", "\0": "%00"}
_TEXT = str.maketrans(_IN_TEXT)
_DOUBLE_QUOTED = str.maketrans({**_IN_TEXT, '"': "&quot;"})
_SINGLE_QUOTED = str.maketrans({**_IN_TEXT, "'": "&#39;"})
_UNQUOTED = str.maketrans(
    {**_IN_TEXT, '"': "&quot;", **{character: f"&#{ord(character)};" for character in "'`\t\n\f "}}
)
# The URL parser drops tabs and line breaks, and would encode the other two itself.
_NO_WHITESPACE = str.maketrans({"\t": None, "\n": None, "\r": None, "\f": "%0C", " ": "%20"})

OPEN_REFERENCE = lazy.pattern(rb"(?i)&(?:quot|[lg]t|#\w++)(?![;\w])")
"""A reference that lacks its semicolon, of those that can stand right before a URL."""


def escape_text(written: str) -> str:
    """Escape for the text between tags."""
    return written.translate(_TEXT)


def escape_double_quoted(written: str) -> str:
    """Escape for `name="..."`."""
    return written.translate(_DOUBLE_QUOTED)


def escape_single_quoted(written: str) -> str:
    """Escape for `name='...'`."""
    return written.translate(_SINGLE_QUOTED)


def escape_unquoted(written: str) -> str:
    """Escape for `name=...`."""
    if not written:
        raise RewriteError("an attribute without quotes cannot hold an empty URL")
    return written.translate(_UNQUOTED)


def escape_after_open_reference(written: str) -> str:
    """Keep the first character from becoming part of an `OPEN_REFERENCE` before it."""
    return re.sub(r"\A[0-9A-Za-z=;]", lambda found: f"&#{ord(found[0])};", written)


def escape_spaced(url: str) -> str:
    """Escape for a list that is split on whitespace."""
    if written := trim(url).translate(_NO_WHITESPACE):
        return written
    raise RewriteError("a list of URLs cannot hold an empty one")


def escape_commas(url: str) -> str:
    """Escape for a list that is split on commas."""
    return escape_spaced(url).replace(",", "%2C")


def escape_srcset(url: str) -> str:
    """Escape for `srcset`, where commas at either end separate candidates."""
    return re.sub(r"\A,|,\Z", "%2C", escape_spaced(url))


def escape_refresh(url: str) -> str:
    """Escape for `5; url=...`, where a leading quote or `url=` would be taken for syntax."""
    return re.sub(r"(?i)\A(?:[\"',;]|url\s*=)", lambda found: f"{found[0][:-1]}%{ord(found[0][-1]):02X}", trim(url))


def escape_single_quoted_refresh(url: str) -> str:
    """Escape for `5; url='...'`."""
    return url.replace("'", "%27")


def escape_double_quoted_refresh(url: str) -> str:
    """Escape for `5; url="..."`."""
    return url.replace('"', "%22")
