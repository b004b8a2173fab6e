import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from linksift.cli import main

NEWSLETTER = Path(__file__).parents[2] / "examples/newsletter.eml"
NOTE = '<a href="https://bit.ly/a">More</a>'
WARNING = '<a href="https://collector.example/">www.bank.com</a>'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def audit(*arguments, html=None):
    return CliRunner().invoke(main, ["audit", *map(str, arguments)], input=html, catch_exceptions=False)


def codes(*arguments, html=None):
    return [finding["code"] for finding in json.loads(audit("--to", "json", *arguments, html=html).stdout)]


def test_the_example_newsletter():
    result = audit(NEWSLETTER)
    assert result.stdout.startswith(
        "warning  shows www.example.com but goes to billing.collector.example\n"
        f'         "https://www.example.com/account" in {NEWSLETTER}, html body [text-mismatch]\n'
    )
    assert codes(NEWSLETTER) == ["wrapped", "text-mismatch", "lookalike"]
    assert "2 warnings and 1 note in " in result.stderr
    assert "no guarantee" in result.stderr


@pytest.mark.parametrize(
    ("html", "arguments", "status"),
    [
        (WARNING, [], 1),
        (NOTE, [], 0),
        (NOTE, ["--fail-on", "note"], 1),
        (WARNING, ["--fail-on", "never"], 0),
        (WARNING, ["-", "missing.html"], 2),
    ],
)
def test_exit_status(html, arguments, status):
    assert audit(*arguments, html=html).exit_code == status


def test_nothing_found_is_an_empty_output():
    assert audit(html="https://example.com/").stdout == ""
    assert codes(html="https://example.com/") == []
    assert codes("--no-notes", html=NOTE + WARNING) == ["text-mismatch"]


def test_lists_come_from_flags_files_and_settings(folder):
    (folder / "hosts").write_text("0.0.0.0 ads.example\n")
    (folder / "linksift.toml").write_text('trusted = ["fabrikam.com"]')
    text = "https://ads.example/ https://fabrikam.co/ https://contoso.co/"
    assert codes("--blocked", "hosts", "--trusted", "contoso.com", html=text) == ["blocked", "lookalike", "lookalike"]
    (folder / "other.toml").touch()
    assert codes("--config", "other.toml", html=text) == []


@pytest.mark.parametrize("name", ["blocked.txt", "lists/blocked", "hosts"])
def test_a_missing_list_is_not_taken_for_a_domain(name):
    result = audit("--blocked", name, html="")
    assert (result.exit_code, "no such file" in result.stderr) == (2, True)


def test_hostile_text_stays_text():
    html = '<a href="https://bit.ly/a">=1+1\x1b[2J</a>'
    (row,) = csv.DictReader(audit("--to", "csv", html=html).stdout.splitlines())
    assert (row["code"], row["text"]) == ("shortener", r"'=1+1\x1b[2J")
    assert "\x1b" not in audit(html=html).stdout


def test_the_report_has_every_link():
    report = audit("--to", "html", html=WARNING + '<a href="https://example.com/tea">Tea</a>').stdout
    assert "<title>Audit of standard input</title>" in report
    assert "https://example.com/tea" in report
