"""The pipeline that `batch.py` races: fastwarc, selectolax, can-ada and pyarrow, as a careful user would join them.

It writes the same columns, but looks only at the commonest attributes: no `srcset`, CSS or meta refresh.
"""

import argparse
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import can_ada
import pyarrow as pa
import pyarrow.parquet as pq
from fastwarc.warc import ArchiveIterator, WarcRecordType
from publicsuffixlist import PublicSuffixList
from selectolax.lexbor import LexborHTMLParser

COLUMNS = ("source", "page_url", "url", "text", "kind", "element", "attribute", "rel", "host", "site")
SCHEMA = pa.schema([(name, pa.list_(pa.string()) if name == "rel" else pa.string()) for name in COLUMNS])
ELEMENTS = {
    "a": ("href", "navigation"),
    "area": ("href", "navigation"),
    "link": ("href", "metadata"),
    "img": ("src", "image"),
    "script": ("src", "script"),
    "iframe": ("src", "frame"),
    "source": ("src", "media"),
    "form": ("action", "form"),
}
SELECTOR = ",".join(f"{element}[{attribute}]" for element, (attribute, _) in ELEMENTS.items())
ROWS_AT_ONCE = 65_536

site_of = lru_cache(8192)(PublicSuffixList().privatesuffix)


def page_rows(source: str, page: str, html: bytes) -> Iterator[tuple]:
    base = can_ada.parse(page)
    for node in LexborHTMLParser(html).css(SELECTOR):
        element, attributes = node.tag, node.attributes
        attribute, kind = ELEMENTS[element]
        if not (value := attributes.get(attribute)):
            continue
        try:
            url = base + value
        except ValueError:
            continue
        text = " ".join(node.text().split()) if element == "a" else attributes.get("alt") or ""
        rel = (attributes.get("rel") or "").lower().split()
        host = url.hostname
        yield source, page, url.href, text, kind, element, attribute, rel, host, site_of(host)


def write_rows(writer: pq.ParquetWriter, rows: list[tuple]) -> None:
    if rows:
        writer.write_table(pa.table(list(zip(*rows, strict=True)), schema=SCHEMA))
        rows.clear()


def convert(archive: Path, output: Path) -> None:
    rows: list[tuple] = []
    with pq.ParquetWriter(output, SCHEMA, compression="zstd") as writer:
        for record in ArchiveIterator(str(archive), record_types=WarcRecordType.response):
            rows += page_rows(str(archive), record.headers["WARC-Target-URI"], record.reader.read())
            if len(rows) >= ROWS_AT_ONCE:
                write_rows(writer, rows)
        write_rows(writer, rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("archives", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.out.mkdir()
    for archive in arguments.archives:
        convert(archive, arguments.out / f"{archive.name}.parquet")
