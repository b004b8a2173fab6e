"""What a reader is handed: the options, its place in the document, and the limits that are left."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from linksift.errors import LinksiftError, UnsupportedFormatError
from linksift.formats.encodings import Declared, decode
from linksift.formats.options import Options
from linksift.limits import MIB
from linksift.model import Document, Kind
from linksift.model.link import Link, new_link, set_rel, set_text, set_url
from linksift.model.place import PLAIN, Markup, Place, Role
from linksift.model.resource import DocumentInfo
from linksift.model.text import Text
from linksift.urls.resolver import parse_url

Content = str | bytes | Text
"""A document as the user passed it, or as the `Text` that another reader found it in."""

NOT_SEARCHED = "pictures were not searched for QR codes; install the extra for that with: pip install 'linksift[qr]'"

_NO_TEXT = Text(b"")


class Tally:
    """What one document, with everything inside it, has cost and failed to read."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self.unpacked = 0
        self.parts = 0
        self.pixels = 0


class ReadContext:
    """One document being read. `page` is its parsed address; `encoding` is a header's or the user's label."""

    def __init__(
        self,
        options: Options,
        source: str | None = None,
        page: str | None = None,
        encoding: str | None = None,
        info: DocumentInfo | None = None,
        tally: Tally | None = None,
    ) -> None:
        self.options = options
        self.source = source
        self.page = self.base = page
        self.encoding = encoding
        self.info = DocumentInfo() if info is None else info
        self.tally = Tally() if tally is None else tally
        self.part = ""
        self.depth = 0
        self.packed = False
        """Whether the user's bytes do not hold this text as it is, so that its links have no position."""
        self.links_only = False
        """No one will look at the title, the metadata or the problems."""
        self.is_xhtml = False
        self.is_guess = False
        """Only the look of the text speaks for its format."""

    def decode(self, content: Content, declared: Declared | None = None) -> Text:
        """Return the content of a text format as `Text`."""
        return content if isinstance(content, Text) else decode(content, self.encoding, declared)

    def binary(self, content: Content) -> bytes:
        """Return the content of a packed format as bytes."""
        if isinstance(content, str):
            return content.encode("utf-8", "replace")
        return content.utf8 if isinstance(content, Text) else content

    def place(self, text: Text, markup: Markup = PLAIN) -> Place:
        """Return the place for links that are found in `text`."""
        place = Place.__new__(Place)
        return place.begin(text, self.source, self.part, self.page, self.packed, self.info, markup, ())

    def place_at(self, text: Text, part: str) -> Place:
        """Return what `at(part).place(text)` does, at less cost."""
        place = Place.__new__(Place)
        return place.begin(text, self.source, self._part_at(part), self.page, self.packed, self.info, PLAIN, ())

    def _part_at(self, part: str) -> str:
        return f"{self.part}/{part}" if self.part and part else self.part or part

    def link(
        self,
        raw: str,
        *,
        text: str = "",
        kind: Kind = Kind.NAVIGATION,
        element: str = "",
        attribute: str = "",
        rel: Iterable[str] = (),
    ) -> Link:
        """Return a link that has no position, as in a packed format."""
        place = Place(_NO_TEXT, self.source, self.part, self.page, True, self.info)
        link = new_link(place, Role(kind, element, attribute), 0, 0, raw)
        set_url(link, parse_url(raw, self.base))
        set_text(link, " ".join(text.split()))
        set_rel(link, tuple(rel))
        return link

    def document(self, format: str, links: list[Link], text: Text | None = None) -> Document:
        """Return the finished document, with the problems noted so far; pass the `text` of a text format."""
        return Document(
            source=self.source,
            format=format,
            encoding=None if text is None else text.encoding,
            page=self.page,
            base=self.base,
            links=links,
            problems=self.tally.problems,
        )

    def at(self, part: str = "", packed: bool = False, base: str | None = None) -> "ReadContext":
        """Return the context for a place in this document: `page 3`, or a stretch with its own parsed `base`."""
        inner = ReadContext(self.options, self.source, self.page, None, self.info, self.tally)
        inner.base = base or self.base
        inner.part = self._part_at(part)
        inner.packed = self.packed or packed
        inner.depth = self.depth
        return inner

    def inside(self, part: str = "", *, packed: bool = True, base: str | None = None) -> "ReadContext":
        """Return the context for a document within this one. It counts against the limits."""
        limits = self.options.limits
        self.tally.parts += 1
        if self.tally.parts > limits.parts:
            raise limits.exceeded("parts")
        if self.depth >= limits.nesting:
            raise limits.exceeded("nesting")
        inner = self.at(part, packed=packed, base=base)
        inner.depth += 1
        return inner

    def next_document(self, part: str = "", *, packed: bool = False) -> "ReadContext":
        """Return the context for one of the documents that a stream yields, with its own problems and limits."""
        following = self.at(part, packed=packed)
        following.tally = Tally()
        return following

    @contextmanager
    def tolerating(self) -> Iterator[None]:
        """Note a failure in the block as a problem of this part, and go on; a spent budget still stops all.

        An image, a program or the like has no links to miss, and is passed over in silence. Where hidden links
        are wanted, that holds only for pictures and other media.
        """
        try:
            yield
        except LinksiftError as error:
            limits = self.options.limits
            if self.tally.unpacked > limits.unpacked_size or self.tally.parts > limits.parts:
                raise
            is_plain = type(error) is UnsupportedFormatError and (
                error._is_media or "hidden" not in self.options.include
            )
            if not is_plain:
                self.note(error.cause)

    def note(self, problem: str) -> None:
        """Record something that could not be read."""
        self.tally.problems.append(f"{self.part}: {problem}" if self.part else problem)

    def unpack(self, read: Callable[[int], bytes]) -> bytes:
        """Drain a decompressor's `read` within the limits."""
        whole = io.BytesIO()
        while piece := read(MIB):
            self.spend(len(piece))
            self.check_size(whole.tell() + len(piece))
            whole.write(piece)
        return whole.getvalue()

    def check_size(self, size: int) -> None:
        """Refuse a document of this size, if it is too large to hold."""
        if size > self.options.limits.document_size:
            raise self.options.limits.exceeded("document_size")

    def spend(self, size: int) -> None:
        """Count unpacked bytes against the limit."""
        self.tally.unpacked += size
        if self.tally.unpacked > self.options.limits.unpacked_size:
            raise self.options.limits.exceeded("unpacked_size")
