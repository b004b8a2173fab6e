"""The names in a page that a fragment may point at, and whether its scripts may add more, or build all of it."""

import re

from linksift.formats.html.lookup import ATTRIBUTE, ATTRIBUTE_TABLE_WITH_ID, ELEMENT
from linksift.formats.html.parser import Parser
from linksift.lazy import cached_property
from linksift.model.resource import Anchors

_A, _MAP, _SCRIPT = ELEMENT["a"], ELEMENT["map"], ELEMENT["script"]
_ID, _NAME = ATTRIBUTE["id"], ATTRIBUTE["name"]

_BY_SCRIPTS = "the page's scripts may add it"
_LEAST_TEXT = 50
_LONGEST_SNIPPET = 4000
# These are compiled on first use, which is at a missing anchor.
_SCRIPT_ELEMENT = rb"(?is)<script\b.*?(?:</script|\Z)>?"
_ANALYTICS = (
    rb"(?i)analytics|gtag|googletagmanager|\bdataLayer|plausible|fathom|matomo|piwik|_paq|umami|goatcounter|hotjar"
    rb"|cloudflareinsights|clarity\.ms|statcounter|posthog|mixpanel|segment\.(?:com|io)|/_vercel/insights|\bfbq\("
)
_NOT_SHOWN = rb"(?is)<(script|style|noscript|template|title)\b.*?(?:</\1[^<>]*+>?|\Z)|<!--.*?(?:-->|\Z)"
_MOST_TEXT_OF_SHELL = 200
_WAITING = rb"(?i)(?:(?:loading|pleasewait).{0,20})?"
_SHOWN = rb"(?i)<(?:a|area|canvas|embed|form|i?frame|img|object|svg|video)[\s>]|http-equiv\s*+=\W*+refresh"
_ASKS_FOR_SCRIPTS = rb"(?is)<noscript\b.{0,300}?(?:(?:enable|requires?|needs?|without) javascript)"
_EMPTY_APPLICATION = (
    rb"""(?i)<(\w++)\s(?:[^<>]{0,200}?\s)?id=["']?_*+(?:app|root|next|nuxt|gatsby|svelte|main|content|[\w-]{1,20}-"""
    rb"""(?:app|root|ui|container))["'\s>][^<>]*+>?\s*+(?:loading[^<]{0,9})?</\1>|<(?:app-root|redoc|rapi-doc|zero-md)\b"""
)
_BUILT_BY_SCRIPT = _EMPTY_APPLICATION + (
    # A library or a script that gives ids, or that answers fragments itself.
    rb"|anchor(?:-?js|\.min|\.js|s\.add)|tocbot|docsify|respec|markdeep|reveal\.js|remark(?:-latest|\.create)"
    rb"""|hashchange|location\.hash|\.id\s*+=[^=]|(?:setAttribute|\.attr)\(\s*+["']id["']\s*+,|\.innerHTML\s*+=[^=]"""
)


class HtmlAnchors(Anchors):
    """Every `id`, and the `name` of each `<a>` and `<map>`."""

    def __init__(self, data: bytes, is_xml: bool = False) -> None:
        self._data = data
        self._is_xml = is_xml

    @cached_property
    def names(self) -> frozenset[str]:
        finder = _AnchorFinder(self._data, self._is_xml)
        finder.run()
        return frozenset(finder.names - {""})

    @cached_property
    def doubt(self) -> str:
        """Only a page that scripts plainly build, or give anchors to, is in doubt."""
        if not self.has_scripts:
            return ""
        is_built = len(b"".join(self.shown_text().split())) < _LEAST_TEXT or re.search(_BUILT_BY_SCRIPT, self._data)
        return _BY_SCRIPTS if is_built else ""

    @cached_property
    def is_shell(self) -> bool:
        """Whether it shows next to nothing until its scripts have run."""
        if not re.search(rb"(?i)<script", self._data):
            return False
        text = b"".join(self.shown_text().split())
        if len(text) > _MOST_TEXT_OF_SHELL:
            return False
        is_blank = re.fullmatch(_WAITING, text) and not re.search(_SHOWN, re.sub(_NOT_SHOWN, b"", self._data))
        asks = re.search(_ASKS_FOR_SCRIPTS, self._data)
        return bool(is_blank or asks or re.search(_EMPTY_APPLICATION, self._data)) and self.has_scripts

    def shown_text(self) -> bytes:
        """Return the page's words, roughly: with a space for each tag, and with character references as they are."""
        return re.sub(_NOT_SHOWN + rb"|<[^<>]*+>", b" ", self._data)

    @cached_property
    def has_scripts(self) -> bool:
        """Whether it runs a script other than one that counts visits."""
        finder = _ScriptFinder(re.sub(_SCRIPT_ELEMENT, _unless_analytics, self._data), self._is_xml)
        finder.run()
        return finder.found

    def detached(self, doubt: str = "") -> Anchors:
        """On someone else's site, any script may be the one that answers a fragment."""
        return Anchors.detached(self, doubt or _BY_SCRIPTS * self.has_scripts)


def _unless_analytics(script: re.Match[bytes]) -> bytes:
    return b"" if len(script[0]) < _LONGEST_SNIPPET and re.search(_ANALYTICS, script[0]) else script[0]


class _AnchorFinder(Parser):
    def __init__(self, data: bytes, is_xml: bool) -> None:
        Parser.__init__(self, data, is_xml)
        self.attribute_names = ATTRIBUTE_TABLE_WITH_ID
        self.names: set[str] = set()

    def on_element(self) -> None:
        self.names.add(self.value(_ID))
        if self.element in (_A, _MAP):
            self.names.add(self.value(_NAME))


class _ScriptFinder(Parser):
    found = False

    def on_element(self) -> None:
        if self.element == _SCRIPT and _is_javascript(self.value(ATTRIBUTE["type"])):
            self.found = True
            self.stop()


def _is_javascript(script_type: str) -> bool:
    """Tell a script from a data block by its `type`."""
    name = script_type.strip().lower()
    return name in ("", "module") or "javascript" in name or "ecmascript" in name or "jscript" in name
