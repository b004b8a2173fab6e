"""The examples of the CommonMark and GFM specifications, against markdown-it-py."""

import re

import html5lib
import pytest
from markdown_it import MarkdownIt

import linksift
from tests.deviations import deviations

DEVIATIONS = {
    "foo@bar.example.com\n": 'a bare link in Markdown needs a scheme or `www.`, unless `bare_domains="all"`',
    'Foo <responsive-image src="foo.jpg" />\n': "to a browser, `src` on an unknown element is no URL",
}


def examples(shared, name):
    spec = (shared / "conformance" / name / "spec.txt").read_text("utf-8")
    found = re.findall(r"^`{32} example.*\n((?:.*\n)*?)\.\n", spec, re.MULTILINE)
    return [example.replace("→", "\t") for example in found]


def raws(example):
    return sorted(link.raw for link in linksift.extract(example, format="markdown"))


def oracle():
    parser = MarkdownIt("commonmark", {"linkify": True, "store_labels": True})
    parser.enable(["table", "strikethrough", "linkify"])
    parser.validateLink = lambda url: True
    parser.normalizeLink = parser.normalizeLinkText = lambda url: url
    return parser


def flattened(tokens):
    for token in tokens:
        yield token
        yield from flattened(token.children or [])


def expected_links(parser, example):
    environment = {}
    tokens = list(flattened(parser.parse(example, environment)))
    # linksift lists a reference where its URL is written: once at each definition, and not at its uses.
    definitions = [*environment.get("references", {}).values(), *environment.get("duplicate_refs", [])]
    found = [definition["href"] for definition in definitions]
    for token, following in zip(tokens, tokens[1:] + tokens[:1], strict=True):
        if token.type in ("html_block", "html_inline"):
            elements = html5lib.parseFragment(token.content).iter()
            found += [element.get(name) for element in elements for name in ("href", "src")]
        elif token.markup in ("autolink", "linkify") and token.type == "link_open":
            found.append(following.content)
        elif token.type in ("link_open", "image") and "label" not in token.meta:
            found.append(token.attrs.get("href") or token.attrs.get("src"))
    return sorted(url for url in found if url and url.strip())


@pytest.mark.parametrize("name", ["commonmark", "gfm"])
def test_links_agree_with_markdown_it(shared, name):
    parser = oracle()
    cases = examples(shared, name)
    assert len(cases) > 600
    assert [case for case in cases if case not in DEVIATIONS and raws(case) != expected_links(parser, case)] == []


@pytest.mark.parametrize("example", deviations(DEVIATIONS))
def test_a_deviation_from_markdown_it(example):
    assert raws(example) == expected_links(oracle(), example)


@pytest.mark.parametrize("name", ["commonmark", "gfm"])
def test_every_link_can_be_replaced(shared, name):
    for example in examples(shared, name):
        count = len(linksift.extract(example, format="markdown"))
        new_urls = [f"https://new.example/{number}" for number in range(count)]
        waiting = new_urls[::-1]
        rewritten = linksift.rewrite(example, lambda link, waiting=waiting: waiting.pop(), format="markdown")
        assert [link.url for link in linksift.extract(rewritten, format="markdown")] == new_urls, example
