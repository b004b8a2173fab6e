"""The searches that `include=` adds to a page: its text, its scripts and its comments."""

from collections.abc import Callable

from linksift.formats import text as prose
from linksift.formats.html.names import ATTRIBUTE, ELEMENT
from linksift.formats.html.runs import TextRuns
from linksift.formats.html.scripts import links_in_script
from linksift.formats.reading import Content, Reading
from linksift.model import Document, Link
from linksift.model.text import Text, excerpt

ReadHtml = Callable[[Content, Reading], Document]

_SCRIPT, _TEXTAREA = ELEMENT["script"], ELEMENT["textarea"]
_SHOWN_AS_WRITTEN = (ELEMENT["plaintext"], ELEMENT["xmp"])


class _WiderSearch(TextRuns):
    def __init__(self, text: Text, reading: Reading, is_xml: bool, read_html: ReadHtml) -> None:
        super().__init__(text, is_xml)
        self.links: list[Link] = []
        self.wants_text = "text" in reading.options.include
        self._reading = reading
        self._read_html = read_html

    def on_comment(self, start: int, end: int) -> None:
        include = self._reading.options.include
        if "comments" in include:
            # A comment holds disabled markup or a note, so both are searched; it cannot hold a comment.
            inner = self._reading.at("comment")
            inner.options = inner.options._replace(include=include - {"comments"} | {"text"})
            self.links += self._read_html(excerpt(self._text, start, end), inner).links

    def on_content(self, start: int, end: int) -> None:
        if self.element == _SCRIPT and "scripts" in self._reading.options.include:
            self._read_script(excerpt(self._text, start, end), self.value(ATTRIBUTE["type"]).strip().lower())
        elif self.wants_text and self.element == _TEXTAREA:
            self.on_text(start, end)
        elif self.wants_text and self.element in _SHOWN_AS_WRITTEN:
            self.links += prose.links_in(excerpt(self._text, start, end), self._reading)

    def _read_script(self, script: Text, script_type: str) -> None:
        if "html" in script_type or "template" in script_type:
            inner = self._reading.at("script")
            inner.options = inner.options._replace(include=inner.options.include - {"scripts"})
            self.links += self._read_html(script, inner).links
        else:
            self.links += links_in_script(script, script_type, self._reading)


def wider_links(text: Text, reading: Reading, is_xml: bool, read_html: ReadHtml) -> list[Link]:
    """Return the links that the reading's `include` asks for, in no particular order."""
    search = _WiderSearch(text, reading, is_xml, read_html)
    for run in search.runs():
        if not run.utf8.isspace():
            search.links += prose.links_in(run, reading)
    return search.links
