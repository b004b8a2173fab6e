import subprocess
import sys
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pyarrow.dataset
import pyarrow.parquet
from click.testing import CliRunner

from linksift.cli import main
from tests.formats.archives import packed, page, response

PATIENCE = 120


def archive(name, pages=3):
    """A gzip archive whose links are https://example.com/NAME-0 and so on."""
    return packed(*(page(f"{name}-{number}") for number in range(pages)))


def rows(folder):
    """Every row of a table, in an order that does not depend on how the work was shared."""
    return sorted(pyarrow.dataset.dataset(folder).to_table().to_pylist(), key=lambda row: (row["source"], row["url"]))


def names(folder):
    """The last path segment of each row's URL."""
    return sorted(row["url"].rpartition("/")[2] for row in rows(folder))


def linking(source, *targets):
    """A record of a page on one host, with a link to each of the others."""
    return response("".join(f'<a href="//{host}/">' for host in targets).encode(), uri=f"https://{source}/")


def edges(path):
    """The rows of a graph, or of a table's graph."""
    table = pyarrow.parquet.read_table(path / "_graph/hosts.parquet" if path.is_dir() else path)
    return [tuple(row.values()) for row in table.to_pylist()]


def batch(*arguments):
    """Run the command in this process."""
    return CliRunner().invoke(main, ["batch", *map(str, arguments)], catch_exceptions=False)


def start_batch(*arguments, **options):
    command = [sys.executable, "-m", "linksift", "batch", *map(str, arguments)]
    return subprocess.Popen(command, **{"stderr": subprocess.PIPE, "text": True} | options)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Server(ThreadingHTTPServer):
    """Serves `files`. Each request for a path first uses up one of its `faults`: a status, `stall` or `hang up`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.faults = {}
        self.requests = Counter()
        self.stalled = threading.Event()
        self.ending = threading.Event()

    def add(self, path, body, *faults):
        self.files[path] = body
        self.faults[path] = list(faults)
        return self.url + path

    def handle_error(self, request, client_address):
        """Clients are killed on purpose."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests[self.path] += 1
        fault = (server.faults.get(self.path) or [None]).pop(0)
        if self.path not in server.files or isinstance(fault, int):
            self.send_response(fault or 404)
            self.send_header("Retry-After", "0.01")
            self.end_headers()
            return
        body = server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Type", "application/octet-stream" if "." in self.path else "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault else body)
        if fault == "stall":
            server.stalled.set()
            server.ending.wait(PATIENCE)

    def log_message(self, *arguments):
        pass
