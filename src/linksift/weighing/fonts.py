"""Which files of `@font-face` rules a browser loads: those with the family, weight, slant and letters of some text.

https://drafts.csswg.org/css-fonts/#font-style-matching
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from linksift.weighing.values import Value, image_urls, split, words_of

_NORMAL, _BOLD = 400, 700
_WEIGHTS = {"normal": _NORMAL, "bold": _BOLD, "bolder": _BOLD, "lighter": 100}
_SLANTED = ("italic", "oblique")
_UNKNOWN_FORMAT = re.compile(r"(?i)embedded-opentype|format\(\W*svg|\.eot\b")

USUAL_FONTS: dict[str, dict[str, Any]] = {
    **{tag: {"weight": _BOLD} for tag in ("b", "strong", "th", "h1", "h2", "h3", "h4", "h5", "h6")},
    **{tag: {"is_italic": True} for tag in ("address", "cite", "dfn", "em", "i", "var")},
    **{tag: {"families": ()} for tag in ("button", "code", "input", "kbd", "pre", "samp", "select", "textarea")},
}
"""What the browser's own sheet gives an element."""


class Font(NamedTuple):
    """What text asks for."""

    families: tuple[str, ...] = ()
    weight: float = _NORMAL
    is_italic: bool = False


class _Face(NamedTuple):
    url: str
    weights: tuple[float, float]
    is_italic: bool
    ranges: list[range]


def font_after(font: Font, inherited: Font, style: dict[str, Value]) -> Font:
    """Return an element's font after its declarations, which come with the weakest first."""
    for name, value in style.items():
        words = words_of(value) if name.startswith("font") else []
        given = inherited if words in (["inherit"], ["unset"]) else _font_in(name, value, words) if words else None
        if given and name == "font":
            font = given
        elif given:
            field = {"font-family": "families", "font-weight": "weight", "font-style": "is_italic"}[name]
            font = font._replace(**{field: getattr(given, field)})
    return font


def _font_in(name: str, value: Value, words: list[str]) -> Font:
    first, *others = split(value.tokens)
    if name == "font":  # The families follow the size.
        sizes = [
            at for at, token in enumerate(first) if token.type in ("dimension", "percentage", "number", "function")
        ]
        first = first[sizes[-1] + 1 :] if sizes else first[-1:]
    families = tuple(map(_family, (first, *others)))
    return Font(families, (_weights_in(words) or [_NORMAL])[0], any(word in _SLANTED for word in words))


def _family(tokens: list[Any]) -> str:
    return " ".join(token.value for token in tokens if token.type in ("ident", "string")).lower()


def _weights_in(words: list[str]) -> list[float]:
    named = (_WEIGHTS.get(word) or word for word in words if word != "normal" or len(words) == 1)
    return [float(each) for each in named if re.fullmatch(r"\d{2,4}", str(each))]


class Fonts:
    """`add` each face, say what text would `use`, and then ask for the `urls`."""

    def __init__(self) -> None:
        self._faces: defaultdict[str, list[_Face]] = defaultdict(list)
        self._letters: defaultdict[Font, set[str]] = defaultdict(set)

    def add(self, declarations: list[Any], base: str) -> None:
        """Take the contents of a `@font-face`. Of its sources, the first in a known format counts."""
        values = {each.lower_name: Value(each.value, base) for each in declarations if each.type == "declaration"}
        family, sources, weight, slant, letters = (
            values.get(name, Value([], base))
            for name in ("font-family", "src", "font-weight", "font-style", "unicode-range")
        )
        known = (
            each for each in split(sources.tokens) if not _UNKNOWN_FORMAT.search(" ".join(words_of(Value(each, ""))))
        )
        url = next((url for each in known for url in image_urls(Value(each, base))), "")
        weights = _weights_in(words_of(weight)) or [_NORMAL]
        ranges = [range(token.start, token.end + 1) for token in letters.tokens if token.type == "unicode-range"]
        is_italic = any(word in _SLANTED for word in words_of(slant))
        face = _Face(url, (min(weights), max(weights)), is_italic, ranges or [range(0x110000)])
        self._faces[_family(family.tokens)].insert(0, face)

    def use(self, font: Font, text: str) -> None:
        """Take text that is shown."""
        if self._faces and text.strip():
            self._letters[font].update(" ".join(text.split()))

    def urls(self) -> Iterator[str]:
        """Yield the files. A family that has no face here is taken for one that the reader has."""
        for font, letters in self._letters.items():
            left = set(map(ord, letters))
            for family in font.families:
                if family not in self._faces:
                    break
                best = min((_misfit(face, font), face.weights) for face in self._faces[family])
                for face in self._faces[family]:
                    covered = {code for code in left if any(code in each for each in face.ranges)}
                    if covered and (_misfit(face, font), face.weights) == best:
                        left -= covered
                        yield from filter(None, [face.url])


def _misfit(face: _Face, font: Font) -> tuple[bool, bool, float]:
    nearest = min(max(font.weight, face.weights[0]), face.weights[1])
    if _NORMAL <= font.weight <= 500:
        return (
            face.is_italic != font.is_italic,
            nearest > 500,
            abs(nearest - font.weight) + 100 * (nearest < font.weight),
        )
    is_wrong_way = nearest < font.weight if font.weight > 500 else nearest > font.weight
    return face.is_italic != font.is_italic, is_wrong_way, abs(nearest - font.weight)
