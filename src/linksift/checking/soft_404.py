"""Tell a page from the answer that its host gives for any address at all."""

import re
from typing import NamedTuple, Self
from urllib.parse import unquote

from linksift import lazy
from linksift.checking.moves import is_login
from linksift.model import Document, Kind
from linksift.net.response import Response

MADE_UP_NAME = "linksift-asks-for-no-such-page"

# A word with a digit in it may be a time, or the id of a request.
_WORD = lazy.pattern(r"\b[^\W\d_]++\b")
_HEADING = lazy.pattern(rb"(?i)<h1[^<>]*+>([^<]{1,200})")
_ERROR_TITLE = lazy.pattern(
    r"(?i)\b(?:404|not found|no such|(?:can.?t|cannot|couldn.?t) (?:be )?f(?:ou|i)nd|(?:doesn.?t|does not) exist"
    r"|nicht gefunden|introuvable|non trov|no encontr|não encontr|niet gevonden|не найден)|見つかりません|不存在|未找到"
)
# The share of words in which two answers may differ. An error page often recommends other pages at random.
_MOST_UNLIKE, _MOST_UNLIKE_OF_ERRORS = 0.01, 0.5
_SHOWN = (Kind.NAVIGATION, Kind.IMAGE, Kind.FRAME, Kind.MEDIA, Kind.REDIRECT)


class Looks(NamedTuple):
    """What a visitor sees of an answer."""

    asked: str
    url: str
    title: str
    words: frozenset[str]
    links: frozenset[str]
    error: str
    """The main heading, if it speaks of an error."""

    @classmethod
    def of(cls, asked: str, response: Response, document: Document) -> Self:
        """Return the looks of the page that was the answer for the address `asked`."""
        text = document._anchors.shown_text().decode("utf-8", "replace") if document._anchors else ""
        links = frozenset(re.split("[?#]", link.raw)[0] for link in document.links if link.kind in _SHOWN)
        headings = (each.decode("utf-8", "replace") for each in _HEADING.findall(response.body))
        return cls(
            asked, response.url, document.title, _words(text), links, next(filter(_ERROR_TITLE.search, headings), "")
        )


def is_like(made_up: Looks, asked: str, response: Response, document: Document) -> bool:
    """Tell whether the answer for `asked` is the one that its host gave for a made-up address."""
    if made_up.url != made_up.asked and _bare(made_up.url) == _bare(response.url):
        return lands_alike(made_up, asked, response.url)
    path = unquote(asked).split("/", 3)[3]
    is_same_title = made_up.title.replace(MADE_UP_NAME, path) == document.title
    if not (is_same_title or _is_same_error(made_up.title, document.title, path)):
        return False
    looks = Looks.of(asked, response, document)
    # Many error pages repeat the address, in their text or in the links to their translations.
    unlike = (looks.words - made_up.words - _words(path)) | (made_up.words - looks.words - _words(MADE_UP_NAME))
    echoes = (f"/{MADE_UP_NAME}", "/" + path.partition("?")[0])
    other_links = [url for url in looks.links ^ made_up.links if not unquote(f"/{url}").endswith(echoes)]
    size = len(looks.words | made_up.words)
    if _ERROR_TITLE.search(made_up.title) or (made_up.error and made_up.error == looks.error):
        return len(unlike) <= size * _MOST_UNLIKE_OF_ERRORS
    return bool(size or made_up.title) and len(unlike) + len(other_links) <= size * _MOST_UNLIKE


def _is_same_error(made_up: str, title: str, path: str) -> bool:
    echo = _words(f"{path} {MADE_UP_NAME}")
    return bool(_ERROR_TITLE.search(made_up)) and _words(made_up) - echo == _words(title) - echo


def lands_alike(made_up: Looks, asked: str, landing: str) -> bool:
    """Tell whether `asked` redirects to where a made-up address does. A login says nothing of what lies behind it."""
    return _bare(asked) != _bare(landing) == _bare(made_up.url) != _bare(made_up.asked) and not is_login(landing)


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def _bare(url: str) -> str:
    """Return the path alone: `http` may lead to `https`, and a host to its `www`, without any error."""
    return re.sub(r"(?i)(?:/index\.\w+|\.html?|/)$", "", re.split("[?#]", url, maxsplit=1)[0].split("/", 3)[-1])
