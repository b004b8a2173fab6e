"""Read each part of a message in the way that its type calls for: text, HTML, an invitation or an attachment."""

import re
from collections import Counter
from collections.abc import Iterator

from linksift.errors import FormatError
from linksift.formats import rtf, text
from linksift.formats.context import ReadContext
from linksift.formats.disguises import content_disguise, name_disguise
from linksift.formats.encodings import as_text
from linksift.formats.html import reader as html
from linksift.formats.loader import embedded_links
from linksift.formats.mail.mime import Entity, decode_words, signed_content, uuencoded_files
from linksift.formats.registry import TNEF_MAGIC
from linksift.formats.shortcuts import typed_shares
from linksift.formats.values import with_typed_addresses, without_namespaces
from linksift.model import Link
from linksift.model.resource import Resource
from linksift.urls.resolver import parse_url

_MAX_MULTIPART_DEPTH = 50
_MESSAGES = ("message/rfc822", "message/global", "message/news", "multipart/signed")
_HEADERS = ("text/rfc822-headers", "message/global-headers")
_SMIME = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_PGP = ("multipart/encrypted", "application/pgp-encrypted")
_SIGNATURES = ("application/pgp-signature", "application/pgp-keys", "application/pkcs7-signature")
_WITHOUT_LINKS = (*_SIGNATURES, "application/x-pkcs7-signature", "application/applefile", "audio/", "video/", "font/")
_THOROUGH = ("hidden", "qr")
_PROTECTED_MAGIC = b"\x76\xe8\x04\x60\xc4\x11\xe3\x86"
_SIGNED_DATA = b"\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02"
_UNNAMED = {
    "text/plain": "text body",
    "text/html": "html body",
    "text/calendar": "invitation",
    "message/rfc822": "forwarded message",
}

_PGP_ARMOR = re.compile(r"^-----BEGIN PGP MESSAGE-----", re.MULTILINE)
_HTML_OPENING = re.compile(r"\s*<(?:!doctype html|html|head|body|div|table|p)[\s>]", re.IGNORECASE)


class PartNames:
    """Tells apart the parts of one message that have the same name: `html body`, `html body (2)`."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def next(self, name: str, content_type: str) -> str:
        """Return the `part` for a file's name, or for its type if it has none."""
        name = name or _UNNAMED.get(content_type, "attachment")
        self._seen[name] += 1
        return name if self._seen[name] == 1 else f"{name} ({self._seen[name]})"


def links_in(message: Entity, context: ReadContext) -> list[Link]:
    """Return the links of all parts. A bad one is a problem, but a message that is all encrypted is an error."""
    if message.content_type == "multipart/encrypted":
        raise _pgp_error()
    if message.content_type in _SMIME:
        return _signed_links(message.body(), context)
    links, names = [], PartNames()
    for entity, around in _leaves(message, context):
        name = entity.file_name() or _location(entity).partition("?")[0].rpartition("/")[2]
        is_page = entity.content_type == "text/html" and not entity.file_name()
        here = _located(entity, around).at(names.next("" if is_page else name, entity.content_type))
        with here.tolerating():
            links += _leaf_links(entity, name, here)
        if entity.damage:
            here.note(entity.damage)
    return links


def _leaves(message: Entity, context: ReadContext) -> Iterator[tuple[Entity, ReadContext]]:
    """Yield the parts that hold no others, each with the context of the multipart around it."""
    limits = context.options.limits
    opened = [(message, iter([message]), context)]
    count = 0
    damage = ""
    while opened:
        parent, children, around = opened[-1]
        entity = next(children, None)
        if entity is None:
            opened.pop()
            damage = damage or (parent.damage if opened else "")
            continue
        count += entity is not message
        if count > limits.parts:
            raise limits.exceeded("parts")
        if not entity.content_type.startswith("multipart/") or entity.content_type == "multipart/encrypted":
            yield entity, around
        elif len(opened) > _MAX_MULTIPART_DEPTH:
            damage = f"parts that nest more than {_MAX_MULTIPART_DEPTH} deep were not read"
        else:
            opened.append((entity, entity.parts(), _located(entity, around)))
    if damage:
        context.note(damage)


def _location(entity: Entity) -> str:
    return _address_in(entity, "content-location") or _address_in(entity, "snapshot-content-location")


def _address_in(entity: Entity, header: str) -> str:
    return "".join(decode_words(entity.headers.get(header, "")).split()).strip('"')


def _located(entity: Entity, around: ReadContext) -> ReadContext:
    """Return the context for a part that may say where on the web it was saved from (RFC 2557)."""
    context = around.at()
    for address in filter(None, (_address_in(entity, "content-base"), _location(entity))):
        url = parse_url(address, context.base)
        if url and parse_url(".", url):  # Nothing resolves against a `cid:` address.
            context.page = context.base = url
    return context


def _leaf_links(entity: Entity, name: str, context: ReadContext) -> list[Link]:
    content_type = entity.content_type
    if content_type == "multipart/encrypted":
        raise _pgp_error()
    is_picture = content_type.startswith("image/") and "svg" not in content_type and not name.lower().endswith(".pdf")
    if is_picture and context.options.include.isdisjoint(_THOROUGH):
        return []
    context.spend(entity.size)  # Each forwarded message is a copy of all that it holds.
    charset = entity.parameter("charset").lower()
    # Programs write us-ascii by default, whatever the text holds.
    encoding = None if charset in ("", "us-ascii") else charset
    if content_type == "text/plain" and (not name or entity.parameter("format")):
        body = as_text(entity.body(), encoding)
        if entity.parameter("format").lower() == "flowed":
            body = unflow(body, delete_space=entity.parameter("delsp").lower() == "yes")
        return plain_links(body, context)
    if content_type == "text/html" and not entity.file_name():
        if _location(entity):  # A saved page, whose typed addresses a browser does not link.
            return without_namespaces(attachment_links(entity.body(), name, content_type, encoding, context))
        return html_links(entity.body(), encoding, context)
    return attachment_links(entity.body(), name, content_type, encoding, context)


def attachment_links(
    data: bytes, name: str, content_type: str, encoding: str | None, context: ReadContext
) -> list[Link]:
    """Return the links of an attached file; `context` is already at its part."""
    if not data or data.isspace():
        return []
    if content_type.startswith(_WITHOUT_LINKS):
        is_doubted = "hidden" in context.options.include and content_disguise(
            Resource(data, name=name, media_type=content_type)
        )
        if not (is_doubted or ("hidden" in context.options.include and name_disguise(name))):
            return []
    if data.startswith(_PROTECTED_MAGIC):
        raise FormatError("the message is encrypted with Microsoft's rights management")
    if content_type in _PGP or data[:1024].lstrip().startswith(b"-----BEGIN PGP MESSAGE-----"):
        raise _pgp_error()
    if name.lower().endswith(".p7s") and _SIGNED_DATA in data[:20]:
        return []
    if content_type in _HEADERS:  # A bounce returns them without the body that they describe.
        return embedded_links(Resource(re.sub(rb"(?im)^(?=content-)", b"X-", data), format="mail"), context)
    if content_type in _MESSAGES:
        return embedded_links(Resource(data, format="mail"), context)
    if content_type in _SMIME or name.lower().endswith(".p7m"):
        return _signed_links(data, context)
    if data.startswith(TNEF_MAGIC):
        return embedded_links(Resource(data, format="msg"), context)
    # Mail programs call any text file text/plain, so the extension is the better guide.
    known_type = None if content_type == "text/plain" else content_type
    return embedded_links(Resource(data, name=name, media_type=known_type, charset=encoding), context)


def is_envelope(name: str, content_type: str) -> bool:
    """Tell whether an attachment is the whole message, signed or encrypted, as Outlook stores one."""
    return content_type in (*_SMIME, *_PGP) or name.lower().endswith((".p7m", ".rpmsg"))


def _signed_links(envelope: bytes, context: ReadContext) -> list[Link]:
    content = signed_content(envelope)
    return links_in(Entity(content, 0, len(content)), context.inside())


def _pgp_error() -> FormatError:
    return FormatError("the message is encrypted with PGP")


def plain_links(body: str, context: ReadContext) -> list[Link]:
    """Return the links of plain text, or of HTML that was sent as plain text."""
    if _PGP_ARMOR.search(body):
        context.note("a block of the text is encrypted with PGP")
    if _HTML_OPENING.match(body) and body.rstrip().endswith(">"):
        return html_links(body, None, context)
    links = text.links_in(body, context)
    if "hidden" in context.options.include:
        links += typed_shares(body, links, context)
    with context.tolerating():
        for name, file in uuencoded_files(body.encode()):
            links += embedded_links(Resource(file, name=name), context, name)
    return links


def html_links(body: str | bytes, charset: str | None, context: ReadContext) -> list[Link]:
    """Return the links of an HTML body. Unlike a browser, a mail program also links what is merely typed."""
    context = with_typed_addresses(context)
    context.encoding = charset
    return without_namespaces(html.read(body, context).links)


def rtf_links(body: bytes, context: ReadContext) -> list[Link]:
    """Return the links of an RTF body, or of the HTML that is wrapped in it."""
    return without_namespaces(rtf.read(body, with_typed_addresses(context)).links)


def unflow(body: str, *, delete_space: bool) -> str:
    """Join the lines of `format=flowed` text (RFC 3676): one that ends in a space runs on, at its depth of quoting."""
    pieces = []
    flowing_depth = None
    for line in body.split("\n"):
        unquoted = line.lstrip(">")
        depth = len(line) - len(unquoted)
        words = unquoted.removesuffix("\r").removeprefix(" ")
        if depth != flowing_depth:
            pieces.append("\n")
        flows = words.endswith(" ") and words != "-- "
        pieces.append(words[:-1] if flows and delete_space else words)
        flowing_depth = depth if flows else None
    return "".join(pieces)
