"""The local page: a server on loopback, and the plain HTML, CSS and JavaScript beside it."""

from linksift.ui.server import make_app, serve

__all__ = ["make_app", "serve"]
