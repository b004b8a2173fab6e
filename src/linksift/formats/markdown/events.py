"""Walk the parser's events once, and sort the source into links, prose, raw HTML, code and headings."""

import re
from collections.abc import Iterable
from functools import partial
from html import escape, unescape
from typing import Any

from linksift import lazy
from linksift.formats.markdown.escaping import escape_html
from linksift.formats.markdown.formulas import Formulas
from linksift.formats.markdown.syntax import PARSER
from linksift.lazy import import_named
from linksift.model.text import Excerpt, ExcerptBuilder, Text
from linksift.native import search

# For each set of open emphases and tables, as bits, the characters that would end one.
_UNSAFE = ["".join([mark for bit, mark in enumerate("*_~|") if bits >> bit & 1]) for bits in range(16)]

# The parser's names as numbers, which compare much faster. Any other is 0.
TEXT, START, END, CODE, HTML, INLINE_HTML, FOOTNOTE = range(1, 8)
LINK, IMAGE, HEADING, CODE_BLOCK, TABLE, EMPHASIS, STRONG = range(8, 15)
_NUMBERS = {
    "Text": TEXT,
    "Start": START,
    "End": END,
    "Code": CODE,
    "Html": HTML,
    "InlineHtml": INLINE_HTML,
    "FootnoteReference": FOOTNOTE,
    "Link": LINK,
    "Image": IMAGE,
    "Heading": HEADING,
    "CodeBlock": CODE_BLOCK,
    "Table": TABLE,
    "Emphasis": EMPHASIS,
    "Strikethrough": EMPHASIS,
    "Strong": STRONG,
}

_NO_FORMULAS = Formulas(b"")
_LINK_BEGINNING = lazy.pattern(rb"://|www\.", re.IGNORECASE)
_MORE_LINK = lazy.pattern(rb"[-/._~*=?&#%+]{0,32}[0-9A-Za-z]")

_ENCLOSING = lazy.pattern(r"<(/?)(a|code|pre|script|style|textarea)(?=[\s/>])", re.IGNORECASE)
_HREF = lazy.pattern(r"\shref\s*=", re.IGNORECASE)
_UNQUOTED = lazy.pattern(r"""\s([\w:-]++)\s*+=\s*+[^"']""")
_ALT = lazy.pattern(r"""<img\s(?:.*?\s)?alt\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]*))""", re.IGNORECASE | re.DOTALL)


TextSpan = tuple[int, int, str]
"""A range of the source, and the characters that would end the markup around it."""


class HeadingNode:
    """A heading in Markdown's own syntax, and the text that it shows."""

    def __init__(self, level: int, text: str, start: int, end: int) -> None:
        self.level, self.text, self.start, self.end = level, text, start, end


class LinkNode:
    """A link or an image in Markdown's own syntax. `style` is the parser's word, such as `Inline` or `Autolink`."""

    def __init__(self, is_image: bool, tag: dict[str, str], start: int, end: int, unsafe: str) -> None:
        self.is_image = is_image
        self.style, self.label, self.destination = tag["link_type"], tag["id"], tag["dest_url"]
        self.start, self.end, self.text_end = start, end, 0
        self.unsafe = unsafe
        self.words: list[str] = []
        self.alt = ""

    @property
    def text(self) -> str:
        """What a reader sees: the words, else the `alt` of the first image within."""
        if len(self.words) == 1 and _is_collapsed(self.words[0]):
            return self.words[0]
        return " ".join("".join(self.words).split() or self.alt.split())


class EventWalker:
    """The links, prose, HTML, code, headings and footnote references of one document."""

    def __init__(self, text: Text, source: bytes) -> None:
        self.uses: list[LinkNode] = []
        self.prose = Prose(source)
        self.html = RawHtml(text, source)
        self.code: list[TextSpan] = []
        self.linked_code: list[TextSpan] = []
        self.headings: list[HeadingNode] = []
        self.footnotes: list[str] = []
        self._source = source
        self._open_uses: list[LinkNode] = []
        self._heading: list[str] | None = None
        self._in_code_block = False
        self._literal_emphases: list[bool] = []
        self._stars = self._underscores = self._tildes = self._tables = 0
        self._unsafe = ""
        self._reached = self._block_start = 0
        has_dollars = search.find_far(source, 0, len(source), ord("$")) < len(source)
        self.formulas = Formulas(source) if has_dollars else _NO_FORMULAS
        with PARSER as markdown:
            self._walk(markdown.events_with_range(source.decode()))
        if self.formulas.spans:
            self.uses = [use for use in self.uses if not self._is_in_formula(use)]

    def _is_in_formula(self, use: LinkNode) -> bool:
        return use.style == "Inline" and self.formulas.hold(use.start, use.end, use.destination)

    def _walk(self, events: Iterable[Any]) -> None:
        for event, span in events:
            start, end = span["start"], span["end"]
            if type(event) is dict:
                self._take(event, start, end)
            else:
                self._break(start, end)
                self._reached = end

    def _take(self, event: dict[str, Any], start: int, end: int) -> None:
        for name, value in event.items():  # It has one.
            kind = _NUMBERS.get(name, 0)
            if kind == TEXT:
                self._text(value, start, end)
            elif kind == START:
                self._start(value, start, end)
                end = start
            elif kind == END:
                self._end(value, start, end)
            else:
                self._other(kind, value, start, end)
        self._reached = end

    def _other(self, kind: int, value: Any, start: int, end: int) -> None:
        if kind == CODE:
            self._code(value, start, end)
        elif kind == HTML:
            self.html.add_line(value, start, end)
        elif kind == INLINE_HTML:
            self._inline_html(value, start, end)
        elif kind == FOOTNOTE:
            self.prose.close()
            self.footnotes.append(value)
        else:
            self._break(start, end)

    def _text(self, text: str, start: int, end: int) -> None:
        if self._in_code_block or start == end:
            return
        if not self._open_uses and not self.html.enclosing:
            self.prose.add(start, end, self._unsafe)
            if self.formulas is not _NO_FORMULAS and "$" in text:
                self.formulas.add(start, end, self._block_start)
            if self._heading is None:
                return
        elif not self._open_uses and self.html.enclosing in ("code", "pre"):
            self._add_code(start, end)
        self._show(text, start, end)

    def _show(self, text: str, start: int, end: int) -> None:
        use = self._open_uses[-1] if self._open_uses else None
        if use is not None:
            use.words.append(text)
        if self._heading is not None and not (use is not None and use.is_image):
            self._heading.append(text)
        self.html.add_text(text, start, end)

    def _break(self, start: int, end: int) -> None:
        self.prose.close()
        self._show("\n", start, end)

    def _code(self, code: str, start: int, end: int) -> None:
        self.prose.close()
        if not self._open_uses and self.html.enclosing != "a":
            self._add_code(start, end)
        else:
            self.linked_code.append((start, end, ""))
        self._show(code, start, end)

    def _add_code(self, start: int, end: int) -> None:
        if self.code and self.code[-1][1] == start:
            start = self.code.pop()[0]
        self.code.append((start, end, self._cell_mark()))

    def _inline_html(self, html: str, start: int, end: int) -> None:
        self.prose.close()
        self.html.add_inline(html, start, end, self._tables > 0)
        if self._open_uses:
            use = self._open_uses[-1]
            use.alt = use.alt or _alt_of(html)

    def _start(self, tag: Any, start: int, end: int) -> None:
        written = _name_of(tag) if type(tag) is dict else tag
        name = _NUMBERS.get(written, 0)
        if name >= EMPHASIS:
            self._start_emphasis(start, start + self._delimiter_length(name, start))
            return
        self.prose.close()
        if name in (LINK, IMAGE):
            use = LinkNode(name == IMAGE, tag[written], start, end, self._cell_mark())
            self._open_uses.append(use)
            self.uses.append(use)
            return
        self.html.close()
        self._block_start = start
        if name == HEADING:
            self._heading = []
        elif name == CODE_BLOCK:
            self._in_code_block = True
            self._add_code(start, end)
        elif name == TABLE:
            self._count_mark(ord("|"), 1)

    def _end(self, tag: Any, start: int, end: int) -> None:
        name = _NUMBERS.get(tag, 0) if type(tag) is str else 0
        if name >= EMPHASIS:
            self._end_emphasis(end - self._delimiter_length(name, start), end)
            return
        self.prose.close()
        if name in (LINK, IMAGE):
            use = self._open_uses.pop()
            use.text_end = self._reached
            if self._open_uses:
                outer = self._open_uses[-1]
                outer.alt = outer.alt or use.text
            return
        self.html.close()
        self._in_code_block = False
        if self._heading is not None:
            self.headings.append(HeadingNode(ord(tag["Heading"][1]) - ord("0"), "".join(self._heading), start, end))
            self._heading = None
        elif name == TABLE:
            self._count_mark(ord("|"), -1)

    def _delimiter_length(self, emphasis: int, start: int) -> int:
        return 2 if emphasis == STRONG or search.starts_exactly(self._source, start, start + 2, b"~~") else 1

    def _start_emphasis(self, start: int, end: int) -> None:
        literal = self.prose.opens_in_link(start, end)
        self._literal_emphases.append(literal)
        if not literal:
            self.prose.close()
            self._count_mark(self._source[start], 1)

    def _end_emphasis(self, start: int, end: int) -> None:
        if self._literal_emphases.pop():
            self.prose.add(start, end, self._unsafe)
            return
        self._count_mark(self._source[start], -1)
        if not self.prose.closes_in_link(start, end):
            self.prose.close()

    def _count_mark(self, mark: int, step: int) -> None:
        self._stars += step * (mark == ord("*"))
        self._underscores += step * (mark == ord("_"))
        self._tildes += step * (mark == ord("~"))
        self._tables += step * (mark == ord("|"))
        bits = (self._stars > 0) + 2 * (self._underscores > 0) + 4 * (self._tildes > 0) + 8 * (self._tables > 0)
        self._unsafe = _UNSAFE[bits]

    def _cell_mark(self) -> str:
        return "|" if self._tables > 0 else ""


def _is_collapsed(text: str) -> bool:
    """Tell whether a text is words of ASCII with single spaces between them."""
    previous = " "
    for character in text:
        if character < " " or character > "~" or character == previous == " ":
            return False
        previous = character
    return previous != " "


def _name_of(tag: dict[str, Any]) -> str:
    for name in tag:
        return name
    return ""


class Prose:
    """Joins the parser's pieces of text into stretches.

    The parser knows nothing of bare links and sees emphasis in `https://example.com/__init__.py`.
    Here, as on GitHub, a delimiter in the middle of a link is part of it.
    """

    def __init__(self, source: bytes) -> None:
        self.stretches: list[TextSpan] = []
        self._source = source
        self._start = self._end = self._examined = -1
        self._unsafe = ""
        self._in_link = False

    def add(self, start: int, end: int, unsafe: str) -> None:
        """Take a piece of text."""
        if self._start < 0:
            # The range of an escaped character leaves out its backslash.
            self._start = self._examined = start - (start > 0 and self._source[start - 1] == ord("\\"))
            self._unsafe = unsafe
            self._in_link = False
        self._end = end

    def opens_in_link(self, start: int, end: int) -> bool:
        """Tell whether an opening delimiter is part of a link. Words in other scripts follow one without a space."""
        return self._follows_link(start) and self._source[end : end + 1].isascii()

    def closes_in_link(self, start: int, end: int) -> bool:
        """Tell whether a closing delimiter is part of a link, although its emphasis began before that."""
        return self._follows_link(start) and bool(_MORE_LINK.match(self._source, end))

    def close(self) -> None:
        """End the stretch: something that is not text comes next."""
        if self._start >= 0:
            if self._may_hold_link():
                self.stretches.append((self._start, self._end, self._unsafe))
            self._start = -1

    def _may_hold_link(self) -> bool:
        """Every address has one of `:.@` with no space after it."""
        return search.find_joiner(self._source, self._start, self._end, ord(":"), ord("."), ord("@")) < self._end

    def _follows_link(self, start: int) -> bool:
        if self._start < 0:
            return False
        space = search.find_last(self._source, self._examined, start, ord(" "), ord(" "))
        word = max(space, self._examined)
        has_mark = search.find2(self._source, word, start, ord(":"), ord(".")) < start
        begun = has_mark and _LINK_BEGINNING.search(self._source, word, start) is not None
        self._in_link = begun or (self._in_link and space < 0)
        self._examined = start
        return self._in_link


class RawHtml:
    """Makes one excerpt for each block, so that a stray `<script>` in a sentence hides nothing further on."""

    def __init__(self, text: Text, source: bytes) -> None:
        self.excerpts: list[Excerpt] = []
        self.spans: list[tuple[int, int]] = []
        self.enclosing = ""
        """The open inline element, such as `a` or `code`, whose text is not prose."""
        self._text = text
        self._source = source
        self._builder: ExcerptBuilder | None = None
        self._unsafe: set[str] = set()

    def add_line(self, html: str, start: int, end: int) -> None:
        """Take a line of an HTML block."""
        if self._builder is None and _has_unquoted_url(html):
            self._unsafe.add("=")
        self._add(html, start, end)

    def add_inline(self, html: str, start: int, end: int, in_table: bool) -> None:
        """Take a tag or a comment within a paragraph."""
        self._add(html, start, end)
        self._unsafe.update("`", "|" if in_table else "", "=" if _has_unquoted_url(html) else "")
        if tag := _ENCLOSING.match(html):
            name = tag[2].lower()
            if tag[1]:
                self.enclosing = "" if name == self.enclosing else self.enclosing
            elif name != "a" or _HREF.search(html):  # `<a name="x">` is often left open.
                self.enclosing = self.enclosing or name

    def add_text(self, text: str, start: int, end: int) -> None:
        """Take what an inline `<a>` shows."""
        if self._builder is not None and self.enclosing == "a":
            self._builder.replace(start, end, escape(text, quote=False).encode())

    def close(self) -> None:
        """End the block."""
        if self._builder is not None:
            self.excerpts.append(self._builder.build((partial(escape_html, unsafe="".join(self._unsafe)),)))
            self._builder = None
            self._unsafe.clear()
            self.enclosing = ""

    def _add(self, html: str, start: int, end: int) -> None:
        self.spans.append((start, end))
        if self._builder is None:
            self._builder = ExcerptBuilder(self._text)
        builder = self._builder
        # The parser strips the marks of containers, so each of its lines is the end of a written one.
        for written, kept in zip(self._source[start:end].split(b"\n"), html.encode().split(b"\n"), strict=False):
            line_end = start + len(written)
            length = len(kept.rstrip(b"\r")) + written.endswith(b"\r")
            builder.copy(max(start, line_end - length), min(line_end + 1, end))
            start = line_end + 1


def _has_unquoted_url(html: str) -> bool:
    """HTML allows `=` in a value without quotes, but Markdown would no longer take the tag for one."""
    names = set(map(str.lower, _UNQUOTED.findall(html)))
    return bool(names) and any(role.attribute in names for role in import_named("formats.html.lookup").ROLES)


def _alt_of(tag: str) -> str:
    """Return the `alt` of an `<img>` tag, or ""."""
    found = _ALT.match(tag)
    return unescape("".join(found.groups(""))) if found else ""
