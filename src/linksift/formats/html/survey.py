"""Questions about a page other than its links: its encoding, its anchors, and whether it runs scripts."""

import re

from linksift.formats.encodings import web_encoding, xml_encoding
from linksift.formats.html.names import ATTRIBUTE, ELEMENT
from linksift.formats.html.parser import Parser

_A, _MAP, _META, _SCRIPT = (ELEMENT[name] for name in ("a", "map", "meta", "script"))
_ID, _NAME = ATTRIBUTE["id"], ATTRIBUTE["name"]
# https://html.spec.whatwg.org/multipage/urls-and-fetching.html#extracting-character-encodings-from-meta-elements
_CHARSET = re.compile(r"""charset\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s;"'][^\s;]*)|)""", re.IGNORECASE)


class _CharsetFinder(Parser):
    label: str | None = None

    def on_element(self) -> None:
        if self.element == _META:
            label = self.value(ATTRIBUTE["charset"]) or self._pragma()
            if label and web_encoding(label):
                self.label = label
                self.stop()

    def _pragma(self) -> str:
        if self.value(ATTRIBUTE["http-equiv"]).lower() != "content-type":
            return ""
        found = _CHARSET.search(self.value(ATTRIBUTE["content"]))
        return "".join(found.groups("")) if found else ""


def declared_encoding(data: bytes) -> str | None:
    """Return the first usable label of a `<meta>`, wherever it stands, else that of the XML declaration."""
    finder = _CharsetFinder(data)
    finder.run()
    return finder.label or xml_encoding(data)


class AnchorFinder(Parser):
    """Collects the names that a fragment may point at."""

    def __init__(self, data: bytes, is_xml: bool) -> None:
        super().__init__(data, is_xml)
        self.names: set[str] = set()

    def on_element(self) -> None:
        if self.attribute_count:
            self.names.add(self.value(_ID))
            if self.element in (_A, _MAP):
                self.names.add(self.value(_NAME))


class ScriptFinder(Parser):
    """Looks for a script that a browser would run."""

    found = False

    def on_element(self) -> None:
        if self.element == _SCRIPT and is_javascript(self.value(ATTRIBUTE["type"])):
            self.found = True
            self.stop()


def is_javascript(script_type: str) -> bool:
    """Tell a script from a data block by its `type`."""
    name = script_type.strip().lower()
    return name in ("", "module") or "javascript" in name or "ecmascript" in name or "jscript" in name
