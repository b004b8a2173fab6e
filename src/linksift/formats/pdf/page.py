"""One open page: its text, its annotations, and on request where and how each character is printed."""

import ctypes
import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from linksift.formats.context import ReadContext
from linksift.formats.pdf.pdfium_api import Address, Handle, address_of, attached_file, pdfium, wide_string
from linksift.lazy import cached_property

BREAK_HYPHEN = "\ufffe"
"""PDFium's mark for a hyphen at the end of a line; it writes no line break after it."""

WORD = re.compile(rf"[^\s{BREAK_HYPHEN}]+{BREAK_HYPHEN}?")
_LINE = re.compile(rf"[^\s{BREAK_HYPHEN}][^\r\n{BREAK_HYPHEN}]*{BREAK_HYPHEN}?")
_LETTER_PER_LINE = re.compile(r"(?:\r\n[a-z]){4}\r")
_SURROGATE = re.compile(r"([\ud800-\udbff][\udc00-\udfff])|[\ud800-\udfff]")
_SUBSET_TAG = re.compile(rb"^[A-Z]{6}\+")
_PICTURES = (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM)
_RULES = (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE)
_MOST_UNDERSCORES = 200

Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in the page's own coordinates."""

Position = tuple[int, int]
"""A page's number, and an index in its text."""


class Glyph(NamedTuple):
    """A printed character. Coordinates are turned with its text, so that lines always run right and down."""

    left: float
    right: float
    baseline: float
    size: float
    style: tuple[bytes, int, int, int]
    """Font and colour."""


class Span(NamedTuple):
    """A word or a line: the characters `start:end` of a page."""

    page: "Page"
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.page.text[self.start : self.end]

    @property
    def first(self) -> Glyph:
        return self.page.glyph(self.start)

    @property
    def last(self) -> Glyph:
        return self.page.glyph(self.end - 1)

    def words(self) -> list["Span"]:
        """Split a line at its spaces."""
        return [Span(self.page, *word.span()) for word in WORD.finditer(self.page.text, self.start, self.end)]


class Page:
    """An index into `text` stands for a character of the page. `close` must follow."""

    def __init__(self, handle: Handle, number: int) -> None:
        self.handle = handle
        self.number = number
        self._characters = pdfium.FPDFText_LoadPage(handle)
        self._glyphs: dict[int, Glyph] = {}
        self.text = self._read_text()
        self._native: Sequence[int] = range(len(self.text))  # PDFium's index for each of ours.
        if _SURROGATE.search(self.text):
            self._join_surrogates()
        if _LETTER_PER_LINE.search(self.text):
            self._remove_false_breaks()
        if "/" in self.text or "@" in self.text:
            self._restore_underscores()

    def close(self) -> None:
        """Free the page. Its `text` and `number` stay."""
        pdfium.FPDFText_ClosePage(self._characters)
        pdfium.FPDF_ClosePage(self.handle)
        self._characters = self.handle = None

    def _read_text(self) -> str:
        count = max(pdfium.FPDFText_CountChars(self._characters), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        written = pdfium.FPDFText_GetText(self._characters, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * max(written, 0)].decode("utf-16le", "replace")
        if len(text) == count:
            return text
        # The fast call leaves out some characters, and joins surrogates.
        codes = (pdfium.FPDFText_GetUnicode(self._characters, index) for index in range(count))
        return "".join([self._character(code, index) for index, code in enumerate(codes)])

    def _character(self, code: int, index: int) -> str:
        if code == 2 and pdfium.FPDFText_IsHyphen(self._characters, index):
            return BREAK_HYPHEN
        return chr(code) if 0 < code <= 0x10FFFF else "\ufffd"

    def _join_surrogates(self) -> None:
        """PDFium counts a character beyond U+FFFF as two."""
        characters = list(self.text)
        for found in _SURROGATE.finditer(self.text):
            whole = found[0].encode("utf-16le", "surrogatepass").decode("utf-16le", "replace")
            characters[found.start() : found.end()] = (whole, "") if found[1] else ("\ufffd",)
        self._replace_text(characters)

    def _remove_false_breaks(self) -> None:
        """PDFium may take a page of narrow columns for vertical writing, and break the line after every letter."""
        characters = list(self.text)
        for found in re.finditer(r"(?<=.)\r\n(?=.)", self.text):
            before, after = self.glyph(found.start() - 1), self.glyph(found.end())
            gap = (after.left - before.right) / before.size
            if not _is_on_another_line(before, after) and -1 < gap < 2:
                characters[found.start() : found.end()] = (" " if gap > 0.15 else "", "")
        self._replace_text(characters)

    def _replace_text(self, characters: list[str]) -> None:
        """Take a character, or "", for each one of the text."""
        self._native = [index for index, character in zip(self._native, characters, strict=True) if character]
        self.text = "".join(characters)
        self._glyphs.clear()

    def _restore_underscores(self) -> None:
        """TeX's older fonts have no underscore: it draws a short rule in a gap, which reads as a space."""
        rules = (box for box in self._drawn(_RULES) if 2 < box[2] - box[0] < 9 and box[3] - box[1] < 1.2)
        for left, bottom, right, _ in islice(rules, _MOST_UNDERSCORES):
            nearest = pdfium.FPDFText_GetCharIndexAtPos(self._characters, left - 2.5, bottom + 2.5, 3, 3)
            before = bisect_right(self._native, nearest) - 1
            gap = before + 1
            if before < 0 or self.text[gap : gap + 1] not in (" ", "\r") or self.glyph(before).right > left + 1:
                continue
            if self.text[gap] == "\r" or gap + 1 == len(self.text) or abs(self.glyph(gap + 1).left - right) < 1.5:
                self.text = f"{self.text[:gap]}_{self.text[gap + 1 :]}"
                self._glyphs[gap] = self.glyph(before)._replace(left=left, right=right)

    @cached_property
    def lines(self) -> list[Span]:
        """The lines in the order that they were drawn, which nearly always is the order of reading."""
        spans = (Span(self, line.start(), line.start() + len(line[0].rstrip())) for line in _LINE.finditer(self.text))
        return [line for span in spans for line in _by_baseline(span)]

    def line_number(self, index: int) -> int:
        """Return which of `lines` holds a character."""
        return bisect_right(self.lines, index, key=lambda line: line.start) - 1

    def glyph(self, index: int) -> Glyph:
        """Return how a character is printed."""
        if index not in self._glyphs:
            self._glyphs[index] = self._measure(self._native[index])
        return self._glyphs[index]

    def is_guessed_space(self, index: int) -> bool:
        """Tell whether a space is only PDFium's reading of a gap."""
        return bool(pdfium.FPDFText_IsGenerated(self._characters, self._native[index]) == 1)

    def _measure(self, index: int) -> Glyph:
        matrix, box = pdfium.FS_MATRIX(), pdfium.FS_RECTF()
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetMatrix(self._characters, index, matrix)
        pdfium.FPDFText_GetLooseCharBox(self._characters, index, box)
        pdfium.FPDFText_GetCharOrigin(self._characters, index, x, y)
        scale = math.hypot(matrix.a, matrix.b) or 1
        cos, sin = matrix.a / scale, matrix.b / scale
        right = max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)
        size = abs(pdfium.FPDFText_GetFontSize(self._characters, index) * (matrix.d * cos - matrix.c * sin))
        if size < 2:  # A bitmap font has no size of its own.
            size = max(abs(box.top - box.bottom), 10 * size, 1)
        return Glyph(x.value * cos + y.value * sin, right, x.value * sin - y.value * cos, size, self._style(index))

    def _style(self, index: int) -> tuple[bytes, int, int, int]:
        name = ctypes.create_string_buffer(128)
        red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
        pdfium.FPDFText_GetFontInfo(self._characters, index, name, len(name), None)
        pdfium.FPDFText_GetFillColor(self._characters, index, red, green, blue, alpha)
        return _SUBSET_TAG.sub(b"", name.value), red.value, green.value, blue.value

    def characters_in(self, left: float, bottom: float, right: float, top: float) -> list[int]:
        """Return the indexes of the characters whose middle is in a rectangle of the page."""
        middles = self._middles
        level = middles[bisect_left(middles, (bottom,)) : bisect_left(middles, (top,))]
        return [index for _, x, index in level if left <= x <= right]

    @cached_property
    def _middles(self) -> list[tuple[float, float, int]]:
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        get_box, characters = pdfium.FPDFText_GetCharBox, self._characters
        return sorted(
            ((bottom.value + top.value) / 2, (left.value + right.value) / 2, index)
            for index, character in enumerate(self.text)
            if not character.isspace() and get_box(characters, self._native[index], left, right, bottom, top)
        )

    def is_blank(self) -> bool:
        """Tell whether nothing at all is drawn."""
        return not pdfium.FPDFPage_CountObjects(self.handle) > 0

    def is_mostly_picture(self) -> bool:
        """Tell whether pictures cover much of the page, as in a scan."""
        covered = sum((right - left) * (top - bottom) for left, bottom, right, top in self._drawn(_PICTURES))
        return bool(covered > pdfium.FPDF_GetPageWidthF(self.handle) * pdfium.FPDF_GetPageHeightF(self.handle) / 2)

    def _drawn(self, types: tuple[int, ...]) -> Iterator[Box]:
        """Yield the bounds of what is drawn on the page, of the given types."""
        left, bottom, right, top = (ctypes.c_float() for _ in range(4))
        for index in range(pdfium.FPDFPage_CountObjects(self.handle)):
            drawn = pdfium.FPDFPage_GetObject(self.handle, index)
            if pdfium.FPDFPageObj_GetType(drawn) in types:
                pdfium.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
                yield left.value, bottom.value, right.value, top.value


def _by_baseline(span: Span) -> Iterator[Span]:
    """Split what PDFium took for one line: after a short line it may write a space for the break."""
    start = span.start
    if _is_on_another_line(span.first, span.last):
        for word, following in pairwise(span.words()):
            if _is_on_another_line(word.last, following.first):
                yield span._replace(start=start, end=word.end)
                start = following.start
    yield span._replace(start=start)


def _is_on_another_line(one: Glyph, other: Glyph) -> bool:
    return abs(one.baseline - other.baseline) > 0.8 * max(one.size, other.size)


@dataclass(slots=True)
class LinkAnnotation:
    """A link annotation, and the characters under it."""

    address: Address
    page: int
    covered: list[int]
    text: str


@dataclass(slots=True)
class Annotations:
    """Those of one page. `comments` also has the values of form fields; each is a kind and a text."""

    link_annotations: list[LinkAnnotation] = field(default_factory=list)
    comments: list[tuple[str, str]] = field(default_factory=list)
    files: list[tuple[str, bytes]] = field(default_factory=list)


def annotations_of(document: Handle, form: Handle, page: Page, context: ReadContext) -> Annotations:
    """Read a page's annotations, and the actions that opening or closing it sets off."""
    found = Annotations()
    for event in (pdfium.FPDFPAGE_AACTION_OPEN, pdfium.FPDFPAGE_AACTION_CLOSE):
        if address := address_of(document, pdfium.FPDF_GetPageAAction(page.handle, event), context):
            context.spend(len(address.url))
            found.link_annotations.append(LinkAnnotation(address, page.number, [], ""))
    for index in range(pdfium.FPDFPage_GetAnnotCount(page.handle)):
        annotation = pdfium.FPDFPage_GetAnnot(page.handle, index)
        try:
            _add_contents(found, annotation, form, context)
            _add_link(found, annotation, document, page, context)
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)
    return found


def _add_contents(found: Annotations, annotation: Handle, form: Handle, context: ReadContext) -> None:
    subtype = pdfium.FPDFAnnot_GetSubtype(annotation)
    kind, text = "comment", ""
    if subtype == pdfium.FPDF_ANNOT_FILEATTACHMENT:
        found.files.append(attached_file(pdfium.FPDFAnnot_GetFileAttachment(annotation), context))
    if subtype == pdfium.FPDF_ANNOT_WIDGET:
        kind, text = "form field", wide_string(pdfium.FPDFAnnot_GetStringValue, annotation, b"V")
        text = text or wide_string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)
    elif subtype not in (pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_POPUP):  # A pop-up repeats its parent.
        text = wide_string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if text:
        context.spend(len(text))
        found.comments.append((kind, text))


def _add_link(found: Annotations, annotation: Handle, document: Handle, page: Page, context: ReadContext) -> None:
    link = pdfium.FPDFAnnot_GetLink(annotation)  # Null for other annotations, which then have no action.
    if address := address_of(document, pdfium.FPDFLink_GetAction(link), context):
        covered = sorted({index for box in _boxes(link) for index in page.characters_in(*box)})
        context.spend(len(address.url) + 8 * len(covered))  # Many annotations can share one string, or one text.
        found.link_annotations.append(LinkAnnotation(address, page.number, covered, text_at(page.text, covered)))


def _boxes(link: Handle) -> list[Box]:
    """Return the link's area: a box for each line if it has those, else its one rectangle."""
    corners = []
    quad, rectangle = pdfium.FS_QUADPOINTSF(), pdfium.FS_RECTF()
    for index in range(pdfium.FPDFLink_CountQuadPoints(link)):
        pdfium.FPDFLink_GetQuadPoints(link, index, quad)
        corners.append(([quad.x1, quad.x2, quad.x3, quad.x4], [quad.y1, quad.y2, quad.y3, quad.y4]))
    if not corners:
        pdfium.FPDFLink_GetAnnotRect(link, rectangle)
        corners.append(([rectangle.left, rectangle.right], [rectangle.bottom, rectangle.top]))
    return [(min(xs), min(ys), max(xs), max(ys)) for xs, ys in corners]


def text_at(text: str, indexes: list[int]) -> str:
    """Return the characters at ascending indexes, with a space wherever they are not neighbours."""
    runs = groupby(enumerate(indexes), key=lambda pair: pair[1] - pair[0])
    return " ".join("".join(text[index] for _, index in run) for _, run in runs).replace(BREAK_HYPHEN, "-")
