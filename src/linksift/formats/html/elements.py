"""The chosen attributes of chosen elements, each with its element's `rel` and text, as lxml's tree would give them.

lxml tokenizes by the HTML Standard, but mends markup by rules of its own. So this is a shortcut, which gives up at
the first tag where those rules may decide what an element holds.
"""

from collections.abc import Collection

from linksift.formats.html import references
from linksift.formats.html.lookup import ELEMENT, element_classes
from linksift.formats.html.tokenizer import Tokenizer
from linksift.native import search

EMPTY, ENDS_ANCHOR, ENDS_OTHERS, MAY_BE_ENDED, OUTLASTS, ESCAPED, ROOT = (1 << n for n in range(7))
_OF_TABLE = "caption col colgroup table tbody td tfoot th thead tr"
_BLOCKS = "address dd dir dl dt form h1 h2 h3 h4 h5 h6 li listing menu ol option p pre ul xmp"
_CLASSES = element_classes(
    {
        EMPTY: "area base basefont br col frame hr img input link meta param",
        ENDS_ANCHOR: "a fieldset table td th",
        # A start tag of the first class may end an element of the second.
        ENDS_OTHERS: f"{_OF_TABLE} {_BLOCKS} blockquote center div fieldset frameset hr optgroup title",
        MAY_BE_ENDED: f"{_OF_TABLE} {_BLOCKS} b big font i s small strike tt u",
        # While one of these is open, the end tag of an element around it may be dropped.
        OUTLASTS: f"{_OF_TABLE} div",
        ESCAPED: "textarea title",
        ROOT: "body head html",
    }
)
A, HTML = ELEMENT["a"], ELEMENT["html"]
REL, WANTED = 1, 2
_MOST_NAMES, _LONGEST_NAME = 100, 30


class Choice:
    """The names of the elements and attributes to look for. `is_usable` tells whether the shortcut can."""

    def __init__(self, tags: Collection[str], attributes: Collection[str]) -> None:
        names = [*tags, *attributes]
        self.is_usable = len(names) < _MOST_NAMES and all(map(_is_plain, names)) and "rel" not in attributes
        self.tags = self.attributes = b""
        if self.is_usable:
            self.tags = search.name_table(dict.fromkeys(tags, 1))
            self.attributes = search.name_table({"rel": REL} | {name: n for n, name in enumerate(attributes, WANTED)})


def _is_plain(name: str) -> bool:
    return name.isascii() and name.isprintable() and name.islower() and len(name) <= _LONGEST_NAME


def values_in(data: bytes, choice: Choice) -> list[list[str]] | None:
    """Return `[value, rel, text]` for each chosen attribute in UTF-8 `data`, or None if only a tree can tell."""
    if not choice.is_usable or b"\0" in data:
        return None
    finder = _Finder(data, choice)
    finder.run()
    return None if finder.is_in_doubt or finder.open else finder.found


class _Open:
    """An element that is chosen, or lies inside one that is. `found[first:last]` wait for its text."""

    name: bytes
    element: int
    first: int
    last: int
    piece: int


class _Finder(Tokenizer):
    def __init__(self, data: bytes, choice: Choice) -> None:
        self.begin(data, 0, len(data))
        self.attribute_names = choice.attributes
        self.found: list[list[str]] = []
        self.open: list[_Open] = []
        self.is_in_doubt = False
        self._tags = choice.tags
        self._pieces: list[str] = []
        self._is_past_root = False

    def on_start_tag(self) -> bool:
        classes = search.byte_at(_CLASSES, self.element, 256)
        if self.open:
            self._make_room(classes)
        first = len(self.found)
        if self.attribute_count and search.look_up(self.data, self.name_start, self.name_end, self._tags):
            self._take_values()
            if len(self.found) > first and (self._is_past_root or classes & ROOT):
                self._give_up()
        if (self.open or len(self.found) > first) and not (self.self_closing or classes & EMPTY):
            self._push(first)
        elif self.self_closing and classes & ROOT:
            self._is_past_root = True
        return not self.self_closing

    def on_end_tag(self) -> None:
        if self.element == HTML:
            self._is_past_root = True
        if not self.open or _CLASSES[self.element] & EMPTY:
            return
        name = self._name()
        while self.open:
            innermost = self._pop()
            if innermost.name == name:
                return
            if _CLASSES[innermost.element] & OUTLASTS:
                break
        self._give_up()

    def on_text(self, start: int, end: int) -> None:
        self._pieces.append(references.decode(self.data, start, end, False))

    def on_content(self, start: int, end: int) -> None:
        if self.open and _CLASSES[self.element] & ESCAPED:
            self.on_text(start, end)
        elif self.open:
            self._pieces.append(search.decode(self.data, start, end).replace("\r\n", "\n").replace("\r", "\n"))

    def _make_room(self, classes: int) -> None:
        """Give up if this start tag may end the innermost element, unless that is plainly so."""
        innermost = self.open[-1]
        if classes & (ENDS_ANCHOR | ROOT) or (classes & ENDS_OTHERS and _CLASSES[innermost.element] & MAY_BE_ENDED):
            if len(self.open) == 1 and innermost.element == A and classes & ENDS_ANCHOR:
                self._pop()
            else:
                self._give_up()

    def _take_values(self) -> None:
        rel = self.attribute(REL)
        words = "" if rel is None else references.decode(self.data, rel.start, rel.end, True)
        for index in range(self.attribute_count):
            attribute = self.attributes[index]
            if attribute.name >= WANTED:
                self.found.append([references.decode(self.data, attribute.start, attribute.end, True), words, ""])

    def _push(self, first: int) -> None:
        entry = _Open.__new__(_Open)
        entry.name = self._name()
        entry.element = self.element
        entry.first = first
        entry.last = len(self.found)
        entry.piece = len(self._pieces)
        self.open.append(entry)
        self.wants_text = True

    def _pop(self) -> _Open:
        entry = self.open.pop()
        if entry.first < entry.last:
            text = "".join(self._pieces[entry.piece :])
            for index in range(entry.first, entry.last):
                self.found[index][2] = text
        if not self.open:
            self._pieces.clear()
            self.wants_text = False
        return entry

    def _name(self) -> bytes:
        return b"a" if self.element == A else search.cut(self.data, self.name_start, self.name_end).lower()

    def _give_up(self) -> None:
        self.is_in_doubt = True
        self.stop()
