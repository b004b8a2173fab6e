"""How much of an answer's body is fetched, and how it is read. A check and a crawl share this, and so agree."""

from contextlib import suppress
from dataclasses import replace

from linksift.checking.bot_challenges import CHALLENGE_SIZE
from linksift.errors import LinksiftError, UnsupportedFormatError
from linksift.formats.detection import HEAD_SIZE, by_media_type, detect
from linksift.formats.loader import load
from linksift.formats.options import Options
from linksift.formats.registry import FORMATS
from linksift.limits import MIB, Limits
from linksift.model import Document
from linksift.model.resource import Anchors, Resource
from linksift.net.response import Response

PAGE_SIZE = 16 * MIB
_SAYS_NOTHING = (None, "application/octet-stream", "binary/octet-stream", "application/unknown", "unknown/unknown")


def page_size(limits: Limits, response: Response) -> int:
    """Return how much of a body to fetch: all of a page, and nothing of an image, a PDF or the like."""
    if response.code not in (200, 203):
        return challenge_size(response)
    if response.content_type in _SAYS_NOTHING and not response.body:
        return HEAD_SIZE  # The client asks again once that much has come.
    return int(min(PAGE_SIZE, limits.document_size)) if is_page(response) else 0


def challenge_size(response: Response) -> int:
    """Only the beginning of an error page is read, to tell it from a bot wall."""
    return CHALLENGE_SIZE if not response.ok and response.content_type == "text/html" else 0


def is_page(response: Response) -> bool:
    """Tell whether an answer is a success in a format that has anchors, by its type or else by its body."""
    format = by_media_type(response.content_type or "")
    if response.content_type in _SAYS_NOTHING and response.body:
        with suppress(UnsupportedFormatError):
            format = FORMATS[detect(response.body[:HEAD_SIZE], response.url)]
    return response.code in (200, 203) and format is not None and format.anchors


def load_body(response: Response, limits: Limits, size: int = PAGE_SIZE, *, by_content: bool = False) -> Document:
    """Read a body that may unpack to `size` bytes at most, or raise a `LinksiftError`."""
    options = Options(limits=replace(limits, unpacked_size=min(limits.unpacked_size, limits.document_size, size)))
    resource = Resource.from_http(response.body, response.url, response.headers)
    if by_content:
        resource.name = resource.media_type = None
    return load(resource, options)


def page_in(response: Response, limits: Limits) -> Document | None:
    """Return the document of a page. If it cannot be read, the cause is its problem and its anchors' doubt."""
    try:
        return load_body(response, limits) if is_page(response) else None
    except UnsupportedFormatError:
        return None
    except LinksiftError as error:
        document = Document(problems=[error.cause])
        document._anchors = Anchors().detached(f"the page could not be read: {error.cause}")
        return document
