"""Write the results of `check`. Each format is a module here with `write(out, run)`."""

from importlib import import_module
from typing import TextIO

from linksift.checking.run import Run

CHECK_FORMATS = ("summary", "json", "jsonl", "junit", "sarif", "github", "html")


def write_run(format: str, out: TextIO, run: Run) -> None:
    """Write a finished run in one of `CHECK_FORMATS` but `summary`, which has options, and `jsonl`, which streams."""
    import_module(f"linksift.output.checks.{format}").write(out, run)
