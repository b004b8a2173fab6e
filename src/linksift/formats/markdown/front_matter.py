"""The block of YAML or TOML settings that may open a Markdown file."""

import re

# Two rules with ordinary text between them look alike, so the block must begin with a key.
_YAML = re.compile(
    rb"""---[ \t]*+[\r\n] (?=(?:\s|\#[^\r\n]*+)*+ [\w"'$\x80-\xff][^\r\n:\[]*+:\s)
    .*? [\r\n](?:---|\.\.\.)[ \t]*+(?![^\r\n])""",
    re.DOTALL | re.VERBOSE,
)
_TOML = re.compile(rb"\+\+\+[ \t]*+[\r\n].*?[\r\n]\+\+\+[ \t]*+(?![^\r\n])", re.DOTALL)
_SETTING = re.compile(
    r"""([\w.:-]+?)[ \t]*+(?::[ \t]|=)[ \t]*+
    (?: "((?:[^"\\]|\\.)*+)" | '((?:[^']|'')*+)' | ([^\s"'\[{|>&*!\#](?:(?!\s\#).)*+) )""",
    re.VERBOSE,
)


def front_matter_end(utf8: bytes) -> int:
    """Return the offset at which the front matter ends, or 0 if there is none."""
    found = _YAML.match(utf8) or _TOML.match(utf8)
    return found.end() if found else 0


def settings(front_matter: bytes) -> dict[str, str]:
    """Return the top-level keys that have a one-line value, in lower case; the first wins."""
    values: dict[str, str] = {}
    for line in front_matter.decode("utf-8", "replace").splitlines():
        if line.startswith("["):  # TOML's first table ends its top level.
            break
        if setting := _SETTING.match(line):
            key, double_quoted, single_quoted, plain = setting.groups("")
            value = re.sub(r'\\(["\\])', r"\1", double_quoted) or single_quoted.replace("''", "'") or plain
            values.setdefault(key.lower(), value.strip())
    return values
