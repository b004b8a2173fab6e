"""CSS escapes, read and written. https://drafts.csswg.org/css-syntax/#consume-escaped-code-point"""

import re

from linksift import lazy

_ESCAPE = lazy.pattern(r"\\(?:([0-9a-fA-F]{1,6})(?:\r\n|[\t\n\f\r ])?|(\r\n|[\n\f\r])|(.)|\Z)", re.DOTALL)


def unescape(written: str, in_string: bool) -> str:
    """Return what a string's content, an unquoted URL or a name stands for."""

    def character(escape: re.Match[str]) -> str:
        digits, line_break, literal = escape.groups()
        if digits:
            code = int(digits, 16)
            return "\ufffd" if code == 0 or code > 0x10FFFF or 0xD800 <= code <= 0xDFFF else chr(code)
        return literal or ("" if line_break or in_string else "\ufffd")

    return _ESCAPE.sub(character, written.replace("\0", "\ufffd"))


def _table(literal: str) -> dict[int, str]:
    # The angle brackets could end a <style> or a comment around the sheet.
    by_code = {code: f"\\{code:x} " for code in (*range(1, 0x20), 0x7F, ord("<"), ord(">"))}
    return {0: "%00", **by_code, **{ord(character): f"\\{character}" for character in literal}}


_DOUBLE_QUOTED, _SINGLE_QUOTED, _UNQUOTED = _table('\\"'), _table("\\'"), _table("\\\"'() ")


def escape_double_quoted(url: str) -> str:
    """Escape for `"..."`."""
    return _outside_comments(url.translate(_DOUBLE_QUOTED))


def escape_single_quoted(url: str) -> str:
    """Escape for `'...'`."""
    return _outside_comments(url.translate(_SINGLE_QUOTED))


def escape_unquoted(url: str) -> str:
    """Escape for `url(...)`."""
    return _outside_comments(url.translate(_UNQUOTED))


def _outside_comments(written: str) -> str:
    return written.replace("*/", "*\\/")


def escape_markup(written: str) -> str:
    """Escape CSS that may stand either in a CDATA section or among character references."""
    return written.replace("&", "\\26 ")
