import pytest

from linksift.auditing import audit

TRUSTED = ["woodgrovebank.com", "fabrikam.co.uk", "contoso.com", "apple.com", "channel4.com", "bücher.de", "abc.org"]


def how(host, trusted=()):
    findings = audit([f"https://{host}/"], trusted=trusted)
    messages = (finding.message for finding in findings if finding.code == "lookalike")
    return next((message.partition("which ")[2].partition(", with ")[0] for message in messages), None)


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("paypaI.com", "looks like paypal.com"),
        ("www.rnicrosoft.net", "looks like microsoft.com"),
        ("аррӏе.com", "looks like apple.com"),
        ("gööglé.com", "looks like google.com"),
        ("faceboоk.com", "looks like facebook.com"),
        ("paypal.com.collector.example", "has paypal.com in its name but is another site"),
        ("www-apple-com.example", "has apple.com in its name but is another site"),
        ("paypаl.com.collector.example", "has an imitation of paypal.com in its name"),
        ("secure-paypal.example", "borrows the name of paypal.com"),
        ("appleid.collector.example", "borrows the name of apple.com"),
        ("ѕсоре.com", "is Cyrillic that looks like scope.com"),
    ],
)
def test_brands_need_no_list(host, expected):
    assert how(host) == expected


@pytest.mark.parametrize(
    "host",
    [
        *("paypal.de", "login.paypal.co.uk", "paypall.com", "amazon.com.tr", "google-analytics.com", "dhi.com"),
        *("apple.stackexchange.com", "pineapple.com.example", "facebook.github.io", "www.apple.com.edgekey.net"),
        *("login.microsoftonline.com", "accounts.google.de", "localhost", "secure-booking.example"),
    ],
)
def test_typos_suffixes_and_plain_words_are_not_held_against_brands(host):
    assert how(host) is None


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("vvoodgrovebank.com", "looks like woodgrovebank.com"),
        ("bucher.de", "looks like bücher.de (xn--bcher-kva.de)"),
        ("wodgrovebank.com", "is one slip away from woodgrovebank.com"),
        ("woodgrove-bank.com", "is one slip away from woodgrovebank.com"),
        ("goodgrovebank.net", "is one slip away from woodgrovebank.com"),
        ("contosa.com", "is one slip away from contoso.com"),
        ("appel.com", "is one slip away from apple.com"),
        ("aple.com", "is one slip away from apple.com"),
        ("fabrikam.com", "is the name of fabrikam.co.uk under another suffix"),
        ("contoso.github.io", "is the name of contoso.com under another suffix"),
        ("mywoodgrovebank.com", "borrows the name of woodgrovebank.com"),
        ("wood.grovebank.com", "borrows the name of woodgrovebank.com"),
        ("contoso-deals.com", "borrows the name of contoso.com"),
        ("fabrikam.co.uk.collector.example", "has fabrikam.co.uk in its name but is another site"),
    ],
)
def test_imitations_of_the_users_domains(host, expected):
    assert how(host, TRUSTED) == expected


@pytest.mark.parametrize(
    "host", ["a.b.contoso.com", "apply.com", "apple-pie.com", "channel5.com", "abd.org", "montoso.com", "woodgrove.com"]
)
def test_chance_resemblances(host):
    assert how(host, TRUSTED) is None


def test_trust_reaches_no_further_than_it_was_given():
    assert how("www.example.com", ["bank.example.com"]) is None
    assert how("paypa1.com", ["paypa1.com"]) is None
    assert how("gov.example.com", ["gov.uk"]) is None
