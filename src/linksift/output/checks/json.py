"""An array with a record for each URL."""

from typing import TextIO

from linksift.checking.run import Run
from linksift.output.records import write_records


def write(out: TextIO, run: Run) -> None:
    """Write every result, the worst first."""
    write_records("json", out, (), map(run.record, run.ranked()))
