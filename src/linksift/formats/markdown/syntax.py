"""The parser's dialect, and the few rules of Markdown that it applies without saying where."""

import re
from html.entities import html5

from pyromark import Markdown, Options

from linksift import lazy
from linksift.errors import FormatError
from linksift.model.text import Escaper, Excerpt, ExcerptBuilder, Text, is_utf8

_GFM = Markdown(
    options=Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_TASKLISTS
)

_RETURN = ord("\r")  # A search for a number is several times as fast as one for bytes.
_ESCAPE = lazy.pattern(rb"\\([!-/:-@\[-`{-~])|&(?:#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6})|([0-9A-Za-z]{1,32}));")


class _Lender:
    """`with PARSER as markdown` lends the parser. A panic, which `except Exception` would miss, is a `FormatError`."""

    def __enter__(self) -> Markdown:
        return _GFM

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, traceback: object) -> None:
        if kind is not None and kind.__name__ == "PanicException":
            raise FormatError(f"the Markdown parser gave up on this document ({error})") from None


PARSER = _Lender()


def parser_input(utf8: bytes, body_start: int) -> bytes:
    """Return what the parser reads correctly, with every byte at its own offset.

    Front matter is blanked, a lone CR becomes LF, and a NUL or an invalid byte becomes `?`.
    """
    source = b" " * (body_start - 1) + b"\n" + utf8[body_start:] if body_start else utf8
    if not is_utf8(source):
        source = source.decode("utf-8", "surrogateescape").encode("utf-8", "replace")
    if _RETURN in source:
        source = re.sub(rb"\r(?!\n)", b"\n", source)
    return source.replace(b"\0", b"?") if 0 in source else source


def label_key(label: str) -> str:
    """Return what two labels have in common when they match."""
    return " ".join(label.split()).casefold()


def unescaped(text: Text, start: int, end: int, escapers: tuple[Escaper, ...] = ()) -> Excerpt:
    """Return `text.utf8[start:end]` with its backslash escapes and character references decoded."""
    builder = ExcerptBuilder(text)
    for escape in _ESCAPE.finditer(text.utf8, start, end):
        builder.copy(start, escape.start())
        builder.replace(*escape.span(), _meaning(escape))
        start = escape.end()
    builder.copy(start, end)
    return builder.build(escapers)


def _meaning(escape: re.Match[bytes]) -> bytes:
    punctuation, decimal, hexadecimal, name = escape.groups()
    if punctuation:
        return punctuation
    if name:
        return html5.get(f"{name.decode()};", "").encode() or escape[0]
    code = int(decimal) if decimal else int(hexadecimal, 16)
    return (chr(code) if 0 < code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF else "\ufffd").encode()
