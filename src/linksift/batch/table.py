"""The Parquet file: a row for each link, and in its footer a report for each input."""

import json
import re
from array import array
from collections.abc import Container, Iterable, Sequence
from dataclasses import asdict
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from linksift.batch.columns import Columns, Repeated
from linksift.batch.reports import SCHEMA_VERSION, Report
from linksift.errors import FormatError
from linksift.limits import MIB
from linksift.model import Link
from linksift.urls.parts import site_of

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("source", "page_url", "url", "text", "kind", "element", "attribute")),
        ("rel", pa.list_(pa.string())),
        ("host", pa.string()),
        ("site", pa.string()),
    ],
    metadata={"linksift.schema_version": str(SCHEMA_VERSION)},
)
# URLs and texts are mostly distinct, and are written smaller and faster without a dictionary.
_REPETITIVE = ["source", "page_url", "kind", "element", "attribute", "rel.list.element", "host", "site"]
_REPORTS_KEY = b"linksift.inputs"
_REPORTS_VERSION = 2
# Version 1 was written when these gave no rows, or wrong ones.
_MISREAD_IN_VERSION_1 = re.compile(r"(?i)\.(?:arc|wat|wet|wacz)(?:\.gz)?(?:$|\?|::)")

# Rows wait as Python objects until they fill a batch, and batches until they fill a row group.
_BATCH_ROWS = 8192
_BATCH_CHARACTERS = 4 * MIB
_ROW_GROUP_SIZE = 32 * MIB


class TableWriter:
    """Writes rows as they come, in memory that does not grow with their number. `finish` ends a good file."""

    def __init__(self, file: BinaryIO) -> None:
        # Rows are in the order of their sources, so no other column's range would help a query.
        self._writer = pq.ParquetWriter(
            file, SCHEMA, compression="zstd", write_statistics=["source"], use_dictionary=_REPETITIVE
        )
        self._batches: list[pa.RecordBatch] = []
        self._batches_size = 0
        self._columns = Columns()

    def add(self, source: str, page: str | None, links: Sequence[Link]) -> None:
        """Add a row for each link of one document."""
        for at in range(0, len(links), _BATCH_ROWS):
            self._columns.add(source, page, links[at : at + _BATCH_ROWS])
            if len(self._columns.urls) >= _BATCH_ROWS or self._columns.characters >= _BATCH_CHARACTERS:
                self._end_batch()

    def copy(self, file: BinaryIO, sources: Container[str]) -> None:
        """Add the rows of another such file that come from `sources`."""
        for batch in pq.ParquetFile(file).iter_batches(_BATCH_ROWS):
            self._add_batch(batch.filter([source in sources for source in batch["source"].to_pylist()]))

    def finish(self, reports: Iterable[Report]) -> None:
        """Write the last rows, and the reports."""
        self._end_batch()
        self._end_row_group()
        stored = {"version": _REPORTS_VERSION, "inputs": [asdict(report) for report in reports]}
        self._writer.add_key_value_metadata({_REPORTS_KEY: json.dumps(stored)})

    def close(self) -> None:
        """Write the footer, and leave the file open."""
        self._writer.close()

    def _end_batch(self) -> None:
        columns, self._columns = self._columns, Columns()
        if not columns.urls:
            return
        pages, roles, hosts = columns.pages, columns.roles, columns.hosts
        arrays = {
            "url": _array(columns.urls, "url"),
            "text": _array(columns.texts, "text"),
            **_expand(pages, ("source", "page_url"), pages.numbers),
            **_expand(roles, ("kind", "element", "attribute", "rel"), roles.numbers),
            **_expand(hosts, ("host", "site"), [(host, site_of(host)) for host in hosts.numbers]),
        }
        self._add_batch(pa.record_batch(arrays, schema=SCHEMA))

    def _add_batch(self, batch: pa.RecordBatch) -> None:
        self._batches.append(batch)
        self._batches_size += batch.nbytes
        if self._batches_size >= _ROW_GROUP_SIZE:
            self._end_row_group()

    def _end_row_group(self) -> None:
        rows = pa.Table.from_batches(self._batches, SCHEMA)
        self._batches, self._batches_size = [], 0
        if rows.num_rows:
            self._writer.write_table(rows)


def read_reports(file: BinaryIO) -> list[Report]:
    """Return the reports in a file's footer, or raise `FormatError`."""
    try:
        stored = json.loads(pq.read_metadata(file).metadata[_REPORTS_KEY])
        if stored["version"] not in (1, _REPORTS_VERSION):
            raise FormatError("this file was written by another version of linksift")
        reports = [Report(**report) for report in stored["inputs"]]
        for report in reports if stored["version"] == 1 else ():
            if _MISREAD_IN_VERSION_1.search(report.source):
                report.error = "it was read by a version of linksift that did not know its format"
        return reports
    except (ValueError, KeyError, TypeError):
        raise FormatError("this file is damaged; delete it, and its inputs will be read again") from None


def _expand(column: Repeated, names: Sequence[str], distinct: Iterable[Sequence[Any]]) -> dict[str, pa.Array]:
    """Return an array for each of `names`, given their values for each distinct entry of `column`."""
    rows = pa.Array.from_buffers(pa.int32(), len(column.rows), [None, pa.py_buffer(array("i", column.rows))])
    by_name = zip(names, zip(*distinct, strict=True), strict=True)
    return {name: _array(values, name).take(rows) for name, values in by_name}


def _array(values: Sequence[Any], name: str) -> pa.Array:
    type = SCHEMA.field(name).type
    try:
        return pa.array(values, type)
    except UnicodeEncodeError:
        return pa.array(map(_without_surrogates, values), type)


def _without_surrogates(value: str | tuple[str, ...]) -> object:
    """JSON and UTF-16 can hold half of a surrogate pair, and Parquet's UTF-8 cannot."""
    if isinstance(value, tuple):
        return [_without_surrogates(word) for word in value]
    return value and re.sub("[\ud800-\udfff]", "\ufffd", value)
