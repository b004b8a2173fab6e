"""A document that has not been read yet, and what its links later remember of it."""

import re
import sys
from collections.abc import Mapping
from enum import Enum
from typing import BinaryIO

from linksift.lazy import cached_property
from linksift.limits import DEFAULT_LIMITS
from linksift.model.text import Text

_CHARSET = r"""(?i);\s*charset\s*=\s*["']?([^\s;"']+)"""


class Origin(Enum):
    """Where a document came from. Only the user's own may lead to files on this machine."""

    USER = "user"
    """A file, a pipe, or data in memory."""
    WEB = "web"
    CONTAINER = "container"
    """An attachment, a member or record of an archive, or a message in a Maildir."""


class Resource:
    """The bytes of a document, or an open file, with all that is known of it from outside.

    `source` is the name to show, `address` the parsed URL that its links resolve against, and `name` a file name or
    URL whose extension hints at the format. `format` and `charset` are declared, so they outrank detection.
    """

    def __init__(
        self,
        content: str | bytes | Text | BinaryIO,
        source: str | None = None,
        address: str | None = None,
        format: str | None = None,
        charset: str | None = None,
        name: str | None = None,
        media_type: str | None = None,
        origin: Origin = Origin.USER,
    ) -> None:
        self.content = content
        self.source = source
        self.address = address
        self.format = format
        self.charset = charset
        self.name = name
        self.media_type = media_type
        self.origin = origin
        self.refresh = ""
        """The value of its `Refresh` header."""

    @classmethod
    def from_http(cls, body: bytes | BinaryIO, url: str | None, headers: Mapping[str, str]) -> "Resource":
        """Return the body of a response, live or archived. `headers` are looked up by lower-case name."""
        content_type = headers.get("content-type", "")
        media_type = content_type.partition(";")[0].strip().lower() or None
        charset = re.search(_CHARSET, content_type)
        resource = cls(body, url, url, None, charset[1] if charset else None, url, media_type, Origin.WEB)
        resource.refresh = headers.get("refresh", "")
        return resource


class Anchors:
    """The names in a document that a fragment may point at. A reader's subclass finds them on first use."""

    ignores_case = False

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset()

    @cached_property
    def doubt(self) -> str:
        """Why the document may have more names than these, or ""."""
        return ""

    @cached_property
    def is_shell(self) -> bool:
        """Whether the document shows next to nothing until its scripts have run."""
        return False

    def shown_text(self) -> bytes:
        """Return the words of a web page, or nothing for another document."""
        return b""

    def surely_has(self, name: str) -> bool:
        """Tell whether it has a name, if that is known without finding all of them."""
        return False

    def doubt_of(self, name: str) -> str:
        """Return why the document may have this name although it is not among these, or ""."""
        return self.doubt

    def detached(self, doubt: str = "") -> "Anchors":
        """Return a copy that does not keep the document's text alive, with another `doubt` if one is given."""
        copy = Anchors()
        copy.names, copy.doubt, copy.ignores_case = self.names, doubt or self.doubt, self.ignores_case
        return copy


class DocumentInfo:
    """What the links of one document share, so that a link alone says how it was read."""

    def __init__(self) -> None:
        self.format = ""
        self.encoding: str | None = None
        self.is_local = False
        """Whether its links may lead to the disk. Both its origin and its format must allow that."""
        self.in_message = False
        """Whether it is a message, or came in one. A saved web page is none."""
        self.base_href: str | None = None
        """Its `<base href>`, if that is relative and had no address to resolve against."""
        self.anchors: Anchors | None = None
        self.limits = DEFAULT_LIMITS
        self.room = sys.maxsize
        """How many more links its reader may make before it is stopped for being beyond `limits`."""
