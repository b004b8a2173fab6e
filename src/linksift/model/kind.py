"""What a link is for."""

from enum import StrEnum


class Kind(StrEnum):
    """What a browser or a reader would do with a link."""

    NAVIGATION = "navigation"
    IMAGE = "image"
    MEDIA = "media"
    SCRIPT = "script"
    STYLESHEET = "stylesheet"
    FONT = "font"
    FRAME = "frame"
    OBJECT = "object"
    FORM = "form"
    REDIRECT = "redirect"
    NAMESPACE = "namespace"
    METADATA = "metadata"
