"""Find the links that stand for other URLs than they spell, by their placeholders and by the code around them."""

from collections.abc import Sequence

from linksift import lazy
from linksift.errors import RewriteError
from linksift.model.link import REFERENCE, Link, escape_for, info_of, span_of, text_of, whole_text
from linksift.model.text import Excerpt
from linksift.native import search
from linksift.native.classes import DIGITS, LETTERS, class_table
from linksift.urls.placeholders import has_placeholder, has_variable, placeholder_follows, string_goes_on

_DATA = ("json", "jsonl", "xml")
_NAMED_AS_URL = lazy.pattern(r"(?i)(?:ur[il]|href|src|link|loc|image|homepage|website)s?\W*+(?:\d++\])?$")
_WITH_FULL_STOP = "https://example.com/a."
_ENDS_PLAINLY = (b")", b" ", b"\n", b">")
UNMARKED, HEX = 1, 2
_CLASSES = class_table({UNMARKED: LETTERS + DIGITS + b"/:.?&=-_+~,;", HEX: DIGITS + b"ABCDEFabcdef"})


def is_template(link: Link) -> bool:
    """Tell whether a link has a placeholder, or is only the beginning of a URL."""
    is_plain = _is_plain(link.raw)
    if not is_plain and has_placeholder(link.raw):
        return True
    return (_is_cut(link) or (not is_plain and has_variable(link.raw))) and not has_marked_end(link)


def _is_plain(written: str) -> bool:
    """Rule out the URLs that have none of the marks with which placeholders and variables are written."""
    data = written.encode("utf-8", "replace")
    size = len(data)
    at = 0
    while (at := search.skip(data, at, size, _CLASSES, UNMARKED)) < size:
        if not _is_plain_escape(data, at):
            return False
        at += len(b"%20")
    return search.find_pair(data, 0, size, ord("/"), ord(":"), ord(":")) == size


def _is_plain_escape(data: bytes, at: int) -> bool:
    """`%7B` is a brace, and `%02d` a format field."""
    end = at + len(b"%20")
    if data[at] != ord("%") or search.skip(data, at + 1, end, _CLASSES, HEX) < end:
        return False
    return not (search.starts_with(data, at, end, b"%7b") or search.starts_with(data, at, end, b"%0"))


def _is_cut(link: Link) -> bool:
    data, end = text_of(link).utf8, span_of(link)[1]
    if search.byte_at(data, end, len(data)) > ord(" ") and (
        placeholder_follows(data, end) or string_goes_on(data, end)
    ):
        return True
    # Markdown takes `<name>` and `*|NAME|*` for markup, and ends the link's own text before them.
    document = whole_text(link).utf8
    return document is not data and placeholder_follows(document, span_in_document(link)[1])


def templates_among(links: Sequence[Link]) -> list[Link]:
    """Return the links of one document that only their place shows to be templates. Most are ruled out quickly."""
    info = info_of(links[0])
    if info is None or info.format in ("html", "asciidoc"):
        return []
    return [
        link
        for link in links
        if not (link.attribute and text_of(link).utf8.startswith(_ENDS_PLAINLY, span_of(link)[1]))
        and link.attribute != REFERENCE
        and is_template(link)
    ]


def has_marked_end(link: Link) -> bool:
    """Tell whether the format says where the link ends. Where that is a guess, no URL can end in a full stop."""
    info = info_of(link)
    if link.attribute == REFERENCE:
        return True
    if info and info.format in _DATA and not link.attribute and not _NAMED_AS_URL.search(link.part):
        return False  # A value in data may be a message or a row that only begins with a URL.
    try:
        written = escape_for(link, _WITH_FULL_STOP)
    except RewriteError:
        return False
    return "/a." in written and not written.endswith("[]")  # AsciiDoc would turn a bare URL into a macro.


class MarkedEnds:
    """`has_marked_end` for many links. It depends only on a link's role and place, which neighbours mostly share."""

    def __init__(self) -> None:
        self._place: object = None
        self._by_role: dict[object, bool] = {}

    def is_marked(self, link: Link) -> bool:
        """Tell whether the format says where the link ends."""
        if link._place is not self._place:
            self._place, self._by_role = link._place, {}
        if link._role not in self._by_role:
            self._by_role[link._role] = has_marked_end(link)
        return self._by_role[link._role]


def span_in_document(link: Link) -> tuple[int, int]:
    """Return where a link is written in the UTF-8 of its `whole_text`."""
    text = text_of(link)
    start, end = span_of(link)
    while isinstance(text, Excerpt):
        start, end = text.outer_start(start), text.outer_end(end)
        text = text.parent
    return start, end
