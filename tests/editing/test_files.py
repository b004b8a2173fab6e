import os

import pytest

from linksift import SourceError, clean_sources
from linksift.editing.files import write_atomically


def test_keeps_the_mode(tmp_path):
    file = tmp_path / "file"
    file.write_bytes(b"old")
    file.chmod(0o751)
    mode = file.stat().st_mode  # Windows and some file systems keep only a part of it.
    write_atomically(file, b"new")
    assert (file.read_bytes(), file.stat().st_mode) == (b"new", mode)


@pytest.mark.skipif(os.name != "posix", reason="on Windows it takes a privilege to make a symbolic link")
def test_keeps_a_symbolic_link(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.write_bytes(b"old")
    link.symlink_to(file)
    write_atomically(link, b"new")
    assert (file.read_bytes(), link.is_symlink()) == (b"new", True)
    assert sorted(tmp_path.iterdir()) == [file, link]


def test_a_new_file_gets_the_usual_mode(tmp_path):
    write_atomically(tmp_path / "new", b"data")
    (tmp_path / "usual").touch()
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_a_failure_leaves_the_original_and_no_draft(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    file = tmp_path / "file"
    file.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(SourceError, match="file: no space left on device"):
        write_atomically(file, b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_refuses_a_read_only_file(tmp_path, monkeypatch):
    file = tmp_path / "file"
    file.write_bytes(b"old")
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Root may write anything.
    with pytest.raises(SourceError, match="read-only"):
        write_atomically(file, b"new")
    assert file.read_bytes() == b"old"


@pytest.mark.parametrize("saved", [b"https://example.com/?utm_source=b\n", None])
def test_a_change_that_is_saved_meanwhile_is_kept(tmp_path, monkeypatch, saved):
    file = tmp_path / "notes.txt"
    file.write_bytes(b"https://example.com/?utm_source=a\n")
    monkeypatch.setattr(os, "fsync", lambda _: file.write_bytes(saved) if saved else file.unlink())
    (problem,) = clean_sources(file, in_place=True).problems
    assert (problem.severity, "changed while" in problem.message) == ("error", True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == ([saved] if saved else [])
