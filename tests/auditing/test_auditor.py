import csv
import gzip
import json
import pickle
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import linksift
from linksift import Link
from linksift.auditing import audit

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text("utf-8").splitlines()]
GOOGLE = "https://www.google.com/url?q="


def said(url, text="", *, trusted=(), blocked=(), **fields):
    findings = audit([Link(url, text=text, **fields)], trusted=trusted, blocked=blocked)
    return [f"{finding.severity} {finding.code}: {finding.message}" for finding in findings]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_model_labelled_cases(case):
    findings = audit(linksift.extract(case["html"], format="html"), trusted=case["trusted"])
    assert sorted({finding.code for finding in findings}) == case["expected"]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("http://0xC000020A/", "warning ip-host: goes to the bare IP address 192.0.2.10"),
        ("http://[2001:db8::1]/", "warning ip-host: goes to the bare IP address [2001:db8::1]"),
        ("http://127.0.0.1:8000/", "note ip-host: goes to the local address 127.0.0.1"),
        ("//bank.com@collector.example/", "warning userinfo: begins with bank.com@ but goes to collector.example"),
        ("https://ann:secret@example.com/", "warning userinfo: begins with a name or password but goes to example.com"),
        ("ftp://anonymous@example.com/", "note userinfo: begins with a name or password but goes to example.com"),
        (" JaVa\nScript:go()", "note script-scheme: runs a script instead of going anywhere"),
        (
            "data:text/html;base64,AA",
            "warning script-scheme: opens a page that is packed into the link and can run scripts",
        ),
        ("https://tinyurl.com/a", "note shortener: goes to the shortener tinyurl.com, which hides the destination"),
        (GOOGLE + "https://example.com/", "note wrapped: goes through Google to https://example.com/"),
        (
            "https://a.example/out?to=https%3A%2F%2Fb.example%2Fx",
            "note embedded-url: goes to a.example, which may or may not send you on to https://b.example/x",
        ),
        (
            "https://meadοw.example/",
            "warning mixed-script: goes to meadοw.example (xn--meadw-uce.example), which mixes Latin and Greek letters",
        ),
        (
            "mailto:help@paypa1.com?subject=x",
            "warning lookalike: writes to paypa1.com, which looks like paypal.com, with 1 for l",
        ),
    ],
)
def test_each_finding_is_one_sentence(url, expected):
    assert said(url) == [expected]


@pytest.mark.parametrize(
    "url",
    [
        "../relative",
        "ssh://git@example.com/repo",
        "fb://123/profile",
        "data:image/png;base64,AA",
        "https://shop.example.com/login?next=https://www.example.com/cart",
        "https://한국tv.kr/",
        "https://москва.com/",
        "https://сор.ru/",
    ],
)
def test_quiet_urls(url):
    assert said(url) == []


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<https://bank.com/>.", "bank.com"),
        ("Sign in at www.bank.com today", "www.bank.com"),
        ("bank.co.uk/login", "bank.co.uk"),
        ("BANK.DE", "bank.de"),
        ("bank.example", "bank.example"),
        ("help@bank.com", "bank.com"),
        ("ba\u200bnk．com", "bank.com"),
        ("\u202emoc.knab", "bank.com"),
        ("https://bank.com/a/lo…", "bank.com"),
        ("http://192.0.2.1/", "192.0.2.1"),
    ],
)
def test_text_that_reads_as_an_address(text, shown):
    expected = f"warning text-mismatch: shows {shown} but goes to collector.example"
    assert said("https://collector.example/bank.com", text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        *("README.md", "main.rs", "Makefile.in", "window.open", "user.name", "ASP.NET", "M.Sc", "1.2.3.4", "e.g."),
        *("Our review of bank.com", "www.collector.ex…", "Read more...", "@ann@social.example", "3.5 stars"),
        "A long post that mentions https://bank.com/ somewhere in passing",
    ],
)
def test_text_that_claims_no_other_site(text):
    assert said("https://collector.example/Makefile.in", text) == []


def test_a_cut_host_must_reach_the_real_site():
    assert "text-mismatch" in said("https://www.bank.com.collector.example/", "www.bank.com…")[0]


def test_an_address_is_not_excused_as_a_file_name():
    assert "text-mismatch" in said("https://collector.example/www.bank.in", "www.bank.in")[0]


def test_sites_of_one_owner_match():
    assert said("https://x.com/ann", "twitter.com/ann") == []


@pytest.mark.parametrize(
    ("url", "options"),
    [
        ("https://shop.us1.list-manage.com/track/click?u=1", {}),
        ("https://protect-eu.mimecast.com/s/AbCd?domain=bank.com", {}),
        ("https://click.example.org/1", {"trusted": "example.org"}),
        ("https://news.example.org/out/1", {"page": "https://www.example.org/"}),
    ],
)
def test_an_address_over_a_tracker_or_a_familiar_site_is_a_note(url, options):
    (finding,) = said(url, "https://bank.com/", **options)
    assert finding.startswith("note text-mismatch")


def test_an_embedded_url_excuses_nothing():
    found = said("https://collector.example/?url=https://bank.com/", "https://bank.com/")
    assert [line.partition(":")[0] for line in found] == ["warning text-mismatch", "note embedded-url"]


def test_an_address_over_a_script_is_a_warning():
    assert said("javascript:go()", "www.bank.com")[0] == "warning text-mismatch: shows www.bank.com but runs a script"


def test_a_wrapper_may_show_its_own_address_but_not_hide_behind_its_host():
    url = GOOGLE + "https://collector.example/"
    assert len(said(url, "www.google.com/url?q=ht…")) == 1
    assert "text-mismatch" in said(url, "www.google.com")[0]


def test_an_address_in_prose_never_differs_from_itself():
    text = f"{GOOGLE}https://example.com/ www.google.com/url?q=https://example.com/ hxxps://bank[.]com a@b.com"
    links = linksift.extract(text, format="text", include=["defanged"])
    assert len(links) == 4
    assert [finding.code for finding in audit(links)] == ["wrapped", "wrapped"]


def test_a_base_can_make_the_written_address_deceive():
    html = '<base href="https://collector.example/"><a href="www.bank.com">www.bank.com</a>'
    assert [finding.code for finding in audit(linksift.extract(html, format="html"))] == ["text-mismatch"]


def test_an_image_has_no_text_to_mismatch():
    assert said("https://cdn.example/logo.png", "bank.com", kind="image") == []


def test_blocked_covers_subdomains_wrappers_and_trusted_hosts():
    assert said("https://a.bad.example./", blocked="bad.example", trusted="bad.example") == [
        "warning blocked: goes to a.bad.example, and bad.example is on the blocked list"
    ]
    assert said("https://notbad.example/", blocked="bad.example") == []
    assert "goes to bad.example, which" in said(GOOGLE + "http://bad.example/", blocked="bad.example")[0]
    assert "goes through href.li" in said("https://href.li/?https://example.com/", blocked="href.li")[0]


def test_a_finding_is_a_plain_value():
    (finding,) = audit(GOOGLE + "https://example.com/")
    assert pickle.loads(pickle.dumps(finding)) == finding
    record = json.loads(json.dumps(finding.as_dict()))
    assert (record["destination"], record["link"]["host"]) == ("https://example.com/", "www.google.com")


PIECES = st.lists(
    st.sampled_from([*"./@:?[]…%-а。1\ud800\u202e ", "https://", "mailto:", "smb://", "xn--", "www.", "paypal", "com"])
).map("".join)


@given(st.sampled_from(["", "https://", "mailto:a@", "smb://", "https://a.example/?u=http://"]), PIECES, PIECES)
def test_no_link_raises(start, url, text):
    audit([Link(start + url, text=text)], trusted="paypal.com", blocked="com")


def test_real_pages_give_no_warning(shared):
    folder = shared / "corpus/pages"
    links = []
    for row in list(csv.DictReader((folder / "index.tsv").read_text("utf-8").splitlines(), dialect="excel-tab"))[::4]:
        links += linksift.extract(gzip.decompress((folder / row["file"]).read_bytes()), base=row["page_url"])
    assert links
    assert [finding for finding in audit(links) if finding.severity == "warning"] == []
