"""Rich Text Format: link fields, typed addresses, and the HTML that Outlook wraps in it."""

import re
from collections.abc import Iterator

from linksift.errors import FormatError
from linksift.formats import text
from linksift.formats.context import Content, ReadContext
from linksift.formats.encodings import marked_encoding
from linksift.formats.html import reader as html
from linksift.formats.loader import embedded_links
from linksift.formats.office import ole_objects
from linksift.formats.rtf.parser import Passage, joined, parse
from linksift.formats.values import hyperlink, hyperlink_base
from linksift.model import Document, Link
from linksift.model.resource import Resource

_OPENING = re.compile(rb"\s*(?=\{\\rt)")
_PICTURE = re.compile(rb"(?is)\\(?:png|jpeg)blip.{0,1000}?[\s}]((?:89504e47|ffd8ff)[0-9a-f\s]++)")


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of an RTF document."""
    data = context.binary(content)
    if marked_encoding(data)[0]:
        data = context.decode(data).utf8
    opening = _OPENING.match(data)
    if opening is None:
        raise FormatError("this is not RTF, or it is corrupt: it does not begin with {\\rtf")
    contents = parse(data, opening.end())
    if not contents.complete:
        context.note("the RTF is truncated: it ends inside a group")
    for passage, class_name in contents.objects:
        if not ole_objects.CLASSES_WITHOUT_LINKS.match(joined(class_name).strip()):
            context.at(passage.name).note(ole_objects.NOT_READ)
    meta = {name: value for name, pieces in contents.properties.items() if (value := joined(pieces).strip())}
    context = context.at(packed=True, base=hyperlink_base(meta.pop("hlinkbase", ""), context))
    if contents.html is not None:
        links = html.read(joined(contents.html), context).links
    else:
        links = [link for passage in contents.passages for link in _links_of(passage, context.at(passage.name))]
    if "qr" in context.options.include:
        for number, picture in enumerate(_PICTURE.finditer(data), 1):
            digits = b"".join(picture[1].split()).decode()
            links += embedded_links(Resource(bytes.fromhex(digits[: len(digits) & ~1])), context, f"picture {number}")
    document = context.document("rtf", links)
    document.title, document.meta = meta.get("title", ""), meta
    return document


def _links_of(passage: Passage, context: ReadContext) -> Iterator[Link]:
    done = 0
    for position, field in passage.fields:
        if target := field.target():
            yield from text.links_in(joined(passage.text[done:position]), context)
            yield hyperlink(target[0], context, joined(field.shown), target[1])
            done = position
    yield from text.links_in(joined(passage.text[done:]), context)
