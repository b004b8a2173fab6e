"""The certificate authorities. Loading them takes as long as the rest of starting up, so it is done once, if at all."""

import os
import ssl
from functools import cache
from importlib import import_module

_BUNDLE = "SSL_CERT_FILE"


@cache
def system_tls() -> ssl.SSLContext:
    """Return the context that trusts what the system trusts."""
    context = ssl.create_default_context()
    context.set_alpn_protocols(["http/1.1"])
    return context


def import_aiohttp_quickly() -> None:
    """Keep aiohttp from loading them twice on import, for contexts of its own that the client never uses.

    That would leave other users of aiohttp in the process without them, so only a command may call this.
    """
    before = os.environ.get(_BUNDLE)
    os.environ[_BUNDLE] = os.devnull
    try:
        import_module("aiohttp")
    finally:
        if before is None:
            del os.environ[_BUNDLE]
        else:
            os.environ[_BUNDLE] = before
