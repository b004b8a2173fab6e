"""Many archives and documents to one table of links, on one machine or a cluster."""

from linksift.formats.extras import needing

with needing("warc", "writing Parquet"):
    from linksift.batch.reports import Totals
    from linksift.batch.work import extract_to_parquet

__all__ = ["Totals", "extract_to_parquet"]
