import gzip
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linksift import FormatError, LimitError, Limits, LinksiftError, extract, parse
from tests.formats.mail.building import attachment, multipart
from tests.formats.packages import docx, locked, paragraph, patched, run, zipped

SITE = "https://example.com/"
LETTER = docx(paragraph(run(SITE)))


def test_each_member_is_read_by_its_own_format_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    members = {
        "site/": "",
        "site/café.html": '<a href="a.html">A</a>',
        "../notes.txt.gz": gzip.compress(SITE.encode()),
        "logo.png": b"\x89PNG\r\n\x1a\n",
        "__MACOSX/._notes.txt": SITE,
        "more.zip": zipped({"letter.docx": LETTER}),
    }
    document = parse(zipped(members))
    assert [(link.url, link.part, link.start) for link in document.links] == [
        ("a.html", "site/café.html", None),
        (SITE, "../notes.txt.gz", None),
        (SITE, "more.zip/letter.docx/paragraph 1", None),
    ]
    assert (document.format, document.problems, list(tmp_path.iterdir())) == ("zip", [], [])


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_other_compressions(compression):
    assert [link.url for link in extract(zipped({"a.txt": SITE}, compression))] == [SITE]


def test_bad_members_are_problems_and_the_rest_is_read():
    data = zipped({"locked.txt": SITE, "damaged.txt": SITE, "odd.txt": SITE, "cut.docx": LETTER[:99], "ok.txt": SITE})
    data = patched(patched(locked(data, "locked.txt"), "damaged.txt", 16, b"crc!"), "odd.txt", 10, b"\x09\0")
    document = parse(data)
    assert [link.part for link in document.links] == ["ok.txt"]
    expected = ["locked.txt: this member is encrypted", "damaged.txt: the zip data is corrupt"]
    expected += ["odd.txt: this member uses zip compression 9", "cut.docx: the file is truncated"]
    assert [problem[: len(start)] for problem, start in zip(document.problems, expected, strict=True)] == expected


def test_an_archive_that_is_not_opened_is_a_problem():
    tar = tarfile.TarInfo("notes.txt").tobuf()
    members = {"a.tar.gz": gzip.compress(tar), "b": b"7z\xbc\xaf\x27\x1c\0", "c.rar": b"Rar!\x1a\x07\0"}
    expected = [
        "b: this is a 7-Zip archive, which linksift does not read",
        "c.rar: this is a RAR archive, which linksift does not read",
    ]
    assert parse(zipped(members)).problems == expected
    assert parse(multipart(*(attachment(*member) for member in members.items())), format="mail").problems == expected


def test_an_encrypted_zip_says_so():
    with pytest.raises(FormatError, match="encrypted with a password"):
        extract(locked(zipped({"a.txt": SITE}), "a.txt"))


@pytest.mark.parametrize(
    ("data", "limits", "refusal"),
    [
        (zipped({"a.txt": "a" * 600, "b.txt": "b" * 600}), Limits(unpacked_size=1000), "unpacks to more than"),
        (patched(zipped({"a.txt": "a"}), "a.txt", 24, b"\0\0\0\xf0"), Limits(), "unpacks to more than"),
        (docx(" " * 5000), Limits(unpacked_size=4000), "unpacks to more than"),
        (zipped({f"{number}.txt": "" for number in range(9)}), Limits(parts=8), "more parts than"),
    ],
    ids=["in all", "declared", "docx", "count"],
)
def test_bombs_are_refused(data, limits, refusal):
    with pytest.raises(LimitError, match=refusal):
        extract(data, limits=limits)


def test_a_member_gives_no_more_than_it_declares():
    data = zipped({"a.txt": " " * 100_000 + SITE}, zipfile.ZIP_BZIP2)
    document = parse(patched(data, "a.txt", 24, b"\x10\0\0\0"))
    assert document.links == []
    assert "corrupt" in document.problems[0]


def test_a_picture_is_not_unpacked():
    data = zipped({"big.png": b"\x89PNG" + bytes(100_000), "a.txt": SITE})
    assert len(extract(data, limits=Limits(unpacked_size=1000))) == 1


def test_nesting_is_capped():
    data = SITE
    for _ in range(4):
        data = zipped({"inner": data})
    assert len(extract(data, limits=Limits(nesting=4))) == 1
    assert "nests documents deeper than" in parse(data, limits=Limits(nesting=3)).problems[0]


@given(st.integers(4, len(LETTER)), st.binary(min_size=1, max_size=4))
def test_damage_anywhere_is_an_error_of_ours_or_none(at, noise):
    try:
        parse(LETTER[:at] + noise + LETTER[at + len(noise) :])
    except LinksiftError as error:
        assert error.cause  # noqa: PT017


def test_running_out_of_memory_is_a_limit(monkeypatch):
    def exhaust(*_):
        raise MemoryError

    monkeypatch.setattr("linksift.formats.text.read", exhaust)
    with pytest.raises(LimitError, match="more memory"):
        extract(SITE.encode())
    assert "more memory" in parse(zipped({"a.txt": SITE})).problems[0]
