"""JSON on one line, spaced as Python's `json` spaces it, and with escapes for all that could steer a terminal.

orjson has neither, and the standard encoder takes longer to set up for a record than this takes to write one.
"""

import re
from typing import Any

from linksift.output import safe

_SHORT_ESCAPES = {'"': '\\"', "\\": "\\\\", "\b": "\\b", "\f": "\\f", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_OPENINGS: dict[str, str] = {}
_MOST_OPENINGS = 1000


def json_line(value: object) -> str:
    """Return strings, finite numbers, booleans and None, in lists, tuples and dicts with strings for keys."""
    parts: list[str] = []
    _add(parts, value)
    return "".join(parts)


def _add(parts: list[str], value: Any) -> None:
    if isinstance(value, str):
        parts.append('"')
        parts.append(value if _is_plain(value) else _escaped(value))
        parts.append('"')
    elif value is None:
        parts.append("null")
    elif value is True or value is False:
        parts.append("true" if value else "false")
    elif isinstance(value, dict):
        _add_object(parts, value)
    elif isinstance(value, (list, tuple)):
        parts.append("[")
        for item in value:
            _add(parts, item)
            parts.append(", ")
        _close(parts, "]", bool(value))
    elif isinstance(value, (int, float)):
        parts.append(str(value))
    else:
        raise TypeError(f"{type(value).__name__} has no form in JSON")


def _add_object(parts: list[str], members: dict[str, Any]) -> None:
    parts.append("{")
    for name, value in members.items():
        opening = _OPENINGS.get(name)
        if opening is None:
            opening = f"{json_line(name)}: "
            if len(_OPENINGS) < _MOST_OPENINGS:
                _OPENINGS[name] = opening
        parts.append(opening)
        _add(parts, value)
        parts.append(", ")
    _close(parts, "}", bool(members))


def _close(parts: list[str], bracket: str, ends_in_comma: bool) -> None:
    if ends_in_comma:
        parts.pop()
    parts.append(bracket)


def _is_plain(text: str) -> bool:
    return text.isprintable() and '"' not in text and "\\" not in text


def _escaped(text: str) -> str:
    return safe.json_text(re.sub(r'["\\\b\f\n\r\t]', lambda found: _SHORT_ESCAPES[found[0]], text))
