import json
import random

import pytest

from linksift import OptionError, strip_tracking
from linksift.editing.cleaning import Cleaning, _Cleaner, clean
from linksift.editing.rewriting import Editable
from linksift.formats.extractor import Extractor
from linksift.formats.options import Options
from linksift.formats.registry import FORMATS
from linksift.urls.wrappers import unwrapped
from tests.sample_urls import OWN_WRAPPERS, sample_url

BASE = "https://example.com/docs/"
WRAPPED = "https://www.google.com/url?q=https%3A%2F%2Fexample.org%2F%3Futm_source%3Dx%26a%3D1&sa=D"
UNTOUCHABLE = (
    '<html xmlns="http://www.w3.org/1999/xhtml"><a href="#top"></a>'
    '<svg><use href="#i"/></svg><p style="mask: url(#mask)">'
)


USUAL = Cleaning(strip_tracking=True, unwrap=True)
TEA = "https://example.com/tea"
GRID = f"+{'-' * 33}+---+\n| {{}} | b |\n+{'-' * 33}+---+\n"


def run(document, cleaning=USUAL, format="text", base=None, encoding=None):
    return clean(Editable(Extractor(format, base, encoding, Options()).resource(document), Options()), cleaning)


def rewrite(document, cleaning, **options):
    return run(document, cleaning, **options).content


def cleaned(url, **steps):
    return rewrite(f"[a]({url})", Cleaning(**steps), format="markdown", base=BASE)[4:-1]


@pytest.mark.parametrize(
    ("url", "steps", "expected"),
    [
        ("../a?utm_source=x&b=1#c", {"strip_tracking": True}, "../a?b=1#c"),
        ("HTTP://Example.com:80/é?fbclid=1", {"strip_tracking": True}, "HTTP://Example.com:80/é"),
        ("HTTP://Example.com:80", {"strip_tracking": True, "unwrap": True, "absolute": True}, "HTTP://Example.com:80"),
        (WRAPPED, {"unwrap": True}, "https://example.org/?utm_source=x&a=1"),
        (WRAPPED, {"unwrap": True, "strip_tracking": True}, "https://example.org/?a=1"),
        ("../a#b", {"absolute": True}, "https://example.com/a#b"),
        ("//cdn.example/a", {"absolute": True}, "https://cdn.example/a"),
        ("{{site}}/a", {"absolute": True}, "{{site}}/a"),
        ("a", {"absolute": True, "prefixes": [(BASE, "/new/")]}, "/new/a"),
        ("a", {"prefixes": [(BASE, "/new/")]}, "a"),
        ("/img/a", {"prefixes": [("/x/", "/y/"), ("/img/", "/i/"), ("/i", "/z")]}, "/i/a"),
        ("https://OLD.example/a", {"prefixes": [("https://old.example", "https://n.example")]}, "https://n.example/a"),
        ("https://old.example.org/", {"prefixes": [("https://old.example", "/")]}, "https://old.example.org/"),
        ("http://a.example/", {"prefixes": [("http://", "https://")]}, "https://a.example/"),
    ],
)
def test_steps(url, steps, expected):
    assert cleaned(url, **steps) == expected


@pytest.mark.parametrize(
    "steps", [{"absolute": True}, {"prefixes": [("http://", "https://"), ("#", "x"), (BASE, "/")]}]
)
def test_namespaces_and_fragments_stay(steps):
    assert rewrite(UNTOUCHABLE, Cleaning(**steps), format="html", base=BASE) == UNTOUCHABLE


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_an_address_without_a_scheme_in_prose(format):
    text = "See www.example.com/a?utm_source=x&b=1, and www.example.com/b."
    stripped = rewrite(text, Cleaning(strip_tracking=True, absolute=True), format=format)
    assert stripped == "See www.example.com/a?b=1, and www.example.com/b."
    moved = rewrite(stripped, Cleaning(prefixes=[("https://www.example.com/", "https://example.org/")]), format=format)
    assert moved == "See https://example.org/a?b=1, and https://example.org/b."


def test_an_empty_prefix_is_refused():
    with pytest.raises(OptionError, match="empty"):
        Cleaning(prefixes=[("", "x")])


@pytest.mark.parametrize(
    "text",
    [
        f"{TEA}?utm_source=x|200|bob",
        f"{TEA}?utm_source=x,4.50,paid",
        f"{TEA}?utm_source=x;bob",
        f"{TEA}?utm_source=x:200:bob",
        f"{TEA}?utm_source=x/bob",
        f"{TEA}?utm_source=x[label]",
        f"{TEA}?utm_source=x--unless it moved",
        f"{TEA}?utm_source=x.Then we left",
        f"{TEA}?utm_source=x~and%comment",
        f"curl {TEA}?utm_source=x&&echo done",
        f"{TEA}?utm_source=x\\&id=7",
        f"{TEA}?utm_campaign=spring sale&id=7",
        f"> {TEA}?utm_source=news\n> letter&id=7",
        f'url = "{TEA}?utm_source=x"\nget(url + "&page=2")',
        f'url = "{TEA}?utm_source=x" + rest',
        f'url = ("{TEA}?utm_source=x"\n  "&id=7")',
        f"{TEA}?utm_source={{name}}",
        f'url = "{TEA}?utm_source=spr\\\ning&id=7"',
        f"BEGIN:VEVENT\nURL:{TEA}?id=7&utm_source=spr\n ing",
        f'U={TEA}?utm_source=x\ncurl "$U&id=7"',
        f'url = "{TEA}?utm_source=x" // the base\n  + rest',
        f'url = "{TEA}?utm_source=x" .. extra',
        "https://www.google.com/url?q=https://example.com/a|200|bob",
        "curl https://www.google.com/url?q=https%3A%2F%2Fexample.com%2F%3Fa%3D1%26b%3D2",
        f"{WRAPPED}|200|bob",
        f"{WRAPPED},4.50,paid",
        f"{WRAPPED}.Then we left",
    ],
)
def test_what_may_be_other_text_is_left_and_named(text):
    content, changes, left = run(text)
    assert (content, changes, len(left)) == (text, 0, 1)


@pytest.mark.parametrize(
    ("format", "before", "after"),
    [
        ("text", f"{TEA}?utm_source=chatgpt.com.", f"{TEA}."),
        ("text", f"({TEA}?utm_campaign=Spring_2026-a%20b+c#top)", f"({TEA}#top)"),
        ("text", f"{TEA}?fbclid=IwAR0--aB3_dEfGh1jKlMnOpQr-_ ok", f"{TEA} ok"),
        ("text", f"{TEA}?utm_medium=a:b&utm_source=x|200", f"{TEA}?utm_source=x|200"),
        ("text", f"'{TEA}?utm_source=x&amp;id=7&amp;gclid=1'", f"'{TEA}?id=7'"),
        ("text", "'https://www.google.com/url?q=https%3A%2F%2Fa.example%2Fit%27s'", "'https://a.example/it%27s'"),
        ("text", f"https://www.google.com/url?q={TEA}", TEA),
        ("text", f'"https://www.google.com/url?q={TEA}%2F%24HOME"', f'"{TEA}/%24HOME"'),
        ("text", f"{TEA}?id=1&utm_term= ok", f"{TEA}?id=1 ok"),
        ("json", f'{{"url": "{TEA}?utm_campaign=春节"}}', f'{{"url": "{TEA}"}}'),
        ("rst", GRID.format(f"{TEA}?gclid=1"), GRID.format(f"{TEA}        ")),
        ("text", f"https://urldefense.com/v3/__{TEA}__;!!Ab-c!De_f$ ok", f"{TEA} ok"),
        ("text", f"https://a.safelinks.protection.outlook.com/?url={TEA}&data=05|01|a@b.c&reserved=0", TEA),
        ("html", f'<a href="{TEA}?a=1&b=&#233;&#38;utm_source=a|b&amp;c">', f'<a href="{TEA}?a=1&b=&#233;&amp;c">'),
        ("json", r'"https:\/\/example.com\/\u00e9?gclid=1\u0026a=1"', r'"https:\/\/example.com\/\u00e9?a=1"'),
        ("markdown", rf"[a](<{TEA}\_x?a=1\&utm_source=x>)", rf"[a](<{TEA}\_x?a=1>)"),
        ("css", rf"a {{ b: url('{TEA}?a=\31 &utm_source=x') }}", rf"a {{ b: url('{TEA}?a=\31 ') }}"),
    ],
)
def test_only_the_tracker_or_the_wrapper_goes(format, before, after):
    assert rewrite(before, USUAL, format=format) == after


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("json", f'{{"message": "{TEA}?utm_source=x;200;bob"}}'),
        ("json", f'{{"urls": "{TEA}?utm_source=x,https://example.org/b"}}'),
        ("xml", f"<row>{TEA}?utm_source=x,200,bob</row>"),
        ("html", f'<a href="{TEA}?utm_source=x>Tea</a> and my text. <a href="/b">b</a>'),
        ("html", f'<a href="{TEA}?utm_source=x@Model.Query">'),
        ("html", f'<a href="{TEA}?utm_source=x$query">'),
        ("html", f'<a href="{TEA}?utm_content=#campaign#&id=7">'),
        ("html", f"<a href=\"{TEA}?utm_source=x'+encode(q)+'\">"),
    ],
)
def test_a_value_with_other_text_in_it_is_left_in_any_format(format, text):
    content, changes, left = run(text, format=format)
    assert (content, changes, len(left)) == (text, 0, 1)


def test_a_moved_prefix_keeps_the_spelling_of_the_rest():
    cleaning = Cleaning(prefixes=[("http://old.example/", "https://new.example/")])
    page = '<a href="http://old.example/&#233;?a=1&b=2">'
    assert rewrite(page, cleaning, format="html") == page.replace("http://old", "https://new")


def in_notebook(text):
    cells = [{"cell_type": kind, "metadata": {}, "source": [text]} for kind in ("markdown", "code")]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4})


def in_markup(text):
    return text.replace("&", "&amp;").replace("<", "&lt;")


# How each format holds a URL in running text, and one whose end it marks.
PLACES = {
    "calendar": [lambda text: f"BEGIN:VCALENDAR\r\nURL:MARKED\r\nDESCRIPTION:{text}\r\nEND:VCALENDAR\r\n"],
    "shortcut": [lambda text: f"[InternetShortcut]\r\nURL=MARKED\r\nComment={text}\r\n"],
    "text": [str],
    "csv": [lambda text: f'a,b\n1,"{text.replace(chr(34), chr(34) * 2)}"\n', lambda text: f"a;b\n{text};2\n"],
    "html": [lambda text: f"<p>{in_markup(text)}<script>{text}</script>", lambda text: f'<a href="MARKED">{text}'],
    "css": [lambda text: f"a {{ b: url(MARKED) }} /* {text} */"],
    "markdown": [str, lambda text: f"[a](MARKED){text}", lambda text: f"| a |\n| - |\n| {text} |\n"],
    "rst": [str, lambda text: f"`a <MARKED>`_ {text}"],
    "asciidoc": [str, lambda text: f"MARKED[a] {text}", lambda text: f"|===\n|{text}\n|===\n"],
    "xml": [lambda text: f'<a href="MARKED">see {in_markup(text)}</a>', lambda text: f"<b>{in_markup(text)}</b>"],
    "json": [lambda text: json.dumps({"url": "MARKED", "note": f"see {text}"}), lambda text: json.dumps([text])],
    "jsonl": [lambda text: f"{json.dumps({'note': f'see {text}'}, ensure_ascii=False)}\n" * 2],
    "notebook": [in_notebook],
}
BEFORE = ["", "see ", "(", "[", "<", '"', "'", "|", "a,", "url=", "*", "_", "请看", "{{cite|url=", "\\url{", "é "]
# None of these begins as a value could go on, so each is certainly the writer's own text.
AFTER = [
    *("|200|bob", ",4.50,paid", ";bob;7", "[label]", "–unless", "—so", "--unless", "然后告诉我", "をご覧", "，好"),
    *(".Then", "...and", ":bob", "}}", "}", ")", "]", ">", '"', "'s", "*", "!", "?", "\\&id=7", "~x", "&&ls", "&quot;"),
    *(" and", "\n", "\r\nnext", "\t7", "=", "/", "@bob", "$x", "{x}", "%s", '" + id', "(see)", "^1", "`", "<br>"),
]
# Each URL, and all that may become of it.
URLS = [
    (f"{TEA}?utm_source=news", [TEA]),
    (f"{TEA}?id=7&fbclid=Ab1", [f"{TEA}?id=7"]),
    (f"{TEA}?gclid=1&id=7", [f"{TEA}?id=7"]),
    (f"{TEA}?utm_medium=a&utm_term=b", [TEA, f"{TEA}?utm_term=b"]),
    ("https://www.google.com/url?q=https%3A%2F%2Fexample.com%2Ftea&sa=D", [TEA]),
]


def test_every_text_format_has_its_places():
    assert set(PLACES) == {name for name, format in FORMATS.items() if format.rewrite}


@pytest.mark.parametrize("format", PLACES)
def test_all_other_text_stays_byte_for_byte(format):
    generator = random.Random(format)
    changed = 0
    for _ in range(400):
        place, (url, results) = generator.choice(PLACES[format]), generator.choice(URLS)
        before, after = generator.choice(BEFORE), "".join(generator.choices(AFTER, k=generator.randint(0, 2)))
        encoding = generator.choice(["utf-8", "utf-16-le", "gb18030"])
        document = place(before + url + after).replace("MARKED", f"{TEA}/b?utm_id=1")
        content, changes, _ = run(document.encode(encoding), format=format, encoding=encoding)
        changed += changes
        # Where a document has the URL twice, either may have been left.
        text = content.decode(encoding).replace(f"{TEA}/b?utm_id=1", f"{TEA}/b")
        allowed = [place(before + each + after).replace("MARKED", f"{TEA}/b") for each in (url, *results)]
        assert text in allowed or is_a_blend(text, allowed), (document, text)
    assert changed > 50


@pytest.mark.parametrize("format", PLACES)
def test_the_screen_hides_no_change(format):
    generator = random.Random(format)
    ruled_out = 0
    for _ in range(400):
        text = generator.choice(PLACES[format])(sample_url(generator))
        strips, unwraps = generator.choice([(True, True), (True, False), (False, True)])
        cleaning = Cleaning(strip_tracking=strips, unwrap=unwraps, trackers=["own"], wrappers=OWN_WRAPPERS)
        resource = Extractor(format, generator.choice([None, BASE]), None, Options()).resource(text)
        document = Editable(resource, Options()).document
        cleaner = _Cleaner(document, cleaning)
        for link in (link for link in document.links if not cleaner.may_change(link)):
            ruled_out += 1
            assert not strips or strip_tracking(link.raw, extra="own") == link.raw
            assert not unwraps or unwrapped(link.url, OWN_WRAPPERS) == link.url
    assert ruled_out > 50


def test_a_link_without_a_scheme_is_cleaned_as_one_on_its_host():
    assert rewrite("See www.instagram.com/p/a?igsh=b now", USUAL) == "See www.instagram.com/p/a now"
    assert rewrite("<a href=/p?igsh=b>", USUAL, format="html", base="https://instagram.com/") == "<a href=/p>"


def is_a_blend(text, versions):
    """Tell whether a text begins as one version does, and from its last URL on is another."""
    heads = {each[: each.rfind("https://")] for each in versions}
    tails = {each[each.rfind("https://") :] for each in versions}
    return any(text == head + tail for head in heads for tail in tails)
