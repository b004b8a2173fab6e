"""Many archives and documents to one table of links, on one machine or a cluster.

It can be imported without the `warc` extra, whose libraries are loaded by the work that needs them.
"""

from linksift.batch.reports import Totals
from linksift.batch.work import extract_to_parquet

__all__ = ["Totals", "extract_to_parquet"]
