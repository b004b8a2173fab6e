"""What stands for one address: Windows' `.url` and its kin, a typed share, and the binary `.webloc` of macOS."""

import plistlib
import re

from linksift import lazy
from linksift.errors import FormatError, RewriteError, UnsupportedFormatError
from linksift.formats.context import Content, ReadContext
from linksift.model import Document, Kind, Link
from linksift.model.link import new_link, set_url
from linksift.model.place import Role
from linksift.urls.resolver import parse_url

_SETTING = re.compile(
    rb"(?i)(?<![^\r\n])[ \t]*+(url|baseurl|origurl|iconfile|workingdirectory)[ \t]*+=[ \t]*+([^\r\n]*[^\s])"
)
_LIBRARY_SETTING = re.compile(rb"(?i)<(url)>\s*+([^<]*[^\s<])")
# A name with no dot is a machine of the reader's own network.
_TYPED_SHARE = lazy.regex(r"(?<![\w\\:/])\\\\[\w-]++(?:\.[\w-]++)++(?:@\w++)*+\\[^\s<>\"|]*[\w$]")
_KINDS = {"url": Kind.NAVIGATION, "iconfile": Kind.IMAGE}


def read(content: Content, context: ReadContext) -> Document:
    """Return a shortcut's address, and those of its icon and folder, which Windows opens unasked."""
    if isinstance(content, bytes) and content.startswith(b"bplist"):
        return context.document("webloc", [context.link(_address_in(content))])
    text = context.decode(content)
    links = []
    for setting in (_LIBRARY_SETTING if text.utf8.lstrip()[:1] == b"<" else _SETTING).finditer(text.utf8):
        name = setting[1].decode().lower()
        if name == "url" or not re.match(rb"[A-Za-z]:\\|%", setting[2]):
            role = Role(_KINDS.get(name, Kind.METADATA), "", name, (_escape,))
            links.append(link := new_link(context.place(text), role, *setting.span(2)))
            set_url(link, parse_url(link.raw))
    if not links:
        raise FormatError("the shortcut has no line that begins with URL=")
    return context.document("shortcut", links, text)


def typed_shares(text: str, known: list[Link], context: ReadContext) -> list[Link]:
    """Return the shares that are typed in a message, of which Outlook makes links."""
    seen = {link.raw for link in known}
    return [context.link(path) for path in dict.fromkeys(_TYPED_SHARE.findall(text)) if path not in seen]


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
