"""The html5lib tokenizer and encoding suites."""

import json
import re

import pytest

from linksift.formats.encodings import encoding_named
from linksift.formats.html import references
from linksift.formats.html.charset import declared_encoding
from linksift.formats.html.tokenizer import Tokenizer
from linksift.native import search
from tests.deviations import deviations

OPENERS = {"RCDATA state": "title", "RAWTEXT state": "xmp", "Script data state": "script"}


def normalized(data):
    return re.sub("\r\n?", "\n", data.decode()).replace("\0", "\ufffd")


def ascii_lower(data):
    return normalized(data.lower())


class Recorder(Tokenizer):
    """Writes down tokens as the suite does, with the attributes of those names."""

    def __init__(self, data, names, switches):
        self.names = ["", *names]
        super().__init__(data, 0, len(data))
        self.attribute_names = search.name_table({name: n for n, name in enumerate(self.names) if n})
        self.wants_text = True
        self.switches = switches
        self.tokens = []

    def on_start_tag(self):
        kept = self.attributes[: self.attribute_count]
        values = {self.names[a.name]: references.decode(self.data, a.start, a.end, True) for a in kept}
        name = ascii_lower(self.data[self.name_start : self.name_end])
        self.tokens.append(["StartTag", name, values, *[True] * self.self_closing])
        return self.switches and self.tag_start == 0

    def on_end_tag(self):
        self.tokens.append(["EndTag", ascii_lower(self.data[self.name_start : self.name_end])])

    def on_text(self, start, end):
        self.tokens.append(["Character", references.decode(self.data, start, end, False)])

    def on_content(self, start, end):
        if self.data.startswith(b"<title>"):
            self.on_text(start, end)
        else:
            self.tokens.append(["Character", normalized(self.data[start:end])])


def comparable(tokens):
    """Join the text, and drop what cannot hold a link or hide one."""
    joined = []
    for token in tokens:
        if token[0] == "Character" and joined and joined[-1][0] == "Character":
            joined[-1][1] += token[1].replace("\0", "\ufffd")
        elif token[0] == "Character" and token[1]:
            joined.append(["Character", token[1].replace("\0", "\ufffd")])
        elif token[0] == "StartTag":
            joined.append([*token[:2], {k: v for k, v in token[2].items() if fits_a_table(k)}, *token[3:]])
        elif token[0] == "EndTag":
            joined.append(token)
    return joined


def fits_a_table(name):
    return len(name.encode()) <= search.LONGEST_NAME and "\ufffd" not in name


def unescaped(value):
    return json.loads(re.sub(r"\\\\u", r"\\u", json.dumps(value)))


def tokenizer_cases(path):
    for case in json.loads(path.read_text("utf-8")).get("tests", []):
        text, output = case["input"], case["output"]
        if case.get("doubleEscaped"):
            text, output = unescaped(text), unescaped(output)
        for state in case.get("initialStates", ["Data state"]):
            opener, last = OPENERS.get(state, ""), case.get("lastStartTag")
            if (opener or state == "Data state") and not re.search("[\ud800-\udfff]", text):
                # The suite starts in a state directly; here the element that leads to it takes the last tag's place.
                if opener and last and last != opener:
                    if state == "Script data state" or opener in text.lower():
                        continue
                    text_in, output_in = renamed(text, output, last, opener)
                    yield opener, text_in, output_in
                elif not opener or last or opener not in text.lower():
                    yield opener, text, output


def renamed(text, output, old, new):
    def swap(value):
        return re.sub(re.escape(old), new, value, flags=re.IGNORECASE) if isinstance(value, str) else value

    return swap(text), [[token[0], *map(swap, token[1:])] for token in output]


def test_tokenizer_suite(shared):
    count = 0
    for path in sorted((shared / "conformance/html5lib-tests/tokenizer").glob("*.test")):
        for opener, text, output in tokenizer_cases(path):
            expected = comparable(output)
            names = sorted({name for token in expected if token[0] == "StartTag" for name in token[2]})
            recorder = Recorder(f"<{opener}>{text}".encode() if opener else text.encode(), names, bool(opener))
            recorder.run()
            assert comparable(recorder.tokens[bool(opener) :]) == expected, (path.name, text)
            count += 1
    assert count > 6500


IN_RAW_TEXT = "the standard's prescan sees a <meta> in raw text; Chromium and linksift do not"
ENCODING_DEVIATIONS = {
    b"""<script>document.write('<meta charset="iso8859-2">')</script>""": IN_RAW_TEXT,
    b'<script type="text/plain"><meta charset="iso8859-2"></script>': IN_RAW_TEXT,
    b'<style type="text/plain"><meta charset="iso8859-2"></style>': IN_RAW_TEXT,
}


def encoding_cases(shared, name):
    cases = (shared / "conformance/html5lib-tests/encoding" / name).read_bytes().split(b"#data\n")[1:]
    assert cases
    pairs = (case.split(b"\n#encoding\n") for case in cases)
    return [(page, encoding_named(label.decode().strip())) for page, label in pairs]


def encoding_of(page):
    label = "utf-8" if page.startswith(b"\xef\xbb\xbf") else declared_encoding(page)
    # The suite's default is windows-1252, and a <meta> that says UTF-16 means UTF-8.
    return re.sub("utf-16.e", "utf-8", encoding_named(label or "windows-1252"))


@pytest.mark.parametrize("name", ["tests1.dat", "tests2.dat", "test-yahoo-jp.dat"])
def test_encoding_suite(shared, name):
    for page, expected in encoding_cases(shared, name):
        if page.removeprefix(b"<!DOCTYPE HTML>\n") not in ENCODING_DEVIATIONS:
            assert encoding_of(page) == expected, page


@pytest.mark.parametrize("markup", deviations(ENCODING_DEVIATIONS))
def test_a_deviation_from_the_encoding_suite(shared, markup):
    page = b"<!DOCTYPE HTML>\n" + markup
    assert encoding_of(page) == dict(encoding_cases(shared, "tests1.dat"))[page]
