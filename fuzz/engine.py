"""The process that libFuzzer drives: `python -m fuzz.engine HARNESS FOLDER SECONDS [libFuzzer's arguments]`."""

import hashlib
import os
import re
import sys
import time
import traceback
from collections import Counter
from importlib import import_module
from itertools import count
from pathlib import Path

import atheris

from fuzz import twin
from fuzz.case import Case

KEPT_OF_A_KIND = 20


class Findings:
    """Saves what breaks a rule and lets the run go on, so that one fault does not hide the next."""

    def __init__(self, check, folder):
        self._check = check
        self._folder = folder
        self._counts = Counter()

    def try_input(self, given):
        try:
            self._check(Case(given))
        except Exception as error:
            self._save(kind_of(error), given)

    def _save(self, kind, given):
        self._counts[kind] += 1
        if self._counts[kind] <= KEPT_OF_A_KIND:
            (self._folder / f"{kind}-{hashlib.sha1(given).hexdigest()[:8]}").write_bytes(given)


def kind_of(error):
    """Name a finding after the rule that it breaks, or the error and its place."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    is_rule = isinstance(error, AssertionError) and error.args and isinstance(error.args[0], tuple)
    name = error.args[0][0] if is_rule else f"{type(error).__name__} in {Path(frame.filename).stem} {frame.name}"
    return re.sub(r"\W+", "_", name)


def main(name, folder, seconds, *arguments):
    harness = import_module(f"fuzz.harnesses.{name}")
    # A sanitized build reports its own coverage. The twin's primitives would only slow the run down.
    if "ASAN_OPTIONS" not in os.environ:
        instrumenting = atheris.instrument_imports(include=["linksift"], exclude=["linksift.native"])
        twin.load(Path(folder, "uncompiled"), instrumenting, harness)
    findings = Findings(harness.check, Path(folder, "findings"))
    # libFuzzer's own limit is by the clock, and so means little on a busy machine.
    end, tried = time.process_time() + float(seconds), count(1)

    def try_input(given):
        findings.try_input(given)
        number = next(tried)
        if time.process_time() > end:
            print(f"Done: {number} inputs", file=sys.stderr, flush=True)
            os._exit(0)

    atheris.Setup([sys.argv[0], *arguments], try_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
