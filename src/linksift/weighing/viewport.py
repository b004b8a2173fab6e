"""What a browser chooses by its window, at one dot a pixel: media queries, and one candidate of a `srcset`."""

import operator
import re

from linksift.net.policy import VIEWPORT

_WIDTH, _HEIGHT = VIEWPORT
_NUMBERS = {"width": _WIDTH, "height": _HEIGHT, "resolution": 1, "pixel-ratio": 1, "aspect-ratio": _WIDTH / _HEIGHT}
_WORDS = {
    "orientation": "landscape",
    "prefers-color-scheme": "light",
    "scripting": "enabled",
    "display-mode": "browser",
    **dict.fromkeys(("prefers-reduced-motion", "prefers-reduced-data", "prefers-contrast"), "no-preference"),
    **dict.fromkeys(("hover", "any-hover"), "hover"),
    **dict.fromkeys(("pointer", "any-pointer"), "fine"),
}
_UNITS = {
    "": 1,
    "px": 1,
    "em": 16,
    "rem": 16,
    "vw": _WIDTH / 100,
    "vh": _HEIGHT / 100,
    "dppx": 1,
    "x": 1,
    "dpi": 1 / 96,
}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_NUMBER = r"(\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})"
_CANDIDATE = re.compile(r"[\s,]*+(?:(\S*[^\s,]),+(?!\S)|(\S++)\s*+([^,]*+))")
_DEEPEST = 10


def media_matches(queries: str | None) -> bool:
    """Tell whether a list of media queries holds. An empty one does."""
    return not (queries or "").strip() or any(map(_holds, (queries or "").lower().split(",")))


def chosen_candidate(srcset: str, sizes: str | None, src: str = "") -> str:
    """Return the smallest candidate that is sharp enough, or else the largest."""
    densities: dict[float, str] = {}
    by_width = False
    for found in _CANDIDATE.finditer(srcset):
        if descriptor := re.fullmatch(rf"{_NUMBER}([wx])(?:\s+\d+h)?", (found[3] or "1x").strip()):
            by_width |= descriptor[2] == "w"
            density = float(descriptor[1]) / (_slot_width(sizes or "") if descriptor[2] == "w" else 1)
            densities.setdefault(density, found[1] or found[2])
    if src and not by_width:
        densities.setdefault(1, src)
    sharp = [density for density in densities if density >= 1]
    return densities[min(sharp) if sharp else max(densities)] if densities else src


def _slot_width(sizes: str) -> float:
    for size in sizes.lower().split(","):
        condition, _, length = re.sub(r"calc\(([^()]*)\)\s*$", _summed, size).strip().rpartition(" ")
        if (width := _number(length)) and media_matches(condition):
            return width
    return _WIDTH


def _summed(found: re.Match[str]) -> str:
    terms = re.findall(r"(^|[-+] )\s*(\S+)", found[1].strip())
    return f"{max(0, sum((_number(term) or 0) * (-1 if sign == '- ' else 1) for sign, term in terms)):.2f}px"


def _holds(query: str) -> bool:
    for _ in range(_DEEPEST):
        query = re.sub(r"\(([^()]*)\)", lambda inner: " all " if _condition(inner[1]) else " none ", query)
    return _joined(query.split())


def _joined(words: list[str]) -> bool:
    if words[:1] == ["not"]:
        return not _joined([word for word in words if word != "not"])
    values = [word in ("all", "screen") for word in words if word not in ("and", "or", "only")]
    return any(values) if "or" in words else bool(values) and all(values)


def _condition(written: str) -> bool:
    if written.split()[:1] in (["all"], ["none"], ["not"]):
        return _joined(written.split())
    name, colon, value = (
        part.strip() for part in written.replace("-webkit-", "").replace("device-", "").partition(":")
    )
    if name in _WORDS:
        return value == _WORDS[name] or not (colon or _WORDS[name] == "no-preference")
    if colon:
        sign = {"min-": ">=", "max-": "<="}.get(name[:4], "=")
        name = f"{name if sign == '=' else name[4:]} {sign} {value}"
    parts = [part.strip() for part in re.split(r"([<>]=?|=)", name)]
    numbers = [number for part in parts[::2] if (number := _NUMBERS.get(part, _number(part))) is not None]
    pairs = zip(parts[1::2], numbers, numbers[1:], strict=False)
    return len(numbers) == len(parts[::2]) and all(_COMPARISONS[sign](a, b) for sign, a, b in pairs)


def _number(written: str) -> float | None:
    found = re.fullmatch(rf"{_NUMBER}([a-z]*)(?:\s*/\s*([1-9]\d{{0,8}}))?", written)
    return float(found[1]) * _UNITS[found[2]] / int(found[3] or 1) if found and found[2] in _UNITS else None
