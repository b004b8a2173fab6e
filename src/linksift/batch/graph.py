"""The host graph of a table. It is made from the table's files, so it has just their rows, whichever run wrote them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import count
from typing import Any

from linksift.batch.edges import count_edges, merge_runs
from linksift.batch.reports import Graph
from linksift.batch.storage import remove
from linksift.errors import LinksiftError

_RUNS_IN_MERGE = 16

Run = Callable[[Sequence[Callable[[], Any]]], Iterable[tuple[int, Any]]]
"""Runs tasks, and gives the index and the result of each, or None for one whose workers died."""


def run_here(tasks: Sequence[Callable[[], Any]]) -> Iterable[tuple[int, Any]]:
    """A `Run` without workers."""
    return enumerate(task() for task in tasks)


def write_graph(tables: Sequence[str], output: str, scratch: str, run: Run) -> Graph:
    """Write the graph of Parquet files of links. The names of the files on the way begin with `scratch`."""
    names = (f"{scratch}-{number}" for number in count())
    counted = _results(run, [partial(count_edges, table, next(names)) for table in tables])
    runs = [name for each, _ in counted for name in each]
    while True:
        final = len(runs) <= _RUNS_IN_MERGE
        groups = [runs] if final else [runs[at : at + _RUNS_IN_MERGE] for at in range(0, len(runs), _RUNS_IN_MERGE)]
        outputs = [output] if final else [next(names) for _ in groups]
        merged = _results(run, [partial(merge_runs, *each, final=final) for each in zip(groups, outputs, strict=True)])
        # Not by the task that merged them, since that may be run twice.
        remove(runs)
        if final:
            edges, links = merged[0]
            return Graph(edges, links, sum(left_out for _, left_out in counted))
        runs = outputs


def _results(run: Run, tasks: Sequence[Callable[[], Any]]) -> list[Any]:
    results = [result for _, result in run(tasks)]
    if None in results:
        raise LinksiftError(
            "the graph was not made, since its workers crashed or ran out of memory; the table is whole"
        )
    return results
