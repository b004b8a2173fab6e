"""Small PDFs, written by hand."""

import zlib

FONTS = {"R": "Times-Roman", "I": "Times-Italic", "T": "Courier"}
PICTURE = b"q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"


def literal(text):
    return b"(%b)" % text.encode("cp1252").replace(b"\\", b"\\\\").replace(b"(", b"\\(").replace(b")", b"\\)")


def column(*lines, x=72, y=700, font="T", size=10):
    """Draw lines 12 points apart. A line is text, or (font, text) runs; the font "^" is a footnote's mark."""
    drawn = b""
    for number, line in enumerate(lines):
        drawn += b"BT %g %g Td " % (x, y - 12 * number)
        for run_font, text in [(font, line)] if isinstance(line, str) else line:
            style = b"/R 6 Tf 4 Ts" if run_font == "^" else b"/%b %g Tf 0 Ts" % (run_font.encode(), size)
            drawn += b"%b %b Tj " % (style, literal(text))
        drawn += b"ET\n"
    return drawn


def uri(address):
    return b"<< /S /URI /URI %b >>" % literal(address)


def hotspot(address, line=0, start=0, end=80, x=72, y=700):
    """A link annotation over the characters `start:end` of a line of a `column` in Courier."""
    box = (x + 6 * start, y - 12 * line - 3, x + 6 * end, y - 12 * line + 8)
    return b"<< /Subtype /Link /Rect [%g %g %g %g] /A %b >>" % (*box, uri(address))


def stream(data, entries=b""):
    packed = zlib.compress(data)
    return b"<< %b /Filter /FlateDecode /Length %d >>\nstream\n%b\nendstream" % (entries, len(packed), packed)


def pdf(*pages, catalog=b"", trailer=b"", extra=()):
    """A page is its drawing, or a tuple of that and its annotations. `extra` objects are numbered from 3."""
    fonts = b" ".join(
        f"/{key} << /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>".encode()
        for key, name in FONTS.items()
    )
    objects = [b"<< /Type /Catalog /Pages 2 0 R %b >>" % catalog, b"", *extra]
    kids = []
    for page in pages:
        drawing, *annotations = page if isinstance(page, tuple) else (page,)
        objects.append(stream(drawing))
        objects.append(
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << %b >> >> "
            b"/Contents %d 0 R /Annots [%b] >>" % (fonts, len(objects), b" ".join(annotations))
        )
        kids.append(b"%d 0 R" % len(objects))
    objects[1] = b"<< /Type /Pages /Count %d /Kids [%b] >>" % (len(kids), b" ".join(kids))
    data, table = b"%PDF-1.7\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    ending = b"trailer\n<< /Size %d /Root 1 0 R %b >>\nstartxref\n%d\n%%%%EOF\n"
    return data + table + ending % (len(objects) + 1, trailer, len(data))
