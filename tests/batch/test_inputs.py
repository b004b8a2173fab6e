from hypothesis import given
from hypothesis import strategies as st

from linksift.batch.inputs import Input, grouped, list_inputs, remote_input
from linksift.sources import Source


def test_a_file_is_listed_once_however_it_is_named(tmp_path, monkeypatch):
    (tmp_path / "crawl").mkdir()
    for name in ("a.warc", "b[1].warc"):
        (tmp_path / "crawl" / name).write_bytes(b"12345")
    monkeypatch.chdir(tmp_path)
    listed = list_inputs(["crawl/b[1].warc", "crawl", "**/*.warc", "crawl/../crawl/a.warc", tmp_path.as_uri()])
    assert [(each.name, each.size) for each in listed] == [
        (str(tmp_path / "crawl" / name), 5) for name in ("b[1].warc", "a.warc")
    ]


def test_what_cannot_be_listed_says_why(tmp_path):
    pattern, pipe, unknown = list_inputs([f"{tmp_path}/*.warc", "-", "nosuchstore://bucket/a.warc"])
    assert pattern.source.problem == "no file matches this pattern"
    assert "save it to a file" in pipe.source.problem
    assert "nosuchstore" in unknown.source.problem


def test_a_million_pages_make_a_few_hundred_files():
    groups = grouped([Input(Source("page.html"), 100_000)] * 1_000_000, workers=8)
    assert len(groups) == 373


def test_remote_archives_stand_alone_and_remote_pages_do_not():
    assert len(grouped([remote_input("https://example.com/a.warc.gz")] * 1000, workers=2)) == 1000
    assert len(grouped([remote_input("https://example.com/page")] * 1000, workers=2)) == 8


@given(st.lists(st.one_of(st.none(), st.integers(0, 2**31))), st.integers(1, 64))
def test_grouping_loses_and_doubles_nothing(sizes, workers):
    inputs = [Input(Source(str(number)), size) for number, size in enumerate(sizes)]
    groups = grouped(inputs, workers)
    assert [each for group in groups for each in group] == inputs
    assert all(groups)
