"""The line around a place in the text. A line is followed only so far, so an endless one costs no more."""

from linksift.formats.text import characters
from linksift.native import search
from linksift.native.classes import all_but, class_table

IN_LINE = 1
_CLASSES = class_table({IN_LINE: all_but(b"\r\n")})


def line_start(data: bytes, at: int, reach: int) -> int:
    """Return where the line of `at` begins, at most `reach` bytes back."""
    return search.skip_back(data, at - reach, at, _CLASSES, IN_LINE)


def line_end(data: bytes, at: int, reach: int) -> int:
    """Return where the line of `at` ends, at most `reach` bytes on."""
    return search.find2(data, at, at + reach, ord("\n"), ord("\r"))


def after_break(data: bytes, at: int) -> int:
    """Return where the line break at `at` ends, or `at` if there is none."""
    at += characters.byte(data, at) == ord("\r")
    return at + (characters.byte(data, at) == ord("\n"))


def before_break(data: bytes, at: int) -> int:
    """Return where the line break that ends at `at` begins, or `at` if there is none."""
    at -= characters.byte(data, at - 1) == ord("\n")
    return at - (characters.byte(data, at - 1) == ord("\r"))
