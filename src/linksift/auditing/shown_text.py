"""What a link in HTML really shows: without what its styles hide, and turned round where they turn it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import groupby
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from linksift.model import Link
from linksift.model.link import whole_text
from linksift.model.text import Text

Style = dict[str, str]

_TELLING = re.compile(
    r"display|visibility|opacity|font(?:-size)?|color|(?:max-)?(?:width|height)|overflow(?:-[xy])?|position|left|top|text-indent"
    r"|clip|transform|mso-hide|direction|unicode-bidi"
)
_ZERO = re.compile(r"0*\.?0*[a-z%]*(?<=[0a-z%])(?<!auto)|(?:1|0?\.\d+)p[xt]|0?\.0\d*(?:r?em)?")
_FAR = re.compile(r"-\d{3,}")
_UNSEEN_COLOUR = re.compile(r"transparent|#[0-9a-f]{6}00|#[0-9a-f]{3}0|(?:rgb|hsl)a?\(.*[,/]\s*0\s*\)")
_WHITE = re.compile(r"white|#fff|#ffffff|rgb\(\s*255\W+255\W+255\s*\)")
_RELATIVE = re.compile(r"[\d.]+(?:%|e[mx])|inherit|larger|smaller")
_EVERY_SCREEN = re.compile(r"\s*(?:only )?(?:screen|all)\s*")
# Any letter may be written as an escape.
_MAY_OVERRIDE = re.compile(r"override|\\(?:[oirv]|0000[4-7]|0*[4-7][0-9a-f](?![0-9a-f]))", re.IGNORECASE)
_UNSHOWN = ("title", "template", "noembed", "noframes", "datalist", "rp")
_DEEPEST = 100


class ShownTexts:
    """Parses a page once, for all its links in a row."""

    def __init__(self) -> None:
        self._text: Text | None = None
        self._shown: dict[tuple[str, str], list[str]] = {}

    def of(self, link: Link) -> list[str]:
        """Return what the link shows, where that is not its `text`. Several alike may each show another."""
        text = whole_text(link)
        if text is not self._text:
            self._text, self._shown = text, _shown_texts(text.utf8)
        return self._shown.get((link.raw.strip(), "".join(link.text.split())), [])


def _shown_texts(utf8: bytes) -> dict[tuple[str, str], list[str]]:
    if not re.search(rb"(?i)style|hidden|<bdo|<font|<title|<noscript|<template", utf8):
        return {}
    tree = LexborHTMLParser(utf8.decode("utf-8", "replace"))
    # Only a text with a dot in it can show an address.
    anchors = [node for node in tree.css("a[href]") if re.search("[.。．]", node.text())]
    # Reading the styles costs most, and a text in one piece is shown whole or not at all.
    if anchors and not _may_turn(tree):
        anchors = [node for node in anchors if _is_in_pieces(node)]
    styles = _styles(tree) if anchors else {}
    tree.strip_tags(["script", "style"])
    shown = defaultdict(list)
    for node in anchors:
        whole = "".join(node.text().split())
        is_turned = any(_is_turned(each, styles.get(each.mem_id, {})) for each in _ancestors(node))
        for in_outlook in (False, True):
            pieces = _seen(node, styles, {}, 0, in_outlook)
            # A button's white letters stand on its own colour. Those beside dark ones stand on the page.
            has_dark = any(text.strip() and not is_white for text, is_white in pieces)
            seen = "".join(text for text, is_white in pieces if not (is_white and has_dark))
            seen = " ".join((seen[::-1] if is_turned else seen).split())
            if seen and seen.replace(" ", "") != whole:
                shown[(node.attributes["href"] or "").strip(), whole].append(seen)
    return {key: list(dict.fromkeys(texts)) for key, texts in shown.items()}


def _may_turn(tree: LexborHTMLParser) -> bool:
    """Rule out a page in which nothing `_is_turned`."""
    sheets = [node.text() for node in tree.css("style")] + [node.attributes["style"] for node in tree.css("[style]")]
    return tree.css_first("bdo") is not None or any(_MAY_OVERRIDE.search(sheet or "") for sheet in sheets)


def _is_in_pieces(anchor: LexborNode) -> bool:
    return sum(node.is_text_node and bool(node.text().strip()) for node in anchor.traverse(include_text=True)) > 1


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    for _ in range(_DEEPEST):
        if node.parent is None or not node.parent.is_element_node:
            return
        yield (node := node.parent)


def _styles(tree: LexborHTMLParser) -> dict[int, Style]:
    """Apply each declaration in the order of the cascade."""
    declared: dict[tuple[bool, str, str], tuple[int, str]] = {}
    for sheet in tree.css("style"):
        with suppress(ValueError, RecursionError):  # tinycss2 gives up on endless numbers and brackets.
            for selector, content in _rules(sheet.text()):
                for is_important, name, value in _declarations(content):
                    declared.pop((is_important, selector, name), None)
                    declared[is_important, selector, name] = _specificity(selector), value
    styles: defaultdict[int, Style] = defaultdict(dict)
    inline = [(node.mem_id, _declarations(node.attributes["style"] or "")) for node in tree.css("[style]")]
    matches = lru_cache(maxsize=1)(partial(_matches, tree))  # A rule's declarations follow one another.
    for wanted in (False, True):
        for (is_important, selector, name), (_, value) in sorted(declared.items(), key=lambda each: each[1][0]):
            for key in matches(selector) if is_important == wanted else ():
                styles[key][name] = value
        for key, declarations in inline:
            styles[key].update((name, value) for is_important, name, value in declarations if is_important == wanted)
    return styles


def _matches(tree: LexborHTMLParser, selector: str) -> list[int]:
    try:
        return [node.mem_id for node in tree.css(selector)]
    except SelectolaxError:
        return []


def _rules(sheet: str) -> Iterator[tuple[str, Any]]:
    rules = tinycss2.parse_stylesheet(sheet)
    for rule in rules:  # It grows by the rules that hold for every screen.
        if rule.type == "qualified-rule":
            for is_comma, tokens in groupby(rule.prelude, lambda token: token == ","):
                yield from () if is_comma else [(tinycss2.serialize(tokens).strip(), rule.content)]
        elif rule.type == "at-rule" and rule.content and _EVERY_SCREEN.fullmatch(tinycss2.serialize(rule.prelude)):
            rules += tinycss2.parse_rule_list(rule.content)


def _declarations(content: Any) -> list[tuple[bool, str, str]]:
    try:
        return [
            (each.important, each.lower_name, tinycss2.serialize(each.value).strip().lower())
            for each in tinycss2.parse_blocks_contents(content, skip_comments=True)
            if each.type == "declaration" and _TELLING.fullmatch(each.lower_name)
        ]
    except (ValueError, RecursionError):
        return []


def _specificity(selector: str) -> int:
    classes, types = re.findall(r"[.\[:]", selector), re.findall(r"(?:^|[\s>+~])\w", selector)
    return selector.count("#") * 10_000 + len(classes) * 100 + len(types)


def _seen(
    node: LexborNode, styles: dict[int, Style], outer: Style, depth: int, in_outlook: bool
) -> list[tuple[str, bool]]:
    """Return the pieces of text that are shown, and for each whether it is white."""
    own = {"color": (node.attributes.get("color") or "").lower()} if node.tag == "font" else {}
    own |= styles.get(node.mem_id, {})
    if depth and (_is_hidden(node, own) or (in_outlook and own.get("mso-hide") == "all")):
        return []
    if "font" in own:
        own["font-size"] = next(iter(re.findall(r"(?<!\S)(?:0|[\d.]+[a-z%]+)(?![^\s/])", own["font"])), "")
    if _is_zero(outer.get("font-size")) and _RELATIVE.fullmatch(own.get("font-size", "")):
        del own["font-size"]
    style = outer | {name: own[name] for name in ("font-size", "color", "visibility") if own.get(name)}
    is_clear = style.get("visibility") in ("hidden", "collapse") or _UNSEEN_COLOUR.fullmatch(style.get("color", ""))
    pieces = []
    for child in node.iter(include_text=True):
        if child.is_element_node and depth < _DEEPEST:
            pieces += _seen(child, styles, style, depth + 1, in_outlook)
        elif not (child.is_comment_node or is_clear or _is_zero(style.get("font-size"))):
            pieces.append((child.text(), bool(_WHITE.fullmatch(style.get("color", "")))))
    return [(text[::-1], is_white) for text, is_white in reversed(pieces)] if _is_turned(node, own) else pieces


def _is_hidden(node: LexborNode, style: Style) -> bool:
    if style.get("display", "none" if "hidden" in node.attributes or node.tag in _UNSHOWN else "") == "none":
        return True
    is_cut = any(style.get(name) in ("hidden", "clip") for name in ("overflow", "overflow-x", "overflow-y"))
    if is_cut and any(_is_zero(style.get(name)) for name in ("width", "height", "max-width", "max-height")):
        return True
    is_away = style.get("position") in ("absolute", "fixed") and (
        "clip" in style or any(_FAR.match(style.get(name, "")) for name in ("left", "top"))
    )
    is_shrunk = re.search(r"scale[xy]?\(\s*0\s*[,)]", style.get("transform", ""))
    return is_away or _is_zero(style.get("opacity")) or bool(is_shrunk or _FAR.match(style.get("text-indent", "")))


def _is_zero(value: str | None) -> bool:
    return bool(value and value[0] in ".01" and _ZERO.fullmatch(value))


def _is_turned(node: LexborNode, style: Style) -> bool:
    is_forced = node.tag == "bdo" or "override" in style.get("unicode-bidi", "")
    return is_forced and (style.get("direction") or node.attributes.get("dir") or "").lower() == "rtl"
