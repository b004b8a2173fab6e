"""WAT records: JSON in which ia-web-commons has listed the links of an archived page.

https://github.com/commoncrawl/ia-web-commons (`ExtractingParseObserver` and `HTMLMetaData`)
"""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, cast

from linksift.errors import FormatError
from linksift.formats.context import ReadContext
from linksift.formats.html.attributes import HTML_ATTRIBUTES, KIND_BY_HEADER, KIND_BY_META_NAME
from linksift.formats.html.lookup import link_role
from linksift.formats.html.values import split_refresh
from linksift.model import Document, Kind, Link
from linksift.model.link import new_link, set_rel, set_text, set_url
from linksift.model.place import Role
from linksift.model.text import Text
from linksift.urls.resolver import Resolver, parse_url, trim

Object = dict[str, Any]

_WAY_TO_PAGE = ("Envelope", "Payload-Metadata", "HTTP-Response-Metadata", "HTML-Metadata")
_DAMAGED = "the WAT record's JSON is damaged"
_ESCAPED_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")
_BASE = Role(Kind.METADATA, "base", "href")
_IN_STYLE_SHEET = Role(Kind.IMAGE, "style", "")
# For the attributes that WAT lists on more elements than the HTML reader does. The others are navigation.
_KIND_BY_ATTRIBUTE = {"background": Kind.IMAGE, "icon": Kind.IMAGE, "cdata": Kind.OBJECT}


def page_in(block: bytes) -> Object | None:
    """Return what a metadata record says of an HTML page, or None if it is about something else."""
    if b'"Envelope"' not in block and b'"Container"' not in block:
        return None
    mend = _without_surrogates if _ESCAPED_SURROGATE.search(block) else None
    try:
        found = json.loads(block.decode("utf-8-sig", "replace"), strict=False, object_hook=mend)
    except (ValueError, RecursionError):
        raise FormatError(_DAMAGED) from None
    for key in _WAY_TO_PAGE:
        found = found.get(key) if isinstance(found, dict) else None
    return cast(Object | None, found)


def _without_surrogates(entry: Object) -> Object:
    """Java cuts a long text between the halves of a surrogate pair."""
    for key, value in entry.items():
        if isinstance(value, str) and not value.isascii():
            entry[key] = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return entry


def document_of(page: Object, context: ReadContext) -> Document:
    """Return the page's document, with links as the HTML reader would describe them: first those of its head."""
    try:
        return _document_of(page, context)
    except (AttributeError, TypeError):  # A value of another type.
        raise FormatError(_DAMAGED) from None


def _document_of(page: Object, context: ReadContext) -> Document:
    head: Object = page.get("Head", {})
    written_base = head.get("Base", "")
    base = parse_url(written_base, context.base) if trim(written_base) else None
    resolver = Resolver(context.base)
    if base and not base.startswith(("data:", "javascript:")):
        resolver = Resolver(base, context.options.limits)
    place = context.place(Text(b""))
    links: list[Link] = []

    def add(raw: str, role: Role, text: str = "", rel: tuple[str, ...] = ()) -> None:
        if trim(raw):
            links.append(link := new_link(place, role, 0, 0, raw))
            set_url(link, base if role is _BASE else resolver.resolve(raw))
            set_text(link, " ".join(text.split()))
            set_rel(link, rel)

    add(written_base, _BASE)
    meta: dict[str, str] = {}
    for entry in head.get("Metas", ()):
        for key in filter(None, (_word(entry, "name"), _word(entry, "property"))):
            meta.setdefault(key, str(entry.get("content", "")))
        for raw, kind in _meta_urls(entry):
            add(raw, Role(kind, "meta", "content"))
    for entry in (*head.get("Link", ()), *head.get("Scripts", ()), *page.get("Links", ())):
        path = entry.get("path", "")
        rel = tuple(_word(entry, "rel").replace(",", " ").split()) if "rel" in entry else ()
        role = link_role(rel, "") if path == "LINK@/href" else _role_of(path)
        add(entry.get("url") or entry.get("href", ""), role, entry.get("text") or entry.get("alt", ""), rel)
    if len(links) > context.options.limits.links:
        raise context.options.limits.exceeded("links")
    document = context.document("html", links)
    document.base, document.title, document.meta = resolver.base, " ".join(head.get("Title", "").split()), meta
    return document


@lru_cache(256)
def _role_of(path: str) -> Role:
    """A path is `A@/href` or the like."""
    if path == "STYLE/#text":
        return _IN_STYLE_SHEET
    element, _, attribute = path.lower().partition("@/")
    if rule := HTML_ATTRIBUTES.get(element, {}).get(attribute):
        return Role(rule[0], element, attribute)
    return Role(_KIND_BY_ATTRIBUTE.get(attribute, Kind.NAVIGATION), element, attribute)


def _meta_urls(entry: Object) -> Iterator[tuple[str, Kind]]:
    content, header = entry.get("content", ""), _word(entry, "http-equiv")
    named = KIND_BY_META_NAME.get(_word(entry, "property")) or KIND_BY_META_NAME.get(_word(entry, "name"))
    if header == "refresh":
        data = content.encode()
        for start, end in split_refresh(data, 0, len(data)):
            yield data[start:end].decode(), Kind.REDIRECT
    elif kind := KIND_BY_HEADER.get(header) or named:
        yield content, kind


def _word(entry: Object, key: str) -> str:
    return cast(str, entry.get(key, "").strip().lower())
