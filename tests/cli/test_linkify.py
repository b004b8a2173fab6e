from click.testing import CliRunner

from linksift.cli import main


def linkify(*arguments, input=None):
    return CliRunner().invoke(main, ["linkify", *map(str, arguments)], input=input)


def test_input_that_looks_like_html_is_still_escaped():
    result = linkify("--rel", "ugc", "--class", "x", input="<html><p>é example.com\n".encode("utf-16"))
    assert (
        result.stdout == '&lt;html&gt;&lt;p&gt;é <a href="https://example.com/" rel="ugc" class="x">example.com</a>\n'
    )


def test_an_html_file_keeps_its_encoding(tmp_path):
    page = tmp_path / "page.HTML"
    page.write_bytes(b"<meta charset=koi8-r>\r\n\xde\xc1\xca example.com/tea")
    assert linkify(page, "--shorten", 12).stdout_bytes == (
        b'<meta charset=koi8-r>\r\n\xde\xc1\xca <a href="https://example.com/tea">example.com&#8230;</a>'
    )


def test_a_packed_file_is_refused():
    result = linkify(input=b"%PDF-1.7\n")
    assert (result.stdout, result.exit_code) == ("", 2)
    assert "looks like pdf" in result.stderr


def test_a_folder_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text("example.com")
    result = linkify(tmp_path)
    assert (result.stdout, result.exit_code) == ("", 2)
    assert "not a folder" in result.stderr
