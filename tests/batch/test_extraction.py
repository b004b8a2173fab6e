import lzma
import os
import sys
from functools import partial

import fsspec
import pyarrow.parquet as pq
import pytest

from linksift import LinksiftError, OptionError, Totals, extract, extract_to_parquet
from linksift.model import Link
from linksift.selection import select
from tests.batch.helpers import archive, names, rows
from tests.formats.archives import packed, page, record, response


@pytest.fixture
def output(tmp_path):
    return tmp_path / "new" / "links.parquet"


@pytest.fixture
def crawl(tmp_path):
    path = tmp_path / "crawl.warc.gz"
    path.write_bytes(archive("a"))
    return path


def test_a_row_for_each_occurrence(crawl, output):
    html = '<a href="//shop.bbc.co.uk/é" rel="NoFollow ugc">Thé</a><img src="i.png"><img src="i.png">'
    crawl.write_bytes(packed(response(html.encode()), record(b"bad"), response(b"<p>No links")))
    assert extract_to_parquet(crawl, output) == Totals(inputs=1, pages=2, links=3, problems=1)
    table = pq.read_table(output)
    assert table.column_names == [
        *("source", "page_url", "url", "text", "kind", "element", "attribute", "rel", "host", "site")
    ]
    start = (str(crawl), "https://example.com/")
    anchor = ("https://shop.bbc.co.uk/%C3%A9", "Thé", "navigation", "a", "href", ["nofollow", "ugc"])
    image = (*start, "https://example.com/i.png", "", "image", "img", "src", [], "example.com", "example.com")
    expected = [(*start, *anchor, "shop.bbc.co.uk", "bbc.co.uk"), image, image]
    assert [tuple(row.values()) for row in table.to_pylist()] == expected
    assert table.schema.metadata[b"linksift.schema_version"] == b"1"
    assert pq.read_metadata(output).row_group(0).column(2).compression == "ZSTD"
    assert list(output.parent.iterdir()) == [output]


def test_rows_leave_memory_as_they_come(crawl, output, monkeypatch):
    monkeypatch.setattr("linksift.batch.table._BATCH_ROWS", 4)
    monkeypatch.setattr("linksift.batch.table._ROW_GROUP_SIZE", 1)
    crawl.write_bytes(response(b"".join(b'<a href="/%d">' % number for number in range(10))))
    extract_to_parquet(crawl, output)
    assert pq.read_metadata(output).num_row_groups == 3
    assert pq.read_table(output)["url"].to_pylist() == [f"https://example.com/{number}" for number in range(10)]


def test_transform_chooses_the_rows(crawl, output):
    assert extract_to_parquet(crawl, output, transform=partial(select, match="a-1")).links == 1
    assert names(output) == ["a-1"]


def test_half_a_surrogate_pair_is_replaced(crawl, output):
    extract_to_parquet(crawl, output, transform=lambda links: [Link("x", text="a\ud800", rel=["\udfff"])])
    assert (rows(output)[0]["text"], rows(output)[0]["rel"]) == ("a\ufffd", ["\ufffd"])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_name_that_is_not_utf8(tmp_path, output):
    (tmp_path / os.fsdecode(b"caf\xe9.warc")).write_bytes(page("a"))
    extract_to_parquet(tmp_path, output)
    assert rows(output)[0]["source"].endswith("caf\\xe9.warc")


def test_a_failed_input_keeps_its_rows_and_spares_the_others(tmp_path, crawl, output):
    cut, missing = tmp_path / "cut.warc", tmp_path / "missing.warc"
    cut.write_bytes(page("b") + page("c")[:-20])
    totals = extract_to_parquet([cut, missing, crawl], output)
    assert totals.errors == {str(cut): "the archive is truncated in record 2", str(missing): "no such file or folder"}
    assert names(output) == ["a-0", "a-1", "a-2", "b"]


def test_an_archive_in_another_compression_is_not_passed_over(tmp_path, output):
    for name in ("crawl.warc.xz", "other.xz"):
        (tmp_path / name).write_bytes(lzma.compress(page("a")))
    assert list(extract_to_parquet(tmp_path, output).errors) == [str(tmp_path / "crawl.warc.xz")]


def test_an_interrupted_write_leaves_the_old_file(crawl, output):
    def interrupt():
        raise KeyboardInterrupt

    extract_to_parquet(crawl, output)
    before = output.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        extract_to_parquet(crawl, output, progress=interrupt)
    assert (list(output.parent.iterdir()), output.read_bytes()) == ([output], before)


def test_wrong_arguments(crawl, output):
    with pytest.raises(OptionError):
        extract_to_parquet(crawl, output, format="nonsense")
    with pytest.raises(LinksiftError, match="could not be written"):
        extract_to_parquet(crawl, crawl / "links.parquet")


def test_other_file_systems(tmp_path):
    root, memory = f"memory://{tmp_path.name}", fsspec.filesystem("memory")
    memory.pipe({f"{root}/in/a.warc.gz": archive("a"), f"{root}/in/deep/b.warc": page("b"), f"{root}/in/.c": page("c")})
    for inputs, links in (("in", 4), ("in/*.gz", 3), ("in/deep/b.warc", 1), ("nothing", 0)):
        totals = extract_to_parquet(f"{root}/{inputs}", f"{root}/links.parquet")
        assert pq.read_table(memory.open(f"{root}/links.parquet")).num_rows == totals.links == links
        assert bool(totals.errors) == (not links)


def test_http_archives_and_pages(server, output):
    url = server.add("/a.warc.gz", archive("a", 1))
    inputs = [url.replace("//", "//ann:secret@"), server.add("/pages/b", b'<a href="c">')]
    assert extract_to_parquet(inputs, output).errors == {}
    found = [(row["source"], row["url"]) for row in rows(output)]
    assert found == [(url, "https://example.com/a-0"), (inputs[1], f"{server.url}/pages/c")]
    assert server.requests["/a.warc.gz"] == 1
    assert b"secret" not in output.read_bytes()


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([503, 429], ""),
        ([500] * 5, "the server answered 500 Internal Server Error"),
        ([403], "the server answered 403 Forbidden"),
        ([404], "the server answered 404 Not Found"),
        (["hang up"], ""),
        (["hang up"] * 5, "the download broke off"),
    ],
)
def test_http_failures(server, output, faults, cause):
    url = server.add("/a.warc.gz", archive("a"), *faults)
    assert extract_to_parquet(url, output).errors.get(url, "").partition(":")[0] == cause


def test_each_row_has_the_host_of_its_own_link(tmp_path, output):
    urls = ["http://a/", "http://a/b", "http://a.test/", "http://a.test:81/", "http://a.test@b.test/", "//c.test/", "c"]
    html = "".join(f'<a href="{url}"></a>' for url in [*urls, "http://[/", "http://[/b", "mailto:a@a.test", *urls])
    (tmp_path / "a.html").write_text(html)
    extract_to_parquet(tmp_path / "a.html", output)
    table = pq.read_table(output).to_pylist()
    assert [(row["host"], row["site"]) for row in table] == [(link.host, link.site) for link in extract(html)]


def test_a_store_that_fails_while_it_is_read(tmp_path, output, monkeypatch):
    def time_out(file, size):
        raise TimeoutError

    url = f"memory://{tmp_path.name}/a.warc"
    fsspec.filesystem("memory").pipe(url, page("a"))
    monkeypatch.setattr("fsspec.implementations.memory.MemoryFile.read", time_out)
    assert extract_to_parquet(url, output).errors == {url: "the download broke off: timed out"}
