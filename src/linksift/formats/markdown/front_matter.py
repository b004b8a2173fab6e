"""The block of YAML or TOML settings that may open a Markdown file."""

import re
from collections.abc import Iterable
from typing import Any

from linksift import lazy
from linksift.lazy import importing

DEEPEST_NESTING = 50
MOST_VALUES = 100_000

# Two rules with ordinary text between them look alike, so the block must begin with a key.
_YAML = lazy.pattern(
    rb"""---[ \t]*+[\r\n] (?=(?:\s|\#[^\r\n]*+)*+ [\w"'$\x80-\xff][^\r\n:\[]*+:\s)
    .*? [\r\n](?:---|\.\.\.)[ \t]*+(?![^\r\n])""",
    re.DOTALL | re.VERBOSE,
)
_TOML = lazy.pattern(rb"\+\+\+[ \t]*+[\r\n].*?[\r\n]\+\+\+[ \t]*+(?![^\r\n])", re.DOTALL)
_DEEP_KEY = lazy.pattern(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{DEEPEST_NESTING}}}""")


def front_matter_end(utf8: bytes) -> int:
    """Return the offset at which the front matter ends, or 0 if there is none."""
    found = utf8.startswith((b"---", b"+++")) and (_YAML.match(utf8) or _TOML.match(utf8))
    return found.end() if found else 0


def front_matter(utf8: bytes) -> dict[str, Any]:
    """Return the front matter of a document, or {} if it has none that is valid.

    Every scalar in it is a string, so `1.10`, `no` and a date stay what the author wrote.
    """
    block = utf8[: front_matter_end(utf8)].decode("utf-8", "replace")
    if not block:
        return {}
    between_fences = block[3:].rstrip()[:-3]
    settings = _load_toml(between_fences) if block.startswith("+") else _load_yaml(between_fences)
    return settings if isinstance(settings, dict) else {}


def metadata(settings: dict[str, Any]) -> dict[str, str]:
    """Return the top-level scalars of the front matter, by their keys in lower case."""
    return {key.lower(): value.strip() for key, value in settings.items() if isinstance(value, str)}


def _load_yaml(source: str) -> object:
    with importing():
        import yaml

    try:
        return _built(yaml.parse(source, getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except (yaml.YAMLError, ValueError, OverflowError):  # The last two come from an escape beyond Unicode.
        return None
    except (KeyError, TypeError):  # An alias of nothing, or a key that is a list.
        return None


def _built(events: Iterable[Any]) -> object:
    """Make strings, lists and dicts, whatever the tags say. Refuse deep nesting, and aliases that multiply."""
    count = 0
    items: list[Any] = []
    anchors: dict[str | None, tuple[object, int]] = {}
    opened: list[tuple[str | None, int, list[Any]]] = []
    for event in events:
        name = type(event).__name__
        count += 1
        if name == "ScalarEvent":
            items.append(event.value)
            anchors[event.anchor] = event.value, 1
        elif name == "AliasEvent":
            items.append(anchors[event.anchor][0])
            count += anchors[event.anchor][1]
        elif name in ("MappingStartEvent", "SequenceStartEvent"):
            opened.append((event.anchor, count, items))
            items = []
        elif name in ("MappingEndEvent", "SequenceEndEvent"):
            value = dict(zip(items[::2], items[1::2], strict=True)) if name == "MappingEndEvent" else items
            anchor, before, items = opened.pop()
            items.append(value)
            anchors[anchor] = value, count - before
        if len(opened) > DEEPEST_NESTING or count > MOST_VALUES:
            return None
    return items[0] if len(items) == 1 else None


def _load_toml(source: str) -> object:
    with importing():
        import tomllib

    if _DEEP_KEY.search(source):  # tomllib needs quadratic time and memory for one.
        return None
    lines = re.split(r"\r\n?|\n", source)
    try:
        typed = tomllib.loads("\n".join(lines), parse_float=str)
        settings = _as_strings(typed)
    except (ValueError, RecursionError):
        return None
    # tomllib forgets how a number or a date was written, so that is taken from the key's own line.
    for key, _, value in reversed([line.partition("=") for line in lines]):
        if not isinstance(typed.get(key.strip(), ""), str | list | dict):
            settings[key.strip()] = value.partition("#")[0].strip()
    return settings


def _as_strings(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_strings(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_strings(item) for item in value]
    return str(value).lower() if isinstance(value, bool) else str(value)
