import base64
import gzip
import io
import struct
import subprocess
import sys
import zipfile
import zlib

import pytest
import zxingcpp
from PIL import Image, ImageOps

from linksift import extract
from tests.auditing.helpers import mail, problems
from tests.auditing.test_traps import URL, run, tar_of


def code(text=URL, scale=4, margin=True):
    drawn = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode).to_image(scale=scale, add_quiet_zones=margin)
    return Image.frombytes("L", drawn.shape[::-1], bytes(memoryview(drawn)))


def saved(picture, kind="PNG", **options):
    data = io.BytesIO()
    picture.save(data, kind, **options)
    return data.getvalue()


def on_page(picture):
    sheet = Image.new("L", (1240, 1754), 255)
    sheet.paste(picture, (900, 1400))
    return sheet


def see_through(colour):
    picture = Image.new("RGBA", code().size, colour)
    picture.putalpha(ImageOps.invert(code()))
    return picture


def in_document(picture):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("word/document.xml", "<document/>")
        archive.writestr("word/media/image1.png", picture)
    return data.getvalue()


@pytest.mark.parametrize(
    "draw",
    [
        lambda: saved(code(scale=1, margin=False)),
        lambda: saved(code().rotate(37, Image.Resampling.BICUBIC, expand=True, fillcolor=255), "JPEG"),
        lambda: saved(ImageOps.invert(code()), "WEBP"),
        lambda: saved(ImageOps.mirror(code()), "BMP"),
        lambda: saved(see_through("black")),
        lambda: saved(see_through("white")),
        lambda: saved(Image.new("L", code().size, 255), "GIF", save_all=True, append_images=[code()]),
        lambda: saved(code(f"BEGIN:VCARD\nURL:{URL}\nEND:VCARD")),
        lambda: saved(on_page(code(scale=3)), "PDF", resolution=150),
        lambda: in_document(saved(code())),
        lambda: f"<img src='data:image/png;base64,{base64.b64encode(saved(code())).decode()}'>".encode(),
    ],
    ids=["small", "turned", "inverted", "mirrored", "black", "white", "frame", "card", "pdf", "word", "inline"],
)
def test_a_code_is_found_alone_and_attached(draw):
    for data, part in ((draw(), ""), (mail(scan=draw()), "scan")):
        found = [link for link in extract(data, include=["qr"]) if link.element == "qr-code"]
        assert [(link.url, link.part.startswith(part)) for link in found] == [(URL, True)]


def test_only_an_audit_searches_unasked():
    message = mail(a_png=(saved(code()), "image/png"))
    assert extract(message) == []
    assert f"is in a QR code, and goes to {URL}" in run("audit", stdin=message).stdout


def test_without_the_extra_an_audit_says_so_once(monkeypatch):
    monkeypatch.setitem(sys.modules, "zxingcpp", None)
    picture = saved(Image.new("L", (50, 50)))
    result = run("audit", stdin=mail(a_png=picture, b_png=picture))
    assert (result.exit_code, result.stderr.count("linksift[qr]")) == (0, 1)
    assert "linksift[qr]" in run("extract", "--include", "qr", stdin=picture).stderr


def test_a_damaged_picture_is_named():
    assert problems(mail(a_png=saved(code())[:90])) == [
        "a.png: the picture is damaged, so it was not searched for QR codes"
    ]


def huge_png(side):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    head = struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0)
    rows = zlib.compress(bytes((side // 8 + 1) * side), 1)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def huge_picture_in_pdf():
    data = saved(Image.new("L", (100, 100)), "PDF")
    return data.replace(b"/Width 100\n/Height 100", b"/Width 60000/Height 60000")


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: huge_png(12_000), "pixels"),
        (lambda: huge_png(24_000), "pixels"),
        (huge_picture_in_pdf, "pixels"),
        (lambda: gzip.compress(tar_of(a_txt=b"x")) + gzip.compress(bytes(2**24), 1) * 200, "--max-"),
    ],
    ids=["png", "larger png", "pdf", "tar"],
)
def test_a_bomb_is_refused_under_a_cap_on_memory(make, cause):
    program = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (500 << 20,) * 2)"
    program += "\nfrom linksift.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "audit"], input=mail(bomb=make()), capture_output=True)
    assert (done.returncode, cause in done.stderr.decode()) == (2, True)


def test_a_code_late_in_an_animation():
    frames = [Image.new("L", code().size, shade) for shade in range(200, 241)]
    frames.insert(40, code())
    data = saved(frames[0], "GIF", save_all=True, append_images=frames[1:], duration=[50] * 40 + [2000, 50])
    assert [link.url for link in extract(data, include="qr")] == [URL]


def test_a_code_in_rtf_and_one_with_a_prefix():
    data = r"{\rtf1{\pict\pngblip\picw9{\*\blipuid 0f}" + saved(code(f"URLTO:{URL}")).hex("\n", 64) + "}}"
    assert [(link.url, link.part) for link in extract(data, include="qr")] == [(URL, "picture 1")]
