"""OpenDocument: texts, spreadsheets, presentations and drawings, which share one vocabulary."""

import re
from collections import Counter

from linksift.errors import FormatError
from linksift.formats.archive import Archive
from linksift.formats.office.cells import LONGEST_SHEET_NAME, name_of
from linksift.formats.office.flow import Flow
from linksift.formats.office.formulas import Call, calls_in, has_call, uncomputed, write_cell
from linksift.formats.office.walking import Attributes, Walker, attribute, count, elements, walk
from linksift.formats.reading import Content, Reading
from linksift.model import Document, Kind

_CONTENT = "content.xml"
_MANIFEST = "META-INF/manifest.xml"
_META = "meta.xml"
_PROPERTIES = {"title", "subject", "creator", "description", "language", "keyword", "date", "generator"}

_PARAGRAPHS = frozenset({"p", "h"})
_CELLS = frozenset({"table-cell", "covered-table-cell"})
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_DESCRIPTIONS = frozenset({"svg:title", "svg:desc"})
# The elements of any other name that have an `xlink:href` link to objects.
_KINDS = {
    "image": Kind.IMAGE,
    "background-image": Kind.IMAGE,
    "fill-image": Kind.IMAGE,
    "list-level-style-image": Kind.IMAGE,
    "plugin": Kind.MEDIA,
    "sound": Kind.MEDIA,
    "audio": Kind.MEDIA,
    "floating-frame": Kind.FRAME,
    "font-face-uri": Kind.FONT,
    "form": Kind.FORM,
    "auto-reload": Kind.REDIRECT,
    "button": Kind.NAVIGATION,
    "event-listener": Kind.NAVIGATION,
    "area-rectangle": Kind.NAVIGATION,
    "area-circle": Kind.NAVIGATION,
    "area-polygon": Kind.NAVIGATION,
}
# What the places that stand apart from the running text are called.
_ASIDES = {"annotation": "comment", "notes": "notes", "master-page": "master page"}
_ASIDES |= {f"{edge}{page}": edge for edge in ("header", "footer") for page in ("", "-left", "-first")}
_NUMBER_CELL_END = b"</text:p></table:table-cell>"
_NUMBER_CELLS = re.compile(
    rb'(?:<table:table-cell(?: (?:table:style-name|office:[a-z-]+|calcext:value-type)="[^"<>]*")*+>'
    rb"<text:p>[-\d.,:%% ]*+%s)++" % _NUMBER_CELL_END
)
_INTERNAL = ("#", "vnd.sun.star.")


def read(content: Content, reading: Reading) -> Document:
    """Return the links of an .odt, .ods, .odp or .odg file, and of the documents that are embedded in it."""
    archive = Archive(content, reading)
    if _is_encrypted(archive, reading):
        raise FormatError("the document is encrypted with a password")
    if _CONTENT not in archive:
        raise FormatError(f"the file is corrupt: {_CONTENT} is missing")
    flow = Flow(reading)
    parts = {_CONTENT: "", "styles.xml": "", _META: "properties"}
    parts |= {name: name.rpartition("/")[0] for name, _ in archive.members if name.endswith(f"/{_CONTENT}")}
    meta: dict[str, str] = {}
    for member, part in parts.items():
        if member in archive:
            with reading.at(part).tolerating():
                _Body(archive, member, flow, part).read(reading)
                if member == _META:
                    meta = {name: text for name, _, text in elements(archive, member, _PROPERTIES) if text}
            flow.finish()
    document = reading.document("odf", flow.links)
    document.title, document.meta = meta.get("title", ""), meta
    return document


def _is_encrypted(archive: Archive, reading: Reading) -> bool:
    if _MANIFEST in archive:
        with reading.tolerating():
            return any(elements(archive, _MANIFEST, {"encryption-data"}))
    return False


def _address(href: str, *, is_hyperlink: bool = False) -> str:
    """Return where `href` leads outside the file, or "". The file counts as a folder, which `../` leaves."""
    href = href.strip()
    if href.startswith("../"):
        return href.removeprefix("../")
    is_stored = not is_hyperlink and ":" not in href and not href.startswith("/")
    return "" if is_stored or href.startswith(_INTERNAL) else href


def _without_numbers(xml: bytes) -> bytes:
    """A sieve that puts one empty cell for each run of numbers, which keeps the others in their columns."""
    empty = b'<table:table-cell table:number-columns-repeated="%d"/>'
    return _NUMBER_CELLS.sub(lambda run: empty % run[0].count(_NUMBER_CELL_END), xml)


class _Places:
    """Keeps track of where the text stands, and tells the flow."""

    def __init__(self, flow: Flow, part: str, member: str) -> None:
        self._flow = flow
        self._outer = part
        self._counts: Counter[str] = Counter()
        self._main = ""
        self._asides: list[str] = []
        flow.move_to(part or member)

    def move_to(self, place: str) -> None:
        self._main = place
        self._tell()

    def next(self, unit: str) -> str:
        self._counts[unit] += 1
        return f"{unit} {self._counts[unit]}"

    def enter(self, aside: str) -> None:
        self._asides.append(aside)
        self._tell()

    def leave(self) -> None:
        self._asides.pop()
        self._tell()

    def _tell(self) -> None:
        self._flow.move_to("/".join(filter(None, (self._outer, self._main, *self._asides[:3]))))


class _Body(Walker):
    """Writes one XML member into a flow."""

    skipped = frozenset({"tracked-changes", "binary-data", "note-citation", "ruby-text", "scripts"})
    qualified = frozenset({"draw:a", "svg:title", "svg:desc"})

    def __init__(self, archive: Archive, member: str, flow: Flow, part: str) -> None:
        super().__init__()
        self._archive = archive
        self._member = member
        self._flow = flow
        self._places = _Places(flow, part, member)
        self._genre = ""
        self._paragraph_depth = 0
        self._paragraph_counted = False
        self._sheet = ""
        self._row = self._column = self._repeated_rows = self._repeated_columns = 1
        self._calls: list[Call] = []
        self._cell_text: list[str] = []
        self._unknown: list[str] = []

    def read(self, reading: Reading) -> None:
        walk(self._archive, self._member, self, _without_numbers)
        if self._unknown:
            reading.note(uncomputed(self._unknown))

    def start(self, name: str, attributes: Attributes) -> None:
        if name in _PARAGRAPHS:
            self._write("\n")
            self._paragraph_counted &= self._paragraph_depth > 0
            self._paragraph_depth += 1
        elif name in _CHARACTERS:
            self._write(_CHARACTERS[name])
        elif name in ("a", "draw:a"):
            self._start_link(name, attributes)
        elif name in _ASIDES:
            self._count_paragraph()
            self._places.enter(_ASIDES[name])
        elif name == "note":
            self._count_paragraph()
            self._places.enter(self._places.next(attribute(attributes, "note-class") or "footnote"))
        elif self.open[-1] == "body":
            self._genre = name
        elif name == "page":
            self._places.move_to(self._places.next("slide" if self._genre == "presentation" else "page"))
        elif self._genre == "spreadsheet" and (name in _CELLS or name in ("table", "table-row")):
            self._start_in_grid(name, attributes)
        elif attributes:
            self._add_reference(name, attributes)

    def end(self, name: str) -> None:
        if name in _PARAGRAPHS:
            self._paragraph_depth -= 1
            self._flow.end_paragraph()
        elif name == "a":
            self._flow.end_anchor()
        elif name == "draw:a":
            self._flow.end_frame()
        elif name in _ASIDES or name == "note":
            self._places.leave()
        elif self._genre == "spreadsheet":
            self._end_in_grid(name)

    def text(self, text: str) -> None:
        if self.open[-1] in _DESCRIPTIONS:
            self._flow.describe(text)
        elif self._paragraph_depth and self.open[-1] not in ("creator", "date"):
            if not text.isspace():
                self._count_paragraph()
            self._write(text)

    def _write(self, text: str) -> None:
        if self._calls and "annotation" not in self.open:
            self._cell_text.append(text)
        else:
            self._flow.write(text)

    def _count_paragraph(self) -> None:
        if self._genre == "text" and not self._paragraph_counted:
            self._paragraph_counted = True
            self._places.move_to(self._places.next("paragraph"))

    def _start_link(self, name: str, attributes: Attributes) -> None:
        if address := _address(attribute(attributes, "href"), is_hyperlink=True):
            self._count_paragraph()
            if name == "a":
                self._flow.begin_anchor(address, "a")
            else:
                self._flow.begin_frame(address, "a", attribute(attributes, "title"))

    def _add_reference(self, name: str, attributes: Attributes) -> None:
        if name == "bibliography-mark":
            address, kind = attribute(attributes, "url"), Kind.NAVIGATION
        else:
            address, kind = _address(attribute(attributes, "href")), _KINDS.get(name, Kind.OBJECT)
        if address:
            self._count_paragraph()
            self._flow.add(address, kind, name, attribute(attributes, "title") or attribute(attributes, "label"))

    def _start_in_grid(self, name: str, attributes: Attributes) -> None:
        if name == "table":
            self._sheet, self._row = attribute(attributes, "name")[:LONGEST_SHEET_NAME], 1
            self._places.move_to(self._sheet)
        elif name == "table-row":
            self._column = 1
            self._repeated_rows = count(attribute(attributes, "number-rows-repeated"), 1)
        else:
            self._repeated_columns = count(attribute(attributes, "number-columns-repeated"), 1)
            self._places.move_to(self._cell())
            formula = attribute(attributes, "formula")
            self._calls = calls_in(formula) if has_call(formula) else []

    def _end_in_grid(self, name: str) -> None:
        if name == "table-row":
            self._row += self._repeated_rows
        elif name in _CELLS:
            if self._calls and not write_cell(self._flow, "".join(self._cell_text), self._calls, lambda _: ""):
                self._unknown.append(self._cell())
            self._calls, self._cell_text = [], []
            self._column += self._repeated_columns

    def _cell(self) -> str:
        return f"{self._sheet}!{name_of((self._row, self._column))}"
