"""The hidden links of a page: what only Outlook shows, what is packed into it, and what it does by itself."""

import base64
import binascii
import re
from collections.abc import Iterator
from urllib.parse import unquote_to_bytes

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linksift.formats.context import ReadContext
from linksift.formats.disguises import name_disguise
from linksift.formats.javascript import UNKNOWN, Effect, Scripts, runs_by_itself
from linksift.formats.loader import embedded_links
from linksift.formats.shortcuts import typed_shares
from linksift.model import Kind, Link
from linksift.model.link import ATTACHMENT, PASSWORD, set_rel
from linksift.model.resource import Resource
from linksift.urls.resolver import parse_url

_CONDITIONAL = re.compile(r"(?is)<!--\s*+\[if\b[^\]<>]{0,200}+\]>(?!<!?--|\s*-->)(.*?)(?:<!\[endif\]|-->|\Z)")
_DATA = re.compile(r"(?is)data:\s*+([^;,]*+)([^,]*+),([^#]*+)")
_SCRIPT_TYPE = re.compile(r"(?i)\s*(?:module|.*(?:java|ecma|j)script.*)?\s*")
_WHOLE_HOST = re.compile(r"(?i)\s*(?:https?:)?//[^/?#\0]+\.[a-z]{2,}(?::\d+)?(?:[/?#]|\0|\Z)")
_TELLING = re.compile(r"location(?:\.href)?\s*=[^=]|location\.(?:replace|assign)|atob|unescape|fromCharCode|\\x6")
_FRAMES = (Kind.FRAME, Kind.OBJECT, Kind.NAVIGATION, Kind.REDIRECT)
_CONTROLS = "a[href]:not([href^='#'], [href='']), input:not([type=hidden i]), button"
_LEAST_TEXT = 500
"""A page with fewer letters may have nothing to do but run its script."""
_NO_TEXT = 60


def more_links(utf8: bytes, links: list[Link], context: ReadContext) -> list[Link]:
    """Return more links for a page or an SVG that has these `links`. That of a form with a password is marked."""
    found = list(_packed_links(links, context))
    markup = utf8.decode("utf-8", "replace") if "hidden" in context.options.include else ""
    for comment in _CONDITIONAL.findall(markup):
        if re.search(r"(?i)href|src|action|url\(", comment):
            found += _inner_links(comment, "Outlook only", context)
    if re.search(r"(?i)script|\bon[a-z]+\s*=|<input|<v:|download|\\\\", markup):
        tree = LexborHTMLParser(markup)
        found += _drawn_links(tree, context)
        found += _password_forms(tree, links, context)
        found += _downloads(tree, context)
        found += _script_links(tree, context)
        if context.info.in_message:
            found += typed_shares(tree.text(separator=" ") or "", links, context)
    return found


def _packed_links(links: list[Link], context: ReadContext) -> Iterator[Link]:
    """Yield the links of the pages, and the QR codes of the pictures, that are packed into `data:` URLs."""
    include = context.options.include
    for link in links:
        is_wanted = ("hidden" in include and link.kind in _FRAMES) or ("qr" in include and link.kind is Kind.IMAGE)
        if is_wanted and (resource := _unpacked(link.url)):
            yield from embedded_links(resource, context, "data: picture" if link.kind is Kind.IMAGE else "data: frame")


def _unpacked(url: str) -> Resource | None:
    if not (found := _DATA.match(url)):
        return None
    data = unquote_to_bytes(found[3])
    try:
        data = base64.b64decode(data + b"==") if "base64" in found[2].lower() else data
    except binascii.Error:  # A browser shows nothing either.
        return None
    return Resource(data, media_type=found[1].strip().lower() or "text/plain") if data else None


def _inner_links(markup: str, part: str, context: ReadContext) -> list[Link]:
    inner = context.at()
    inner.options = inner.options._replace(include=inner.options.include - {"text"})
    links = embedded_links(Resource(markup, format="html"), inner, part)
    return [link for link in links if link.kind is not Kind.NAMESPACE]


def _drawn_links(tree: LexborHTMLParser, context: ReadContext) -> Iterator[Link]:
    """Those of VML, in which Outlook draws buttons and backgrounds."""
    for node in tree.css("[href], [src]"):
        tag = node.tag or ""
        for name, kind in (("href", Kind.NAVIGATION), ("src", Kind.IMAGE)) if tag.startswith("v:") else ():
            if url := _value(node, name):
                yield context.link(url, text=node.text() * (name == "href"), kind=kind, element=tag, attribute=name)


def _password_forms(tree: LexborHTMLParser, links: list[Link], context: ReadContext) -> Iterator[Link]:
    fields = tree.css("input[type=password i], input[style*=text-security i]")
    first = tree.css_first("form")
    actions = {_value(_form_around(field) or first or field, "action") for field in fields}
    for link in links:
        if link.element == "form" and link.raw.strip() in actions:
            set_rel(link, (PASSWORD,))
            actions.remove(link.raw.strip())
    for action in sorted(actions):
        yield context.link(action, kind=Kind.FORM, element="form", attribute="action", rel=(PASSWORD,))


def _form_around(field: LexborNode) -> LexborNode | None:
    node: LexborNode | None = field
    while node and node.tag != "form":
        node = node.parent
    return node


def _downloads(tree: LexborHTMLParser, context: ReadContext) -> Iterator[Link]:
    for name in dict.fromkeys(_value(node, "download") for node in tree.css("a[download]")):
        if how := name_disguise(name):
            yield context.link(name, text=f"offers a file that {how}", kind=Kind.OBJECT, element=ATTACHMENT)


def _script_links(tree: LexborHTMLParser, context: ReadContext) -> list[Link]:
    scripts = Scripts({"click": _only(tree, "a", "href"), "submit": _only(tree, "form", "action")})
    fetches = tree.css_first("script[src]:not([src^='data:'])")
    sources = sorted(_sources(tree), key=lambda each: each[2])
    tree.strip_tags(["script", "style", "noscript", "template"])
    letters = len("".join((tree.text() or "").split()))
    is_bare = letters < _LEAST_TEXT
    for source, by_itself, _ in sources:
        # Reading all the scripts of a real page would take a fifth of a second.
        if is_bare or context.info.in_message or _TELLING.search(source):
            scripts.add(source, by_itself=by_itself)
    links = [link for effect in dict.fromkeys(scripts.effects) for link in effect_links(effect, is_bare, context)]
    # Of a page that is all script, nothing has been looked at unless the script was understood.
    is_all_script = (
        (fetches or letters < _NO_TEXT) and not tree.css_first(_CONTROLS) and any(each[1] for each in sources)
    )
    is_opaque = not scripts.is_whole or any(
        each.by_itself and (each.what == "hides" or (each[:2] == ("writes", UNKNOWN) and context.info.in_message))
        for each in scripts.effects
    )
    if not links and is_bare and (is_opaque or (is_all_script and context.info.in_message)):
        context.note("it shows little but what its scripts make, and those could not be worked out")
    return links


def _only(tree: LexborHTMLParser, tag: str, attribute: str) -> str:
    """Return the one address that such elements have; nothing if they have none, and `UNKNOWN` if they differ."""
    urls = {url for node in tree.css(tag) if parse_url(url := _value(node, attribute))}
    return UNKNOWN if len(urls) > 1 else "".join(urls)


def _sources(tree: LexborHTMLParser) -> Iterator[tuple[str, bool, bool]]:
    """Yield each script, whether it runs by itself, and whether it is a handler, which runs after the others."""
    for node in tree.css("*"):
        if (node.tag or "").rpartition(":")[2] == "script" and _SCRIPT_TYPE.fullmatch(_value(node, "type")):
            packed = _unpacked(_value(node, "src") or _value(node, "href") or _value(node, "xlink:href"))
            content = packed.content if packed else None
            source = content.decode("utf-8", "replace") if isinstance(content, bytes) else node.text()
            yield re.sub(r"<!\[CDATA\[|\]\]>", "", source), True, False
        for name, handler in node.attributes.items():
            if handler and name.startswith("on"):
                yield handler, runs_by_itself(name) or (name == "onfocus" and "autofocus" in node.attributes), True
            elif handler and name in ("href", "src") and handler.lstrip().lower().startswith("javascript:"):
                yield unquote_to_bytes(handler.partition(":")[2]).decode("utf-8", "replace"), name == "src", True


def effect_links(effect: Effect, is_bare: bool, context: ReadContext) -> list[Link]:
    """Return the links of what a script does. A page that is not `bare` has many honest reasons to move, at times."""
    if effect.what == "writes":
        is_suspect = "<" in effect.text and effect.by_itself and (is_bare or effect.is_encoded)
        return _inner_links(effect.text.replace(UNKNOWN, ""), "written by a script", context) if is_suspect else []
    known = effect.text.partition(UNKNOWN)[0]
    url = known if _WHOLE_HOST.match(effect.text) or (known == effect.text and parse_url(known)) else ""
    is_hidden = not url and UNKNOWN in effect.text and not known.lstrip().startswith(("/", "#", "?", "."))
    is_meant = is_bare or effect.is_encoded or (effect.is_certain and (bool(url) or context.info.in_message))
    if effect.what == "goes" and effect.by_itself and is_meant and (url or is_hidden):
        return [context.link(url, kind=Kind.REDIRECT, element="script")]
    return [context.link(url, element="script")] if url else []


def _value(node: LexborNode, name: str) -> str:
    return (node.attributes.get(name) or "").strip()
