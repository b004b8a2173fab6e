import io

import pytest

import linksift
from linksift import FormatError, Limits
from tests.formats.mail.building import attachment, entity, found, multipart
from tests.formats.pdf.building import column, pdf


def mailbox(*messages):
    separator = b"From jo@example.org Mon Jun  1 04:28:28 2009\nFrom: jo@example.org\nSubject: Number %d\n"
    return b"".join(separator % number + message + b"\n\n" for number, message in enumerate(messages, 1))


FIRST = entity("text/plain", "Hello.\n\nFrom the start\nhttps://example.com/1\n\nFrom 9:30 on\nNote: bye")
TWO = mailbox(FIRST, multipart(attachment("report.pdf", pdf(column("https://example.com/2")))))
LINKS = [("https://example.com/1", "message 1/text body"), ("https://example.com/2", "message 2/report.pdf/page 1")]


@pytest.mark.parametrize("format", [None, "mbox", "mail"])
@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_each_message_is_a_document(format, encoding, newline):
    data = TWO.decode().replace("\r\n", "\n").replace("\n", newline).encode(encoding)
    documents = list(linksift.read(io.BytesIO(data), format=format))
    assert [document.title for document in documents] == ["Number 1", "Number 2"]
    assert [(link.url, link.part) for document in documents for link in document.links] == LINKS
    assert found(data, format=format) == LINKS


def test_it_streams():
    file = io.BytesIO(mailbox(*[FIRST] * 5000))
    assert next(linksift.read(file)).title == "Number 1"
    assert file.tell() < len(file.getvalue()) / 4


@pytest.mark.parametrize("size", [1, 7, 9000])
def test_a_separator_may_arrive_in_pieces(size):
    class Pipe(io.BytesIO):
        def read1(self, wanted):
            return super().read1(min(size, wanted))

    titles = [document.title for document in linksift.read(Pipe(mailbox(*[FIRST] * 120).replace(b"\n", b"\r\n")))]
    assert titles == [f"Number {number}" for number in range(1, 121)]


def test_a_bad_or_huge_message_does_not_stop_the_others():
    data = mailbox(entity("multipart/encrypted", ""), entity("text/plain", "x" * 9000), FIRST)
    encrypted, huge, good = linksift.read(io.BytesIO(data), limits=Limits(document_size=1000))
    assert encrypted.problems == ["message 1: the message is encrypted with PGP"]
    assert huge.problems[0].startswith("message 2: the document is larger than the limit")
    assert (good.links[0].part, good.problems) == ("message 3/text body", [])


def test_an_empty_mailbox_has_no_messages():
    assert linksift.parse(b"", format="mbox").problems == []


@pytest.mark.parametrize("data", [b"\x01\x00\x02 noise", b"Just some words.\n"])
def test_what_is_no_mailbox_says_so(data):
    with pytest.raises(FormatError, match="not a mailbox"):
        linksift.parse(data, format="mbox")
