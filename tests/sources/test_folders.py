import os

import pytest

from linksift.sources import SourceKind, expand, walk
from linksift.sources.locating import is_in_maildir
from tests.sources.trees import make_tree


def walked(folder):
    return [source.relative for source in walk(folder)]


def empty(names):
    return dict.fromkeys(names.split(), "")


def test_files_come_by_name_with_folders_in_their_place(tmp_path):
    make_tree(tmp_path, empty("z.txt b/y.txt b/a/x.txt a.txt c.txt empty/"))
    assert walked(tmp_path) == ["a.txt", "b/a/x.txt", "b/y.txt", "c.txt", "z.txt"]
    assert next(walk(tmp_path)).name == str(tmp_path / "a.txt")


def test_hidden_files_are_skipped_but_a_hidden_folder_can_be_named(tmp_path):
    make_tree(tmp_path, empty(".env .cache/a.txt .cache/cur/b.txt shown.txt"))
    assert walked(tmp_path) == ["shown.txt"]
    assert walked(tmp_path / ".cache") == ["a.txt", "cur/b.txt"]


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and named pipes")
def test_links_to_files_are_followed_and_nothing_can_loop_or_block(tmp_path):
    make_tree(tmp_path, empty("a.txt"))
    (tmp_path / "b.txt").symlink_to("a.txt")
    (tmp_path / "broken.txt").symlink_to("nowhere")
    (tmp_path / "loop").symlink_to(".")
    (tmp_path / "self").symlink_to("self")
    os.mkfifo(tmp_path / "pipe")
    assert walked(tmp_path) == ["a.txt", "b.txt", "broken.txt", "self"]


def test_a_folder_that_cannot_be_listed_is_reported_and_the_rest_is_walked(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if path.endswith("locked"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    make_tree(tmp_path, empty("locked/a.txt open/b.txt"))
    monkeypatch.setattr(os, "scandir", scandir)
    found = [(source.relative, source.problem) for source in walk(tmp_path)]
    assert found == [("locked/", "permission denied"), ("open/b.txt", "")]


def test_a_maildir_gives_its_messages_and_those_of_its_dot_folders(tmp_path):
    names = (
        "cur/1.host.md new/2.host tmp/3.host dovecot-uidlist .Sent/cur/4.host .Sent/new/ .Sent/tmp/ .Sent/maildirfolder"
    )
    make_tree(tmp_path / "Maildir", empty(f"{names} .notmuch/index Lists/cur/5.host Lists/new/ Lists/tmp/"))
    assert [(source.relative, "mail" if is_in_maildir(source.name) else None) for source in walk(tmp_path)] == [
        ("Maildir/.Sent/cur/4.host", "mail"),
        ("Maildir/Lists/cur/5.host", "mail"),
        ("Maildir/cur/1.host.md", "mail"),
        ("Maildir/new/2.host", "mail"),
    ]


@pytest.mark.skipif(os.name != "posix", reason="Windows allows no colon in a name")
def test_a_maildir_that_lost_its_empty_folders_in_a_copy(tmp_path):
    make_tree(tmp_path, empty("cur/1.host:2,S .Sent/cur/2.host:2,S .Drafts/new/3.host"))
    assert walked(tmp_path) == [".Drafts/new/3.host", ".Sent/cur/2.host:2,S", "cur/1.host:2,S"]


def test_folders_that_only_share_a_maildirs_names_lose_nothing(tmp_path):
    make_tree(tmp_path, empty("cur/a.html new/b.html index.html"))
    assert [(source.relative, "mail" if is_in_maildir(source.name) else None) for source in walk(tmp_path)] == [
        ("cur/a.html", None),
        ("index.html", None),
        ("new/b.html", None),
    ]


def test_expand_keeps_the_order_and_marks_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.chdir(make_tree(tmp_path, empty("docs/a.txt .hidden")))
    found = list(expand([".hidden", "gone", "docs", "-", "https://example.com/"]))
    assert [(source.name, source.kind, source.problem) for source in found] == [
        (".hidden", SourceKind.FILE, ""),
        ("gone", SourceKind.FILE, "no such file or folder"),
        (os.path.join("docs", "a.txt"), SourceKind.FILE, ""),  # noqa: PTH118
        ("<stdin>", SourceKind.STDIN, ""),
        ("https://example.com/", SourceKind.URL, ""),
    ]
