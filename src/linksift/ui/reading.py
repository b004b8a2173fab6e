"""Read what the page sends as its controls ask, and word each problem in terms of those controls."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from linksift.errors import FormatError, LinksiftError, OptionError, UnsupportedFormatError
from linksift.formats.context import NOT_SEARCHED
from linksift.formats.extractor import Extractor
from linksift.formats.loader import load
from linksift.formats.options import DEFAULT_OPTIONS, Options, make_options, page_address
from linksift.limits import Limits
from linksift.model import Document, Kind, Link
from linksift.output import safe

# The library's advice names flags and arguments, and the page has neither.
_ADVICE = {
    r"mend it with --join-lines or join_lines=True": "turn on “Join lines” to mend it",
    r"raise it with --[\w-]+ or Limits\(\w+=\.\.\.\)": "start linksift ui with a higher limit to read it",
}
# With each copy, Office writes a theme, a file list and pictures to this temporary folder.
_OFFICE_CLIPBOARD_FILE = re.compile(r"file:.*[/\\]msohtml(?:clip)?\d*[/\\]", re.IGNORECASE)
_OFFICE_NAMESPACE = "http://www.w3.org/TR/REC-html40"


class Upload(NamedTuple):
    """One of several files. `refusal` says why its bytes are not here."""

    name: str
    body: bytes = b""
    refusal: str = ""
    in_folder: bool = False


class Reading(NamedTuple):
    """What came of one source. It has no `format` if it was not read."""

    document: Document
    passed_over: bool = False
    """It is a picture or the like in a folder, and has no links to miss."""


class PageReader:
    """Reads documents with the page's `choices`.

    They are `format`, `base`, `name` (a file's, as a hint of its format), and switches that are on if present:
    `bare`, `join`, and `rich` (the text holds HTML from the clipboard).
    """

    def __init__(self, choices: Mapping[str, str], limits: Limits) -> None:
        self._choices = choices
        self._format = choices.get("format") or None
        self.options = make_options(
            ("text",), "likely" if "bare" in choices else "none", "join" in choices, (), limits
        ).for_audit()
        try:
            self._base = page_address(choices.get("base", "").strip())
        except OptionError as error:
            raise OptionError(f"check “Base URL”: the {error.cause}") from None

    def read(self, content: str | bytes, name: str | None, source: str | None = None) -> Document:
        """Return a document, or raise a `LinksiftError` that is worded for the page."""
        try:
            document = self._load(content, self._format, self.options, name, source)
        except LinksiftError as error:
            advice = "; try “Detect format”" if self._format and isinstance(error, FormatError) else ""
            raise type(error)(_for_the_page(error.cause) + advice) from None
        if "rich" in self._choices and not self._format and document.format != "html":
            # The text before a paste can outweigh it, and only the HTML reader knows what each link shows.
            document = self._load(content, "html", self.options, name, source)
        if document.format == "markdown" and ("bare" in self._choices or "join" in self._choices):
            document.links = self._with_switches(document.links, content, source)
        if document.format == "html":
            document.links = [link for link in document.links if not _is_office_boilerplate(link)]
        document.problems = list(
            dict.fromkeys(_for_the_page(NOT_SEARCHED if NOT_SEARCHED in each else each) for each in document.problems)
        )
        return document

    def read_upload(self, upload: Upload) -> Reading:
        """Read one of several files. Its failure is its own problem, so that the others are still read."""
        unread = Document(source=upload.name)
        if upload.refusal:
            unread.problems = [upload.refusal]
            return Reading(unread)
        if upload.in_folder and not upload.body:
            return Reading(unread, passed_over=True)
        try:
            document = self.read(upload.body, upload.name, upload.name)
            is_plain_picture = document.format == "image" and not (document.links or document.problems)
            return Reading(unread, passed_over=True) if upload.in_folder and is_plain_picture else Reading(document)
        except LinksiftError as error:
            # Its subclass is for archives, which may hold documents.
            if upload.in_folder and type(error) is UnsupportedFormatError:
                return Reading(unread, passed_over=True)
            unread.problems = [error.cause]
        except Exception as error:
            unread.problems = [f"a bug in linksift ({error!r})"]
        return Reading(unread)

    def _load(
        self, content: str | bytes, format: str | None, options: Options, name: str | None, source: str | None
    ) -> Document:
        resource = Extractor(format, self._base, None, DEFAULT_OPTIONS).resource(content)
        resource.name, resource.source = name, source
        return load(resource, options)

    def _with_switches(self, links: list[Link], content: str | bytes, source: str | None) -> list[Link]:
        """Find in Markdown's prose what the switches find in plain text. Its reader keeps to what GitHub links.

        A search for every possible domain tells which of the plain text's addresses stand in prose.
        """
        widest = self._load(content, "markdown", self.options._replace(bare_domains="all"), None, source).links
        in_prose = {link.start: link for link in widest if link.text == link.raw and link.start is not None}
        known = {link.start for link in links}
        added: list[Link] = []
        joined: set[int | None] = set()
        for link in self._load(content, "text", self.options, None, source).links:
            if link.start is None or link.end is None or not (twin := in_prose.get(link.start)):
                continue
            # A joined link is written with more characters than it shows.
            if link.end > (twin.end or 0) and link.end - link.start > len(link.text):
                added.append(link)
                joined.update(range(link.start, link.end))
            elif link.start not in known:
                added.append(twin)
        return sorted([*(link for link in links if link.start not in joined), *added], key=lambda link: link.start or 0)


def _is_office_boilerplate(link: Link) -> bool:
    """Tell what Word, Excel and Outlook put around the text that was copied."""
    if link.kind is Kind.NAMESPACE:
        return link.raw == _OFFICE_NAMESPACE
    # What a reader can press, or a file on another host, is never the clipboard's.
    return link.element != "a" and not link.host and bool(_OFFICE_CLIPBOARD_FILE.match(link.url))


def _for_the_page(message: str) -> str:
    for advice, own_words in _ADVICE.items():
        message = re.sub(advice, own_words, message)
    return safe.terminal(message)
