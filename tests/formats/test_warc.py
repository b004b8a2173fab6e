import gzip
import io
import random
import subprocess
import sys
import zlib

import pytest
from fastwarc.stream_io import BrotliWriter, ZstdWriter
from fastwarc.warc import ArchiveIterator
from hypothesis import given
from hypothesis import strategies as st

import linksift
from linksift import FormatError, LimitError, Limits
from linksift.formats.warc.records import records
from tests.formats.archives import packed, page, record, response

HTML = b'<a href="/tea">Tea</a>'
TEA = ["https://example.com/tea"]


def read(archive, **options):
    return list(linksift.read(io.BytesIO(archive), **options))


def urls(documents):
    return [link.url for document in documents for link in document.links]


def read_damaged(archive):
    """Return the last path segment of each link that came before the error, and the error's cause."""
    documents = []
    with pytest.raises(FormatError) as caught:
        documents.extend(linksift.read(io.BytesIO(archive), format="warc"))
    return [url.rpartition("/")[2] for url in urls(documents)], caught.value.cause


def coded(body, header):
    return response(body, headers=f"Content-Type: text/html\r\n{header}")


def chunked(body):
    pieces = [body[at : at + 11] for at in range(0, len(body), 11)]
    return b"".join(b"%X;x=y\r\n%s\r\n" % (len(piece), piece) for piece in pieces) + b"0\r\nTrailer: 1\r\n\r\n"


def written_by(writer, body):
    class Kept(io.BytesIO):
        def close(self):
            pass

    with writer(file := Kept()) as stream:
        stream.write(body)
    return file.getvalue()


@pytest.mark.parametrize("pack", [lambda *records: b"".join(records), packed, lambda *r: gzip.compress(b"".join(r))])
def test_each_response_and_resource_is_a_document(tmp_path, pack):
    path = tmp_path / "crawl.bin"
    path.write_bytes(
        pack(
            record(b"software: https://example.com/crawler", type="warcinfo", content_type="text/plain"),
            record(b"GET / HTTP/1.1\r\nReferer: https://example.com/from\r\n\r\n", type="request"),
            response(HTML, uri="<https://Example.com/a/b>"),
            record(b"HTTP/1.1 304 Not Modified\r\n\r\n", type="revisit"),
            record(b"a{background:url(i.png)}", uri="ftp://x.org/s/", type="resource", content_type="text/css"),
        )
    )
    html, css = linksift.read(path)
    assert (html.format, html.page, html.source, html.problems) == ("html", "https://example.com/a/b", str(path), [])
    (link,) = html.links
    assert (link.url, link.text, link.page, link.part, link.start) == (TEA[0], "Tea", html.page, "record 3", None)
    assert (css.format, urls([css])) == ("css", ["ftp://x.org/s/i.png"])


def test_parse_merges_the_records():
    document = linksift.parse(packed(page("a"), record(b"nonsense"), page("b")))
    assert (document.format, urls([document])) == ("warc", ["https://example.com/a", "https://example.com/b"])
    assert document.problems == ["record 2: the record does not hold an HTTP response"]


def test_parse_keeps_the_links_before_a_cut():
    document = linksift.parse(page("a") + page("b")[:-9])
    assert (urls([document]), document.problems) == (
        ["https://example.com/a"],
        ["the archive is truncated in record 2"],
    )


def test_it_streams():
    file = io.BytesIO(page("a") * 5000)
    next(linksift.read(file))
    assert file.tell() < 100_000


@pytest.mark.parametrize("header", ["text/html; charset=KOI8-R", 'text/html;\r\n  Charset="koi8-r"'])
def test_the_http_charset_beats_the_pages_own(header):
    body = '<meta charset="utf-8"><a href="/">чай</a>'.encode("koi8-r")
    (document,) = read(response(body, headers=f"content-type: {header}"))
    assert (document.encoding, document.links[0].text) == ("koi8-r", "чай")


def test_an_unknown_charset_leaves_it_to_the_page():
    body = '<meta charset="koi8-r"><a href="/">чай</a>'.encode("koi8-r")
    assert read(response(body, headers="Content-Type: text/html; charset=none"))[0].links[0].text == "чай"


@pytest.mark.parametrize(
    ("header", "encode"),
    [
        ("Transfer-Encoding: chunked", chunked),
        ("Content-Encoding: GZIP", gzip.compress),
        ("Content-Encoding: deflate", zlib.compress),
        ("Content-Encoding: deflate", lambda body: zlib.compress(body, wbits=-15)),
        ("Content-Encoding: br", lambda body: written_by(BrotliWriter, body)),
        ("Content-Encoding: zstd", lambda body: written_by(ZstdWriter, body)),
        ("Content-Encoding: identity", bytes),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: gzip", lambda body: chunked(gzip.compress(body))),
        ("Content-Encoding: deflate, gzip", lambda body: gzip.compress(zlib.compress(body))),
        ("X-Crawler-Content-Encoding: gzip", bytes),
    ],
)
def test_codings_are_undone(header, encode):
    (document,) = read(coded(encode(b"<p>" * 20_000 + HTML), header))
    assert (urls([document]), document.problems) == (TEA, [])


@pytest.mark.parametrize("coding", ["gzip", "deflate", "br", "zstd", "chunked", "utf-8"])
def test_a_false_coding_is_a_problem_and_the_body_is_still_read(coding):
    (document,) = read(coded(HTML, f"Content-Encoding: {coding}"))
    assert urls([document]) == TEA
    assert "was read as it is" in document.problems[0]


@pytest.mark.parametrize(("coding", "encode"), [("gzip", gzip.compress), ("chunked", chunked)])
def test_a_cut_body_is_read_up_to_the_cut(coding, encode):
    (document,) = read(
        coded(encode(HTML + random.Random(1).randbytes(500).hex().encode())[:-99], f"Transfer-Encoding: {coding}")
    )
    assert urls([document]) == TEA
    assert "cut short" in document.problems[0]


def test_a_record_that_the_crawler_cut_says_so():
    (document,) = read(response(HTML, extra="WARC-Truncated: length\r\n"))
    assert (urls([document]), document.problems) == (TEA, ["record 1: the record holds only a part of the document"])


@pytest.mark.parametrize("content_type", ["image/png", "text/javascript", "application/octet-stream"])
def test_other_bodies_are_skipped_unread(content_type):
    body = b"\x89PNG\r\n\x1a\n\0\0" + b"https://example.com/no " * 9000
    archive = response(body, headers=f"Content-Type: {content_type}") + response(HTML)
    (document,) = read(archive, limits=Limits(document_size=1000))
    assert urls([document]) == TEA


@pytest.mark.parametrize(
    "archive",
    [
        response(b"<!DOCTYPE html>" + HTML, headers="Server: x"),
        response(gzip.compress(b"<!DOCTYPE html>" + HTML), headers="Content-Type: application/gzip"),
        record(b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.0 404\nContent-Type: text/html\n\n" + HTML),
        response(HTML).replace(b"\r\n", b"\n", 6),
        response(HTML) + b"\r\n" + bytes(512),
    ],
)
def test_archives_as_they_are_really_written(archive):
    (document,) = read(archive)
    assert (urls([document]), document.problems) == (TEA, [])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (record(b"no status line"), "does not hold an HTTP response"),
        (record(b"HTTP/1.1 200 OK\r\nContent-Ty"), "does not hold an HTTP response"),
        (page("x").replace(b"Content-Length: ", b"Content-Length: x"), "no valid Content-Length"),
        (page("x").replace(b"WARC-Type", b"Type"), "no WARC-Type"),
        (response(b"not an archive", headers="Content-Type: application/warc"), "not a WARC or ARC archive"),
        (response(HTML * 999), "larger than the limit"),
        (coded(gzip.compress(HTML * 999), "Content-Encoding: gzip"), "larger than the limit"),
    ],
    ids=range(7),
)
def test_a_bad_record_is_a_problem_and_the_rest_is_read(bad, cause):
    first, skipped, last = read(page("a") + bad + page("b"), limits=Limits(document_size=9999))
    assert urls([first, skipped, last]) == ["https://example.com/a", "https://example.com/b"]
    (problem,) = skipped.problems
    assert problem.startswith("record 2: ")
    assert cause in problem


def test_a_fault_in_a_reader_costs_one_record(monkeypatch):
    monkeypatch.setattr("linksift.formats.css.read", lambda content, context: 1 / 0)
    bad, good = read(response(b"a{}", headers="Content-Type: text/css") + response(HTML))
    assert "ZeroDivisionError" in bad.problems[0]
    assert urls([good]) == TEA


def test_an_archive_in_memory_has_one_budget():
    archive = coded(gzip.compress(HTML * 30), "Content-Encoding: gzip") * 3
    assert len(read(archive, limits=Limits(unpacked_size=1000))) == 3
    with pytest.raises(LimitError):
        linksift.parse(archive, limits=Limits(unpacked_size=1000))


def test_every_cut_of_a_plain_archive_is_detected():
    last = page("b")
    for cut in range(1, len(last)):
        kept = ["a", "b"] if cut >= len(last) - 4 else ["a"]
        assert read_damaged(page("a") + last[:cut]) == (kept, "the archive is truncated in record 2")


def test_every_cut_of_a_gzip_archive_is_detected():
    first, last = packed(page("a")), packed(page("b"))
    for cut in range(1, len(last)):
        kept, cause = read_damaged(first + last[:cut])
        assert kept[0] == "a"
        assert "truncated" in cause


@pytest.mark.parametrize("junk", [b"\x07junk\r\n", b"junk with no line end"])
def test_reading_goes_on_after_damage_and_then_fails(junk):
    kept, cause = read_damaged(page("a") + junk + page("b"))
    assert (kept, cause) == (["a", "b"], "the archive is corrupt: what follows record 1 is not a record")


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "the archive is empty"), (b"<h1>", "this is not a WARC or ARC archive")]
)
def test_what_is_no_archive(data, cause):
    assert read_damaged(data) == ([], cause)


@given(st.lists(st.one_of(st.binary(), st.just(page("inner")), st.just(b"\r\n\r\nWARC/1.1\r\n")), min_size=1))
def test_records_are_cut_as_fastwarc_cuts_them(bodies):
    archive = b"".join(map(record, bodies))
    theirs = [each.reader.read() for each in ArchiveIterator(io.BytesIO(archive), parse_http=False)]
    assert [each.read(each.unread) for each in records(io.BytesIO(archive))] == theirs == bodies


def test_no_extra_is_needed():
    code = "import sys; sys.modules.update(isal=None); from linksift.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "extract", "-"], input=packed(page("a")), capture_output=True)
    assert (done.returncode, done.stdout.split()) == (0, [b"https://example.com/a"])


def test_an_empty_last_record_as_heritrix_ends_it():
    assert urls(read(response(HTML) + record(b"", type="revisit")[:-2])) == TEA


@pytest.mark.parametrize("start", [b"\xef\xbb\xbf", b"\r\n\r\n"])
def test_what_an_editor_puts_before_the_first_record(start):
    assert urls(read(start + response(HTML))) == TEA
