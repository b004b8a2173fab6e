"""The encoding that a page declares for itself."""

import re

from linksift import lazy
from linksift.formats.encodings import web_encoding, xml_encoding
from linksift.formats.html.lookup import ATTRIBUTE, ELEMENT
from linksift.formats.html.parser import Parser
from linksift.native import search

META = ELEMENT["meta"]
CHARSET, CONTENT, HTTP_EQUIV = ATTRIBUTE["charset"], ATTRIBUTE["content"], ATTRIBUTE["http-equiv"]
# The others decide where SVG and MathML end.
_ATTRIBUTES = search.name_table(
    {name: ATTRIBUTE[name] for name in ("charset", "content", "http-equiv", "color", "encoding", "face", "size")}
)
# https://html.spec.whatwg.org/multipage/urls-and-fetching.html#extracting-character-encodings-from-meta-elements
_LABEL = lazy.pattern(r"""charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*)|)""", re.IGNORECASE)


class _CharsetFinder(Parser):
    def __init__(self, data: bytes) -> None:
        Parser.__init__(self, data)
        self.attribute_names = _ATTRIBUTES
        self.label = ""
        self._next_meta = 0

    def on_element(self) -> None:
        if self.element != META:
            self._stop_after_last_meta()
            return
        label = self.value(CHARSET)
        if not label and self.value(HTTP_EQUIV).lower() == "content-type":
            found = _LABEL.search(self.value(CONTENT))
            label = "".join(found.groups("")) if found else ""
        if label and web_encoding(label):
            self.label = label
            self.stop()

    def _stop_after_last_meta(self) -> None:
        """Stop early, so that a page with no declaration is not parsed twice in full."""
        if self._next_meta < self.tag_end:
            self._next_meta = _find_meta(self.data, self.tag_end, self.end)
            if self._next_meta == self.end:
                self.stop()


def _find_meta(data: bytes, at: int, end: int) -> int:
    at = search.find_pair(data, at, end, ord("<"), ord("m"), ord("M"))
    while at < end and not search.starts_with(data, at, end, b"<meta"):
        at = search.find_pair(data, at + 1, end, ord("<"), ord("m"), ord("M"))
    return at


def declared_encoding(data: bytes) -> str | None:
    """Return the first usable label of a `<meta>`, wherever it stands, else that of the XML declaration."""
    if _find_meta(data, 0, len(data)) == len(data):
        return xml_encoding(data)
    finder = _CharsetFinder(data)
    finder.run()
    return finder.label or xml_encoding(data)
