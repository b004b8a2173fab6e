from pathlib import Path

import pytest

from linksift import OptionError
from linksift.settings import Settings, load_settings

TEXT = """version = 1
trusted = ["bücher.example"]
accept = [403, "500-599"]
per-host = 2
root = "public"

[headers."example.com"]
Authorization = "Bearer ${DOCS_TOKEN}"
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(encoding, newline):
    Path("linksift.toml").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    settings = load_settings()
    assert (settings.trusted, settings.accept, settings.per_host) == (("bücher.example",), (403, "500-599"), 2)


def test_the_nearest_file_wins_and_paths_are_relative_to_it(tmp_path, monkeypatch):
    Path("pyproject.toml").write_text('[tool.linksift]\nroot = "public"')
    Path("docs").mkdir()
    Path("docs/pyproject.toml").write_text('[project]\nname = "linksift-docs"')
    monkeypatch.chdir("docs")
    assert load_settings().root.resolve() == tmp_path / "public"
    (tmp_path / "linksift.toml").write_text("strict = true")
    assert load_settings() == Settings(path=Path("../linksift.toml"), strict=True)


def test_the_search_ends_at_the_top_of_the_repository(monkeypatch):
    Path("linksift.toml").write_text("strict = true")
    Path("inner/.git").mkdir(parents=True)
    monkeypatch.chdir("inner")
    assert load_settings() == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("excludes = []", "there is no setting 'excludes'; did you mean 'exclude'?"),
        ("zzz = 1", "the settings are trusted, trackers"),
        ("allow-private = true", "there is no setting 'allow-private'"),
        ('trusted = "example.com"', "trusted must be a list of domains"),
        ("concurrency = true", "concurrency must be a whole number"),
        ("timeout = nan", "timeout must be a number of seconds"),
        ('[headers]\nAuthorization = "secret"', "headers must be a table"),
        ("version = 2", "settings of version 2"),
        ("exclude = [", "not valid TOML"),
        ("tool.linksift = 3", "must be a table"),
    ],
)
def test_mistakes_are_named(text, message):
    Path("linksift.toml").write_text(text)
    with pytest.raises(OptionError) as caught:
        load_settings()
    assert caught.value.source == "linksift.toml"
    assert message in caught.value.cause
    assert "secret" not in caught.value.cause


def test_a_named_file_must_exist():
    with pytest.raises(OptionError, match=r"other\.toml: the settings cannot be read"):
        load_settings("other.toml")


def test_headers_take_secrets_from_the_environment(monkeypatch):
    Path("linksift.toml").write_text(TEXT, "utf-8")
    monkeypatch.delenv("DOCS_TOKEN", raising=False)
    settings = load_settings()
    with pytest.raises(OptionError, match="DOCS_TOKEN, which is not set"):
        settings.expanded_headers()
    monkeypatch.setenv("DOCS_TOKEN", "abc")
    assert settings.expanded_headers() == {"example.com": {"Authorization": "Bearer abc"}}
