import sys

from linksift.cli.documents import write_document


def test_a_terminal_gets_only_text(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    write_document("é\t\x1b[2J\r\nb".encode("utf-16"), "utf-16le")
    assert capsys.readouterr().out == "é\t\\x1b[2J\nb\n"
