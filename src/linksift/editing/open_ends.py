"""In prose, logs and code, nothing marks a URL's end. Tell what is plainly the URL's from what may be other text."""

import re
from urllib.parse import quote, unquote

from linksift import lazy
from linksift.editing.templates import span_in_document
from linksift.model.link import Link, escape_for, span_of, text_of, whole_text
from linksift.native import search
from linksift.urls.tracking import Parameter, Query

OPEN_END = "it is not clear where the URL ends and other text begins"
NO_FIT = "the new URL may run into the text or the code around it"

_UNIT = r"(?:[A-Za-z0-9]|%[0-9A-Fa-f]{2})"
# Words joined by single marks, as in `spring_sale-2.example.com`. `.Then` begins a sentence, and `--` is a dash.
_PLAIN_VALUE = lazy.pattern(rf"[_-]?{_UNIT}++(?:(?:[_+]++|[_+]*+-[_+]*+|\.(?![A-Z](?![A-Z0-9]))){_UNIT}++)*+")
# Click identifiers are base64, in which these marks stand anywhere.
# Google's `_gl` joins such pieces with stars.
_TOKEN = lazy.pattern(
    r"(?=.{20})(?!.*--[a-z]++\Z)(?:[A-Za-z0-9_-]++|1\*[a-z0-9]++(?:\*_\w++\*[A-Za-z0-9_-]++\.{0,2}(?=\*|\Z))++)"
)
# The next parameter ends a value, unless the value has what separates the fields of a row, or another URL.
_INNER_VALUE = lazy.pattern(r"(?!.*://)[\w.~%+:/=()@!*-]*+")
# More of the query: after a backslash, or after a space or a line break that should not be in a URL.
_GOES_ON = lazy.pattern(
    rb"""\\(?![nrt"'`\ \t\\]) | \\\\(?:&|u0026) | &(?:amp;|\#0*38;)?+[\w.-]{1,80}+=
    | (?:=?\r?\n[> \t]{0,20}+|\ )(?:[\w%.+=-]{0,200}+\ ){0,2}[\w%.+=-]{0,200}+&(?:amp;)?[\w.-]{1,80}+=""",
    re.VERBOSE,
)
# Calendars and address cards fold long lines.
_FOLD = lazy.pattern(rb"\r?\n[ \t]")
_QUOTES = (b'"', b"'", b"`")
# In a program or a row, these would end the string or the field, or begin a substitution.
_SYNTAX = lazy.pattern(r"['`|{}$]")
_SHELL_COMMAND = lazy.pattern(rb"(?:\A|[\s;(])(?:curl|wget|open|xdg-open|git|pip3?|npm)\ [^\n]*+\Z|\w=\Z")
_OPERATOR = lazy.pattern(
    rb"""["'`]\s{0,200}+(?:(?://|\#)[^\n]*+\s{0,200}+)?(?:[+&~]|\.\.|\|\||<<|\.(?:append|concat)\()"""
)
_ASSIGNED = lazy.pattern(rb"""(\w{1,80}+)["']?\s*+[:=]\s*+["'`]?\Z""")
_IDENTIFIER = lazy.pattern(
    rb"""(?i)(?:[$@](?:id|schema|context|type)|\w*namespace\w*|\bns|xmlns\S*|(?-i:NS\())[\s"':=]*+\Z"""
)
_REACH = 200
_ODD_END = lazy.pattern(r"(?:[^A-Za-z0-9%._+=&/?#-]|--[a-z]++\Z|\.\.|\.[A-Z](?![A-Z0-9])).*", re.DOTALL)
_ODD_IN_VALUE = lazy.pattern(r"[/=&][^#]*+(?:#.*)?")
_BASE64 = lazy.pattern(r"\A[\w+/-]{20,}+={1,2}\Z")
# What wrappers themselves write: Safe Links' list of fields, the ends of Proofpoint and Check Point, Yahoo's mark.
_WRAPPERS_OWN = lazy.pattern(
    r"(?<=&data=)\d\d\|[^&]*+(?=&)|__;[\w-]*+!![\w!-]*+\$\Z|___\.[A-Za-z0-9]{40,}\Z|;(?=_ylu=)|(?<=&)amp;", re.ASCII
)
_BEFORE_NAME = lazy.pattern(r"&(?=[\w.%-]+=)")
_STRUCTURE = lazy.pattern("://|[?#]")
# A wrapper may hold its target unencoded, and some paths have a colon before their last segment.
_USUAL_MARK = lazy.pattern(r"(?i)https?:(?=//|%2F)|[:~@](?=[^?#]*/[^?#]*+\Z)")
_AFTER_HOST = lazy.pattern(r"(?:[^/?#]*//)?[^/?#]*+")


def goes_on(link: Link) -> bool:
    """Tell whether what follows a link looks like more of its query, or a backslash inside may have ended it."""
    document, data = whole_text(link).utf8, text_of(link).utf8
    start, end = span_in_document(link)
    if search.find_pair(document, start, end, ord("\\"), ord("&"), ord("&")) < end:
        return True
    if document.startswith(b"BEGIN:V") and _FOLD.match(document, end):
        return True
    return bool(_GOES_ON.match(document, end) or (data is not document and _GOES_ON.match(data, span_of(link)[1])))


def plain_parameters(query: Query, wanted: list[Parameter]) -> list[Parameter]:
    """Return those of a URL's parameters whose values hold nothing that may be other text."""
    return [each for each in wanted if _is_named(query.url, each) and _has_plain_value(query, each)]


def _has_plain_value(query: Query, parameter: Parameter) -> bool:
    value = parameter.value
    is_word = not value or (value.isascii() and value.isalnum())
    if parameter.index + 1 == len(query.parameters):
        return is_word or bool(_PLAIN_VALUE.fullmatch(value) or _TOKEN.fullmatch(value))
    following = query.parameters[parameter.index + 1]
    return _is_named(query.url, following) and (is_word or bool(_INNER_VALUE.fullmatch(value)))


def _is_named(url: str, parameter: Parameter) -> bool:
    """Tell whether a parameter begins with a plain name and `=`."""
    for at in range(parameter.start, parameter.end):
        character = url[at]
        if not (character.isalnum() or character in "_.%[]-"):
            return character == "=" and at > parameter.start
    return False


def loses_text(old: str, new: str) -> bool:
    """Tell whether a URL has something in it that may be other text, and that the new one does not keep as it is."""
    rest = _WRAPPERS_OWN.sub("", _AFTER_HOST.sub("", old, count=1))
    *pieces, last = _BEFORE_NAME.split(rest)
    for piece in pieces:
        if not _INNER_VALUE.fullmatch(_STRUCTURE.sub("", piece)) and piece.rpartition("=")[2] not in new:
            return True
    odd = _ODD_END.search(_USUAL_MARK.sub("", last))
    if odd and not new.endswith(odd[0]):
        return True
    value = last.partition("=")[2] if "?" in rest else ""
    odd = _ODD_IN_VALUE.search(_BASE64.sub("", value))
    return odd is not None and not unquote(new).endswith(unquote(odd[0]))


def as_written_in_text(link: Link, url: str) -> str | None:
    """Return a new URL so that it is no syntax in the code or the row around a link; None if that cannot be done."""
    url = _SYNTAX.sub(lambda found: found[0] if found[0] in link.raw else quote(found[0]), url)
    before, after = _around(link)
    gained = {mark for mark in "&;()%" if mark in url and mark not in link.raw}
    if gained - {"%"} and not before.endswith(_QUOTES) and _is_in_shell(link, before):
        return None
    if "%" in gained and re.search(rb"%[sd(]", before + after.partition(b"\n")[0]):
        return None
    # The escaper puts brackets around a URL that the text beside it would run into, and encodes what would end it.
    written = escape_for(link, url)
    return (
        None if goes_on(link) or written.startswith("<") or loses_text(link.raw, written.replace("&amp;", "&")) else url
    )


def _is_in_shell(link: Link, before: bytes) -> bool:
    return bool((link.source or "").endswith(("sh", ".bat", "Makefile", "Dockerfile")) or _SHELL_COMMAND.search(before))


def may_be_built_on(link: Link) -> bool:
    """Tell whether a link is a string to which an operator may add."""
    return _is_quote_at(text_of(link).utf8, span_of(link)[1]) and bool(_OPERATOR.match(_around(link)[1]))


def is_in_code(link: Link) -> bool:
    """Tell whether a link is a string or a variable's value, and no attribute of markup."""
    data = text_of(link).utf8
    start, end = span_of(link)
    is_value = _is_quote_at(data, end) or search.byte_at(data, start - 1, start) == ord("=")
    return is_value and not _around(link)[0].endswith((b"href=", b"src="), 0, -1)


def _is_quote_at(data: bytes, at: int) -> bool:
    return search.byte_at(data, at, len(data)) in (ord('"'), ord("'"), ord("`"))


def is_name_or_prefix(link: Link) -> bool:
    """Tell whether a program takes a link as an identifier, or puts a path after the variable that holds it."""
    start = span_in_document(link)[0]
    line = whole_text(link).utf8[max(0, start - _REACH) : start].rpartition(b"\n")[2]
    if _IDENTIFIER.search(line):
        return True
    name = _ASSIGNED.search(line)
    use = name and rb"\b%s(?:\s*+\}{1,2}/|\s*+\+|/(?<=\$%s/))" % (name[1], name[1])
    return may_be_built_on(link) or bool(use and is_in_code(link) and re.search(use, whole_text(link).utf8))


def _around(link: Link) -> tuple[bytes, bytes]:
    """Return the end of the line before a link, and some of the text after it."""
    data, (start, end) = text_of(link).utf8, span_of(link)
    return data[max(0, start - _REACH) : start].rpartition(b"\n")[2], data[end : end + 3 * _REACH]
