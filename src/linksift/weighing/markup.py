"""What a browser that runs scripts requests for the elements of a page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from linksift.formats.html.attributes import KIND_BY_AS
from linksift.model import Kind
from linksift.net.response import Response
from linksift.urls.resolver import parse_url
from linksift.weighing.viewport import chosen_candidate, media_matches

IMAGE_TYPES = re.compile(r"(?i)\s*image/(?:a?png|avif|bmp|gif|p?jpe?g|svg\+xml|webp|x-icon)\b")
_SCRIPT_TYPES = re.compile(r"(?i)\s*(?:module|(?:text|application)/(?:x-)?(?:java|ecma|j)script)?\s*")
_NOSCRIPT = re.compile(r"(?is)(<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z))|<noscript\b.*?(?:</noscript[^<>]*+>|\Z)")
_SOURCES = {
    "iframe": (Kind.FRAME, "src"),
    "frame": (Kind.FRAME, "src"),
    "embed": (Kind.OBJECT, "src"),
    "object": (Kind.OBJECT, "data"),
    "image": (Kind.IMAGE, "href xlink:href"),
    "use": (Kind.IMAGE, "href xlink:href"),
    **dict.fromkeys(("body", "table", "td", "th"), (Kind.IMAGE, "background")),
}


class Wanted(NamedTuple):
    """A request. Of a player that waits for a click, a browser fetches only the beginning."""

    url: str
    kind: Kind
    only_start: bool = False


class Sheet(NamedTuple):
    """A style sheet at `url`, or the `text` of one in the page. One for other media is fetched all the same."""

    url: str
    text: str | None
    applies: bool


class Markup:
    """One page or frame."""

    def __init__(self, text: str, url: str) -> None:
        self.tree = LexborHTMLParser(_NOSCRIPT.sub(r"\1", text))
        base = self.tree.css_first("base[href]")
        self.base = (base and parse_url(_value(base, "href"), url)) or url

    @property
    def runs_scripts(self) -> bool:
        """Whether it has a script, which may load more."""
        return any(map(_runs, self.tree.css("script")))

    def inline_frames(self) -> list[str]:
        """Return the markup of each `srcdoc`."""
        return [_value(node, "srcdoc") for node in self.tree.css("iframe[srcdoc]")]

    def sheets(self) -> Iterator[Sheet]:
        """Yield the style sheets in their order."""
        for node in self.tree.css("style, link[rel~=stylesheet i][href]:not([disabled])"):
            # A common trick loads a sheet for `print`, and lets a handler switch it on.
            applies = media_matches(_value(node, "media")) or "media" in _value(node, "onload")
            if node.tag == "style":
                yield Sheet(self.base, node.text(), applies)
            elif url := self._resolved(_value(node, "href")):
                yield Sheet(url, None, applies and "alternate" not in _value(node, "rel").lower())

    def icon(self) -> list[Wanted]:
        """Return the icon for the tab, if the page names one."""
        links = self.tree.css("link[rel~=icon i][href]")
        urls = [self._resolved(_value(node, "href")) for node in links if media_matches(_value(node, "media"))]
        return [Wanted(url, Kind.IMAGE) for url in urls[-1:] if url]

    def wanted(self) -> Iterator[Wanted]:
        """Yield all but style sheets, and what they load. Lazy images count, since the reader scrolls."""
        for node in self.tree.css("*"):
            for each in _requests_of(node):
                if url := self._resolved(each.url):
                    yield each._replace(url=url)

    def _resolved(self, written: str) -> str:
        return "" if written.strip()[:1] in ("", "#") else (parse_url(written, self.base) or "").partition("#")[0]


def preloads_in(response: Response) -> Iterator[Wanted]:
    """Yield what an answer's `Link` headers tell a browser to fetch."""
    headers = ",".join(value for name, value in response.headers.items() if name.lower() == "link")
    for written, parameters in re.findall(r"<([^<>]*+)>([^<]*+)", headers):
        destination = re.search(r"(?i);\s*as\s*=\W*(font|image|script|style)", parameters)
        if (
            destination
            and re.search(r"(?i)rel\s*=\W*preload", parameters)
            and (url := parse_url(written, response.url))
        ):
            yield Wanted(url, KIND_BY_AS[destination[1].lower()])


def _requests_of(node: LexborNode) -> Iterator[Wanted]:
    tag = node.tag
    if tag in _SOURCES and "srcdoc" not in node.attributes:
        kind, names = _SOURCES[tag]
        yield Wanted(next(filter(None, (_value(node, name) for name in names.split())), ""), kind)
    elif tag == "img":
        yield Wanted(_image_of(node), Kind.IMAGE)
    elif tag == "input" and _value(node, "type").lower() == "image":
        yield Wanted(_value(node, "src"), Kind.IMAGE)
    elif tag == "script" and _runs(node):
        yield Wanted(_value(node, "src"), Kind.SCRIPT)
    elif tag == "link" and media_matches(_value(node, "media")):
        yield from _preloaded(node)
    elif tag in ("audio", "video"):
        yield from _played(node)


def _image_of(node: LexborNode) -> str:
    in_picture = node.parent.iter() if node.parent and node.parent.tag == "picture" else ()
    for source in in_picture:
        if source.tag == "img":
            break
        is_known = not _value(source, "type") or IMAGE_TYPES.match(_value(source, "type"))
        is_fit = source.tag == "source" and is_known and media_matches(_value(source, "media"))
        if is_fit and (url := chosen_candidate(_value(source, "srcset"), _value(source, "sizes"))):
            return url
    sizes = _value(node, "sizes")
    if sizes.startswith("auto") and _value(node, "loading") == "lazy" and _value(node, "width").isdecimal():
        sizes = f"{_value(node, 'width')}px"
    return chosen_candidate(_value(node, "srcset"), sizes, _value(node, "src"))


def _preloaded(node: LexborNode) -> Iterator[Wanted]:
    rel, destination = _value(node, "rel").lower().split(), _value(node, "as").lower()
    if "modulepreload" in rel:
        yield Wanted(_value(node, "href"), Kind.SCRIPT)
    elif "preload" in rel and destination in ("fetch", "font", "image", "script", "style", "track"):
        url = chosen_candidate(_value(node, "imagesrcset"), _value(node, "imagesizes"), _value(node, "href"))
        yield Wanted(url, KIND_BY_AS.get(destination, Kind.OBJECT))


def _played(node: LexborNode) -> Iterator[Wanted]:
    yield Wanted(_value(node, "poster"), Kind.IMAGE)
    yield from (Wanted(_value(track, "src"), Kind.MEDIA) for track in node.css("track[default]"))
    plays, preload = "autoplay" in node.attributes, _value(node, "preload").lower()
    if plays or preload != "none":
        sources = (each for each in (node, *node.css("source")) if media_matches(_value(each, "media")))
        url = next(filter(None, (_value(each, "src") for each in sources)), "")
        yield Wanted(url, Kind.MEDIA, not plays and preload != "auto")


def _runs(script: LexborNode) -> bool:
    return bool(_SCRIPT_TYPES.fullmatch(_value(script, "type"))) and "nomodule" not in script.attributes


def _value(node: LexborNode, name: str) -> str:
    return node.attributes.get(name) or ""
