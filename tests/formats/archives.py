"""Build small web archives."""

import gzip


def record(block, *, uri="https://example.com/", type="response", content_type="application/http", extra=""):
    header = f"WARC/1.1\r\nWARC-Type: {type}\r\nWARC-Target-URI: {uri}\r\nContent-Type: {content_type}\r\n{extra}"
    return f"{header}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def response(body, *, headers="Content-Type: text/html", **fields):
    return record(f"HTTP/1.1 200 OK\r\n{headers}\r\n\r\n".encode() + body, **fields)


def page(name):
    """A response whose only link is https://example.com/NAME."""
    return response(f'<a href="/{name}">{name}</a>'.encode(), uri=f"https://example.com/pages/{name}")


def packed(*records):
    """One gzip member for each record, as crawlers write them."""
    return b"".join(gzip.compress(record, mtime=0) for record in records)
