"""What a link in HTML really shows: without what its styles hide, and turned round where they turn it."""

import re
from collections import defaultdict
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from linksift.model import Link
from linksift.model.link import whole_text
from linksift.model.text import Text

Style = dict[str, str]

_TELLING = re.compile(
    r"display|visibility|opacity|font(?:-size)?|color|(?:max-)?(?:width|height)|overflow|position|left|top|text-indent"
    r"|clip|mso-hide|direction|unicode-bidi"
)
_ZERO = re.compile(r"0*\.?0*[a-z%]*(?<=[0a-z%])(?<!auto)|(?:1|0?\.\d+)p[xt]|0?\.0\d*(?:r?em)?")
_FAR = re.compile(r"-\d{3,}")
_UNSEEN_COLOUR = re.compile(r"transparent|(?:rgb|hsl)a?\(.*[,/]\s*0\s*\)")
_WHITE = re.compile(r"white|#fff|#ffffff|rgb\(\s*255\W+255\W+255\s*\)")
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
    if not re.search(rb"(?i)style|hidden|<bdo|<font", utf8):
        return {}
    tree = LexborHTMLParser(utf8.decode("utf-8", "replace"))
    # Only a text with a dot in it can show an address.
    anchors = [node for node in tree.css("a[href]") if re.search("[.。．]", node.text())]
    styles = _styles(tree) if anchors else {}
    tree.strip_tags(["script", "style"])
    shown = defaultdict(list)
    for node in anchors:
        whole, seen = "".join(node.text().split()), _seen(node, styles, {}, 0)
        around = node.parent and _is_turned(node.parent, styles.get(node.parent.mem_id, {}))
        seen = " ".join((seen[::-1] if around else seen).split())
        if seen and seen.replace(" ", "") != whole:
            shown[(node.attributes["href"] or "").strip(), whole].append(seen)
    return shown


def _styles(tree: LexborHTMLParser) -> dict[int, Style]:
    """A later rule wins here, whatever its selector, unless an earlier one is important."""
    styles: defaultdict[int, Style] = defaultdict(dict)
    important: defaultdict[int, Style] = defaultdict(dict)

    def apply(nodes: list[LexborNode], content: Any) -> None:
        for each in tinycss2.parse_blocks_contents(content, skip_comments=True) if nodes else ():
            if each.type == "declaration" and _TELLING.fullmatch(each.lower_name):
                value = tinycss2.serialize(each.value).strip().lower()
                for node in nodes:
                    (important if each.important else styles)[node.mem_id][each.lower_name] = value

    for sheet in tree.css("style"):
        rules = tinycss2.parse_stylesheet(sheet.text())
        for rule in rules:  # It grows by the rules that hold for every screen.
            if rule.type == "qualified-rule":
                try:
                    apply(tree.css(tinycss2.serialize(rule.prelude)), rule.content)
                except SelectolaxError:
                    continue
            elif (
                rule.type == "at-rule"
                and rule.content
                and re.fullmatch(r"\s*(?:only )?(?:screen|all)\s*", tinycss2.serialize(rule.prelude))
            ):
                rules += tinycss2.parse_rule_list(rule.content)
    for node in tree.css("[style]"):
        apply([node], node.attributes["style"] or "")
    return {key: styles[key] | important[key] for key in {*styles, *important}}


def _seen(node: LexborNode, styles: dict[int, Style], outer: Style, depth: int) -> str:
    own = {"color": (node.attributes.get("color") or "").lower()} if node.tag == "font" else {}
    own |= styles.get(node.mem_id, {})
    if depth and _is_hidden(node, own):
        return ""
    if "font" in own:
        own["font-size"] = next(iter(re.findall(r"(?<!\S)(?:0|[\d.]+[a-z%]+)(?![^\s/])", own["font"])), "")
    style = outer | {name: own[name] for name in ("font-size", "color", "visibility") if own.get(name)}
    # A button's white letters stand on its own colour. White ones within a link of another colour stand on the page.
    is_white = _WHITE.fullmatch(style.get("color", "")) and style.get("link") == "dark"
    style.setdefault(
        "link", "white" if _WHITE.fullmatch(style.get("color", "")) or not node.text(deep=False).strip() else "dark"
    )
    is_clear = style.get("visibility") == "hidden" or _UNSEEN_COLOUR.fullmatch(style.get("color", ""))
    is_unseen = is_white or is_clear or _is_zero(style.get("font-size"))
    pieces = [
        (_seen(child, styles, style, depth + 1) if depth < _DEEPEST else child.text())
        if child.is_element_node
        else (child.text_content or "") * (child.is_text_node and not is_unseen)
        for child in node.iter(include_text=True)
    ]
    return "".join(pieces)[::-1] if _is_turned(node, own) else "".join(pieces)


def _is_hidden(node: LexborNode, style: Style) -> bool:
    if style.get("display", "none" if "hidden" in node.attributes else "") == "none" or style.get("mso-hide") == "all":
        return True
    is_cut = style.get("overflow") in ("hidden", "clip")
    if is_cut and any(_is_zero(style.get(name)) for name in ("width", "height", "max-width", "max-height")):
        return True
    is_away = style.get("position") in ("absolute", "fixed") and (
        "clip" in style or any(_FAR.match(style.get(name, "")) for name in ("left", "top"))
    )
    return is_away or _is_zero(style.get("opacity")) or bool(_FAR.match(style.get("text-indent", "")))


def _is_zero(value: str | None) -> bool:
    return bool(value and value[0] in ".01" and _ZERO.fullmatch(value))


def _is_turned(node: LexborNode, style: Style) -> bool:
    is_forced = node.tag == "bdo" or "override" in style.get("unicode-bidi", "")
    return is_forced and (style.get("direction") or node.attributes.get("dir") or "").lower() == "rtl"
