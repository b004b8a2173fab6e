"""Measure the readers of sitemaps, JSON and Excel at two sizes, beside a plain parse of the same file.

    python benchmarks/structured.py

The peers only pick out the one known field and resolve it, with no positions or parts. Memory is Python's own
peak, so it leaves out the trees that lxml holds.
"""

import io
import json
import tracemalloc
import zipfile

from lxml import etree
from racing import BASE, race, resolved

import linksift

SIZES = (5_000, 50_000)
SITE = "https://example.com/page/"
RELATIONSHIP = '<Relationships><Relationship Id="r" Type="{}" Target="{}"/></Relationships>'


def sitemap(size: int) -> bytes:
    entry = "<url><loc>{}{}</loc><lastmod>2026-01-01</lastmod><changefreq>daily</changefreq></url>\n"
    return f"<urlset>{''.join(entry.format(SITE, number) for number in range(size))}</urlset>".encode()


def records(size: int) -> bytes:
    return json.dumps([{"id": number, "name": "Tea", "url": f"{SITE}{number}"} for number in range(size)]).encode()


def workbook(size: int) -> bytes:
    """Rows of twenty numbers, of which every tenth ends with an address."""

    def row(number: int) -> str:
        cells = "".join(f'<c r="{column}{number}"><v>{number}.5</v></c>' for column in "ABCDEFGHIJKLMNOPQRST")
        address = f'<c r="U{number}" t="inlineStr"><is><t>{SITE}{number}</t></is></c>'
        return f'<row r="{number}">{cells}{"" if number % 10 else address}</row>'

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", RELATIONSHIP.format("officeDocument", "xl/workbook.xml"))
        archive.writestr("xl/workbook.xml", '<workbook><sheet name="Sheet1" id="r"/></workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", RELATIONSHIP.format("worksheet", "sheet.xml"))
        archive.writestr("xl/sheet.xml", f"<sheetData>{''.join(map(row, range(1, size + 1)))}</sheetData>")
    return file.getvalue()


def sheet_texts(data: bytes) -> list[str]:
    sheet = etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read("xl/sheet.xml"))
    return [element.text for element in sheet.iter("t")]


CASES = (
    (sitemap, "lxml", lambda data: [loc.text for loc in etree.fromstring(data).iter("loc")]),
    (records, "json", lambda data: [record["url"] for record in json.loads(data)]),
    (workbook, "lxml", sheet_texts),
)


def ours(data: bytes) -> list[str]:
    return [link.url for link in linksift.extract(data, base=BASE)]


def main() -> None:
    for build, peer_name, peer in CASES:
        for size in SIZES:
            data = build(size)
            contestants = {"linksift": ours, peer_name: lambda data, peer=peer: resolved(peer(data))}
            race(f"{build.__name__} of {size:,} rows", contestants, [data], 5)
            tracemalloc.start()
            linksift.extract(data)
            print(f"  linksift peaks at {tracemalloc.get_traced_memory()[1] / 2**20:.0f} MiB")
            tracemalloc.stop()


if __name__ == "__main__":
    main()
