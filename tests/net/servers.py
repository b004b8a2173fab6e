"""Loopback servers and a stand-in for DNS, so that no test reaches another machine.

    with Server({"/": page('<a href="/old">'), "/old": redirect("/new"), "/new": [reply(503), reply()]}) as site:
        fetch(site.url("/"))
        assert site.seen() == ["GET /"]

A route is a function of the `Request`, or a list of them: one for each request, the last for good.
Other paths get the route "*", or 404.
"""

import contextlib
import os
import socket
import ssl
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Request(BaseHTTPRequestHandler):
    """Routes read `command`, `path` and `headers`, and answer with `answer` or through `wfile`."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()

    def do_GET(self):
        self.server.dispatch(self)

    do_HEAD = do_POST = do_DELETE = do_CONNECT = do_GET  # noqa: N815

    def answer(self, code, body=b"", headers=None):
        body = body.encode() if isinstance(body, str) else body
        self.send_response(code)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Visit:
    def __init__(self, request):
        self.method, self.path, self.headers = request.command, request.path, request.headers
        self.time = time.monotonic()


class Server(ThreadingHTTPServer):
    """Serves `routes` on 127.0.0.1 and keeps its `visits`. With a trustme `certificate` it speaks TLS."""

    request_queue_size = 256

    def __init__(self, routes=None, *, certificate=None):
        super().__init__(("127.0.0.1", 0), Request)
        self.routes = dict(routes or {})
        self.visits = []
        self.closing = threading.Event()
        self.scheme = "https" if certificate else "http"
        self._counts = Counter()
        self._lock = threading.Lock()
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            certificate.configure_cert(context)
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def server_bind(self):
        """Bind without the reverse lookup that `HTTPServer` makes."""
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()
        self.port = self.server_address[1]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def url(self, path="/", host="127.0.0.1"):
        return f"{self.scheme}://{host}:{self.port}{path}"

    def seen(self):
        return [f"{visit.method} {visit.path}" for visit in self.visits]

    def dispatch(self, request):
        with self._lock:
            self.visits.append(Visit(request))
            earlier = self._counts[request.path]
            self._counts[request.path] += 1
        route = self.routes.get(request.path) or self.routes.get("*") or reply(404)
        if isinstance(route, list):
            route = route[min(earlier, len(route) - 1)]
        route(request)


def reply(code=200, body=b"", headers=None):
    return lambda request: request.answer(code, body, headers)


def page(html, code=200, headers=None):
    return reply(code, html, {"Content-Type": "text/html; charset=utf-8", **(headers or {})})


def redirect(location, code=301, headers=None):
    return reply(code, b"", {"Location": location, **(headers or {})})


def serve_file(data, *, ranges=True, most=None, drop_after=None, shift=0, chunked=False, **headers):
    """Serve a file, in ranges of at `most` so many bytes that begin `shift` too late, or hang up part of the way."""

    def send(request):
        body, code, fields = data, 200, {name.replace("_", "-"): value for name, value in headers.items()}
        if ranges and "Range" in request.headers:
            first, last = request.headers["Range"].removeprefix("bytes=").split("-")
            start = int(first) + shift
            if start >= len(data):
                return request.answer(416)
            body, code = data[start : int(last or len(data)) + 1][:most], 206
            fields["Content-Range"] = f"bytes {start}-{start + len(body) - 1}/{len(data)}"
        sent = body[:drop_after]
        if chunked:
            fields["Transfer-Encoding"] = "chunked"
            sent = b"%x\r\n%s\r\n" % (len(sent), sent) + (b"0\r\n\r\n" if drop_after is None else b"")
        else:
            fields["Content-Length"] = len(body)
        head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        return raw(f"HTTP/1.1 {code} OK\r\nConnection: close\r\n{head}\r\n".encode() + sent)(request)

    return send


def by_method(**routes):
    """`by_method(HEAD=reply(405), GET=reply())`"""
    return lambda request: routes[request.command](request)


def after(event, route):
    """Answer only once `event` is set."""

    def wait(request):
        event.wait(60)
        route(request)

    return wait


def raw(data):
    """Send these bytes, valid HTTP or not, and hang up."""

    def send(request):
        request.wfile.write(data)
        request.close_connection = True

    return send


drop = raw(b"")


def hang(request):
    """Never answer."""
    request.server.closing.wait()
    request.close_connection = True


def endless(piece=b" ", pause=0.02, start=b""):
    """An HTML page that never ends: by default, a drip."""

    def send(request):
        raw(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n\r\n")(request)
        if request.command != "HEAD":
            request.wfile.write(start)
            while not request.server.closing.wait(pause):
                request.wfile.write(piece)

    return send


@contextlib.contextmanager
def refusing_port():
    """A port of ours on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def names(table=None):
    """A `lookup` for the client that gives each name in `table` its addresses, and knows no other."""

    async def lookup(host):
        if host not in (table or {}):
            raise socket.gaierror(socket.EAI_NONAME, "not in the table")
        return table[host]

    return lookup


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    """Import this into a test module, and the machine's proxy variables do not reach its tests."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    """Import this into a test module, and a download waits no longer between its tries than a server asks."""
    monkeypatch.setattr("linksift.net.patience.SHORTEST_WAIT", 0)
