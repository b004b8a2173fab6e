"""Word's field instructions, such as `HYPERLINK "url" \\l "fragment"`, as .docx and RTF both hold them."""

import re

from linksift import lazy
from linksift.model import Kind

_KINDS = {
    "HYPERLINK": Kind.NAVIGATION,
    "INCLUDEPICTURE": Kind.IMAGE,
    "IMPORT": Kind.IMAGE,
    "INCLUDETEXT": Kind.OBJECT,
    "INCLUDE": Kind.OBJECT,
}
_SWITCHES_WITH_ARGUMENT = frozenset("lotcx*#@")
_WORD = lazy.regex(
    r"""\\(?P<switch>[^\s\\])
      | ["“](?P<quoted>(?:\\[\\"](?!\s*+$)|\\\\|[^"”])*+)["”]?
      | (?P<bare>[^\s"“]+)""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r'\\([\\"])')


def parse_field(instruction: str) -> tuple[str, Kind] | None:
    """Return the address that a field points at and its kind.

    None is for other fields, and for a jump to a bookmark of the same document, which has no address.
    """
    words = _WORD.finditer(instruction)
    name = next(words, None)
    kind = _KINDS.get(name[0].upper()) if name else None
    if kind is None:
        return None
    arguments: dict[str, str] = {}  # By switch; the address has none.
    switch = ""
    for word in words:
        if letter := word["switch"]:
            switch = letter.lower() if letter.lower() in _SWITCHES_WITH_ARGUMENT else ""
        else:
            arguments.setdefault(switch, _ESCAPE.sub(r"\1", word["quoted"] or word["bare"] or "").strip())
            switch = ""
    address, fragment = arguments.get(""), arguments.get("l")
    if not address or address.startswith("#"):
        return None
    return (f"{address.partition('#')[0]}#{fragment}" if fragment else address), kind
