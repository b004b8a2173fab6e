"""One record for each format: how it is recognised, who reads it, and what can be done with it."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import BinaryIO, NamedTuple, Protocol, cast

from linksift import lazy
from linksift.errors import OptionError
from linksift.formats.compression import ZSTD_DICTIONARY, ZSTD_MAGIC
from linksift.formats.context import Content, ReadContext
from linksift.lazy import import_named
from linksift.model import Document


class Reader(Protocol):
    """A module that reads one format. It raises `FormatError` for a document that it cannot read at all."""

    def read(self, content: Content, context: ReadContext) -> Document: ...

    def stream(self, file: BinaryIO, context: ReadContext) -> Iterator[Document]:
        """Yield a document for each piece or record of a file of any size. Only a format that `streams` has this."""


class Format(NamedTuple):
    """`module` is its reader, below `linksift.formats`. Extensions and media types are separated by spaces."""

    name: str
    module: str
    extensions: str
    media_types: str = ""
    magic: tuple[bytes, ...] = ()
    """What its files begin with. This outranks every label."""
    zip_folder: str = ""
    """The folder that tells it from other Office files."""
    binary: bool = False
    """A file with its name and without its magic bytes is damaged, and is left to its reader to say how."""
    mistaken_for: tuple[str, ...] = ()
    """Formats whose files are often given its extension or media type. There the text decides."""
    streams: bool = False
    anchors: bool = False
    rewrite: bool = False
    local_links: bool = True
    """False where a relative link means another member or a web page, and never a file beside the document."""


OLE_MAGIC = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
"""Outlook's messages begin so, and so do old and encrypted Office files."""
TNEF_MAGIC = b"\x78\x9f\x3e\x22"
"""The winmail.dat in which Outlook packs a message begins so."""
MACOS_NOTES = (b"\0\5\x16\7", b"\0\0\0\1Bud1")
"""What macOS adds to an archive begins so: a file's attributes, and `.DS_Store`."""
RECORD_MAGIC = (b"WARC/1.", b"WARC/0.", b"filedesc://")
"""WARC and ARC files begin so."""

# WebAssembly's text and several other things have these extensions too.
_SHARED_EXTENSIONS = ("arc", "wat")
_ARCHIVE_NAME = lazy.pattern(r"(?i)\.(w?arc|wat|wet|wacz)((?:\.(?:wat|wet|gz|zstd?|lz4|xz|bz2|open)){0,4})$")
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08PK")
_OOXML = "application/vnd.openxmlformats-officedocument"
_ODF = " ".join(
    f"application/vnd.oasis.opendocument.{kind}{variant}"
    for kind in ("text", "spreadsheet", "presentation", "graphics")
    for variant in ("", "-template")
)
# Source code and settings are read as text, whatever markup their strings hold.
_CODE = (
    "bash bat c cc cfg cjs conf cpp cs dart ex exs go gradle h hpp ini java js kt lua mjs pl po pot properties ps1 py "
    "r rb rs scala sh sql strings swift tf toml ts yaml yml zsh"
)

# fmt: off
_RECORDS = (
    Format("html", "html.reader", "html htm xhtml xht shtml wml", "text/html application/xhtml+xml text/vnd.wap.wml",
           mistaken_for=("xml",), anchors=True, rewrite=True),
    Format("css", "css", "css", "text/css", rewrite=True),
    Format("text", "text", f"txt text log tex bib {_CODE}", "text/plain", streams=True, rewrite=True),
    Format("csv", "delimited", "csv tsv tab", "text/csv text/tab-separated-values", streams=True, rewrite=True),
    Format("markdown", "markdown.reader", "md markdown mdown mkd mdx qmd rmd", "text/markdown text/x-markdown",
           anchors=True, rewrite=True),
    Format("rst", "rst.reader", "rst", "text/x-rst text/prs.fallenstein.rst", anchors=True, rewrite=True),
    Format("asciidoc", "asciidoc.reader", "adoc asciidoc asc", "text/asciidoc text/x-asciidoc",
           anchors=True, rewrite=True),
    Format("xml", "xml", "xml rss atom rdf opml svg svgz xsl xslt ncx webloc", "text/xml application/xml text/x-opml",
           mistaken_for=("html",), rewrite=True),
    Format("json", "json.reader", "json jsonld geojson har webmanifest", "application/json text/json",
           mistaken_for=("jsonl", "notebook"), rewrite=True),
    Format("jsonl", "json.lines", "jsonl ndjson", "application/jsonl application/x-ndjson", streams=True, rewrite=True),
    Format("notebook", "json.notebook", "ipynb", "application/x-ipynb+json", rewrite=True),
    Format("pdf", "pdf", "pdf", "application/pdf", (b"%PDF-",), binary=True),
    Format("rtf", "rtf", "rtf", "application/rtf text/rtf", (b"{\\rtf",)),
    Format("mail", "mail.message", "eml emlx mht mhtml", "message/rfc822 multipart/related application/x-mimearchive",
           streams=True, local_links=False),
    Format("mbox", "mail.mbox", "mbox mbx", "application/mbox",
           mistaken_for=("mail",), streams=True, local_links=False),
    Format("msg", "mail.outlook", "msg oft", "application/vnd.ms-outlook", (OLE_MAGIC, TNEF_MAGIC),
           local_links=False),
    Format("docx", "office.word", "docx docm dotx dotm", f"{_OOXML}.wordprocessingml.document",
           zip_folder="word/", binary=True),
    Format("xlsx", "office.excel", "xlsx xlsm xltx xltm", f"{_OOXML}.spreadsheetml.sheet",
           zip_folder="xl/", binary=True),
    Format("pptx", "office.powerpoint", "pptx pptm ppsx ppsm potx", f"{_OOXML}.presentationml.presentation",
           zip_folder="ppt/", binary=True),
    Format("odf", "office.opendocument", "odt ods odp odg ott ots otp fodt fods fodp fodg", _ODF, binary=True),
    Format("epub", "epub", "epub", "application/epub+zip", binary=True, local_links=False),
    Format("zip", "zip", "zip", "application/zip", _ZIP_MAGIC, binary=True, local_links=False),
    Format("tar", "tar", "tar tgz", "application/x-tar", binary=True, local_links=False),
    Format("calendar", "calendar", "ics ical ifb vcs vcf", "text/calendar application/ics text/vcard text/x-vcard",
           rewrite=True),
    Format("shortcut", "shortcuts", "url website scf library-ms searchconnector-ms",
           "application/internet-shortcut application/x-mswinurl", rewrite=True),
    Format("webloc", "shortcuts", "", "", (b"bplist00",), binary=True),
    Format("image", "pictures", "", binary=True, local_links=False),
    Format("warc", "warc", "warc wet wacz", "application/warc application/wacz application/x-internet-archive",
           (*RECORD_MAGIC, ZSTD_MAGIC, ZSTD_DICTIONARY),
           binary=True, streams=True, local_links=False),
)
# fmt: on

FORMATS = {format.name: format for format in _RECORDS}
BY_EXTENSION = {extension: format for format in _RECORDS for extension in format.extensions.split()}
BY_MEDIA_TYPE = {media_type: format for format in _RECORDS for media_type in format.media_types.split()}


def format_named(name: str) -> str:
    """Return the format that the user means; an extension such as `md` will do."""
    if name in FORMATS:
        return name
    key = str(name).lower().lstrip(".")
    format = FORMATS.get("warc" if key in _SHARED_EXTENSIONS else key) or BY_EXTENSION.get(key)
    if format is None:
        raise OptionError(f"format must be one of {', '.join(FORMATS)}, not {name!r}")
    return format.name


@lru_cache(maxsize=4)  # Several steps ask about each file.
def extension_of(name: str) -> str:
    """Return the extension of a path or URL in lower case, apart from `.gz`."""
    if "://" in name:
        name = name.partition("://")[2].partition("#")[0].partition("?")[0].partition("/")[2]
    _, dot, extension = name.lower().removesuffix(".gz").rpartition(".")
    return extension if dot and "/" not in extension else ""


def is_named_archive(path: str, *, surely: bool = False) -> bool:
    """Tell whether a file is named like a web archive, or even like nothing else."""
    found = _ARCHIVE_NAME.search(path)
    return found is not None and not (surely and not found[2] and found[1].lower() in _SHARED_EXTENSIONS)


@cache
def reader_for(format: str) -> Reader:
    """Import a format's reader, and with it the libraries that only it needs."""
    return cast(Reader, import_named(f"formats.{FORMATS[format].module}"))
