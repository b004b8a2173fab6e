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
from linksift.editing.templates import has_marked_end, is_template
from linksift.errors import OptionError, RewriteError
from linksift.lazy import cached_property
from linksift.model import Document, Kind, Link
from linksift.model.link import REFERENCE, escape_for, whole_text
from linksift.urls.known_wrappers import Wrapper
from linksift.urls.placeholders import PIECE_OF_QUERY
from linksift.urls.resolver import trim
from linksift.urls.tracking import Query, strip_tracking
from linksift.urls.wrappers import unwrapped

_ORIGIN = lazy.pattern(r"(?:[A-Za-z][A-Za-z0-9+.-]*:)?//[^/?#]+")
_PLAIN_PREFIX = lazy.pattern(r"https?://[A-Za-z0-9:/.%_-]*")
# A value with one of these was escaped twice, has lost its closing quote, or is a template's.
_MORE_THAN_A_VALUE = lazy.pattern(r"""&#?\w+;|[<>"\r\n]|\$[A-Za-z_]|\s[\w-]+=|[,;|\s]https?://""")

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
    content, made, misread = file.edited(filter(None, map(cleaner.replacement, file.document.links)))
    left = cleaner.left | {each.link: MISREAD for each in misread}
    return Cleaned(content, len(made), sorted(left.items(), key=lambda item: item[0].start or 0))


class _Cleaner:
    def __init__(self, document: Document, cleaning: Cleaning) -> None:
        self.left: dict[Link, str] = {}
        self._document = document
        self._cleaning = cleaning

    def replacement(self, link: Link) -> Replacement | None:
        written, cleaning = trim(link.raw), self._cleaning
        # A namespace is a name, and `#top` or `url(#mask)` works only as long as it has no address before it.
        if link.kind is Kind.NAMESPACE or written.startswith("#") or link.attribute == REFERENCE:
            return None
        target = unwrapped(link.url, cleaning.wrappers) if cleaning.unwrap else link.url
        is_wrapped = target != link.url
        # Such as `www.example.com` in prose, or a host in capitals.
        moves_as_parsed = cleaning.move(link.url) and not cleaning.move(written) and not is_relative(link)
        is_whole = is_wrapped or moves_as_parsed or (cleaning.absolute and target != written and is_relative(link))
        if not (
            is_whole
            or cleaning.move(written)
            or (cleaning.strip_tracking and strip_tracking(written, extra=cleaning.trackers) != written)
        ):
            return None
        if is_template(link):
            self.left[link] = _TEMPLATE
            return None
        is_open = not has_marked_end(link)
        if is_open and (goes_on(link) or (is_whole and loses_text(written, target))):
            self.left[link] = OPEN_END
            return None
        return self._whole(link, target, is_open) if is_whole else self._in_pieces(link, is_open)

    def _whole(self, link: Link, url: str, is_open: bool) -> Replacement | None:
        if is_open:
            if (fitted := as_written_in_text(link, url)) is None:
                self.left[link] = NO_FIT
                return None
            url = fitted
        pieces = self._pieces(link, url, is_open and url.endswith(link.raw.rpartition("=")[2]))
        return replacement_for(link, splice(url, pieces, None), self._document.encoding)

    def _in_pieces(self, link: Link, is_open: bool) -> Replacement | None:
        """Keep the spelling of all that stays, such as a bare `&` in HTML or a `\\/` in JSON."""
        pieces = self._pieces(link, link.raw, is_open)
        if not pieces:
            return None
        is_moved, url = self._cleaning.move(trim(link.raw)) is not None, splice(link.raw, pieces, None)
        try:
            # A cell of a drawn table keeps its width with spaces.
            is_padded = escape_for(link, url).endswith(" ") and not url.endswith(" ")
        except RewriteError as error:
            if not is_moved:
                self.left[link] = error.cause
                return None
            is_padded = True
        fits_anywhere = not is_padded and (not is_moved or _PLAIN_PREFIX.fullmatch(pieces[0].text))
        if fits_anywhere and (replacement := replacement_in_pieces(link, pieces)):
            return replacement
        if is_moved or is_padded:
            return replacement_for(link, url, self._document.encoding)
        self.left[link] = _SPELLING
        return None

    def _pieces(self, link: Link, url: str, is_open: bool) -> list[Edit]:
        """Return the edits to `url` that move it and take out its trackers."""
        cuts = self._cuts(link, url, is_open) if self._cleaning.strip_tracking else []
        padding = url.find(trim(url))
        move = self._cleaning.move(splice(url, cuts, None)[padding:])
        if move is None or move.text == url[padding : padding + move.end]:
            return cuts
        if cuts and cuts[0].start < padding + move.end:  # The prefix reaches into the query.
            return [Edit(0, len(url), splice(splice(url, cuts, None)[padding:], [move], None))]
        return [Edit(padding, padding + move.end, move.text), *cuts]

    def _cuts(self, link: Link, url: str, is_open: bool) -> list[Edit]:
        query = Query(url, link.host)
        trackers = query.trackers(self._cleaning.trackers)
        plain = [each for each in trackers if not _MORE_THAN_A_VALUE.search(each.value)]
        if is_open:
            plain = plain_parameters(url, query, plain)
        if len(plain) < len(trackers):
            self.left[link] = OPEN_END
        if len(plain) == len(query.parameters) and is_open and self._needs_its_query(link):
            self.left[link] = _TEMPLATE
            return []
        return [Edit(start, end, "") for start, end in query.cuts(plain)]

    def _needs_its_query(self, link: Link) -> bool:
        """A program that adds `"&page=2"` to a string somewhere needs that string to keep its `?`."""
        return may_be_built_on(link) or (is_in_code(link) and self._builds_queries)

    @cached_property
    def _builds_queries(self) -> bool:
        return PIECE_OF_QUERY.search(whole_text(self._document.links[0]).utf8) is not None
