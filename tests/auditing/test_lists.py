import pytest

from linksift import OptionError, SourceError
from linksift.auditing.lists import domain_set

HOSTS = """\
# A hosts file, and the other ways to write a list
127.0.0.1 localhost
::1 ip6-localhost ip6-loopback
0.0.0.0 0.0.0.0
0.0.0.0\tads.example Track.Example. # two on a line

! Adblock
||filter.example^
*.wild.example
https://page.example/path#top
bücher.example, 192.0.2.7
"""
DOMAINS = {"ads.example", "track.example", "filter.example", "wild.example", "page.example"}
DOMAINS |= {"xn--bcher-kva.example", "192.0.2.7"}


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]
)
def test_lists_as_people_save_them(tmp_path, encoding, newline):
    path = tmp_path / "hosts"
    path.write_text(HOSTS, encoding, newline=newline)
    assert domain_set(path, pytest.fail) == DOMAINS


def test_lines_may_be_given_directly():
    assert domain_set(HOSTS.splitlines(), pytest.fail) == DOMAINS
    assert domain_set("2001:db8::1", pytest.fail) == {"[2001:db8::1]"}


def test_a_bad_line_is_reported_and_the_rest_is_used(tmp_path):
    path = tmp_path / "list.txt"
    path.write_text("a.example\nno domain here\nb.example\n||c.example/ads.js\nexample.com##.banner\nd.example\n")
    reports = []
    assert domain_set(path, reports.append) == {"a.example", "b.example", "d.example"}
    assert reports == [f"{path}: line 2: 'no domain here' is not a domain; skipped that line and 2 more like it"]


def test_an_empty_list_is_reported(tmp_path):
    path = tmp_path / "list.txt"
    path.touch()
    reports = []
    assert domain_set(path, reports.append) == set()
    assert reports == [f"{path}: the list has no domains"]


def test_what_is_no_list_is_refused(tmp_path):
    path = tmp_path / "letter.txt"
    path.write_text("Dear Ann,\nhow are you?\n")
    with pytest.raises(OptionError, match="not a list of domains or a hosts file; line 1"):
        domain_set(path, pytest.fail)
    with pytest.raises(SourceError, match="missing"):
        domain_set(tmp_path / "missing", pytest.fail)
    with pytest.raises(OptionError, match="'a<b' is not a domain"):
        domain_set(["a<b"], pytest.fail)


@pytest.mark.parametrize("name", ["hosts.txt", "lists/bad", "BLOCK.LIST"])
def test_a_file_name_does_not_pass_for_a_domain(name):
    with pytest.raises(OptionError, match=r"give a list as a pathlib\.Path"):
        domain_set(name, print)


def test_a_url_of_a_text_file_names_its_host():
    assert domain_set("https://ads.example/a.txt", print) == {"ads.example"}
