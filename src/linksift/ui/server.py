"""Serve the page to this computer's browser alone. A request brings its document: no URL or path is ever opened."""

import asyncio
import os
import re
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from importlib.resources import files
from urllib.parse import unquote

from aiohttp import BodyPartReader, web

from linksift.auditing import Auditor
from linksift.errors import LinksiftError, OptionError
from linksift.formats.registry import FORMATS
from linksift.limits import DEFAULT_LIMITS, MIB, Limits
from linksift.output.html.shell import asset
from linksift.settings import Settings
from linksift.ui.reading import PageReader, Reading, Upload
from linksift.ui.views import View

LARGEST_UPLOAD = 64 * MIB

# Links hold on to their text, so several files need a cap of their own.
_FULL_UPLOADS_AT_ONCE = 4
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}
_CONTENT_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
_OWN_FILES = ("index.html", "page.css", "page.js", "editor.js", "clipboard.js", "files.js", "results.js")
_SHARED_FILES = ("theme.css", "elements.js")
_VIEWS = {
    "links": (View.as_json, "application/json"),
    "csv": (View.as_csv, "text/csv"),
    "linkified": (View.linkified, "text/plain"),
}


def serve(
    auditor: Auditor, limits: Limits, settings: Settings | None = None, *, port: int, announce: Callable[[str], None]
) -> None:
    """Serve the page on loopback until interrupted. `announce` is given its address."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise OptionError(f"port {port} cannot be used: {cause}; choose another with --port") from None
    announce(f"http://127.0.0.1:{listener.getsockname()[1]}/")
    web.run_app(make_app(auditor, limits, settings), sock=listener, print=None, access_log=None, shutdown_timeout=1)


def make_app(auditor: Auditor, limits: Limits = DEFAULT_LIMITS, settings: Settings | None = None) -> web.Application:
    """Return the application: the page's files, and a POST route for each view of a document."""
    app = web.Application(middlewares=[_guard], client_max_size=max(1, min(LARGEST_UPLOAD, limits.document_size)))
    contents = {name: files("linksift.ui").joinpath(name).read_text("utf-8") for name in _OWN_FILES}
    menu = "".join(f'<option value="{name}">{name}</option>' for name, format in FORMATS.items() if not format.binary)
    contents["index.html"] = contents["index.html"].replace("<!-- formats -->", menu)
    contents |= {name: asset(name) for name in _SHARED_FILES}
    for name, content in contents.items():
        app.router.add_get("/" + name.removesuffix("index.html"), partial(_file, name, content))
    for view in _VIEWS:
        app.router.add_post(f"/{view}", partial(_view, view, auditor, limits, settings))
    app.on_response_prepare.append(_add_headers)
    return app


@web.middleware
async def _guard(
    request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    """Another site can make a browser call this server: directly, or under its own name by DNS rebinding."""
    host = request.headers.get("Host", "")
    if not _OWN_HOST.fullmatch(host) or request.headers.get("Origin") not in (None, f"http://{host}"):
        raise web.HTTPForbidden(text="linksift answers only its own page, at 127.0.0.1 or localhost")
    return await handler(request)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


async def _file(name: str, content: str, request: web.Request) -> web.Response:
    return _text(content, _CONTENT_TYPES[name.rpartition(".")[2]])


async def _view(
    view: str, auditor: Auditor, limits: Limits, settings: Settings | None, request: web.Request
) -> web.Response:
    """The body is typed text; with the switch `file` it is a file's bytes, and with `files` a form of several."""
    write, content_type = _VIEWS[view]
    choices = request.query
    try:
        reader = PageReader(choices, limits)
        content: str | bytes | None = None
        if "files" in choices:
            readings = [await asyncio.to_thread(reader.read_upload, upload) async for upload in _uploads(request)]
        else:
            body = await request.read()
            content = body if "file" in choices else body.decode("utf-8", "replace")
            readings = [Reading(await asyncio.to_thread(reader.read, content, choices.get("name")))]
        text = await asyncio.to_thread(lambda: write(View(readings, content, choices, reader, auditor, settings)))
    except web.HTTPRequestEntityTooLarge:
        return _text(_too_large(request), status=413)
    except LinksiftError as error:
        return _text(error.cause, status=422)
    except Exception as error:
        return _text(f"a bug in linksift ({error!r})", status=500)
    return _text(text, content_type)


async def _uploads(request: web.Request) -> AsyncIterator[Upload]:
    """Yield each part of the form. Its field is `file`, `in-folder`, or `unopened` if the browser could not open it."""
    if request.content_type != "multipart/form-data":
        raise OptionError("several files must come as multipart/form-data")
    room = _FULL_UPLOADS_AT_ONCE * request.client_max_size
    async for part in await request.multipart():
        if not isinstance(part, BodyPartReader):
            raise OptionError("a part of the form must be one file")
        name, body = unquote(part.filename or ""), bytearray()
        while len(body) <= request.client_max_size and not part.at_eof():
            body += await part.read_chunk(MIB)
        if part.name == "unopened":
            yield Upload(name, refusal="the browser cannot open it")
        elif len(body) > request.client_max_size:
            yield Upload(name, refusal=_too_large(request))
        elif len(body) > room:
            yield Upload(name, refusal="the files are too large together; open this one by itself")
        else:
            room -= len(body)
            yield Upload(name, bytes(body), in_folder=part.name == "in-folder")


def _too_large(request: web.Request) -> str:
    return f"this page takes documents up to {request.client_max_size / MIB:.3g} MiB; the command reads larger ones"


def _text(text: str, content_type: str = "text/plain", *, status: int = 200) -> web.Response:
    return web.Response(status=status, body=text.encode("utf-8", "replace"), content_type=content_type, charset="utf-8")
