"""The values of CSS declarations, as tinycss2 has them."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from linksift.urls.resolver import parse_url
from linksift.weighing.markup import IMAGE_TYPES

_DEEPEST_VARIABLE = 5
_MOST_TOKENS = 500
_LENGTHS_AND_COLOURS = ("hash", "dimension", "percentage", "whitespace")


class Value(NamedTuple):
    """Its tokens, and the address of the sheet that holds it."""

    tokens: list[Any]
    base: str

    def may_matter(self, name: str) -> bool:
        """Tell whether a custom property could give an image, a font or a `display`."""
        return "font" in name or any(token.type not in _LENGTHS_AND_COLOURS for token in self.tokens)

    def with_variables(self, variables: Mapping[str, "Value"], depth: int = 0) -> "Value":
        """Return it with each `var()` replaced."""
        tokens: list[Any] = []
        for token in self.tokens:
            if token.type != "function" or token.lower_name != "var":
                tokens.append(token)
            elif depth < _DEEPEST_VARIABLE and len(tokens) < _MOST_TOKENS:
                name, *fallback = split(token.arguments)
                rest = token.arguments[token.arguments.index(",") + 1 :] if fallback else []
                inner = variables.get(name[0].serialize() if name else "") or Value(rest, self.base)
                tokens += inner.with_variables(variables, depth + 1).tokens
        return Value(tokens, self.base)


def split(tokens: list[Any]) -> list[list[Any]]:
    """Return the tokens between commas, without white space."""
    groups: list[list[Any]] = [[]]
    for token in tokens:
        if token == ",":
            groups.append([])
        elif token.type not in ("whitespace", "comment"):
            groups[-1].append(token)
    return groups


def words_of(value: Value) -> list[str]:
    """Return each token as it is written, in lower case."""
    return [token.serialize().lower() for group in split(value.tokens) for token in group]


def image_urls(value: Value, *, strings: bool = False) -> Iterator[str]:
    """Yield each `url()`, and one choice of each `image-set()`. With `strings`, a string is an address too."""
    for token in value.tokens:
        name = token.lower_name if token.type == "function" else ""
        if token.type == "url" or (strings and token.type == "string"):
            if token.value.strip()[:1] not in ("", "#") and (url := parse_url(token.value, value.base)):
                yield url.partition("#")[0]
        elif name == "url":
            yield from image_urls(Value(token.arguments, value.base), strings=True)
        elif name.endswith("image-set"):
            choices = [choice for choice in split(token.arguments) if choice and _is_known_type(choice)]
            for choice in sorted(choices, key=_unsharpness)[:1]:
                yield from image_urls(Value(choice[:1], value.base), strings=True)


def _is_known_type(choice: list[Any]) -> bool:
    types = [each for token in choice if getattr(token, "lower_name", "") == "type" for each in token.arguments]
    return all(IMAGE_TYPES.match(each.value) for each in types if each.type == "string")


def _unsharpness(choice: list[Any]) -> tuple[bool, float]:
    density = next((token.value for token in choice if token.type == "dimension"), 1)
    return density < 1, abs(density - 1)
