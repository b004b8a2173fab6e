"""Change a document at its links, and nowhere else."""

from linksift.editing.linking import linkify
from linksift.editing.rewriting import rewrite

__all__ = ["linkify", "rewrite"]
