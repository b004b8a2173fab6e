"""The Parquet file: a row for each link, and in its footer a report for each input."""

import json
import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import asdict
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from linksift.batch.reports import Report
from linksift.errors import FormatError
from linksift.limits import MIB
from linksift.model import Link
from linksift.urls.parts import site_of

SCHEMA_VERSION = 1
SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("source", "page_url", "url", "text", "kind", "element", "attribute")),
        ("rel", pa.list_(pa.string())),
        ("host", pa.string()),
        ("site", pa.string()),
    ],
    metadata={"linksift.schema_version": str(SCHEMA_VERSION)},
)
_REPORTS_KEY = b"linksift.inputs"
_REPORTS_VERSION = 1

# Rows wait as Python objects until they fill a batch, and batches until they fill a row group.
_BATCH_ROWS = 8192
_BATCH_CHARACTERS = 4 * MIB
_ROW_GROUP_SIZE = 32 * MIB


class TableWriter:
    """Writes rows as they come, in memory that does not grow with their number. `finish` ends a good file."""

    def __init__(self, file: BinaryIO) -> None:
        # Rows are in the order of their sources, so no other column's range would help a query.
        self._writer = pq.ParquetWriter(file, SCHEMA, compression="zstd", write_statistics=["source"])
        self._batches: list[pa.RecordBatch] = []
        self._batches_size = 0
        self._begin_batch()

    def add(self, source: str, page: str | None, links: Sequence[Link]) -> None:
        """Add a row for each link of one document."""
        for at in range(0, len(links), _BATCH_ROWS):
            self._add(source, page, links[at : at + _BATCH_ROWS])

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

    def _begin_batch(self) -> None:
        self._columns: dict[str, list[Any]] = {name: [] for name in SCHEMA.names if name != "site"}
        self._characters = 0

    def _add(self, source: str, page: str | None, links: Sequence[Link]) -> None:
        columns = self._columns
        urls, texts = [link.url for link in links], [link.text for link in links]
        columns["source"] += [source] * len(links)
        columns["page_url"] += [page] * len(links)
        columns["url"] += urls
        columns["text"] += texts
        columns["kind"] += [link.kind for link in links]
        columns["element"] += [link.element for link in links]
        columns["attribute"] += [link.attribute for link in links]
        columns["rel"] += [link.rel for link in links]
        columns["host"] += [link.host for link in links]
        self._characters += sum(map(len, urls)) + sum(map(len, texts)) + len(page or "") * len(links)
        if len(columns["url"]) >= _BATCH_ROWS or self._characters >= _BATCH_CHARACTERS:
            self._end_batch()

    def _end_batch(self) -> None:
        arrays = {name: _array(values, SCHEMA.field(name).type) for name, values in self._columns.items()}
        hosts = arrays["host"].dictionary_encode()
        arrays["site"] = pa.array(map(site_of, hosts.dictionary.to_pylist()), pa.string()).take(hosts.indices)
        self._begin_batch()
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
        if stored["version"] != _REPORTS_VERSION:
            raise FormatError("this file was written by another version of linksift")
        return [Report(**report) for report in stored["inputs"]]
    except (ValueError, KeyError, TypeError):
        raise FormatError("this file is damaged; delete it, and its inputs will be read again") from None


def _array(values: list[Any], type: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, type)
    except UnicodeEncodeError:
        return pa.array(map(_without_surrogates, values), type)


def _without_surrogates(value: str | tuple[str, ...]) -> object:
    """JSON and UTF-16 can hold half of a surrogate pair, and Parquet's UTF-8 cannot."""
    if isinstance(value, tuple):
        return [_without_surrogates(word) for word in value]
    return value and re.sub("[\ud800-\udfff]", "\ufffd", value)
