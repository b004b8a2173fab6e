"""The attribute table, arranged for look-up by number."""

import re
from collections.abc import Iterable
from functools import cache

from linksift.formats.html import escaping
from linksift.formats.html.attributes import (
    ANY_ELEMENT,
    HTML_ATTRIBUTES,
    KIND_BY_AS,
    KIND_BY_HEADER,
    KIND_BY_META_NAME,
    KIND_BY_REL,
    PRELOADS,
    SVG_ATTRIBUTES,
    Row,
    Syntax,
)
from linksift.formats.html.names import ATTRIBUTE, ATTRIBUTES, ELEMENT, ELEMENTS
from linksift.model import Kind
from linksift.model.origin import Role
from linksift.native import search

Rule = tuple[Role, Syntax]
"""The role of the links in an attribute, and the syntax of its value."""

_LIKELY_URL = re.compile(r"(?:https?:|data:|\.{0,2}/)|\w[\w.%@~+-]*(?:/|\.[a-zA-Z]\w{1,4}(?:[?#]|\Z))")
_ESCAPERS = {
    Syntax.SPACED: (escaping.escape_spaced,),
    Syntax.COMMAS: (escaping.escape_commas,),
    Syntax.SRCSET: (escaping.escape_srcset,),
}
_REFRESH_ESCAPERS = {
    ord("'"): escaping.escape_single_quoted_refresh,
    ord('"'): escaping.escape_double_quoted_refresh,
}


def _by_attribute(element: str, row: Row) -> list[Rule | None]:
    rules: list[Rule | None] = [None] * len(ATTRIBUTES)
    for name, (kind, syntax) in row.items():
        rules[ATTRIBUTE[name]] = Role(kind, element, name, _ESCAPERS.get(syntax, ())), syntax
    return rules


def _by_element(table: dict[str, Row]) -> list[list[Rule | None]]:
    rows = [NO_RULES] * len(ELEMENTS)
    for element, row in table.items():
        rows[ELEMENT[element]] = _by_attribute(element, row)
    return rows


NO_RULES = _by_attribute("", {})
HTML_RULES = _by_element(HTML_ATTRIBUTES)
SVG_RULES = _by_element(SVG_ATTRIBUTES)
# Their roles name no element; the scanner fills that in.
COMMON_RULES = _by_attribute("", ANY_ELEMENT)

_OTHER_LINK = Role(Kind.METADATA, "link", "href")
_ROLE_BY_REL = [(word, Role(kind, "link", "href")) for word, kind in KIND_BY_REL.items()]
_ROLE_BY_AS = {destination: Role(kind, "link", "href") for destination, kind in KIND_BY_AS.items()}


def _numbered(names: Iterable[str]) -> bytes:
    return search.name_table({name: number for number, name in enumerate(names, 1)})


def _meta_roles(kinds: dict[str, Kind]) -> dict[int, Role]:
    return {number: Role(kind, "meta", "content") for number, kind in enumerate(kinds.values(), 1)}


HEADER_TABLE, HEADER_ROLES = _numbered((*KIND_BY_HEADER, "refresh")), _meta_roles(KIND_BY_HEADER)
REFRESH = len(KIND_BY_HEADER) + 1
META_NAME_TABLE, META_NAME_ROLES = _numbered(KIND_BY_META_NAME), _meta_roles(KIND_BY_META_NAME)


def link_role(rel: tuple[str, ...], destination: str) -> Role:
    """Return the role of a `<link href>` by its `rel` and `as`."""
    for word, role in _ROLE_BY_REL:
        if word in rel:
            return role
    return _OTHER_LINK if PRELOADS.isdisjoint(rel) else _ROLE_BY_AS.get(destination, _OTHER_LINK)


# Most `rel` values are one of these, so their words and roles are worked out here, once.
_USUAL = (
    *KIND_BY_REL,
    *("alternate", "amphtml", "author", "bookmark", "canonical", "category", "category tag", "dns-prefetch"),
    *("edituri", "external", "external nofollow", "home", "license", "manifest", "me", "next", "nofollow"),
    *("nofollow noopener", "nofollow noopener noreferrer", "noopener", "noopener noreferrer", "noreferrer"),
    *("noreferrer noopener", "pingback", "preconnect", "prev", "profile", "publisher", "search", "shortcut icon"),
    *("shortlink", "sponsored", "tag", "ugc", "wlwmanifest"),
)
REL_TABLE = _numbered(_USUAL)
USUAL_RELS = [(), *(tuple(rel.split()) for rel in _USUAL)]
USUAL_LINK_ROLES = [None, *(link_role(rel, "") for rel in USUAL_RELS[1:])]


@cache
def refresh_role(byte_before: int) -> Role:
    """Return the role of a refresh's URL, which may follow a quote."""
    return Role(Kind.REDIRECT, "meta", "content", (_REFRESH_ESCAPERS.get(byte_before, escaping.escape_refresh),))


def looks_like_url(value: str) -> bool:
    """Tell a file's address from the words, colours, numbers, selectors and JSON that scripts also keep in `data-`."""
    return _LIKELY_URL.match(value) is not None
