from playwright.sync_api import expect

from linksift import Page, Problem, Status
from linksift.jobs.crawl import CrawlReport
from linksift.output.writer import Style, open_writer
from tests.browser.test_render import run
from tests.crawling.helpers import linking
from tests.net.servers import Server, no_proxies, redirect, reply  # noqa: F401

HOME = "https://example.com/"
HOSTILE = "</title></svg><img src=x onerror=alert(1)>"


def test_the_picture_folds_a_large_site_and_text_stays_text(page, tmp_path):
    paths = [f"part-{number % 20}/page-{number}" for number in range(400)]
    report = tmp_path / "report.html"
    with report.open("w", encoding="utf-8") as out:
        writer = open_writer("pages", out, Style("html"))
        for path in ("", *paths):
            writer.write([Page(url=HOME + path, status=Status.OK, title=HOSTILE, depth=len(path) // 15)])
        writer.write([Page(url=f"{HOME}part-0/%3Cb%3E", status=Status.DEAD, reason="404 Not Found", parent=HOME)])
        writer.close(CrawlReport(title=HOME, problems=[Problem(None, HOSTILE, "warning")]))
    page.goto(report.as_uri())
    labels = page.get_by_role("region", name="Structure").locator("text").all_text_contents()
    assert labels[:5] == ["example.com/", "402", "part-0/", "21", "<b>"]
    assert labels[-1] == "9 more"
    expect(page.get_by_role("region", name="Warnings")).to_contain_text(HOSTILE)
    pages = page.get_by_role("region", name="Pages", exact=True)
    pages.get_by_label("Status").select_option("dead")
    expect(pages.locator("tbody tr")).to_contain_text([f"404 Not Found; found in {HOME}"])
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 380


def test_what_to_fix_is_grouped_by_url_or_by_page_at_a_click(page, tmp_path):
    routes = {"/": linking("/a", "gone", "/old"), "/a": linking("/gone"), "/old": redirect("/a")}
    with Server(routes) as site:
        (tmp_path / "report.html").write_text(run("crawl", site.url(), "--check", "--to", "html").stdout, "utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("main > :first-child")).to_have_text("1 dead link, 3 findings.")
    fixes = page.get_by_role("region", name="What to fix")
    expect(fixes.locator(".group .address")).to_have_text([site.url("/gone"), site.url("/old")])
    expect(fixes.locator("td.is-code")).to_have_text(["gone", "/gone", "/old"])
    fixes.get_by_role("button", name="By page").click()
    expect(fixes.locator(".group .address")).to_have_text([site.url("/"), site.url("/a")])
    expect(page.get_by_role("region", name="Findings")).to_contain_text("links-to-redirect")
    linked = page.get_by_role("region", name="Pages", exact=True).locator("details").first
    linked.locator("summary").click()
    expect(linked.get_by_role("link")).to_have_text([site.url("/"), site.url("/a")])


def test_a_bar_of_the_weight_report_filters_its_table(page, tmp_path):
    with Server(
        {"/": reply(body="<img src=a>", headers={"Content-Type": "text/html"}), "/a": reply(body="x" * 3000)}
    ) as site:
        (tmp_path / "report.html").write_text(run("weigh", site.url(), "--to", "html").stdout, "utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_role("button", name="image 2.9 KiB").click()
    expect(page.get_by_role("region", name="Resources").locator("tbody tr")).to_contain_text([site.url("/a")])
