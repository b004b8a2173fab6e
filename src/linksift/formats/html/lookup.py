"""The tables of `attributes.py`, arranged for speed: elements, attributes and their rules are looked up by number."""

from collections.abc import Iterable, Mapping
from functools import cache

from linksift import lazy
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
from linksift.model import Kind
from linksift.model.place import Role
from linksift.native import search
from linksift.native.classes import class_table

_STRUCTURAL_ELEMENTS = """
    address annotation-xml article aside b basefont big br caption center code col colgroup dd desc details dialog dir
    dl dt em fieldset figcaption figure font footer foreignobject frameset h1 h2 h3 h4 h5 h6 header hgroup hr i kbd
    keygen li listing main malignmark map marquee math menu meta mglyph mi mn mo ms mtext nav nobr noembed noframes
    noscript ol optgroup p param plaintext pre ruby s samp search section small span strike strong style sub summary
    sup svg tbody textarea tfoot thead title tr tt u ul var wbr xmp
"""
_DESCRIBING_ATTRIBUTES = "alt as charset color encoding face http-equiv id name property rel size type"

_TABLES = (*HTML_ATTRIBUTES.items(), *SVG_ATTRIBUTES.items(), ("", ANY_ELEMENT))

# Number 0 stands for every other name.
ELEMENTS = ("", *sorted({*_STRUCTURAL_ELEMENTS.split(), *HTML_ATTRIBUTES, *SVG_ATTRIBUTES}))
ATTRIBUTES = ("", *sorted({*_DESCRIBING_ATTRIBUTES.split(), *(name for _, row in _TABLES for name in row)}))

ELEMENT = {name: number for number, name in enumerate(ELEMENTS) if name}
ATTRIBUTE = {name: number for number, name in enumerate(ATTRIBUTES) if name}

ELEMENT_TABLE = search.name_table(ELEMENT)
ATTRIBUTE_TABLE_WITH_ID = search.name_table(ATTRIBUTE)
# Many tags have an `id` and nothing else of note, so it pays to leave that out where it is not needed.
ATTRIBUTE_TABLE = search.name_table({name: number for name, number in ATTRIBUTE.items() if name != "id"})

_LIKELY_URL = lazy.pattern(r"(?:https?:|data:|\.{0,2}/)|\w[\w.%@~+-]*(?:/|\.[a-zA-Z]\w{1,4}(?:[?#]|\Z))")
_ESCAPERS = {
    Syntax.SPACED: (escaping.escape_spaced,),
    Syntax.COMMAS: (escaping.escape_commas,),
    Syntax.SRCSET: (escaping.escape_srcset,),
}
_REFRESH_ESCAPERS = {
    ord("'"): escaping.escape_single_quoted_refresh,
    ord('"'): escaping.escape_double_quoted_refresh,
}


# The rules by number: the role of the links in an attribute, and the syntax of its value. Number 0 is no rule.
ROLES = [Role(Kind.METADATA)]
SYNTAXES = [0]


def element_classes(members: Mapping[int, str]) -> bytes:
    """Return a table that gives each element's number the bits of the classes that name it."""
    return class_table({bit: bytes(ELEMENT[name] for name in names.split()) for bit, names in members.items()})


def _with_rules(numbers: bytes, element: str, row: Row) -> bytes:
    """Number the rules of a row, and put those numbers in the places of its attributes."""
    changed = bytearray(numbers)
    for name, (kind, syntax) in row.items():
        changed[ATTRIBUTE[name]] = len(ROLES)
        ROLES.append(Role(kind, element, name, _ESCAPERS.get(syntax, ())))
        SYNTAXES.append(syntax)
    return bytes(changed)


def _by_element(table: dict[str, Row]) -> bytes:
    return b"".join(
        _with_rules(_COMMON_RULES, name, table[name]) if name in table else _COMMON_RULES for name in ELEMENTS
    )


# Their roles name no element; the scanner fills that in.
_COMMON_RULES = _with_rules(bytes(len(ATTRIBUTES)), "", ANY_ELEMENT)
# A row for each element, with a rule's number for each attribute.
HTML_RULES, SVG_RULES, MATHML_RULES = _by_element(HTML_ATTRIBUTES), _by_element(SVG_ATTRIBUTES), _by_element({})

_OTHER_LINK = Role(Kind.METADATA, "link", "href")
_ROLE_BY_REL = {word: Role(kind, "link", "href") for word, kind in KIND_BY_REL.items()}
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
    if not _ROLE_BY_REL.keys().isdisjoint(rel):
        return next(role for word, role in _ROLE_BY_REL.items() if word in rel)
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
