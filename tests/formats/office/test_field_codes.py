import pytest

from linksift import Kind
from linksift.formats.office.field_codes import parse_field


@pytest.mark.parametrize(
    ("instruction", "address"),
    [
        (' HYPERLINK "https://example.com/a b" ', "https://example.com/a b"),
        ("hyperlink https://example.com/ \\h", "https://example.com/"),
        ('HYPERLINK"https://example.com/"', "https://example.com/"),
        ("HYPERLINK “https://example.com/”", "https://example.com/"),
        ('HYPERLINK "https://example.com/" \\l "top"', "https://example.com/#top"),
        ('HYPERLINK \\l "top" \\n "https://example.com/#old"', "https://example.com/#top"),
        ('HYPERLINK \\o "A \\"tip\\"" \\t "_blank" "https://example.com/"', "https://example.com/"),
        ('HYPERLINK "https://example.com/" \\* MERGEFORMAT', "https://example.com/"),
        ('HYPERLINK "\\\\\\\\server\\\\share\\\\"', "\\\\server\\share\\"),
        ('HYPERLINK "C:\\notes\\"', "C:\\notes\\"),
        ('HYPERLINK "https://example.com/unclosed', "https://example.com/unclosed"),
    ],
)
def test_hyperlink(instruction, address):
    assert parse_field(instruction) == (address, Kind.NAVIGATION)


def test_included_files():
    assert parse_field('INCLUDEPICTURE \\d "https://example.com/a.png"') == ("https://example.com/a.png", Kind.IMAGE)
    assert parse_field('INCLUDETEXT "terms.docx" Summary \\c MSWord') == ("terms.docx", Kind.OBJECT)


@pytest.mark.parametrize(
    "instruction", ["", "PAGE", 'HYPERLINK ""', 'HYPERLINK "#top"', 'HYPERLINK \\l "_Toc1"', 'TOC \\o "1-3" \\h']
)
def test_fields_without_an_address(instruction):
    assert parse_field(instruction) is None
