"""The errors that linksift raises."""


class LinksiftError(Exception):
    """The base of every error: `cause` says what went wrong, and `source` where, if that is known."""

    def __init__(self, cause: str, source: str | None = None) -> None:
        super().__init__(cause, source)
        self.cause = cause
        self.source = source

    def name_source(self, source: str | None) -> None:
        """Say which source this is about, unless that is known already."""
        if self.source is None:
            self.source = source
            self.args = (self.cause, source)

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}" if self.source else self.cause


class OptionError(LinksiftError, ValueError):
    """An argument or a setting has a value that linksift cannot use."""


class SourceError(LinksiftError):
    """A file, folder or URL could not be opened or fetched."""


class FormatError(LinksiftError):
    """A document is corrupt, truncated or encrypted."""


class UnsupportedFormatError(FormatError):
    """A document is of a kind that linksift does not read, such as an image or a program."""

    _is_media = False
    """Whether it is a picture, a font, sound or video, in which no link is missed."""


class LimitError(LinksiftError):
    """A document is beyond one of the `Limits`."""


class RewriteError(LinksiftError):
    """A document cannot be rewritten, or a new URL cannot be written where the old one stands."""
