"""The changes that `linksift clean` makes, and those that it leaves because they may not be its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import AnyStr, Generic, NamedTuple

from linksift import lazy
from linksift.editing.open_ends import (
    NO_FIT,
    OPEN_END,
    as_written_in_text,
    goes_on,
    is_in_code,
    loses_text,
    may_be_built_on,
    plain_parameters,
)
from linksift.editing.replacements import Replacement, is_relative, replacement_for, replacement_in_pieces
from linksift.editing.rewriting import MISREAD, Editable
from linksift.editing.splicing import Edit, splice
from linksift.editing.templates import MarkedEnds, is_template
from linksift.errors import LinksiftError, OptionError, RewriteError
from linksift.model import Document, Kind
from linksift.model.link import REFERENCE, Link, escape_for, whole_text
from linksift.native import search
from linksift.urls.known_wrappers import Wrapper
from linksift.urls.placeholders import PIECE_OF_QUERY
from linksift.urls.resolver import trim
from linksift.urls.tracking import Names, Query
from linksift.urls.wrappers import may_be_wrapped, unwrapped

_ORIGIN = lazy.pattern(r"(?:[A-Za-z][A-Za-z0-9+.-]*:)?//[^/?#]+")
_PLAIN_PREFIX = lazy.pattern(r"https?://[A-Za-z0-9:/.%_-]*")
# A value with one of these was escaped twice, has lost its closing quote, or is a template's.
_MORE_THAN_A_VALUE = lazy.pattern(r"""&#?\w+;|[<>"\r\n]|\$[A-Za-z_]|\s[\w-]+=|[,;|\s]https?://""")

_NAMESPACE = Kind.NAMESPACE

_TEMPLATE = "it has a placeholder, or may be only the beginning of a URL"
_SPELLING = "it is written with escapes in which the parameters cannot be told apart"


@dataclass(frozen=True, kw_only=True)
class Cleaning:
    """What to change. The steps run in the order of the fields, each on the result of the last."""

    absolute: bool = False
    unwrap: bool = False
    strip_tracking: bool = False
    prefixes: Sequence[tuple[str, str]] = ()
    """Pairs of an old and a new prefix; the first that fits is used."""
    trackers: Sequence[str] = ()
    wrappers: Sequence[Wrapper] = ()
    """These two are the user's own."""

    def __post_init__(self) -> None:
        if not all(old for old, _ in self.prefixes):
            raise OptionError("the prefix to replace must not be empty")

    def move(self, url: str) -> Edit | None:
        """Return the edit of the first prefix that fits."""
        for old, new in self.prefixes:
            # `https://example.com` is no prefix of `https://example.community`.
            if url.startswith(old) and (url[len(old) : len(old) + 1] in "/?#" or not _ORIGIN.fullmatch(old)):
                return Edit(0, len(old), new)
        return None


class Cleaned(NamedTuple, Generic[AnyStr]):
    """A document's new content, the number of links that changed, and each link that was left, with the reason."""

    content: AnyStr
    changes: int
    left: list[tuple[Link, str]]


def clean(file: Editable[AnyStr], cleaning: Cleaning) -> Cleaned[AnyStr]:
    """Clean the links of a document, as far as that is plainly safe."""
    cleaner = _Cleaner(file.document, cleaning)
    content, made, misread = file.edited(cleaner.replacements())
    left = cleaner.left | {each.link: MISREAD for each in misread}
    return Cleaned(content, len(made), sorted(left.items(), key=lambda item: item[0].start or 0))


def concerns_a_cut_link(file: Editable[AnyStr], cleaning: Cleaning) -> bool:
    """Tell whether there is anything to clean in a link that a line break cuts, or in the first piece of one."""
    cleaner = _Cleaner(file.document, cleaning)
    try:
        mended = [link for link in file.joined_links() if _has_line_break(link)]
        starts = {link.start for link in mended}
        heads = [link for link in file.document.links if link.start in starts]
        return any(map(cleaner.replacement, mended + heads)) or bool(cleaner.left)
    except LinksiftError:
        return True


def _has_line_break(link: Link) -> bool:
    return search.find2(link._place.text.utf8, link._start, link._end, ord("\n"), ord("\r")) < link._end


def _has_question_mark(link: Link) -> bool:
    """Look at the bytes where that will do. Once it is asked for, `raw` stays in memory with its link."""
    if link._raw is not None:
        return "?" in link._raw
    return search.find(link._place.text.utf8, link._start, link._end, ord("?")) < link._end


class _Cleaner:
    def __init__(self, document: Document, cleaning: Cleaning) -> None:
        self.left: dict[Link, str] = {}
        self._document = document
        self._cleaning = cleaning
        self._strips, self._unwraps, self._wrappers = cleaning.strip_tracking, cleaning.unwrap, cleaning.wrappers
        self._is_absolute, self._moves = cleaning.absolute, bool(cleaning.prefixes)
        self._extra, self._keep = Names(cleaning.trackers), Names(())
        self._ends = MarkedEnds()
        self._builds_queries: bool | None = None

    def replacements(self) -> list[Replacement]:
        wanted = []
        for link in self._document.links:
            if self.may_change(link) and (replacement := self.replacement(link)) is not None:
                wanted.append(replacement)
        return wanted

    def may_change(self, link: Link) -> bool:
        """Rule out the links that have no query and no wrapper's host. That is most of them."""
        if self._is_absolute or self._moves or (self._strips and _has_question_mark(link)):
            return True
        return self._may_unwrap(link)

    def _may_unwrap(self, link: Link) -> bool:
        return self._unwraps and (not link._absolute or may_be_wrapped(link._url, self._wrappers))

    def replacement(self, link: Link) -> Replacement | None:
        url, raw = link._url, link.raw
        written = trim(raw)
        # A namespace is a name, and `#top` or `url(#mask)` works only as long as it has no address before it.
        if link._role.kind is _NAMESPACE or written.startswith("#") or link._role.attribute == REFERENCE:
            return None
        target = unwrapped(url, self._wrappers) if self._may_unwrap(link) else url
        is_moved = self._move(written) is not None
        # Such as `www.example.com` in prose, or a host in capitals.
        moves_as_parsed = not is_moved and self._move(url) is not None and not is_relative(link)
        is_whole = target != url or moves_as_parsed
        is_whole = is_whole or (self._is_absolute and target != written and is_relative(link))
        query = self._query(link, raw)
        if not (is_whole or is_moved or (self._strips and query.trackers)):
            return None
        if is_template(link):
            self.left[link] = _TEMPLATE
            return None
        is_open = not self._ends.is_marked(link)
        if is_open and (goes_on(link) or (is_whole and loses_text(written, target))):
            self.left[link] = OPEN_END
            return None
        return self._whole(link, target, is_open) if is_whole else self._in_pieces(link, query, is_open, is_moved)

    def _move(self, url: str) -> Edit | None:
        return self._cleaning.move(url) if self._moves else None

    def _query(self, link: Link, url: str) -> Query:
        return Query(url, link.host, self._extra, self._keep)

    def _whole(self, link: Link, url: str, is_open: bool) -> Replacement | None:
        if is_open:
            if (fitted := as_written_in_text(link, url)) is None:
                self.left[link] = NO_FIT
                return None
            url = fitted
        pieces = self._pieces(link, self._query(link, url), is_open and url.endswith(link.raw.rpartition("=")[2]))
        return replacement_for(link, splice(url, pieces, None), self._document.encoding)

    def _in_pieces(self, link: Link, query: Query, is_open: bool, is_moved: bool) -> Replacement | None:
        """Keep the spelling of all that stays, such as a bare `&` in HTML or a `\\/` in JSON."""
        pieces = self._pieces(link, query, is_open)
        if not pieces:
            return None
        url = splice(query.url, pieces, None)
        try:
            # A cell of a drawn table keeps its width with spaces.
            is_padded = escape_for(link, url).endswith(" ") and not url.endswith(" ")
        except RewriteError as error:
            if not is_moved:
                self.left[link] = error.cause
                return None
            is_padded = True
        fits_anywhere = not is_padded and (not is_moved or _PLAIN_PREFIX.fullmatch(pieces[0].text))
        if fits_anywhere and (replacement := replacement_in_pieces(link, url, pieces)) is not None:
            return replacement
        if is_moved or is_padded:
            return replacement_for(link, url, self._document.encoding)
        self.left[link] = _SPELLING
        return None

    def _pieces(self, link: Link, query: Query, is_open: bool) -> list[Edit]:
        """Return the edits to the query's URL that move it and take out its trackers."""
        url, cuts = query.url, self._cuts(link, query, is_open) if self._strips else []
        if not self._moves:
            return cuts
        padding = url.find(trim(url))
        move = self._move(splice(url, cuts, None)[padding:])
        if move is None or move.text == url[padding : padding + move.end]:
            return cuts
        if cuts and cuts[0].start < padding + move.end:  # The prefix reaches into the query.
            return [Edit(0, len(url), splice(splice(url, cuts, None)[padding:], [move], None))]
        return [Edit(padding, padding + move.end, move.text), *cuts]

    def _cuts(self, link: Link, query: Query, is_open: bool) -> list[Edit]:
        trackers = query.trackers
        plain = [each for each in trackers if each.value.isalnum() or not _MORE_THAN_A_VALUE.search(each.value)]
        if is_open:
            plain = plain_parameters(query, plain)
        if len(plain) < len(trackers):
            self.left[link] = OPEN_END
        if len(plain) == len(query.parameters) and is_open and self._needs_its_query(link):
            self.left[link] = _TEMPLATE
            return []
        return [Edit(start, end, "") for start, end in query.cuts(plain)]

    def _needs_its_query(self, link: Link) -> bool:
        """A program that adds `"&page=2"` to a string somewhere needs that string to keep its `?`."""
        return may_be_built_on(link) or (is_in_code(link) and self._has_piece_of_query())

    def _has_piece_of_query(self) -> bool:
        if self._builds_queries is None:
            self._builds_queries = PIECE_OF_QUERY.search(whole_text(self._document.links[0]).utf8) is not None
        return self._builds_queries
