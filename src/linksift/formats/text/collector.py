"""Search a text with the user's options, and make a `Link` of each address that the scanner finds."""

from functools import lru_cache

from linksift.errors import RewriteError
from linksift.formats.context import Content, ReadContext
from linksift.formats.encodings import to_utf8
from linksift.formats.options import DEFAULT_OPTIONS, Options
from linksift.formats.text import normalizing
from linksift.formats.text.escaping import REACH, escape
from linksift.formats.text.normalizing import apply_edits, refang_edits, unescape_edits
from linksift.formats.text.scanner import Scanner
from linksift.formats.text.wrapped_lines import bracket_joins, margin_joins
from linksift.lazy import importing
from linksift.model import Kind, Link
from linksift.model import link as records
from linksift.model.link import span_of
from linksift.model.place import PLAIN, Place, Role
from linksift.model.resource import DocumentInfo
from linksift.model.text import CharacterText, Excerpt, Text
from linksift.native import search

ESCAPE = 0x1B
SHORT = 4096


def links_in(
    content: Content,
    context: ReadContext,
    element: str = "",
    kind: Kind = Kind.NAVIGATION,
    bare_domains: str | None = None,
    emails: bool = True,
    join_lines: bool | None = None,
    in_cells: bool = False,
) -> list[Link]:
    """Return the addresses in plain text. None stands for the user's option."""
    text, options = context.decode(content), context.options
    defanged = "defanged" in options.include
    normalized = _normalize(text, options.join_lines if join_lines is None else join_lines, defanged)
    role = _PLAIN_ROLE
    if element or kind is not _NAVIGATION or options.schemes:
        role = _role_between_spaces(kind, element, options.schemes)
    bare_domains = bare_domains or options.bare_domains
    collector = Collector.__new__(Collector)
    collector.begin_in(context.place(text), normalized, role, bare_domains, emails, options.schemes)
    collector.finds_defanged = defanged
    collector.in_cells = in_cells
    collector.scan()
    if "identifiers" in options.include:
        return _without_overlaps(_identifier_links(text, context, element) + collector.links)
    return collector.links


def message_links(message: str, page: str | None, options: Options) -> list[Link] | None:
    """Return what the loader finds in a short text, without the cost of a `Document`.

    None leaves it to the loader: the text is long, might be a table, or is to be read with other options.
    """
    if options is not _DEFAULTS:
        return [] if has_no_address(message, options) else None
    if len(message) > SHORT or (message and message[0] == "\ufeff"):
        return None
    data = to_utf8(message)
    if _lacks_marks(data):
        return []
    if search.find2(data, 0, len(data), ord("\n"), ord("\r")) < len(data) and _has_delimiters(data):
        return None
    text = CharacterText.__new__(CharacterText)
    text.begin(data, None, 0, 1, 1)
    info = DocumentInfo()
    info.format, info.is_local = "text", True
    place = Place.__new__(Place)
    place.begin(text, None, "", page, False, info, PLAIN, ())
    collector = Collector.__new__(Collector)
    collector.begin_in(place, _normalize(text, False, False), _PLAIN_ROLE, _USUAL_BARE_DOMAINS, True, _NO_SCHEMES)
    collector.scan()
    return collector.links


def _has_delimiters(data: bytes) -> bool:
    """A table has a comma or a semicolon in each of its rows, of which there are two or more."""
    first = search.find2(data, 0, len(data), ord(","), ord(";"))
    line_end = search.find2(data, first, len(data), ord("\n"), ord("\r"))
    return search.find2(data, line_end, len(data), ord(","), ord(";")) < len(data)


def has_no_address(text: str, options: Options) -> bool:
    """Rule out most short texts at a glance: an address has a `:`, `.` or `@` before more, unless it is disguised."""
    if options is not _DEFAULTS and not _is_usual(options, len(text)):
        return False
    return len(text) <= SHORT and _lacks_marks(to_utf8(text))


def _lacks_marks(data: bytes) -> bool:
    size = len(data)
    if search.find_joiner(data, 0, size, ord(":"), ord("."), ord("@")) < size:
        return False
    return not _has_disguise(data)


def _has_disguise(data: bytes) -> bool:
    return search.find4(data, 0, len(data), ord("\\"), ord("<"), ESCAPE, ESCAPE) < len(data)


def _is_usual(options: Options, size: int) -> bool:
    is_wider = options.include or options.join_lines or options.bare_domains == "all"
    return not is_wider and size <= options.limits.document_size


def identifiers_in(text: Text, context: ReadContext) -> list[Link]:
    """Return only the DOI and arXiv references among the links of plain text."""
    references = {span_of(link) for link in _identifier_links(text, context, "")}
    return [link for link in links_in(text, context) if span_of(link) in references] if references else []


def _identifier_links(text: Text, context: ReadContext, element: str) -> list[Link]:
    with importing():
        from linksift.formats.text.identifiers import find_identifiers

    place, role = context.place(text), Role(Kind.NAVIGATION, element, "", (_refuse_identifier,))
    links = []
    for start, end, url in find_identifiers(text.utf8):
        link = records.new_link(place, role, start, end, None)
        records.set_text_span(link, start, end, False)
        records.set_url(link, url)
        links.append(link)
    return links


def _without_overlaps(links: list[Link]) -> list[Link]:
    """Sort links, and drop each that begins inside an earlier one, as a DOI does in a URL."""
    kept: list[Link] = []
    for link in sorted(links, key=span_of):
        if not kept or span_of(kept[-1])[1] <= span_of(link)[0]:
            kept.append(link)
    return kept


def _refuse_identifier(url: str) -> str:
    raise RewriteError(f"a DOI or arXiv reference is not written as a URL, so it cannot become {url!r}")


def _refuse_terminal_codes(url: str) -> str:
    raise RewriteError(f"this link has terminal colour codes in it, which would be lost if it became {url!r}")


def _normalize(text: Text, join_lines: bool, defanged: bool) -> Excerpt | None:
    """Return the text with its addresses joined, unescaped, refanged and free of colour codes, or None."""
    data = text.utf8
    if not (join_lines or defanged) and len(data) <= SHORT and not _has_disguise(data):
        return None
    edits = normalizing.terminal_edits(data)
    if (backslash := search.find_far(data, 0, len(data), ord("\\"))) < len(data):
        edits += unescape_edits(data, backslash)
    if (bracket := search.find_far(data, 0, len(data), ord("<"))) < len(data):
        edits += bracket_joins(data, bracket)
    if join_lines:
        edits += margin_joins(data)
    if defanged:
        edits += refang_edits(data)
    return apply_edits(text, edits) if edits else None


class _Escaper:
    """The escaper for the link at `start:end`. It is cheap to make, since few are ever called."""

    def __init__(self, schemes: frozenset[str], data: bytes, start: int, end: int) -> None:
        self.schemes = schemes
        self.data = data
        self.start = start
        self.end = end

    def __call__(self, url: str) -> str:
        return escape(self.schemes, self.data, self.start, self.end, url)


@lru_cache(maxsize=64)
def _role_between_spaces(kind: Kind, element: str, schemes: frozenset[str]) -> Role:
    return Role(kind, element, "", (_Escaper(schemes, b"", 0, 0),))


_NAVIGATION, _DEFAULTS = Kind.NAVIGATION, DEFAULT_OPTIONS
_USUAL_BARE_DOMAINS, _NO_SCHEMES = DEFAULT_OPTIONS.bare_domains, DEFAULT_OPTIONS.schemes
_PLAIN_ROLE = _role_between_spaces(_NAVIGATION, "", _NO_SCHEMES)


class Collector(Scanner):
    """Searches the text of `place`, or its `normalized` form. Either way, links get their span in the place."""

    def begin_in(
        self,
        place: Place,
        normalized: Excerpt | None,
        role: Role,
        bare_domains: str,
        emails: bool,
        schemes: frozenset[str],
    ) -> None:
        """Set every field of a new collector. `role` is that of a link between spaces."""
        self.begin(place.text.utf8 if normalized is None else normalized.utf8, bare_domains, emails, schemes)
        self.links: list[Link] = []
        self.finds_defanged = False
        self._place = place
        self._normalized = normalized
        self._piece_end = self._shift = 0
        self._is_verbatim = False
        """These three describe the piece of `normalized` that the last link began in."""
        self._role = role
        self._roles: dict[int, Role] | None = None

    def found(self, start: int, end: int, url: str) -> None:
        role = self._role_at(start, end)
        if self._normalized is not None and start >= self._piece_end:
            self._piece_end, self._shift, self._is_verbatim = self._normalized.piece_at(start)
        if self._normalized is None or (self._is_verbatim and end <= self._piece_end):
            link = records.new_link(self._place, role, start + self._shift, end + self._shift, None)
            records.set_text_span(link, start + self._shift, end + self._shift, False)
        else:
            raw = search.decode(self.data, start, end)
            start, end = self._normalized.outer_start(start), self._normalized.outer_end(end)
            if search.find(self._place.text.utf8, start, end, ESCAPE) < end:
                role = Role(role.kind, role.element, "", (_refuse_terminal_codes,))
            link = records.new_link(self._place, role, start, end, raw)
            records.set_text(link, raw)
        records.set_url(link, url)
        self.links.append(link)

    def is_defanged(self, start: int, end: int) -> bool:
        if self._normalized is None or not self.finds_defanged:
            return False
        return self._normalized.outer_end(end) - self._normalized.outer_start(start) != end - start

    def _role_at(self, start: int, end: int) -> Role:
        """A role holds the escaper, which depends on the link's neighbours. Equal neighbours share one, for speed."""
        data, size = self.data, len(self.data)
        previous = max(ord(" "), search.byte_at(data, start - 1, size))
        following = max(ord(" "), search.byte_at(data, end, size))
        if previous == following == ord(" "):
            return self._role
        next_but_one = ord(" ") if following == ord(" ") else max(ord(" "), search.byte_at(data, end + 1, size))
        ends_word = next_but_one == ord(" ") or search.byte_at(data, end + 2, size) <= ord(" ")
        if not ends_word or previous not in b" ([<\"'":
            return self._new_role(start, end)
        marks = previous << 16 | following << 8 | next_but_one
        if self._roles is None:
            self._roles = {}
        role = self._roles.get(marks)
        if role is None:
            role = self._roles[marks] = self._new_role(start, end)
        return role

    def _new_role(self, start: int, end: int) -> Role:
        data = self.data
        if self.in_cells and self._opener_of(start) == ord('"'):  # The escaper must read the cell as the scanner does.
            data, start, end = b'"' + data[end : end + REACH], 1, 1
        return Role(self._role.kind, self._role.element, "", (_Escaper(self.schemes, data, start, end),))
