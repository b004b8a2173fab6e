"""The `<a>` element that `linkify` makes for one link."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from linksift.errors import OptionError
from linksift.model import Link

Change = Callable[[Link], str | Mapping[str, str | None] | None]

# These run code or read the visitor's own files. The last four wrap another URL, which might.
_FORBIDDEN_SCHEME = re.compile(
    r"[\x00-\x20]*(?:javascript|vbscript|data|file|blob|filesystem|jar|view-source):", re.IGNORECASE
)
_ATTRIBUTE_NAME = re.compile(r"[a-z][a-z0-9_.:-]*")
_SCHEME_AND_WWW = re.compile(r"^(?:https?://)?(?:www\.)?", re.IGNORECASE)

# A parser turns a literal CR into LF, drops a byte order mark at the start, and has no way to read a NUL.
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;"}
    | {"\r": "&#13;", "\ufeff": "&#65279;", "\0": "\ufffd"}
)


def escape(text: str) -> str:
    """Return HTML that a parser reads as `text`, between tags or in a quoted attribute."""
    return text.translate(_ESCAPES)


class Anchor(NamedTuple):
    """`text` is HTML to show in place of the address as it is written."""

    start_tag: str
    text: str | None


@dataclass(frozen=True, kw_only=True)
class AnchorMaker:
    """The options of `linkify` that shape its links."""

    rel: str | None = None
    target: str | None = None
    css_class: str | None = None
    shorten: int | None = None
    change: Change | None = None

    def __post_init__(self) -> None:
        if self.shorten is not None and (type(self.shorten) is not int or self.shorten < 2):
            raise OptionError(f"shorten must be a number of characters, 2 or more, not {self.shorten!r}")
        for name in ("rel", "target", "css_class"):
            if not isinstance(value := getattr(self, name), str | None):
                raise OptionError(f"{name} must be a string, not {value!r}")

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
        attributes = "".join(f' {name}="{escape(value)}"' for name, value in values.items() if value is not None)
        return Anchor(f"<a{attributes}>", None if text is None else escape(text))

    def _shortened(self, address: str) -> str | None:
        if self.shorten is None or len(address) <= self.shorten:
            return None
        address = _SCHEME_AND_WWW.sub("", address)
        return address if len(address) <= self.shorten else address[: self.shorten - 1] + "…"


def _is_forbidden(href: str) -> bool:
    return bool(_FORBIDDEN_SCHEME.match(re.sub("[\t\n\r]", "", href)))


def _as_values(answer: object) -> dict[str, str | None]:
    if answer is None or isinstance(answer, str):
        return {"href": answer}
    if not isinstance(answer, Mapping):
        raise TypeError(f"change must return a URL, a dict of attributes or None, not {type(answer).__name__}")
    values = {str(name).lower(): value for name, value in answer.items()}
    for name, value in values.items():
        if not _ATTRIBUTE_NAME.fullmatch(name) or not isinstance(value, str | None):
            raise OptionError(f"change returned {name!r}: {value!r}, which is not an attribute with a string value")
    return values
