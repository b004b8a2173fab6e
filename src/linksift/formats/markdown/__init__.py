"""Read CommonMark with GitHub's extensions."""

from linksift.formats.markdown.reader import anchors, read

__all__ = ["anchors", "read"]
