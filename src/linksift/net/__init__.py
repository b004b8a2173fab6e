"""The one HTTP client. Only `client` and the modules that it alone uses import aiohttp."""

from linksift.net.downloading import Download, download

__all__ = ["Download", "download"]
