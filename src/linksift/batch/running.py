"""Hand groups of inputs to workers, and put what they write into the table."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, as_completed
from functools import partial

from linksift.batch.folder import OutputFolder
from linksift.batch.inputs import Input, grouped
from linksift.batch.reports import Totals
from linksift.batch.workers import Task, Workers
from linksift.errors import LinksiftError

_KILLS_WORKERS = "every worker that read it crashed, or ran out of memory"


def run(extract: Task, inputs: Sequence[Input], folder: OutputFolder, workers: Workers) -> Iterator[Totals]:
    """Yield the totals of each group as it is finished. `extract` is `extract_to_parquet` with its options."""
    groups = grouped(inputs, workers.number)
    while groups:
        futures = {workers.submit(partial(extract, group, folder.draft_for(group))): group for group in groups}
        groups = []
        for future in as_completed(futures):
            group = futures[future]
            try:
                totals = future.result()
            except workers.killed:
                if len(group) == 1:
                    yield Totals(inputs=1, errors={group[0].name: _KILLS_WORKERS})
                else:
                    # Halving finds the input at fault, and saves the others.
                    groups += [group[: len(group) // 2], group[len(group) // 2 :]]
            except CancelledError:
                raise LinksiftError("the cluster gave up the work; run the command again to go on") from None
            except LinksiftError:
                folder.check_owned()  # Losing the folder is the cause, if a draft was deleted under its writer.
                raise
            else:
                folder.publish(group)
                yield totals
