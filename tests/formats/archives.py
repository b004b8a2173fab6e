"""Build small web archives."""

import gzip
import io
import json
import sys
import zipfile

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd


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


def wet(text, **fields):
    return record(text.encode(), **{"type": "conversion", "content_type": "text/plain"} | fields)


def wat(described, **fields):
    """A WAT record with this `HTML-Metadata`."""
    envelope = {"Envelope": {"Payload-Metadata": {"HTTP-Response-Metadata": {"HTML-Metadata": described}}}}
    return record(json.dumps(envelope).encode(), type="metadata", content_type="application/json", **fields)


def arc_record(block, url="https://example.com/", fields="text/html"):
    return f"{url} 192.0.2.1 19970417175710 {fields} {len(block)}\n".encode() + block + b"\n"


def arc_page(name, **fields):
    return arc_record(b'HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<a href="/%s">' % name.encode(), **fields)


ARC_START = arc_record(
    b"1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n", "filedesc://a.arc", "text/plain"
)


class _Pipe(io.BytesIO):
    def seek(self, *_):
        raise OSError


def wacz(members, *, method=zipfile.ZIP_STORED, streamed=False, zip64=False):
    """A WACZ file with these members besides its lists. One that is `streamed` has the sizes after the data."""
    lists = {
        "indexes/index.cdx": b'com,example)/ 20260101 {"url": "https://example.com/index"}\n',
        "pages/pages.jsonl": b'{"url": "https://example.com/list"}\n',
        "datapackage.json": b'{"profile": "data-package", "mainPageUrl": "https://example.com/main"}',
    }
    with zipfile.ZipFile(file := _Pipe() if streamed else io.BytesIO(), "w", method) as package:
        for name, data in (members | lists).items():
            with package.open(name, "w", force_zip64=zip64) as member:
                member.write(data)
    return file.getvalue()


def zstd_packed(*records, dictionary=None):
    """One frame for each record. `dictionary` is None, `plain` or `compressed`."""
    trained = dictionary and zstd.train_dict([page(str(number)) for number in range(200)], 2000)
    options = {zstd.CompressionParameter.checksum_flag: 1}
    frames = b"".join(zstd.compress(record, options=options, zstd_dict=trained) for record in records)
    if not trained:
        return frames
    stored = zstd.compress(trained.dict_content) if dictionary == "compressed" else trained.dict_content
    return b"\x5d\x2a\x4d\x18" + len(stored).to_bytes(4, "little") + stored + frames


def every_kind():
    """A file of each kind by its name, each with the links https://example.com/a and /b."""
    a, b = page("a"), page("b")
    return {
        "x.warc.wet.gz": packed(wet("See https://example.com/a"), wet("and https://example.com/b.")),
        "x.warc.wat.gz": packed(*(wat({"Links": [{"path": "A@/href", "url": name}]}) for name in "ab")),
        "x.arc": ARC_START + arc_page("a") + arc_page("b"),
        "x.arc.gz": packed(ARC_START, arc_page("a"), arc_page("b")),
        "x.wacz": wacz({"archive/1.warc.gz": packed(a), "archive/2.warc": b}),
        "x.warc.zst": zstd_packed(a, b),
        "plain-dictionary.warc.zst": zstd_packed(a, b, dictionary="plain"),
        "packed-dictionary.warc.zst": zstd_packed(a, b, dictionary="compressed"),
    }
