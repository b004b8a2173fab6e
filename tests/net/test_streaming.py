"""`open_url`, and the commands that read a named URL through it."""

import asyncio
import gzip
import subprocess
import sys
import threading

import pytest

import linksift
from linksift import LimitError, Limits, SourceError
from linksift.net.client import Client
from linksift.net.downloading import is_archive_name, open_url
from tests.formats import archives
from tests.net.servers import Server, endless, hang, no_proxies, raw, redirect, reply, short_waits  # noqa: F401

ARCHIVE = archives.packed(*map(archives.page, "abc"))
URLS = [f"https://example.com/{name}" for name in "abc"]

both_ways = pytest.mark.parametrize("path", ["/a.warc.gz", "/download"])


def body_of(url, **limits):
    with open_url(url, Limits(**limits)) as (_, file):
        return file.read()


def urls_of(url, **options):
    return [link.url for document in linksift.read(url, **options) for link in document.links]


@pytest.mark.parametrize("name", ["a.warc", "http://a.test/A.WARC.gz?sig=a/b", "http://a.test/a.warc#b/c"])
def test_names_of_archives(name):
    assert is_archive_name(name)


@pytest.mark.parametrize("name", ["https://www.warc.test", "http://a.test/a.warc/b", "http://a.test/a.warcraft"])
def test_names_of_pages(name):
    assert not is_archive_name(name)


def test_tells_the_final_address_and_headers_under_a_running_event_loop():
    async def main():
        with open_url(site.url("/a.warc"), Limits()) as (response, file):
            return response.url, response.headers["etag"], file.read(2), file.read(), file.read()

    with Server({"/a.warc": redirect("/b"), "/b": reply(body="hello", headers={"ETag": "1"})}) as site:
        assert asyncio.run(main()) == (site.url("/b"), "1", b"he", b"llo", b"")


def test_an_empty_body():
    with Server({"*": reply()}) as site:
        assert body_of(site.url("/a.warc")) == b""


@both_ways
def test_waits_as_long_as_retry_after_asks(path):
    with Server({path: [reply(429, headers={"Retry-After": "0.3"}), reply(body=ARCHIVE)]}) as site:
        assert urls_of(site.url(path)) == URLS
    first, second = site.visits
    assert second.time - first.time >= 0.3


@both_ways
def test_an_encoded_url_is_sent_as_it_is(path):
    written = f"/a%2Fb%7e{path}?Credential=k%2F2026%2Fs3&Signature=a%2Bb%3D&q=a+b%20c"
    with Server({written: reply(body=ARCHIVE)}) as site:
        assert urls_of(site.url(written)) == URLS


@both_ways
def test_only_the_urls_own_credentials_are_sent_and_only_to_its_origin(path, tmp_path, monkeypatch):
    (tmp_path / ".netrc").write_text("default login ann password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / ".netrc"))
    with Server({"*": reply()}) as other, Server({"*": redirect(other.url(path))}) as site:
        body_of(site.url(path))
        body_of(site.url(path, "a:b@127.0.0.1"))
    assert [visit.headers["Authorization"] for visit in site.visits + other.visits] == [None, "Basic YTpi", None, None]


def test_goes_through_the_proxy(monkeypatch):
    with Server() as site, Server({"*": reply(body="proxied")}) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url(""))
        assert body_of(site.url("/a.warc")) == b"proxied"
    assert (site.seen(), proxy.seen()) == ([], [f"GET {site.url('/a.warc')}"])


def test_only_a_private_source_may_redirect_to_another_private_host(monkeypatch):
    async def public(client, host):
        return False

    with Server({"/new": reply(body="here")}) as site:
        site.routes["/a.warc"] = redirect(site.url("/new"))
        assert body_of(site.url("/a.warc", "localhost")) == b"here"
        monkeypatch.setattr(Client, "is_private", public)
        with pytest.raises(SourceError, match="is a loopback address"):
            body_of(site.url("/a.warc", "localhost"))


@pytest.mark.parametrize("rest", [b"Content-Length: 9\r\n\r\nhalf", b"Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\n"])
def test_a_dropped_connection_is_never_a_clean_end(rest):
    with Server({"*": raw(b"HTTP/1.1 200 OK\r\n" + rest)}) as site:
        with open_url(site.url("/a.warc"), Limits()) as (_, file):
            assert file.read(4) == b"half"
            for _ in range(2):
                with pytest.raises(SourceError, match="the download broke off: the connection was dropped"):
                    file.read()
        assert len(site.visits) == 5


def test_gzip_that_is_cut_short_is_an_error_even_without_a_length():
    answer = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n" + ARCHIVE[:-4]
    with Server({"*": raw(answer)}) as site, pytest.raises(linksift.FormatError, match="truncated"):
        urls_of(site.url("/a.warc.gz"))


@both_ways
@pytest.mark.parametrize("body", [ARCHIVE, gzip.compress(ARCHIVE)], ids=["only labelled", "packed again"])
def test_a_gzip_archive_with_content_encoding(path, body):
    with Server({path: reply(body=body, headers={"Content-Encoding": "gzip"})}) as site:
        assert urls_of(site.url(path)) == URLS


def test_an_archives_charset_is_not_that_of_its_records():
    body = archives.response('<meta charset="koi8-r"><a href="/">чай</a>'.encode("koi8-r"))
    with Server({"*": reply(body=body, headers={"Content-Type": "text/plain; charset=utf-8"})}) as site:
        assert [link.text for page in linksift.read(site.url("/a.warc")) for link in page.links] == ["чай"]


def test_only_an_archive_may_be_larger_than_a_document():
    limits = Limits(document_size=5000)
    with Server({"*": reply(body=archives.page("a") * 100)}) as site:
        assert len(urls_of(site.url("/a.warc"), limits=limits)) == 100
        assert len(urls_of(site.url("/a"), limits=limits, format="warc")) == 100
        with pytest.raises(LimitError):
            urls_of(site.url("/a"), limits=limits)


def test_the_timeout_is_the_longest_silence():
    def drip_then_stall(request):
        raw(b"HTTP/1.1 200 OK\r\n\r\n")(request)
        for _ in range(30):
            request.wfile.write(b"a")
            request.server.closing.wait(0.05)
        hang(request)

    with Server({"*": [drip_then_stall, reply(body="a" * 30 + "b")]}) as site:
        assert body_of(site.url("/a.warc"), timeout=1) == b"a" * 30 + b"b"
    assert site.visits[1].time - site.visits[0].time > 2


def test_a_slow_reader_holds_the_server_back_and_closing_hangs_up():
    held_back, hung_up = threading.Event(), threading.Event()

    def flood(request):
        raw(b"HTTP/1.1 200 OK\r\n\r\n")(request)
        request.connection.settimeout(0.3)
        for _ in range(1024):
            try:
                request.connection.sendall(bytes(65536))
            except TimeoutError:
                held_back.set()
            except OSError:
                hung_up.set()
                return

    with Server({"*": flood}) as site:
        with open_url(site.url("/a.warc"), Limits()):
            assert held_back.wait(60)
        assert hung_up.wait(60)


def test_a_program_may_end_in_the_middle_of_a_download():
    code = "import sys, linksift; documents = linksift.read(sys.argv[1]); print(next(documents).links[0].url)"
    with Server({"*": endless(archives.page("a") * 1000)}) as site:
        done = subprocess.run([sys.executable, "-c", code, site.url("/a.warc")], capture_output=True, timeout=60)
    assert (done.stdout.split(), done.stderr) == ([b"https://example.com/a"], b"")
