"""Where HTML holds URLs: HTML 2.0 to today, Web Forms 2.0, vendor extensions, WML, SVG and settled conventions."""

from enum import IntEnum, auto

from linksift.model import Kind


class Syntax(IntEnum):
    """How an attribute's value holds its URLs."""

    URL = auto()
    SPACED = auto()
    COMMAS = auto()
    SRCSET = auto()
    CSS = auto()
    DOCUMENT = auto()
    BASE = auto()
    BY_REL = auto()  # One URL, whose kind depends on `rel` and `as`.
    META = auto()
    LIKELY = auto()  # A name that scripts also use for other data, so the value must look like a URL.


Row = dict[str, tuple[Kind, Syntax]]


def _row(kind: Kind, names: str, syntax: Syntax = Syntax.URL) -> Row:
    return dict.fromkeys(names.split(), (kind, syntax))


def _source(kind: Kind) -> Row:
    return _row(kind, "src data-src data-lazy-src")


_HYPERLINK = _row(Kind.NAVIGATION, "href") | _row(Kind.FORM, "ping", Syntax.SPACED)
_SRCSET = _row(Kind.IMAGE, "srcset data-srcset data-lazy-srcset data-original-set", Syntax.SRCSET)
_PICTURE = _row(Kind.IMAGE, "lowsrc") | _row(Kind.MEDIA, "dynsrc") | _row(Kind.METADATA, "usemap")
_VIDEO = _source(Kind.MEDIA) | _row(Kind.IMAGE, "poster data-poster")
_FRAME = _source(Kind.FRAME) | _row(Kind.METADATA, "longdesc")
_BACKGROUND = _row(Kind.IMAGE, "background")
_CITATION = _row(Kind.METADATA, "cite")
_SUBMIT = _row(Kind.FORM, "action formaction")
_WML_EVENTS = _row(Kind.NAVIGATION, "onenterbackward onenterforward ontimer")

HTML_ATTRIBUTES: dict[str, Row] = {
    "a": _HYPERLINK | _row(Kind.METADATA, "urn"),
    "access": _row(Kind.METADATA, "path"),
    "amp-anim": _row(Kind.IMAGE, "src") | _SRCSET,
    "amp-audio": _row(Kind.MEDIA, "src"),
    "amp-iframe": _row(Kind.FRAME, "src"),
    "amp-img": _row(Kind.IMAGE, "src") | _SRCSET,
    "amp-video": _VIDEO,
    "amp-video-iframe": _row(Kind.FRAME, "src") | _row(Kind.IMAGE, "poster"),
    "applet": _row(Kind.OBJECT, "code codebase object") | _row(Kind.OBJECT, "archive", Syntax.COMMAS),
    "area": _HYPERLINK,
    "audio": _source(Kind.MEDIA),
    "base": _row(Kind.METADATA, "href", Syntax.BASE),
    "bgsound": _row(Kind.MEDIA, "src"),
    "blockquote": _CITATION,
    "body": _row(Kind.IMAGE, "background logo") | _row(Kind.METADATA, "credits instructions"),
    "button": _SUBMIT,
    "card": _WML_EVENTS,
    "command": _row(Kind.IMAGE, "icon"),
    "datalist": _row(Kind.FORM, "data"),
    "del": _CITATION,
    "div": _row(Kind.NAVIGATION, "href") | _row(Kind.FRAME, "src"),
    "embed": _source(Kind.OBJECT) | _row(Kind.OBJECT, "code pluginspage"),
    "event-source": _row(Kind.METADATA, "src"),
    "form": _row(Kind.FORM, "action data"),
    "frame": _FRAME,
    "go": _row(Kind.NAVIGATION, "href"),
    "head": _row(Kind.METADATA, "profile"),
    "html": _BACKGROUND | _row(Kind.METADATA, "manifest") | _row(Kind.NAMESPACE, "xmlns"),
    "iframe": _FRAME | _row(Kind.FRAME, "srcdoc", Syntax.DOCUMENT),
    "ilayer": _row(Kind.FRAME, "src"),
    "img": _source(Kind.IMAGE)
    | _SRCSET
    | _PICTURE
    | _row(Kind.METADATA, "longdesc")
    | _row(Kind.IMAGE, "data-echo data-lazy data-lazyload data-original", Syntax.LIKELY),
    "input": _row(Kind.IMAGE, "src") | _PICTURE | _SUBMIT,
    "ins": _CITATION,
    "layer": _row(Kind.FRAME, "src"),
    "link": _row(Kind.METADATA, "href", Syntax.BY_REL) | _row(Kind.IMAGE, "imagesrcset", Syntax.SRCSET),
    "meta": _row(Kind.METADATA, "content", Syntax.META),
    "object": _row(Kind.OBJECT, "classid codebase data")
    | _row(Kind.OBJECT, "archive", Syntax.SPACED)
    | _row(Kind.METADATA, "usemap"),
    "option": _row(Kind.NAVIGATION, "onpick"),
    "q": _CITATION,
    "script": _source(Kind.SCRIPT),
    "select": _row(Kind.FORM, "data"),
    "source": _source(Kind.MEDIA) | _SRCSET,
    "table": _BACKGROUND,
    "td": _BACKGROUND,
    "template": _WML_EVENTS,
    "th": _BACKGROUND,
    "track": _row(Kind.MEDIA, "src"),
    "video": _VIDEO,
    "wml": _row(Kind.NAMESPACE, "xmlns"),
    "xml": _row(Kind.OBJECT, "src"),
}

SVG_ATTRIBUTES: dict[str, Row] = {
    "a": _row(Kind.NAVIGATION, "href xlink:href"),
    "feimage": _row(Kind.IMAGE, "href xlink:href"),
    "image": _row(Kind.IMAGE, "href xlink:href"),
    "script": _row(Kind.SCRIPT, "href xlink:href"),
    "use": _row(Kind.IMAGE, "href xlink:href"),
}

# These hold unless the element's own row has the name.
ANY_ELEMENT = (
    _row(Kind.IMAGE, "style", Syntax.CSS)
    | _row(Kind.IMAGE, "data-src data-bg data-background data-background-image", Syntax.LIKELY)
    | _row(Kind.IMAGE, "data-srcset data-bgset", Syntax.SRCSET)
)

# <link rel>, in the order in which they win.
KIND_BY_REL = {
    "stylesheet": Kind.STYLESHEET,
    "modulepreload": Kind.SCRIPT,
    **dict.fromkeys(("icon", "mask-icon", "fluid-icon", "image_src"), Kind.IMAGE),
    **dict.fromkeys(("apple-touch-icon", "apple-touch-icon-precomposed", "apple-touch-startup-image"), Kind.IMAGE),
}
PRELOADS = frozenset(("preload", "prefetch"))
KIND_BY_AS = {
    "style": Kind.STYLESHEET,
    "font": Kind.FONT,
    "image": Kind.IMAGE,
    **dict.fromkeys(("script", "worker"), Kind.SCRIPT),
    **dict.fromkeys(("audio", "video", "track"), Kind.MEDIA),
    **dict.fromkeys(("document", "frame", "iframe"), Kind.FRAME),
    **dict.fromkeys(("embed", "object"), Kind.OBJECT),
}

# <meta http-equiv>, apart from refresh, which has a syntax of its own.
KIND_BY_HEADER = {
    "location": Kind.REDIRECT,
    **dict.fromkeys(("content-base", "content-location", "referer"), Kind.METADATA),
}
# <meta name> and <meta property>: Open Graph and Twitter cards.
KIND_BY_META_NAME = {
    **{f"og:image{detail}": Kind.IMAGE for detail in ("", ":url", ":secure_url")},
    **{f"og:{medium}{detail}": Kind.MEDIA for medium in ("audio", "video") for detail in ("", ":url", ":secure_url")},
    **dict.fromkeys(("twitter:image", "twitter:image:src"), Kind.IMAGE),
    "twitter:player:stream": Kind.MEDIA,
    **dict.fromkeys(("og:url", "og:see_also", "twitter:url", "twitter:player"), Kind.METADATA),
}
