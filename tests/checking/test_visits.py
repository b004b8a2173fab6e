"""What a visitor finds broken is not ok, and what works stays ok."""

import pytest

from linksift import check_sources, read
from linksift.checking.soft_404 import MADE_UP_NAME
from linksift.model.document import NEEDS_SCRIPTS
from tests.checking.helpers import checked
from tests.crawling.helpers import asked, crawled, linking
from tests.net.servers import Server, by_method, no_proxies, page, redirect, reply  # noqa: F401

MENU = "<h1>Tea house</h1>" + " ".join(f"{a}{b}{c}" for a in "abcdefg" for b in "abcdefg" for c in "abcdefg")
SHELL = "<title>App</title><div id=root></div><script src=/app.js></script>"


def deep(site, *paths, **options):
    results = checked([site.url(path) for path in paths], deep=True, allow_private=True, retries=0, **options)
    return [results[site.url(path)] for path in paths]


def refresh(url, delay=0):
    return page(f'<meta http-equiv="refresh" content="{delay}; url={url}">')


def echo(template):
    return lambda request: page(template.format(path=request.path, id=id(request)))(request)


@pytest.mark.parametrize(
    ("route", "status"),
    [
        (refresh("/gone"), "dead"),
        (refresh("/gone", 5), "dead"),
        (page("", headers={"Refresh": "0;url=/gone"}), "dead"),
        (page("<META CONTENT='0;URL=/gone' HTTP-EQUIV=Refresh>"), "dead"),
        (refresh("/onward"), "dead"),
        (refresh("/shy"), "unsure"),
        (refresh("/back"), "unsure"),
        (refresh("/fine"), "ok"),
        (refresh("/a"), "ok"),
        (refresh("/gone", 1800), "ok"),
        (page('<template><meta http-equiv=refresh content="0;url=/gone"></template>Tea'), "ok"),
        (refresh("mailto:a@example.com"), "ok"),
        (page('<noscript><meta http-equiv=refresh content="0;url=/gone"></noscript>Tea'), "ok"),
    ],
)
def test_a_page_fares_as_the_one_that_it_refreshes_to(route, status):
    others = {"/onward": refresh("/gone"), "/shy": reply(403), "/back": refresh("/a"), "/fine": page("Tea")}
    with Server({"/": linking("/a"), "/a": route, **others}) as site:
        assert deep(site, "/a")[0].status == status
        site.visits.clear()
        assert crawled(site)["/a"].status == status
        assert asked(site).count("/gone") <= 1


def test_a_refresh_leads_to_no_excluded_address_and_drops_the_fragment():
    with Server({"/a": refresh("/gone"), "/b": refresh("/c"), "/c": page("<p id=x>")}) as site:
        assert [each.status for each in deep(site, "/a", "/b#x", "/b#y", exclude="gone")] == ["ok", "ok", "ok"]
        assert "/gone" not in asked(site)


@pytest.mark.parametrize(
    "anything",
    [
        page(f"<title>Tea house</title>{MENU}<p>Nothing here."),
        echo("<title>{path} was not found</title><p>No {path} here. Request {id}. <a href=/de{path}>Deutsch</a>"),
        echo("<title>Huch</title><p>Unter {path} liegt nichts. <a href='/login?next={path}'>Anmelden</a>"),
        page("<title>Tea house</title><a href=/absent-cup>Cups</a><p>Nothing here."),
        echo("<title>Tea house</title><h1>Page not found</h1><p>Try <a href=/{id}>this</a>."),
        redirect("/", 302),
        redirect("/oops"),
    ],
)
def test_a_soft_404_is_unsure_and_a_short_page_beside_it_is_not(anything):
    routes = {
        "/": linking("/green-tea", "/absent/pot", "/absent-cup", "/index.html"),
        "/index.html": redirect("/"),
        "/green-tea": page(f"<title>Tea house</title>{MENU}<p>Green tea is steamed."),
        "/oops": page("<title>Oops</title>"),
        "/robots.txt": reply(404),
        "*": anything,
    }
    paths = ("/absent/pot", "/absent-cup", "/green-tea", "/", "/index.html")
    with Server(routes) as site:
        assert [each.status for each in deep(site, *paths)] == ["unsure", "unsure", "ok", "ok", "moved"]
        assert site.seen().count(f"GET /{MADE_UP_NAME}") == 1
        pages = crawled(site)
    assert [pages[path].status for path in paths] == ["unsure", "unsure", "ok", "ok", "moved"]
    assert [pages[path].indexable for path in paths[:4]] == [False, False, True, True]


def test_a_host_that_moves_every_path_has_no_soft_404():
    with Server({"/a": page("Tea"), "/b": page("Pots")}) as new, Server() as old:
        old.routes = {"*": lambda request: redirect(new.url(request.path))(request)}
        assert [each.status for each in deep(old, "/a", "/b", "/c")] == ["moved", "moved", "dead"]


def test_only_deep_reads_a_bot_wall_that_answers_head_well():
    with Server({"/": by_method(HEAD=reply(), GET=page("<title>Just a moment...</title>"))}) as site:
        assert checked(site.url(), allow_private=True)[site.url()].status == "ok"
        assert deep(site, "/")[0].reason == "a bot wall (200 OK)"


def test_a_shallow_success_in_the_cache_does_not_answer_for_a_deep_check(tmp_path):
    with Server({"/a": refresh("/gone")}) as site:
        checked(site.url("/a"), allow_private=True, cache=tmp_path / "cache")
        assert deep(site, "/a", cache=tmp_path / "cache")[0].status == "dead"


@pytest.mark.parametrize(
    ("markup", "is_named"),
    [
        (SHELL, True),
        ("<body>Loading…<script>build()</script>", True),
        ("<app-root></app-root><script type=module src=main.js></script>", True),
        ("<a href=/>Home</a><noscript>You need to enable JavaScript.</noscript><script src=a.js></script>", True),
        ("<h1>Tea</h1><script src=/count.js></script>", False),
        ("<img src=tea.png><script src=/count.js></script>", False),
        ("<div id=root></div><script type=application/ld+json>{}</script>", False),
        (f"{MENU}<div id=app></div><script src=a.js></script>", False),
    ],
)
def test_a_page_that_scripts_build_is_named(tmp_path, markup, is_named):
    (tmp_path / "a.html").write_text(markup, "utf-8")
    with Server({"/": page(markup)}) as site:
        assert [each.problems for each in read(site.url())] == [[NEEDS_SCRIPTS] * is_named]
        assert crawled(site)["/"].problems == (NEEDS_SCRIPTS,) * is_named
    assert len(check_sources(tmp_path, offline=True).unread) == is_named


def test_the_route_of_an_application_cannot_be_confirmed_without_its_scripts():
    with Server({"*": page(SHELL)}) as site:
        home, route = deep(site, "/", "/pots")
    assert (home.status, route.status, "--render" in route.reason) == ("ok", "unsure", True)


def test_only_a_dead_page_of_another_site_has_a_wayback_address():
    with Server({"/a": page("")}) as site:
        other = site.url("/gone", "localhost")
        site.routes["/"] = linking("/gone", other, site.url("/a#lost", "localhost"))
        results = check_sources(site.url(), allow_private=True).results
    assert [each.status for each in results] == ["dead"] * 3
    assert [each.as_dict()["wayback"] for each in results if each.wayback] == [f"https://web.archive.org/web/{other}"]
