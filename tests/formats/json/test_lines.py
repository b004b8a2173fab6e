import io

import pytest

import linksift
from tests.formats.packages import zipped

SITE = "https://example.com/"


def test_a_bad_line_does_not_disturb_the_next():
    document = linksift.parse(f'{{"a": "{SITE}a"}}\n\n{{"b": ["cut\n{{"c": "{SITE}c"}}')
    assert [(link.url[-1], link.part, link.line) for link in document.links] == [("a", "$.a", 1), ("c", "$.c", 4)]
    assert (document.format, document.problems) == ("jsonl", ["the JSON is truncated at line 3"])


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r"), ("utf-16", "\r\n")])
def test_a_stream_gives_the_links_of_the_whole(encoding, newline):
    lines = [f'{{"note": "{"é" * 500}", "url": "{SITE}{number}"}}' for number in range(600)]
    data = newline.join(lines).encode(encoding)
    documents = list(linksift.read(io.BytesIO(data), limits=linksift.Limits(document_size=300_000)))
    streamed = [(link.url, link.start, link.line, link.column) for piece in documents for link in piece.links]
    assert len(documents) > 1
    assert streamed == [(link.url, link.start, link.line, link.column) for link in linksift.extract(data)]
    assert len(streamed) == len(lines)


def test_in_a_zip_the_part_names_the_line():
    (link,) = linksift.extract(zipped({"log.jsonl": f'{{}}\n{{"a": "{SITE}"}}'}))
    assert link.part == "log.jsonl/line 2/$.a"
