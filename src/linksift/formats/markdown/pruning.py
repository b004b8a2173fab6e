"""Blank the blocks that can hold no link. The parser's events cost more than all the rest of reading Markdown."""

from linksift import lazy
from linksift.native import search
from linksift.native.classes import class_table

LINE_BREAK = 1
_CLASSES = class_table({LINE_BREAK: b"\r\n"})
_BLANKS = b" " * 1024
# Unlike other blocks of HTML, these go on past a blank line.
_ENDLESS_HTML = lazy.pattern(rb"(?i)<(?:script|pre|style|textarea|\?|!(?!--)|!--(?![^<]*-->))")


def without_linkless_blocks(source: bytes) -> bytes:
    """Return CommonMark with the same links at the same offsets, but not the same headings or code.

    A block is what stands between blank lines. One goes only if the next is not indented, and so begins anew anyway.
    """
    pieces: list[bytes] = []
    size = len(source)
    start = copied = 0
    while start < size:
        end = search.find_pair(source, start, size, ord("\n"), ord("\n"), ord("\r"))
        following = search.skip(source, end, size, _CLASSES, LINE_BREAK)
        if not _may_matter(source, start, end):
            if following == size or search.byte_at(source, following, size) > ord(" "):
                pieces.append(search.cut(source, copied, start))
                pieces.append(
                    search.cut(_BLANKS, 0, end - start) if end - start < len(_BLANKS) else b" " * (end - start)
                )
                copied = end
        elif search.find(source, start, end, ord("<")) < end and _ENDLESS_HTML.search(source, start, end):
            break
        start = following
    if not copied:
        return source
    pieces.append(search.cut(source, copied, size))
    return b"".join(pieces)


def may_hold_url(source: bytes, at: int, end: int) -> bool:
    """Tell whether prose has a colon before more, `www.`, or an escape that may stand for either."""
    while (at := search.find4(source, at, end, ord(":"), ord("."), ord("&"), ord("&"))) < end:
        mark, following = search.byte_at(source, at, end), search.byte_at(source, at + 1, end)
        if mark == ord("&") or (mark == ord(":") and following > ord(" ")):
            return True
        if mark == ord(".") and (
            search.starts_with(source, at - 3, end, b"www") or search.byte_at(source, at - 1, end) == ord("\\")
        ):
            return True
        at += 1
    return False


def _may_matter(source: bytes, start: int, end: int) -> bool:
    """Tell whether a block has a sign of a link, a tag, a formula, a role or a fence."""
    at = start
    while (at := search.find6(source, at, end, ord("["), ord("<"), ord("$"), ord("{"), ord("`"), ord("~"))) < end:
        mark = search.byte_at(source, at, end)
        if mark != ord("`") and mark != ord("~"):
            return True
        if search.byte_at(source, at + 1, end) == mark and search.byte_at(source, at + 2, end) == mark:
            return True
        at += 1
    return may_hold_url(source, start, end)
