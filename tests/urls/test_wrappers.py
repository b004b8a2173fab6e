import random
from base64 import b64encode, urlsafe_b64encode
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linksift.urls.known_wrappers import ANY_HOST, WRAPPERS
from linksift.urls.wrappers import MOST_LAYERS, may_be_wrapped, unwrap, wrapper_layers
from tests.sample_urls import OWN_WRAPPERS
from tests.urls.cleaning_cases import cleaning_cases

TARGET = "https://example.com/a-b_c?x=1&y=%20"
ESCAPED = quote(TARGET, safe="")


def tail(text):
    return urlsafe_b64encode(text.encode()).decode().rstrip("=")


@pytest.mark.parametrize(("url", "expected"), cleaning_cases("unwrap"))
def test_cases(url, expected):
    assert unwrap(url) == expected


@pytest.mark.parametrize(
    "url",
    [
        f"https://usg02.safelinks.protection.office365.us/?url={ESCAPED}&data=1",
        f"https://nam12.safelinks.protection.outlook.com/ap/w-59584e83/?url={ESCAPED}",
        f"https://www.google.co.uk/url?sa=t&q=&url={ESCAPED}",
        f"HTTP://Google.DE./url?q=tea&url={ESCAPED}",
        "https://example-com.cdn.ampproject.org/c/s/example.com/a-b_c?x=1&y=%20",
        f"https://lm.facebook.com/l.php?u={ESCAPED}",
        f"https://l.messenger.com/l.php?u={ESCAPED}",
        f"https://l.instagram.com?u={ESCAPED}&e=1",
        f"https://www.linkedin.com/safety/go?url={ESCAPED}",
        f"https://click.redditmail.com/CL0/{ESCAPED}/1/abc",
        f"https://slack-redir.net/link?url={ESCAPED}",
        f"https://steamcommunity.com/linkfilter/?url={ESCAPED}",
        f"//duckduckgo.com/l/?uddg={ESCAPED}",
        f"https://vk.com/away.php?to={ESCAPED}",
        f"https://href.li/?{TARGET}",
        f"https://click.convertkit-mail4.com/abc/def/{b64encode(TARGET.encode()).decode()}",
        f"https://us-east-2.protection.sophos.com?d=example.com&u={quote(b64encode(TARGET.encode()))}",
        "https://urldefense.us/v3/__https:/example.com/a-b_c?x=1&y=%20__;!!abc!def$",
    ],
)
def test_every_wrapper(url):
    assert unwrap(url) == TARGET


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://www.google.com/amp/example.com/a", "http://example.com/a"),
        ("https://click.pstmrk.it/2m/example.com%2Fa/x/y", "http://example.com/a"),
        ("https://click.pstmrk.it/2ts/example.com%2Fa/x/y", "https://example.com/a"),
        ("https://www.linkedin.com/redir/redirect?url=example%2Ecom%2Fa", "https://example.com/a"),
        ("https://www.google.com/url?q=https://example.com/caf%E9+%C3%A9", "https://example.com/caf%E9+%C3%A9"),
        (f"https://urldefense.com/v3/__https://example.com/**C*__;{tail('éèà')}!!a$", "https://example.com/éèà"),
        (f"https://urldefense.com/v3/__https://example.com/**A*__;{tail('éèà')}!!a$", "https://example.com/éèà"),
    ],
)
def test_schemes_and_bytes(url, expected):
    assert unwrap(url) == quote(expected, safe=":/%+")


@pytest.mark.parametrize(
    "url",
    [
        "",
        "/url?q=https://example.com/",
        f"https://notgoogle.com/url?q={ESCAPED}",
        f"https://google.github.io/url?q={ESCAPED}",
        f"https://google.co.de/url?q={ESCAPED}",
        f"https://www.google.com:8443/url?q={ESCAPED}",
        f"https://www.google.com/url/other?q={ESCAPED}",
        f"https://www.google.com/url?q={ESCAPED}&q=https://collector.example/",
        f"https://www.google.com/url#?q={ESCAPED}",
        f"https://evilsafelinks.protection.outlook.com/?url={ESCAPED}",
        "https://www.google.com/url?q=ftp://example.com/",
        "https://www.google.com/amp/s/",
        "https://www.linkedin.com/redir/redirect?url=javascript:a.b()",
        "https://www.bing.com/ck/a?u=a1!!!",
        f"https://mandrillapp.com/track/click/1/example.com?p={tail('[1]')}",
        f"https://mandrillapp.com/track/click/1/example.com?p={tail('[' * 5000)}",
        "https://urldefense.com/v3/__https://example.com/a*b__;!!a$",
        "https://urldefense.com/v3/__https://example.com/cut-off",
    ],
    ids=lambda url: url[:70],
)
def test_left_alone(url):
    assert unwrap(url) == url


def test_layers_are_named_and_limited():
    assert [layer.wrapper for layer in wrapper_layers(f"https://href.li/?https://vk.com/away.php?to={ESCAPED}")] == [
        "href.li",
        "VK",
    ]
    assert len(wrapper_layers("https://href.li/?" * 1000 + TARGET)) == MOST_LAYERS


@given(
    st.sampled_from(["urldefense.com/v3/__", "urldefense.com/v2/url?u=", "www.bing.com/ck/a?u=a1", "href.li/?"]),
    st.lists(st.sampled_from(["https://a.example/", "*", "**", "__;", "!", "%", "-", "QQ", "=", "é", "\ud800"])),
)
def test_any_payload_gives_the_input_or_a_web_url(wrapper, pieces):
    url = f"https://{wrapper}{''.join(pieces)}"
    assert unwrap(url) == url or unwrap(url).startswith("https://")


@pytest.mark.parametrize(("own", "expected"), [("", "#outer"), ("%23inner", "#inner")])
def test_a_wrappers_fragment_passes_to_a_target_that_has_none(own, expected):
    assert (
        unwrap(f"https://www.google.com/url?q=https://example.com/a{own}#outer") == f"https://example.com/a{expected}"
    )


def test_no_wrappers_host_is_ruled_out():
    generator = random.Random(1)
    for wrapper in (*WRAPPERS, *OWN_WRAPPERS):
        for host in wrapper.hosts.split():
            host = host.replace("*", generator.choice(["a", "a.b", "a" * 300])) + generator.choice(["", "."])
            start = generator.choice(["https://", "http://", "https://u:p@", "https://a.example@"])
            assert may_be_wrapped(start + host + ("/CL0/a" if wrapper.hosts == ANY_HOST else "/"), OWN_WRAPPERS)
    assert not any(may_be_wrapped(f"https://{host}/url", OWN_WRAPPERS) for host in ("a.co.uk", "google.example", "a"))
