import csv
import gzip
import subprocess
import sys

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def address(browser):
    command = [sys.executable, "-m", "linksift", "ui", "--trusted", "woodgrovebank.com"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def ui(page, address):
    page.goto(address)
    return page


def urls(ui):
    return ui.locator("#links .address")


def drop(ui, name, data):
    transfer = ui.evaluate_handle(
        """([name, bytes]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [name, list(data)],
    )
    ui.dispatch_event("#text", "drop", {"dataTransfer": transfer})


def test_typing_switches_and_exports(ui):
    wrapped = "https://www.google.com/url?q=https://example.com/a"
    ui.fill("#text", f"😀 https://example.com/a?utm_id=1 and {wrapped}\n")
    ui.keyboard.type("example.org")
    expect(ui.locator("mark")).to_have_text(["https://example.com/a?utm_id=1", wrapped, "example.org"])
    expect(ui.locator("dd")).to_have_text(["3", "3", "0"])

    for switch in ("Bare domains", "Strip tracking", "Unwrap"):
        ui.get_by_role("switch", name=switch).press("Space")
    expect(urls(ui)).to_have_text(["https://example.com/a"] * 2)
    ui.get_by_role("switch", name="Unique").check()
    expect(ui.locator("dd")).to_have_text(["1", "1", "0"])

    ui.click("#copy")
    expect(ui.locator("#copy")).to_have_text("Copied")
    assert ui.evaluate("navigator.clipboard.readText()") == "https://example.com/a\n"
    with ui.expect_download() as download:
        ui.click("#csv")
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [row["url"] for row in rows] == ["https://example.com/a"]
    ui.click("#linkify")
    expect(ui.locator("#html")).to_have_value(
        '😀 <a href="https://example.com/a">https://example.com/a?utm_id=1</a> and '
        f'<a href="https://example.com/a">{wrapped}</a>\nexample.org'
    )


def test_pasted_rich_text_shows_its_destinations_as_text(ui):
    html = '<a style="color: red" href="https://woodgrovebank.co/">&lt;img src=x onerror=alert(1)&gt;</a>'
    html += '<a href="https://example.com/">Tea</a>'
    other_tab = ui.context.new_page()
    other_tab.goto(ui.url)
    other_tab.evaluate(
        """html => navigator.clipboard.write([new ClipboardItem({
            "text/html": new Blob([html], {type: "text/html"}),
            "text/plain": new Blob(["Just words"], {type: "text/plain"}),
        })])""",
        html,
    )
    other_tab.close()
    ui.press("#text", "ControlOrMeta+v")
    expect(urls(ui)).to_have_text(["https://woodgrovebank.co/", "https://example.com/"])
    expect(ui.locator("#findings li")).to_contain_text("the name of woodgrovebank.com under another suffix")
    expect(ui.locator("#links li").first).to_contain_text("<img src=x onerror=alert(1)>")
    assert ui.locator("img").count() == 0
    assert ui.locator("a").evaluate_all("all => all.map(a => a.href)") == ["https://example.com/"]

    ui.click("#findings button")
    selected = ui.locator("#text").evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)")
    assert selected == "https://woodgrovebank.co/"
    ui.click("#plain")
    expect(ui.locator("#text")).to_have_value("Just words")


def test_dropped_files(ui):
    drop(ui, "notes.md", "[Thé](https://example.com/é)\r\n".encode("utf-16"))
    expect(ui.locator("mark")).to_have_text(["https://example.com/é"])
    expect(ui.locator("#about")).to_have_text("notes.md · markdown")

    drop(ui, "page.html.gz", gzip.compress(b"<a href=https://example.org/>" * 150))
    expect(ui.locator("#file-name")).to_have_text("page.html.gz")
    ui.get_by_role("button", name="Show more (50 left)").click()
    expect(urls(ui)).to_have_count(150)
    ui.set_viewport_size({"width": 360, "height": 700})
    assert ui.evaluate("document.documentElement.scrollWidth") == 360

    drop(ui, "photo.png", b"\x89PNG\r\n\x1a\n" + bytes(20))
    expect(ui.get_by_role("alert")).to_contain_text("image")
    expect(urls(ui)).to_have_count(0)
