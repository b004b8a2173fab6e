"""Tell a URL from a pattern for one: a template with a placeholder, or a string that a program goes on building."""

import re

from linksift import lazy

_MAY_HOLD_TAG = lazy.pattern(r"""[{%$<*\[@\\"'#](?:(?<!\#)|\w*+\#)""")
_TAG = lazy.pattern(
    r"""\{\{ | \{%(?!2[027]|7[Bb]) | %\} | \$[{(] | <[%?] | %7B%7B | \$%7B    # Jinja, Liquid, shells, PHP, ERB
    | \*(?:\||%7C)[A-Za-z_][\w:]{0,80}+(?:\||%7C|\Z) | %%[\w=.-] | \[% | \#\#\w{1,80}+\#\#    # merge tags
    | \[\[\ ?[A-Za-z_][\w .]{0,80}+\]\] | (?<![^=/])\[[A-Z][A-Z_ -]{2,80}+\](?!\.\w) | \A\[[A-Za-z_ ]++\]\Z
    | %(?![0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4})[A-Za-z_]\w{1,80}+% | %[A-Z_]{4,80}+%(?![0-9A-Fa-f]{2})     # %NAME%
    | (?<!\d)%s | %[siqrv@](?![A-Za-z]) | %d(?![0-9A-Za-z]) | %0[1-8]d | %\(\w{1,80}+\)[sd] | %\d\$[sd@]    # printf
    | (?<==)\$[A-Za-z_] | (?<![^/.-])\$(?!FILE/)[A-Z][A-Z_\d]++(?![a-z$])           # $NAME
    | <[A-Za-z_][\w -]{0,80}+> | \A@[A-Z]\w*+\.[A-Z] | \\\(\w                   # <name>, Razor, Swift
    | <[\#@][a-z] | <[a-z]++:[a-z]++\s | @\( | @(?:Model|ViewBag|ViewData|Url|Html)\b | \#\w{1,80}+\#(?![\w\#])
    | ["']\+[\w.]{1,80}+\(
    | ["'](?:\ \+\ |\+\w[\w.]{0,80}+\+["']|\ ?\.\ ?\$) | \A\\["'] | \\&         # code that writes markup
    """,
    re.VERBOSE,
)
# Braces that hold a GUID, JSON or a GraphQL query are data. Others are a format field or a URI template.
_DATA_IN_BRACES = lazy.pattern(
    r"""\{(?: [0-9A-Fa-f]{8}-[0-9A-Fa-f-]{27}\} | [0-9A-Fa-f]{32}\} | \ ?(?:["'!]|%2[027])
            | [\w ,+]++\{ | \w++[:=](?![<>^+0,.\d]*+[dfsx%]?\}(?<=[dfsx%]\})) )""",
    re.VERBOSE,
)
# OData and Lotus Notes have plain names with a dollar sign.
_VARIABLE = lazy.pattern(
    r"[/.-]\$(?!(?i:metadata|value|count|batch|ref|file)\b)[A-Za-z_]|/\$\d(?![\d.,])|/:[A-Za-z_]\w++(?![^/?#.])"
)

_PLACEHOLDER_AHEAD = lazy.pattern(
    rb"""[.:?]?(?: \{(?![.:\#]) | \$[{(] | <[%?] | \*\|\w | \[% | \\\(\w | \\\r?\n[ \t]*+[&?\#]
    | (?<=[/=.:?&_-])<(?!(?i:br|hr|p|b|i|em|li|td|div|span|sup|ref|wbr)>)[A-Za-z_][\w-]{0,80}+> )""",
    re.VERBOSE,
)
_JOINED_STRING = lazy.pattern(
    rb"""[.:?]?\\?["'`]
    (?: \$[\w{(] | \.concat\(
      | \s{0,200}+(?<![\r\n])\+(?!\s{0,200}+["'`](?:\s|\\[nr"']|[<"'`]))    # A plus, unless what follows ends the URL
      | \s{0,200}+\.\s{0,200}+(?:\$\w|\w++\(|["'][&?\#/])                   # PHP, Perl
      | \s{0,200}+(?:\|\||\.\.|<<|<>|[&~])\s{0,200}+["'][&?\#/]             # SQL, Lua, C++, Elixir, Basic, Jinja
      | (?<=[/=?&]["'])\ (?:\.\.|<<|<>|[&~]|(?<='\ )\|\|)\ [\w$]
      | [ \t]*+[A-Za-z]{0,2}["'](?:[?\#{]\w|[\w%.+=-]{0,200}+&\w++=)        # The next literal, on this line
      | [ \t]*+(?:\\|(?:\#|//)[^\r\n]{0,200}+)?(?:\r\n?|\n)[ \t]*+[fFrRbBuUL]{0,2}           # or on the next
        ["'](?![\s"'<]|\\[nr]|\w++://)[^"'\r\n]{1,2000}+["'](?!:|[,;\t]["'\w])
    )""",
    re.VERBOSE,
)
_OPEN_PARAMETER = lazy.pattern(rb"[?&][\w.-]{1,80}+=\Z")
_OPEN_PARAMETER_REACH = 82

PIECE_OF_QUERY = lazy.pattern(rb"""(?:["'`}]|%s|\$\w{1,80}+)&(?:amp;)?(?:[\w.-]{1,80}+=|["'`{$%])""")
"""A string such as `"&page="`, which a program may add to any URL that has a query."""


def has_placeholder(written: str) -> bool:
    """Tell whether a URL, as it is written, has a part that is yet to be filled in.

    >>> has_placeholder("https://example.com/shops/{shop}"), has_placeholder('https://example.com/?q={"a":1}')
    (True, False)
    """
    if not _MAY_HOLD_TAG.search(written):
        return False
    if "{{" in written or _TAG.search(written):
        return True
    brace = written.find("{")
    return brace >= 0 and written.find("}", brace) > 0 and not _DATA_IN_BRACES.match(written, brace)


def has_variable(written: str) -> bool:
    """Tell whether a path has `$name` or `:name`. In prose and code that is a placeholder, but not in an `href`."""
    return _VARIABLE.search(written) is not None


def placeholder_follows(data: bytes, end: int) -> bool:
    """Tell whether the URL that ends at `end` was cut short by a placeholder, as by `{{ name }}` with its spaces."""
    return _PLACEHOLDER_AHEAD.match(data, end) is not None


def string_goes_on(data: bytes, end: int) -> bool:
    """Tell whether the URL that ends at `end` ends a string to which a program adds more."""
    if _JOINED_STRING.match(data, end):
        return True
    is_quoted = data.startswith((b'"', b"'", b"`"), end) and not data.startswith(b">", end + 1)
    return is_quoted and _OPEN_PARAMETER.search(data, max(0, end - _OPEN_PARAMETER_REACH), end) is not None
