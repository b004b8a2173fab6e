"""How a spreadsheet names its cells."""

import re

Position = tuple[int, int]
"""A row and a column, from 1."""

LONGEST_SHEET_NAME = 255
"""Every link of a sheet holds a copy of its name, so an endless one is cut."""

_NAME = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,7})")


def position_of(name: str) -> Position | None:
    """Return where `B2` is, or where the range `B2:C3` begins."""
    found = _NAME.match(name)
    if not found:
        return None
    column = 0
    for letter in found[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(found[2]), column


def name_of(position: Position) -> str:
    """Return `B2` for (2, 2)."""
    row, column = position
    letters = ""
    while column > 0:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"
