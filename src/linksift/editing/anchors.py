"""Write the `<a>` element for an address, and plain text as HTML with such elements."""

import re
from collections.abc import Callable, Mapping

from linksift import lazy
from linksift.errors import OptionError
from linksift.formats.context import ReadContext
from linksift.formats.options import Options
from linksift.formats.text.collector import has_no_address, links_in
from linksift.model.link import Link

Change = Callable[[Link], str | Mapping[str, str | None] | None]

# These run code or read the visitor's own files. The last four wrap another URL, which might.
_FORBIDDEN_SCHEME = lazy.pattern(
    r"[\x00-\x20]*(?:javascript|vbscript|data|file|blob|filesystem|jar|view-source):", re.IGNORECASE
)
_ATTRIBUTE_NAME = lazy.pattern(r"[a-z][a-z0-9_.:-]*")
_SCHEME_AND_WWW = lazy.pattern(r"^(?:https?://)?(?:www\.)?", re.IGNORECASE)

# A parser turns a literal CR into LF, drops a byte order mark at the start, and has no way to read a NUL.
_ESCAPES = (
    *(("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ('"', "&quot;"), ("'", "&#39;")),
    *(("\r", "&#13;"), ("\ufeff", "&#65279;"), ("\0", "\ufffd")),
)


def escape(text: str) -> str:
    """Return HTML that a parser reads as `text`, between tags or in a quoted attribute."""
    for character in text:
        if character in "&<>\"'\r\ufeff\0":
            break
    else:
        return text
    for special, written in _ESCAPES:
        if special in text:
            text = text.replace(special, written)
    return text


class Anchor:
    """`text` is HTML to show in place of the address as it is written."""

    def __init__(self, start_tag: str, text: str | None) -> None:
        self.start_tag = start_tag
        self.text = text


class AnchorMaker:
    """The options of `linkify` that shape its links."""

    def __init__(
        self,
        rel: str | None = None,
        target: str | None = None,
        css_class: str | None = None,
        shorten: int | None = None,
        change: Change | None = None,
    ) -> None:
        if shorten is not None and (type(shorten) is not int or shorten < 2):
            raise OptionError(f"shorten must be a number of characters, 2 or more, not {shorten!r}")
        self.rel, self.target = _string("rel", rel), _string("target", target)
        self.css_class = _string("css_class", css_class)
        self.shorten, self.change = shorten, change

    def anchor_for(self, link: Link) -> Anchor | None:
        """Return the element for a link, or None if it is to stay text."""
        if not link.absolute or _is_forbidden(link.url):
            return None
        values = {"href": link.url, "rel": self.rel, "target": self.target, "class": self.css_class}
        values["text"] = self._shortened(link.text)
        if self.change:
            values |= _as_values(self.change(link))
        text, href = values.pop("text"), values["href"]
        if not href or _is_forbidden(href):
            return None
        attributes = "".join([f' {name}="{escape(value)}"' for name, value in values.items() if value is not None])
        return Anchor(f"<a{attributes}>", None if text is None else escape(text))

    def _shortened(self, address: str) -> str | None:
        if self.shorten is None or len(address) <= self.shorten:
            return None
        address = _SCHEME_AND_WWW.sub("", address)
        return address if len(address) <= self.shorten else address[: self.shorten - 1] + "…"


def _string(name: str, value: str | None) -> str | None:
    if value is not None and not isinstance(value, str):
        raise OptionError(f"{name} must be a string, not {value!r}")
    return value and str.__str__(value)


def _is_forbidden(href: str) -> bool:
    if href.startswith("http"):
        return False
    return bool(_FORBIDDEN_SCHEME.match(re.sub("[\t\n\r]", "", href)))


def _as_values(answer: object) -> dict[str, str | None]:
    if answer is None or isinstance(answer, str):
        return {"href": answer and str.__str__(answer)}
    if not isinstance(answer, Mapping):
        raise TypeError(f"change must return a URL, a dict of attributes or None, not {type(answer).__name__}")
    values = {str(name).lower(): value for name, value in answer.items()}
    for name, value in values.items():
        if not _ATTRIBUTE_NAME.fullmatch(name) or not isinstance(value, str | None):
            raise OptionError(f"change returned {name!r}: {value!r}, which is not an attribute with a string value")
    return {name: value and str.__str__(value) for name, value in values.items()}


def link_text(text: str, maker: AnchorMaker, options: Options) -> str:
    """Return text as HTML with links."""
    if has_no_address(text, options):
        return escape(text)
    pieces: list[str] = []
    done = 0
    for link in links_in(text, ReadContext(options)):
        if anchor := maker.anchor_for(link):
            start, end = link.start or 0, link.end or 0
            shown = escape(text[start:end]) if anchor.text is None else anchor.text
            pieces += (escape(text[done:start]), anchor.start_tag, shown, "</a>")
            done = end
    return "".join(pieces) + escape(text[done:])
