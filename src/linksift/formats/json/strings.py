"""Walk over JSON, whole or damaged, from one string to the next, and know the path of each."""

from collections.abc import Iterator

from linksift.formats.values import MAX_DEPTH, longer_path
from linksift.native import search
from linksift.native.classes import DIGITS, class_table

Step = bytes | int
"""A key as it is written, or an index."""
Span = tuple[int, int]

END, STRING, COMMENT, STRAY = range(4)
SPACE, IN_NUMBER = 1, 2
_CLASSES = class_table({SPACE: b" \t\n\r\f\v", IN_NUMBER: DIGITS + b".+-"})
_KINDS = ("", "string", "comment", "stray")
_LONGEST_KEY = 1000


class Strings:
    """`advance` finds the next "string" value, "comment" or "stray" text, which is then at `start:end`.

    `steps` is its path. Afterwards `flaw` says what was wrong, and where.
    """

    def __init__(self, utf8: bytes, start: int, end: int) -> None:
        self.steps: list[Step] = []
        self.flaw: tuple[str, int] | None = None
        self.start = self.end = self._at = start
        self._data = utf8
        self._limit = end
        self._too_deep = 0
        self._written_keys: dict[bytes, str] = {}

    def __iter__(self) -> Iterator[tuple[str, Span]]:
        while kind := self.advance():
            yield kind, (self.start, self.end)

    def advance(self) -> str:
        """Return what comes next, or "" at the end."""
        kind = END
        while kind == END and self._at < self._limit:
            kind = self._token(_after_scalars(self._data, self._at, self._limit))
        if kind == END and self.steps:
            self._fault("is truncated", self._limit)
        return _KINDS[kind]

    def path(self) -> str:
        """Return `steps` as JSONPath writes them: `$.items[0].url`."""
        path = "$"
        for step in self.steps:
            longer = longer_path(path, self._written(step))
            if longer is path:
                break
            path = longer
        return path

    def _written(self, step: Step) -> str:
        if isinstance(step, int):
            index = step
            return f"[{index}]"
        written = self._written_keys.get(step)
        if written is None:
            key = search.decode(step, 0, _LONGEST_KEY)
            written = self._written_keys[step] = f".{key}" if key.isidentifier() else f'["{key}"]'
        return written

    def _token(self, at: int) -> int:
        """Take the token at `at`, and return its kind if it is one to report."""
        byte = search.byte_at(self._data, at, self._limit)
        self._at = at + 1
        if byte == ord('"'):
            return self._string(at + 1)
        if byte == ord(","):
            if self.steps and isinstance(index := self.steps[-1], int):
                self.steps[-1] = index + 1
        elif byte == ord("{") or byte == ord("["):
            if len(self.steps) < MAX_DEPTH:
                self.steps.append(0 if byte == ord("[") else b"")
            else:
                self._too_deep += 1
        elif byte == ord("}") or byte == ord("]"):
            self._close(at)
        elif byte >= 0:
            return self._other(at)
        return END

    def _string(self, start: int) -> int:
        data, limit = self._data, self._limit
        end = search.find2(data, start, limit, ord('"'), ord("\\"))
        while search.byte_at(data, end, limit) == ord("\\"):
            end = search.find2(data, end + 2, limit, ord('"'), ord("\\"))
        self._at = end + 1
        if end == limit:
            self._fault("is truncated", limit)
            return END
        colon = search.skip(data, end + 1, limit, _CLASSES, SPACE)
        if search.byte_at(data, colon, limit) != ord(":"):
            self.start, self.end = start, end
            return STRING
        self._at = colon + 1
        if self.steps and not self._too_deep:
            self.steps[-1] = search.cut(data, start, end)
        return END

    def _close(self, at: int) -> None:
        if self._too_deep:
            self._too_deep -= 1
        elif self.steps:
            self.steps.pop()
        else:
            self._fault("is corrupt", at)

    def _other(self, at: int) -> int:
        data, limit = self._data, self._limit
        kind = COMMENT
        if search.starts_exactly(data, at, limit, b"//"):
            end = search.find2(data, at, limit, ord("\r"), ord("\n"))
        elif search.starts_exactly(data, at, limit, b"/*"):
            end = min(search.find_pair(data, at + 2, limit, ord("*"), ord("/"), ord("/")) + 2, limit)
        else:
            self._fault("is corrupt", at)
            kind, end = STRAY, search.find4(data, at, limit, ord('"'), ord("\r"), ord("\n"), ord("\n"))
        self.start = at
        self._at = self.end = end
        return kind

    def _fault(self, flaw: str, at: int) -> None:
        self.flaw = self.flaw or (flaw, at)


def _after_scalars(data: bytes, at: int, end: int) -> int:
    """Pass over spaces, numbers and constants."""
    while True:
        at = search.skip(data, at, end, _CLASSES, SPACE | IN_NUMBER)
        byte = search.byte_at(data, at, end)
        if byte < ord("A"):
            return at
        if byte | 0x20 == ord("e") and ord("0") <= search.byte_at(data, at - 1, end) <= ord("9"):
            at += 1
        elif search.starts_exactly(data, at, end, b"true") or search.starts_exactly(data, at, end, b"null"):
            at += len(b"true")
        elif search.starts_exactly(data, at, end, b"false"):
            at += len(b"false")
        elif search.starts_exactly(data, at, end, b"NaN"):
            at += len(b"NaN")
        elif search.starts_exactly(data, at, end, b"Infinity"):
            at += len(b"Infinity")
        else:
            return at
