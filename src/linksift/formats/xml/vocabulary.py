"""Where the common XML vocabularies keep their links. Names are local and in lower case, unless they have a prefix."""

from linksift.model import Kind

FEED_ROOTS = frozenset({"rss", "feed", "rdf", "entry", "channel"})
SITEMAP_ROOTS = frozenset({"urlset", "sitemapindex"})

# Elements whose text is an address. In a feed or a sitemap it may be relative.
URL_ELEMENTS = {
    "link": Kind.NAVIGATION,
    "loc": Kind.NAVIGATION,
    "url": Kind.NAVIGATION,
    "uri": Kind.NAVIGATION,
    "comments": Kind.NAVIGATION,
    "origlink": Kind.NAVIGATION,
    "icon": Kind.IMAGE,
    "logo": Kind.IMAGE,
    "image": Kind.IMAGE,
    "thumbnail_loc": Kind.IMAGE,
    "content_loc": Kind.MEDIA,
    "player_loc": Kind.MEDIA,
    "docs": Kind.METADATA,
    "commentrss": Kind.METADATA,
    "new-feed-url": Kind.REDIRECT,
}
# Names for an entry, which are links only if they are web addresses.
ID_ELEMENTS = frozenset({"id", "guid"})
# In a feed these hold HTML, escaped or not.
HTML_HOLDERS = frozenset({"description", "encoded", "content", "summary", "subtitle", "rights", "body", "fulltext"})
# What a feed, an outline or a picture says of itself, in its root, `channel` or `head`.
META_ELEMENTS = frozenset(
    {"title", "description", "desc", "subtitle", "language", "generator", "copyright", "rights", "updated", "pubdate"}
)
META_HOLDERS = frozenset({"channel", "head"})

# Attributes that are an address, absolute or not. Any other is a link only if it is an absolute URL.
URL_ATTRIBUTES = frozenset({"href", "src", "url", "xmlurl", "htmlurl"})
# Attributes whose URIs name a namespace, a schema or a term.
IDENTIFIER_ATTRIBUTES = frozenset(
    {
        *("xmlns", "namespace", "targetnamespace", "ns", "schemalocation", "nonamespaceschemalocation"),
        *("scheme", "domain", "term", "rel", "type", "datatype", "role", "arcrole", "profile", "vocab"),
        *("algorithm", "requiredfeatures", "requiredextensions", "encodingstyle", "transport", "soapaction"),
    }
)
# The same for all that an element holds, as in `<rdf:type rdf:resource="...">`.
IDENTIFIER_ELEMENTS = frozenset({"rdf:type", "dc:type", "cc:permits", "cc:requires", "cc:prohibits", "namespace"})
# The first of these that an element has is the visible text of its links.
LABEL_ATTRIBUTES = ("text", "title", "xlink:title", "alt", "aria-label", "label")
# SVG's attributes that may hold a CSS `url()`.
PAINT_ATTRIBUTES = frozenset(
    {"fill", "stroke", "filter", "mask", "clip-path", "cursor", "marker-start", "marker-mid", "marker-end"}
)

_KINDS_BY_ELEMENT = {
    "a": Kind.NAVIGATION,
    "link": Kind.NAVIGATION,
    "outline": Kind.NAVIGATION,
    "img": Kind.IMAGE,
    "image": Kind.IMAGE,
    "thumbnail": Kind.IMAGE,
    "enclosure": Kind.MEDIA,
    "player": Kind.MEDIA,
    "audio": Kind.MEDIA,
    "video": Kind.MEDIA,
    "script": Kind.SCRIPT,
    "font-face-uri": Kind.FONT,
    "iframe": Kind.FRAME,
    "include": Kind.OBJECT,
    "import": Kind.OBJECT,
    "generator": Kind.METADATA,
    "xml-stylesheet": Kind.STYLESHEET,
}
_KINDS_BY_REL = {
    "": Kind.NAVIGATION,
    "alternate": Kind.NAVIGATION,
    "related": Kind.NAVIGATION,
    "via": Kind.NAVIGATION,
    "replies": Kind.NAVIGATION,
    "enclosure": Kind.MEDIA,
    "stylesheet": Kind.STYLESHEET,
    "icon": Kind.IMAGE,
}
_KINDS_BY_MEDIA = {"image": Kind.IMAGE, "audio": Kind.MEDIA, "video": Kind.MEDIA, "font": Kind.FONT}


def kind_of_media(media_type: str, default: Kind = Kind.OBJECT) -> Kind:
    """Return the kind for a type such as `audio/mpeg`, or a medium such as `audio`."""
    return _KINDS_BY_MEDIA.get(media_type.partition("/")[0].lower(), default)


def kind_of_attribute(root: str, element: str, attribute: str, rel: tuple[str, ...], media_type: str) -> Kind:
    """Return what the address in an attribute is for."""
    if attribute not in URL_ATTRIBUTES:
        return Kind.METADATA
    if element == "link":
        kind = _KINDS_BY_REL.get(rel[-1] if rel else "", Kind.METADATA)
    else:
        kind = _KINDS_BY_ELEMENT.get(element, Kind.IMAGE if root == "svg" else Kind.NAVIGATION)
    if element == "content" and attribute == "url":  # Media RSS.
        kind = Kind.MEDIA
    return kind_of_media(media_type, kind) if kind is Kind.MEDIA else kind
