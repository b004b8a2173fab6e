"""Tell a file that pretends to be harmless: by its name, or by a label that its content belies."""

import re

from linksift import lazy
from linksift.formats.detection import HEAD_SIZE, binary_kind, markup_format
from linksift.formats.registry import extension_of
from linksift.model.resource import Resource

_PICTURES = "png jpg jpeg gif bmp webp tif tiff heic"
_MEDIA = "mp3 mp4 wav m4a mov avi"
_HARMLESS = f"{_PICTURES} {_MEDIA} pdf doc docx xls xlsx ppt pptx odt ods rtf txt csv"
_PROGRAMS = (
    "exe scr pif bat cmd msi msix msc cpl hta lnk jar js jse vbs vbe wsf ps1 reg url iso img vhd vhdx chm apk xll one"
)
_PAGES = "html htm shtml xhtml svg"
_DOUBLE = lazy.pattern(
    rf"(?i)(?:\.|_(?=pdf))({_HARMLESS.replace(' ', '|')})[\s_.\u2800]*\.({_PROGRAMS.replace(' ', '|')}|com|"
    rf"{_PAGES.replace(' ', '|')})[\s.]*$"
)
_HONEST_IN_URL = f"{_PAGES} js com img url one".split()
_PROGRAM_IN_URL = lazy.pattern(rf"\.(?i:{'|'.join(sorted(set(_PROGRAMS.split()) - set(_HONEST_IN_URL)))})\b")
_SCRIPTS = "js jse vbs vbe wsf bat cmd ps1 reg"
_SIGNED_PICTURES = "png jpg jpeg gif bmp webp"
_SHORTCUT = b"L\0\0\0\x01\x14\x02\0"


def name_disguise(name: str, *, in_url: bool = False) -> str:
    """Say how a file's name misleads, or return "". On the web, `report.pdf.html` and `pdf.js` are honest names."""
    if _is_turned(name):
        return f"has a name that is shown turned round, and ends in .{extension_of(name)}"
    found = _DOUBLE.search(name[-300:])
    if not found or (in_url and found[2].lower() in _HONEST_IN_URL):
        return ""
    # Folders of source code have `jquery.csv.js` and `api.txt.html`.
    if "/" in name and found[0].lower() in (".csv.js", ".txt.html"):
        return ""
    return f"is named like a .{found[1].lower()} file, but is a .{found[2].lower()} file"


def may_name_disguise(url: str) -> bool:
    """Rule out a decoded URL of which no part has a `name_disguise`."""
    return _PROGRAM_IN_URL.search(url) is not None or _is_turned(url)


def _is_turned(name: str) -> bool:
    return "\u202e" in name or "\u2067" in name


def content_disguise(resource: Resource) -> str:
    """Say how an attachment's content belies its label, or return "". Honest programs mix up kinds of picture."""
    head = _head(resource)
    extension, media_type = extension_of(resource.name or ""), resource.media_type or ""
    is_media = media_type.startswith(("image/", "audio/", "video/", "font/")) and not re.search("svg|pdf", media_type)
    is_plain = extension in f"{_PICTURES} {_MEDIA} pdf docx xlsx pptx".split()
    label = f".{extension}" if is_plain else media_type if is_media or media_type == "application/pdf" else ""
    kind = "a shortcut" if head.startswith(_SHORTCUT) else binary_kind(head) or ""
    if kind in ("a program", "a shortcut") and (label or extension in _HARMLESS.split()):
        return f"is labelled {label or f'.{extension}'}, but is {kind}"
    if label and markup_format(head) and not (extension == "svg" and b"<svg" in head):
        return f"is labelled {label}, but is a web page"
    is_archive = kind.endswith("archive") or head.startswith(b"PK\3\4")
    if extension in f"{_PICTURES} {_MEDIA} pdf txt".split() and is_archive:
        return f"is labelled .{extension}, but is an archive"
    return "is labelled as a picture, but is a PDF" if extension in _PICTURES.split() and head[:5] == b"%PDF-" else ""


def relabel(resource: Resource) -> None:
    """Let a web page under a false label be read as what it is."""
    if resource.format is None and content_disguise(resource):
        resource.format = markup_format(_head(resource))


def is_runnable(name: str) -> bool:
    """Tell whether a click on a file of this name runs something, or opens a page."""
    return extension_of(name) in f"{_PROGRAMS} html htm".split()


def why_unread(resource: Resource) -> str:
    """Say why an attachment that no reader refuses has still not been looked at, or return ""."""
    name, head = resource.name or "", _head(resource)
    extension = extension_of(name)
    # A browser saves a page's scripts in such a folder.
    if extension in _SCRIPTS.split() and not (extension == "js" and "_files/" in name):
        return "this is a script, and what it would do was not worked out"
    kinds = _SIGNED_PICTURES.split()
    is_labelled = (resource.media_type or "").removeprefix("image/") in kinds
    if is_labelled and not (resource.format or binary_kind(head) or content_disguise(resource)):
        return "this is labelled as a picture, but is damaged or something else"
    return ""


def _head(resource: Resource) -> bytes:
    return resource.content.lstrip()[:HEAD_SIZE] if isinstance(resource.content, bytes) else b""
