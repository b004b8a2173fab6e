"""Numbers for the element and attribute names that mean something to the HTML reader."""

from collections.abc import Mapping

from linksift.formats.html.attributes import ANY_ELEMENT, HTML_ATTRIBUTES, SVG_ATTRIBUTES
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


def element_classes(members: Mapping[int, str]) -> bytes:
    """Return a table that gives each element's number the bits of the classes that name it."""
    return class_table({bit: bytes(ELEMENT[name] for name in names.split()) for bit, names in members.items()})
