import random
import tracemalloc
from html import escape

import pytest

from linksift import Kind, Link, extract
from linksift.auditing import Auditor, Code, shown_text
from linksift.auditing.auditor import RULES
from linksift.auditing.known_hosts import BRANDS
from linksift.auditing.lookalikes import KnownDomains
from linksift.auditing.shown_text import ShownTexts
from linksift.model.link import ATTACHMENT, PASSWORD, QR
from tests.sample_urls import OWN_WRAPPERS, imitation, sample_url

TEXTS = ["Tea", "", "bank.example.com", "bank。example。com", "お茶", "www.bank.com is here", "a.b"]
ELEMENTS = [*[""] * 20, ATTACHMENT, QR, "attachedTemplate", "form", "meta"]


def sample_links(generator):
    url, text, page = sample_url(generator), generator.choice(TEXTS), generator.choice([None, "https://a.example/"])
    kind, element = generator.choice([*[Kind.NAVIGATION] * 12, *Kind]), generator.choice(ELEMENTS)
    yield Link(url, text=text, kind=kind, element=element, page=page, rel=generator.choice([(), [PASSWORD]]))
    yield from extract(f"See {url.removeprefix(generator.choice(['', 'https://']))} now", format="text")
    shown = generator.choice([text, escape(url), escape(url).replace("//", "//<b hidden>", 1).replace(".", ".</b>", 1)])
    yield from extract(f'<a href="{escape(url)}">{shown}</a>', format="html", base=page)


@pytest.mark.parametrize(
    "options", [{}, {"trusted": "mybank.example", "blocked": "bad.example", "wrappers": OWN_WRAPPERS}]
)
def test_the_screen_hides_no_finding(options):
    generator, auditor, shown = random.Random(1), Auditor(**options), ShownTexts()
    links = [link for _ in range(4000) for link in sample_links(generator) if link.kind is not Kind.NAMESPACE]
    unscreened = [finding for link in links for finding in auditor._findings_of(link, tuple(RULES), shown)]
    assert auditor.audit(links) == unscreened
    assert {finding.code for finding in unscreened} >= set(Code) - {Code.BLOCKED}
    assert len(list(auditor._screen.suspects(links))) < len(links) - 1500


def test_no_anchor_that_shows_another_text_is_ruled_out(monkeypatch):
    generator = random.Random(3)
    styles = ["", "display:none", "color:#fff", "font-size:0"]
    styles += [f"direction:rtl;unicode-bidi:bidi-{word}" for word in ("OVERRIDE", r"\6f verride", r"overri\000064e")]
    inner = ["a.com", " ", "<b>x.</b>", "<i class=c>y</i>", "<!--z-->", "<script>1</script>", "<u hidden> </u>"]
    outer = ["{}", "{}", "<p class=c>{}</p>", "<bdo dir=rtl>{}</bdo>", "<p style='STYLE'>{}</p>"]
    pages = []
    for _ in range(1500):
        anchor = f"<a href=/a>{''.join(generator.choices(inner, k=generator.randint(1, 3)))}</a>"
        body = generator.choice(outer).format(anchor).replace("STYLE", generator.choice(styles))
        pages.append(f"<style>.c{{{generator.choice(styles)}}}</style>{body}".encode())
    screened = list(map(shown_text._shown_texts, pages))
    monkeypatch.setattr(shown_text, "_may_turn", lambda tree: True)
    assert screened == list(map(shown_text._shown_texts, pages))
    assert sum(map(bool, screened)) > 100


@pytest.mark.parametrize("domains", [BRANDS, {*BRANDS, "x.com", "münchen.de"}])
def test_no_imitation_is_ruled_out(domains):
    generator, screened, unscreened = random.Random(2), KnownDomains(domains), KnownDomains(domains)
    unscreened.may_be_named_in = lambda host: True
    hosts = [imitation(generator) for _ in range(1000)] + ["munchen.de", "x.com.a.example", "login-x.example"]
    found = [(unscreened.forged_by(host), unscreened.resembled_by(host)) for host in hosts]
    assert [(screened.forged_by(host), screened.resembled_by(host)) for host in hosts] == found
    assert sum(map(all, found)) > 300
    assert not screened.may_be_named_in("tea.shop.org")


def test_a_stream_of_new_hosts_takes_bounded_memory():
    auditor = Auditor()
    tracemalloc.start()
    try:
        assert auditor.audit(Link(f"https://{'tea' * 20}{number}.example/") for number in range(50_000)) == []
        assert tracemalloc.get_traced_memory()[1] < 4_000_000
    finally:
        tracemalloc.stop()
