import csv
import gzip
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.auditing import test_qr_codes as qr_codes

PNG = qr_codes.saved(qr_codes.code("Only words"))
LURE = '<a href="https://collector.example/">www.example.com</a>'
WRAPPED = (
    "The minutes of the last meeting are ready, and you can find all of them at\n"
    "the usual place, https://example.com/minutes/2024/the-annual-general-meeti\n"
    "ng-of-members.html and please read them before we meet again on Thursday.\n"
)
WHOLE = "https://example.com/minutes/2024/the-annual-general-meeting-of-members.html"
CLIP = "file:///C:/Users/ann/AppData/Local/Temp/msohtmlclip1/01/clip_"
FROM_WORD = f"""<html xmlns:o="urn:schemas-microsoft-com:office:office"
xmlns:m="http://schemas.microsoft.com/office/2004/12/omml" xmlns="http://www.w3.org/TR/REC-html40">
<head><meta name=ProgId content=Word.Document>
<link rel=File-List href="{CLIP}filelist.xml"><link rel=themeData href="{CLIP}themedata.thmx">
<!--[if gte mso 9]><xml><o:AllowPNG/></xml><![endif]-->
<style><!-- p.MsoNormal {{margin:0cm;}} --></style></head>
<body lang=EN-GB><!--StartFragment--><p class=MsoNormal style='margin:0cm'>Read <a
href="https://example.com/agenda">the agenda</a><o:p></o:p><img src="{CLIP}image001.png"></p><!--EndFragment-->
</body></html>"""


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


def drop_from_disk(ui, *paths):
    """A drop as the desktop makes it, which alone can hold a folder."""
    session = ui.context.new_cdp_session(ui)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 200, "y": 300, "data": data})


def saved(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [folder / name for name in contents]


def paste(ui, plain, html=None):
    other_tab = ui.context.new_page()
    other_tab.goto(ui.url)
    other_tab.evaluate(
        """kinds => navigator.clipboard.write([new ClipboardItem(Object.fromEntries(
            kinds.filter(([, text]) => text).map(([type, text]) => [type, new Blob([text], {type})])
        ))])""",
        [["text/html", html], ["text/plain", plain]],
    )
    other_tab.close()
    ui.press("#text", "ControlOrMeta+v")


def downloaded_rows(ui):
    with ui.expect_download() as download:
        ui.click("#csv")
    return list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))


def tab_to(ui, selector):
    for _ in range(40):
        ui.keyboard.press("Tab")
        if ui.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab does not reach {selector}")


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
    assert [row["url"] for row in downloaded_rows(ui)] == ["https://example.com/a"]
    ui.click("#linkify")
    expect(ui.locator("#html")).to_have_value(
        '😀 <a href="https://example.com/a">https://example.com/a?utm_id=1</a> and '
        f'<a href="https://example.com/a">{wrapped}</a>\nexample.org'
    )


def test_pasted_rich_text_shows_its_destinations_as_text(ui):
    html = '<a style="color: red" href="https://woodgrovebank.co/">&lt;img src=x onerror=alert(1)&gt;</a>'
    html += '<a href="https://example.com/">Tea</a>'
    paste(ui, "Just words", html)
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

    drop(ui, "photo.png", PNG[:90])
    expect(ui.get_by_role("alert")).to_contain_text("picture is damaged")
    expect(urls(ui)).to_have_count(0)
    expect(ui.locator("dd")).to_have_text(["?", "?", "?"])


def test_several_files_are_all_read_and_the_csv_holds_every_warning(ui, tmp_path):
    contents = {
        'thé "100%".txt': "https://collector.example/ and example.org",
        "broken.pdf": b"%PDF-1.4 nothing",
        "lure.html": LURE,
        "cut.json": '{"a": "https://example.net/", "b": [',
    }
    drop_from_disk(ui, *saved(tmp_path, contents))
    expect(urls(ui)).to_have_count(4)
    expect(ui.locator("#files li")).to_contain_text(["2 links", "not read", "1 link", "partly read"])
    expect(ui.locator("#problems li")).to_contain_text(["broken.pdf: ", "cut.json: "])
    expect(ui.locator("#links li").first).to_contain_text('thé "100%".txt:1:1')
    expect(ui.locator("#findings li")).to_contain_text("lure.html")
    assert ui.locator("a[href*=collector]").count() == 0

    ui.get_by_role("switch", name="Unique").check()
    expect(urls(ui)).to_have_count(3)
    rows = downloaded_rows(ui)
    assert [(row["source"], row["severity"], row["code"]) for row in rows] == [
        ('thé "100%".txt', "warning", "text-mismatch"),
        ('thé "100%".txt', "", ""),
        ("cut.json", "", ""),
        ("broken.pdf", "problem", ""),
        ("cut.json", "problem", ""),
    ]
    assert rows[0]["message"] == "shows www.example.com but goes to collector.example"


def test_a_folder_is_read_and_a_file_that_has_gone_is_named(ui, tmp_path):
    contents = {f"docs/deep/{number:03}.md": f"<https://example.com/{number}>" for number in range(105)}
    first, *_ = saved(tmp_path, contents | {"docs/logo.png": PNG, "docs/empty.pdf": "", "docs/.git/config": "a.com"})
    drop_from_disk(ui, tmp_path / "docs")
    expect(ui.locator("dd")).to_have_text(["105", "1", "0"])
    expect(ui.locator("#about")).to_contain_text("107 files")

    first.unlink()
    ui.get_by_role("switch", name="Unique").check()
    expect(ui.locator("#problems li")).to_have_text(["docs/deep/000.md: the browser cannot open it"])
    expect(ui.locator("dd")).to_have_text(["104", "1", "?"])


def test_no_links_is_not_said_of_a_part_that_was_not_read(ui):
    drop(ui, "cut.json", b'{"a": [')
    expect(ui.get_by_role("alert")).to_contain_text("Not everything was read")
    expect(ui.locator("#no-links")).to_have_text("There are no links in what could be read.")
    assert [row["severity"] for row in downloaded_rows(ui)] == ["problem"]


def test_the_format_follows_the_text_after_a_rich_paste_or_a_file(ui):
    ui.fill("#text", "Plain words. " * 1000)
    paste(ui, "www.example.com", LURE)
    expect(ui.locator("#warning-count")).to_have_text("1")
    expect(ui.get_by_label("Format")).to_have_value("")

    ui.press("#text", "ControlOrMeta+a")
    paste(ui, "Write to <https://example.org/a>")
    expect(urls(ui)).to_have_text(["https://example.org/a"])
    expect(ui.locator("#about")).to_have_text("text")

    drop(ui, "page.html", LURE.encode())
    expect(ui.locator("#about")).to_have_text("page.html · html")
    ui.press("#text", "ControlOrMeta+a")
    paste(ui, "[Tea](/tea)")
    expect(ui.locator("#about")).to_have_text("markdown")


def test_the_switches_apply_to_markdown(ui):
    ui.fill("#text", f"# Notes\n\nSee [example.net](https://example.net/a) or example.org.\n\n{WRAPPED}")
    expect(ui.locator("#about")).to_have_text("markdown")
    ui.get_by_role("switch", name="Join lines").check()
    expect(urls(ui)).to_have_text(["https://example.net/a", "https://example.org/", WHOLE])
    ui.get_by_role("switch", name="Bare domains").uncheck()
    expect(urls(ui)).to_have_text(["https://example.net/a", WHOLE])


def test_a_message_names_its_control_and_linkify_joins_lines(ui):
    ui.fill("#text", WRAPPED)
    expect(ui.locator("#problems li")).to_have_text(
        "A link on line 2 looks cut at a wrapped margin; turn on “Join lines” to mend it"
    )
    ui.get_by_role("switch", name="Join lines").check()
    expect(ui.locator("#problems")).to_be_hidden()
    ui.click("#linkify")
    written = WRAPPED[WRAPPED.index("https") : WRAPPED.index(" and please")]
    expect(ui.locator("#html")).to_have_value(WRAPPED.replace(written, f'<a href="{WHOLE}">{written}</a>'))
    ui.click("#close")

    ui.get_by_label("Base URL").fill("nowhere")
    ui.keyboard.press("Enter")
    expect(ui.locator("#problems li")).to_contain_text("Check “Base URL”")


@pytest.mark.parametrize("as_source", [False, True])
def test_words_boilerplate_is_not_listed(ui, as_source):
    # The clipboard API would tidy the HTML, which Word does not.
    kinds = [["text/plain", FROM_WORD]] if as_source else [["text/plain", "Read the agenda"], ["text/html", FROM_WORD]]
    ui.evaluate(
        """kinds => {
            const clipboardData = new DataTransfer();
            for (const [type, text] of kinds) clipboardData.setData(type, text);
            document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        }""",
        kinds,
    )
    expect(urls(ui)).to_have_text(["https://example.com/agenda"])
    assert ui.input_value("#text").startswith("<html" if as_source else "<p class=MsoNormal>Read <a")


def test_a_rich_paste_keeps_text_that_looks_like_markup(ui):
    html = '<p>Set style="color: red" in <a title="a style=b" href="https://example.com/">the tag</a></p>'
    paste(ui, "Set it", html)
    expect(ui.locator("#text")).to_have_value(html)


def test_replaced_text_can_be_brought_back(ui):
    ui.fill("#text", "First draft")
    drop(ui, "a.txt", b"example.org")
    expect(ui.locator("#text")).to_have_value("example.org")
    ui.click("#example")
    ui.click("#restore")
    expect(ui.locator("#text")).to_have_value("First draft")
    expect(ui.locator("#replaced")).to_be_hidden()

    ui.click("#clear")
    ui.keyboard.type("Second draft")
    for expected in ("First draft", "Second draft"):
        ui.click("#restore")
        expect(ui.locator("#text")).to_have_value(expected)
    ui.click("#discard")
    expect(ui.locator("#replaced")).to_be_hidden()

    ui.press("#text", "ControlOrMeta+a")
    paste(ui, "Long", LURE + "long " * 5000)
    ui.click("#restore")
    expect(ui.locator("#text")).to_have_value("Second draft")


def test_text_too_long_to_highlight_is_counted_whole(ui):
    ui.locator("#text").evaluate("box => (box.value = 'https://example.com/ and so on and on\\n'.repeat(8000))")
    ui.keyboard.type(" ")
    expect(ui.locator("#link-count")).to_have_text("8,000")
    expect(ui.locator("#unmarked")).to_be_visible()


def test_by_keyboard_alone(ui, tmp_path):
    ui.keyboard.type(LURE)
    expect(ui.locator("#warning-count")).to_have_text("1")
    tab_to(ui, "#findings button")
    ui.keyboard.press("Enter")
    expect(ui.locator("#text")).to_be_focused()
    tab_to(ui, "#skip")
    ui.keyboard.press("Enter")
    expect(ui.locator("#copy")).to_be_focused()
    tab_to(ui, "#linkify")
    ui.keyboard.press("Enter")
    expect(ui.locator("#copy-html")).to_be_focused()
    ui.keyboard.press("Escape")
    expect(ui.locator("#linkify")).to_be_focused()

    with ui.expect_file_chooser() as chooser:
        tab_to(ui, "#open")
        ui.keyboard.press("Enter")
    chooser.value.set_files(saved(tmp_path, {"a.txt": "example.org", "b.txt": "example.net"}))
    expect(urls(ui)).to_have_count(2)
    tab_to(ui, "#restore")
    ui.keyboard.press("Enter")
    expect(ui.locator("#text")).to_be_focused()
    expect(ui.locator("#text")).to_have_value(LURE)


@pytest.mark.parametrize("width", [320, 390])
def test_nothing_is_cut_off_on_a_phone(ui, tmp_path, width):
    cut_off = """[...document.querySelectorAll("button, input, select, .card, .address, .badge, .detail, #about")]
        .filter(node => node.offsetParent && (node.getBoundingClientRect().right > innerWidth
            || (node.matches("button, .card") && node.scrollWidth > node.clientWidth + 1)))
        .map(node => node.outerHTML.slice(0, 80))"""
    ui.set_viewport_size({"width": width, "height": 700})
    ui.click("#example")
    expect(ui.locator("#about")).to_be_visible()
    assert ui.evaluate(cut_off) == []
    ui.set_input_files("#picker", saved(tmp_path, {"long" * 30 + ".html": LURE, "long" * 30 + ".png": PNG}))
    expect(ui.locator("#files li")).to_have_count(2)
    assert ui.evaluate(cut_off) == []
    assert ui.evaluate("document.documentElement.scrollWidth") == width


def test_a_dropped_qr_code_is_listed_and_can_be_defanged(ui):
    drop(ui, "code.png", qr_codes.saved(qr_codes.code("https://example.com/tea")))
    expect(urls(ui)).to_have_text(["https://example.com/tea"])
    ui.get_by_role("switch", name="Defang").check()
    expect(urls(ui)).to_have_text(["hxxps://example[.]com/tea"])
