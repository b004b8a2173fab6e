"""Files that stand for one address: Windows' `.url`, and the binary `.webloc` of macOS. That in XML is read as XML."""

import plistlib
import re

from linksift.errors import FormatError, RewriteError, UnsupportedFormatError
from linksift.formats.context import Content, ReadContext
from linksift.model import Document, Kind
from linksift.model.link import new_link, set_url
from linksift.model.place import Role
from linksift.urls.resolver import parse_url

_SETTING = re.compile(rb"(?im)^[ \t]*+(url|baseurl|origurl|iconfile|workingdirectory)[ \t]*+=[ \t]*+([^\r\n]*[^\s])")
_KINDS = {"url": Kind.NAVIGATION, "iconfile": Kind.IMAGE}


def read(content: Content, context: ReadContext) -> Document:
    """Return a shortcut's address, and those of its icon and folder, which Windows opens unasked."""
    if isinstance(content, bytes) and content.startswith(b"bplist"):
        return context.document("webloc", [context.link(_address_in(content))])
    text = context.decode(content)
    links = []
    for setting in _SETTING.finditer(text.utf8):
        name = setting[1].decode().lower()
        if name == "url" or not re.match(rb"[A-Za-z]:\\|%", setting[2]):
            role = Role(_KINDS.get(name, Kind.METADATA), "", name, (_escape,))
            links.append(link := new_link(context.place(text), role, *setting.span(2)))
            set_url(link, parse_url(link.raw))
    if not links:
        raise FormatError("the shortcut has no line that begins with URL=")
    return context.document("shortcut", links, text)


def _address_in(data: bytes) -> str:
    try:
        values = plistlib.loads(data)
    except (ValueError, RecursionError, MemoryError):
        raise FormatError("the property list is corrupt") from None
    if not isinstance(values, dict) or not isinstance(values.get("URL"), str):
        raise UnsupportedFormatError("this is a property list with no address, which linksift does not read")
    return str(values["URL"])


def _escape(url: str) -> str:
    if "\n" in url or "\r" in url:
        raise RewriteError("a shortcut cannot hold a line break")
    return url
