"""The images and fonts that style sheets make a browser load: only those of the rules that reach what is shown."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from linksift.model import Kind
from linksift.weighing.fonts import USUAL_FONTS, Font, Fonts, font_after
from linksift.weighing.markup import Wanted
from linksift.weighing.values import Value, image_urls, words_of
from linksift.weighing.viewport import media_matches

# Each property that matters here, by the one that it sets.
_PROPERTIES = {
    **{name: name for name in ("display", "content", "cursor", "font-family", "font-weight", "font-style")},
    **dict.fromkeys(("background", "background-image"), "background"),
    **dict.fromkeys(("list-style", "list-style-image"), "list-style"),
    **dict.fromkeys(("border-image", "border-image-source"), "border-image"),
    **dict.fromkeys(("mask", "mask-image", "-webkit-mask", "-webkit-mask-image"), "mask"),
    "font": "font",
}
_WITH_IMAGES = ("background", "list-style", "border-image", "mask", "content", "cursor")
_NEVER_SHOWN = ("head", "script", "style", "template", "title", "datalist")
_PSEUDO_ELEMENT = re.compile(r"(?i)(?<!\\)::?(before|after)\s*$")
_PASSING_STATE = re.compile(r"(?i)(?<!\\):(?:focus-visible|focus-within|visited|target)\b")
_DEEPEST = 20


class _Setting(NamedTuple):
    """A declaration. Of two for one property, that with the higher `rank` wins."""

    rank: tuple[int, ...]
    value: Value


Style = dict[str, _Setting]


def parsed(text: str) -> list[Any]:
    """Return the rules of a style sheet."""
    return list(tinycss2.parse_stylesheet(text, skip_comments=True, skip_whitespace=True))


def imports_of(rules: list[Any], base: str) -> Iterator[tuple[str, bool]]:
    """Yield the address of each `@import`, and whether it applies to a screen."""
    for rule in rules:
        if rule.type == "qualified-rule":
            return
        if rule.type == "at-rule" and rule.lower_at_keyword == "import":
            tokens = [token for token in rule.prelude if token.type != "whitespace"]
            media = " ".join(re.sub(r"^(?:layer|supports)\b.*", "", token.serialize()) for token in tokens[1:])
            for url in image_urls(Value(tokens[:1], base), strings=True):
                yield url, media_matches(media)


class Cascade:
    """`add` each sheet that applies, in order, and then ask what is `wanted`."""

    def __init__(self, tree: LexborHTMLParser, base: str) -> None:
        self._tree = tree
        self._base = base
        self._fonts = Fonts()
        self._styles: defaultdict[tuple[int, str], Style] = defaultdict(dict)
        self._count = self._layers = 0

    def add(self, rules: Iterable[Any], base: str, selectors: tuple[str, ...] = (), depth: int = 0) -> None:
        """Take rules, or the contents of a rule for these `selectors`."""
        declarations = []
        for rule in rules if depth < _DEEPEST else ():
            if rule.type == "declaration" and (rule.lower_name in _PROPERTIES or rule.name.startswith("--")):
                declarations.append(rule)
            elif rule.type == "qualified-rule":
                self.add(_contents(rule), base, _selectors(rule.prelude, selectors), depth + 1)
            elif rule.type == "at-rule" and rule.lower_at_keyword == "font-face" and rule.content:
                self._fonts.add(_contents(rule), base)
            elif rule.type == "at-rule" and rule.content and _applies(rule):
                self._layers += rule.lower_at_keyword == "layer"
                self.add(_contents(rule), base, selectors, depth + 1)
                self._layers -= rule.lower_at_keyword == "layer"
        for selector in selectors if declarations else ():
            self._apply(selector, declarations, base)

    def wanted(self) -> Iterator[Wanted]:
        """Yield the images of the elements that are shown, and the fonts of their text."""
        for styled in self._tree.css("[style]"):
            rules = tinycss2.parse_blocks_contents(styled.attributes["style"] or "")
            self._set(
                [(styled.mem_id, "")], [each for each in rules if each.type == "declaration"], self._base, (1, 0, 0, 0)
            )
        waiting: list[tuple[LexborNode | None, Font, dict[str, Value]]] = [(self._tree.root, Font(), {})]
        while waiting:
            node, font, variables = waiting.pop()
            if node is None or node.tag in _NEVER_SHOWN:
                continue
            style, variables = self._computed(node, "", variables)
            if _is_hidden(style) or (_is_closed(node) and "display" not in style):
                continue
            font = font_after(font._replace(**USUAL_FONTS.get(node.tag or "", {})), font, style)
            yield from self._shown(style, font, node.text(deep=False) or _field_text(node))
            for pseudo in ("before", "after"):
                own, _ = self._computed(node, pseudo, variables)
                if "content" in own and words_of(own["content"]) not in (["none"], ["normal"]) and not _is_hidden(own):
                    text = "".join(token.value for token in own["content"].tokens if token.type == "string")
                    yield from self._shown(own, font_after(font, font, own), text)
            waiting += [(child, font, variables) for child in reversed(list(node.iter())) if child.is_element_node]
        yield from (Wanted(url, Kind.FONT) for url in self._fonts.urls())

    def _shown(self, style: dict[str, Value], font: Font, text: str) -> Iterator[Wanted]:
        self._fonts.use(font, text)
        for name in _WITH_IMAGES:
            yield from (Wanted(url, Kind.IMAGE) for url in (image_urls(style[name]) if name in style else ()))

    def _computed(
        self, node: LexborNode, pseudo: str, variables: dict[str, Value]
    ) -> tuple[dict[str, Value], dict[str, Value]]:
        """Return an element's values in the order of their ranks, and the custom properties that it hands down."""
        settings = sorted(self._styles.get((node.mem_id, pseudo), {}).items(), key=lambda item: item[1].rank)
        if own := {name: each.value for name, each in settings if name.startswith("--")}:
            variables = variables | own
        return {name: each.value.with_variables(variables) for name, each in settings if name[0] != "-"}, variables

    def _apply(self, selector: str, declarations: list[Any], base: str) -> None:
        pseudo = _PSEUDO_ELEMENT.search(selector)
        plain = selector[: pseudo.start()] if pseudo else selector
        try:
            nodes = self._tree.css(_PASSING_STATE.sub(":hover", plain + "*" * (plain[-1:] in " >+~")))
        except SelectolaxError:  # Nearly all such selectors are for a passing state, or a part of a control.
            return
        keys = [(node.mem_id, pseudo[1].lower() if pseudo else "") for node in nodes]
        self._set(keys, declarations, base, (-self._layers, *_specificity(plain)))

    def _set(self, keys: list[tuple[int, str]], declarations: list[Any], base: str, rank: tuple[int, ...]) -> None:
        for each in declarations:
            name = each.name if each.name.startswith("--") else _PROPERTIES.get(each.lower_name)
            self._count += 1
            setting = _Setting((each.important, *rank, self._count), Value(each.value, base))
            # Frameworks give every element dozens of custom properties that are numbers, or empty.
            if name and (name[0] != "-" or setting.value.may_matter(name)):
                for style in map(self._styles.__getitem__, keys):
                    if name not in style or style[name].rank < setting.rank:
                        style[name] = setting


def _contents(rule: Any) -> list[Any]:
    return list(tinycss2.parse_blocks_contents(rule.content, skip_comments=True, skip_whitespace=True))


def _applies(rule: Any) -> bool:
    name, condition = rule.lower_at_keyword, tinycss2.serialize(rule.prelude).strip()
    if name == "media":
        return media_matches(condition)
    return name in ("layer", "container") or (name == "supports" and not condition.lower().startswith("not"))


def _selectors(prelude: list[Any], outer: tuple[str, ...]) -> tuple[str, ...]:
    groups = [list(tokens) for is_comma, tokens in groupby(prelude, lambda token: token == ",") if not is_comma]
    selectors = [tinycss2.serialize(group).replace("/**/", "").strip() for group in groups]
    parent = f":is({', '.join(outer)})"[:2000]
    if outer:
        selectors = [each.replace("&", parent) if "&" in each else f"{parent} {each}" for each in selectors]
    return tuple(selectors)


def _specificity(selector: str) -> tuple[int, int, int]:
    plain = re.sub(r"\\.|:where\([^()]*\)|:(?:not|is|has)(?=\()|(?<=\[)[^\]]*", "", selector)
    return plain.count("#"), len(re.findall(r"[.\[:]", plain)), len(re.findall(r"(?<![^\s>+~(])[A-Za-z]", plain))


def _field_text(node: LexborNode) -> str:
    is_shown = node.tag == "input" and node.attributes.get("type") != "hidden"
    return (node.attributes.get("value") or node.attributes.get("placeholder") or "") if is_shown else ""


def _is_closed(node: LexborNode) -> bool:
    """Tell whether the browser's own sheet hides an element."""
    attributes, parent = node.attributes, node.parent
    if parent and parent.tag == "details" and node.tag != "summary" and "open" not in parent.attributes:
        return True
    return "hidden" in attributes or "popover" in attributes or (node.tag == "dialog" and "open" not in attributes)


def _is_hidden(style: dict[str, Value]) -> bool:
    return "display" in style and words_of(style["display"]) == ["none"]
