"""The QR codes on a PDF's pages. They may be pictures, drawings or letters, so each page is painted."""

import ctypes
import math
from collections.abc import Iterator

from linksift.formats import pictures
from linksift.formats.context import NOT_SEARCHED, ReadContext
from linksift.formats.pdf.pdfium_api import Handle, pdfium
from linksift.lazy import importing
from linksift.model import Link

MOST_PAGES = 100
_DOTS_PER_POINT = 200 / 72
_MOST_DOTS = 6_000_000
_WHITE = 0xFFFFFFFF


def code_links(document: Handle, context: ReadContext) -> list[Link]:
    """Return the links of the codes on the first pages."""
    links = []
    count = pdfium.FPDF_GetPageCount(document)
    for index in range(min(count, MOST_PAGES)):
        if page := pdfium.FPDF_LoadPage(document, index):
            here = context.at(f"page {index + 1}")
            try:
                with here.tolerating():
                    links += pictures.code_links(_payloads(page, here), here)
            finally:
                pdfium.FPDF_ClosePage(page)
    if count > MOST_PAGES and pictures.can_search():
        context.note(f"only the first {MOST_PAGES} pages were searched for QR codes")
    return links


def _payloads(page: Handle, context: ReadContext) -> list[str]:
    sizes = list(_picture_sizes(page))
    if not pictures.can_search():
        if sizes:
            context.note(NOT_SEARCHED)
        return []
    with importing():
        from PIL import Image

    for size in sizes:  # Painting unpacks them. A scan may well have 600 dots an inch, in black and white.
        pictures.count_pixels(size[0], size[1] // 2, context)
    points = max(pdfium.FPDF_GetPageWidthF(page), 1), max(pdfium.FPDF_GetPageHeightF(page), 1)
    scale = min(_DOTS_PER_POINT, math.sqrt(_MOST_DOTS / math.prod(points)))
    width, height = (max(1, min(int(each * scale), 10_000)) for each in points)
    buffer = (ctypes.c_ubyte * (width * height))()
    bitmap = pdfium.FPDFBitmap_CreateEx(width, height, pdfium.FPDFBitmap_Gray, buffer, width)
    try:
        pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, _WHITE)
        pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, pdfium.FPDF_ANNOT)
    finally:
        pdfium.FPDFBitmap_Destroy(bitmap)
    return pictures.payloads_of(Image.frombytes("L", (width, height), bytes(buffer)))


def _picture_sizes(page: Handle) -> Iterator[tuple[int, int]]:
    waiting = [pdfium.FPDFPage_GetObject(page, index) for index in range(pdfium.FPDFPage_CountObjects(page))]
    width, height = ctypes.c_uint(), ctypes.c_uint()
    while waiting:
        drawn = waiting.pop()
        kind = pdfium.FPDFPageObj_GetType(drawn)
        if kind == pdfium.FPDF_PAGEOBJ_FORM:
            waiting += [pdfium.FPDFFormObj_GetObject(drawn, at) for at in range(pdfium.FPDFFormObj_CountObjects(drawn))]
        elif kind == pdfium.FPDF_PAGEOBJ_IMAGE and pdfium.FPDFImageObj_GetImagePixelSize(drawn, width, height):
            yield width.value, height.value
