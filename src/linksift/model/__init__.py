"""The records that every format is read into."""

from linksift.model.document import Document
from linksift.model.kind import Kind
from linksift.model.link import Link

__all__ = ["Document", "Kind", "Link"]
