"""Style sheets."""

from linksift.formats.css.reader import links_in, read

__all__ = ["links_in", "read"]
