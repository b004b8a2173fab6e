"""Show what a rewrite changes, as a unified diff that `patch` and `git apply` accept."""

import io
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any


class _LineMatcher(SequenceMatcher[bytes]):
    """New URLs seldom add or remove a line. Then lines pair up by number, without difflib's quadratic search."""

    def __init__(self, old: list[bytes], new: list[bytes]) -> None:
        super().__init__(None, old, new)
        self._old, self._new = old, new

    def get_opcodes(self) -> list[Any]:
        if len(self._old) != len(self._new):
            return super().get_opcodes()
        opcodes, start = [], 0
        for is_same, run in groupby(old == new for old, new in zip(self._old, self._new, strict=True)):
            end = start + len(list(run))
            opcodes.append(("equal" if is_same else "replace", start, end, start, end))
            start = end
        return opcodes


def unified_diff(before: bytes, after: bytes, name: bytes) -> bytes:
    """Return the diff of two texts that differ, in an encoding in which a line ends with the byte LF."""
    old, new = io.BytesIO(before).readlines(), io.BytesIO(after).readlines()
    # The tab tells `patch` where a name with spaces ends.
    name += b"\t" * (b" " in name)
    lines = [b"--- %s\n+++ %s\n" % (name, name)]
    for hunk in _LineMatcher(old, new).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        lines.append(
            b"@@ -%d,%d +%d,%d @@\n" % (old_start + 1, old_end - old_start, new_start + 1, new_end - new_start)
        )
        for tag, old_start, old_end, new_start, new_end in hunk:
            lines += _marked(b" " if tag == "equal" else b"-", old[old_start:old_end])
            if tag != "equal":
                lines += _marked(b"+", new[new_start:new_end])
    return b"".join(lines)


def _marked(mark: bytes, lines: list[bytes]) -> Iterator[bytes]:
    for line in lines:
        yield mark + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
