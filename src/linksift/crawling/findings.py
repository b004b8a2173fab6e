"""What a site's owner should mend, beside dead links."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from linksift.checking.results import CheckResult, Status
from linksift.checking.visits import SOFT_404
from linksift.crawling.robots import DISALLOWED
from linksift.crawling.survey import MOST_REFERRERS, Facts, Referrers, Survey

CODES = (
    *("sitemap-dead", "canonical-dead", "mixed-content", "needs-script", "redirect-chain", "links-to-redirect"),
    *("hreflang-one-way", "sitemap-unindexable", "orphan", "missing-title", "duplicate-title"),
)
"""The gravest first."""


class SiteFinding(NamedTuple):
    """What is wrong with `url`, and the first `pages` on which to mend it, of `page_count` in all."""

    code: str
    url: str
    message: str
    pages: Sequence[str]
    page_count: int

    def as_dict(self) -> dict[str, Any]:
        """Return the record of `--findings --to jsonl`."""
        return self._asdict() | {"pages": list(self.pages)}


def findings_of(survey: Survey, checked: Mapping[str, CheckResult], *, is_whole: bool) -> list[SiteFinding]:
    """Return all findings. `checked` has addresses outside the crawl. Only a crawl that `is_whole` knows orphans."""
    findings = [
        *_of_sitemaps(survey),
        *_of_canonicals(survey, checked),
        *_of_redirects(survey),
        *_of_translations(survey),
        *_of_titles(survey),
        *(_orphans(survey) if is_whole else ()),
    ]
    for url in survey.insecure.first:
        findings.append(_linked("mixed-content", url, "a secure page uses it without https", survey.insecure))
    for url, facts in survey.pages.items():
        if facts.needs_script:
            findings.append(_on("needs-script", url, "it shows next to nothing until its scripts have run", [url]))
    return sorted(findings, key=lambda finding: (CODES.index(finding.code), finding.url))


def unvisited_canonicals(survey: Survey) -> list[str]:
    """Return the canonical addresses of which the crawl knows no end."""
    named = dict.fromkeys(facts.canonical for facts in survey.pages.values() if facts.canonical and facts.is_shown)
    return [url for url in named if survey.way_from(url)[-1] not in survey.pages]


def _on(code: str, url: str, message: str, pages: Sequence[str]) -> SiteFinding:
    return SiteFinding(code, url, message, pages[:MOST_REFERRERS], len(pages))


def _linked(code: str, url: str, message: str, referrers: Referrers) -> SiteFinding:
    return SiteFinding(code, url, message, referrers.first.get(url, ()), referrers.count(url))


def _of_sitemaps(survey: Survey) -> Iterator[SiteFinding]:
    for url, sitemap in survey.listed.items():
        status, reason = survey.outcome(url)
        if status is Status.DEAD:
            yield _on("sitemap-dead", url, f"a sitemap lists it, and it is dead: {reason}", [sitemap])
        elif cause := _why_unindexable(survey.pages.get(url), survey.refused.get(url, "")):
            yield _on("sitemap-unindexable", url, f"a sitemap lists it, but {cause}", [sitemap])


def _why_unindexable(facts: Facts | None, refusal: str) -> str:
    if facts is None:
        return f"it is {refusal}" if refusal == DISALLOWED else ""
    if facts.reason == SOFT_404:
        return "it is a soft 404"
    if facts.redirect or facts.refresh:
        return f"it redirects to {facts.redirect or facts.refresh}"
    if facts.indexable or not facts.is_shown:
        return ""
    return f"its canonical address is {facts.canonical}" if facts.canonical else "it says noindex"


def _of_canonicals(survey: Survey, checked: Mapping[str, CheckResult]) -> Iterator[SiteFinding]:
    naming = defaultdict(list)
    for url, facts in survey.pages.items():
        if facts.canonical and facts.is_shown:
            naming[facts.canonical].append(url)
    for url, pages in naming.items():
        status, reason = (checked[url].status, checked[url].reason) if url in checked else survey.outcome(url)
        if status is Status.DEAD:
            yield _on("canonical-dead", url, f"it is given as a canonical address, and is dead: {reason}", pages)


def _of_redirects(survey: Survey) -> Iterator[SiteFinding]:
    ways = {url: survey.way_from(url) for url, facts in survey.pages.items() if facts.redirect}
    later = {each for way in ways.values() for each in way[1:]}
    for url, way in ways.items():
        is_linked = url in survey.referrers.first
        if len(way) > 2 and (is_linked or url in survey.listed or url not in later):
            message = f"{len(way) - 1} redirects in a row: -> {' -> '.join(way[1:])}"
            yield _linked("redirect-chain", url, message, survey.referrers)
        if is_linked:
            message = f"it is linked to, but leads to {way[-1]} ({survey.pages[url].reason})"
            yield _linked("links-to-redirect", url, message, survey.referrers)


def _of_translations(survey: Survey) -> Iterator[SiteFinding]:
    unanswered = defaultdict(list)
    for url, translations in survey.translations.items():
        if survey.pages[url].canonical:  # It has the tags of the page that it is a copy of.
            continue
        for named in translations:
            other = survey.way_from(named)[-1]
            facts = survey.pages.get(other)
            if other == url or not facts or not (facts.is_shown or facts.status is Status.DEAD):
                continue
            if all(survey.way_from(back)[-1] != url for back in survey.translations.get(other, ())):
                unanswered[named].append(url)
    for url, pages in unanswered.items():
        yield _on("hreflang-one-way", url, "it is named as a translation, and does not name these pages back", pages)


def _of_titles(survey: Survey) -> Iterator[SiteFinding]:
    by_title = defaultdict(list)
    for url, facts in survey.pages.items():
        if facts.needs_script or not facts.is_shown:
            continue
        if not facts.title:
            yield _on("missing-title", url, "it has no title", [url])
        elif facts.indexable:
            by_title[facts.title].append(url)
    for title, pages in by_title.items():
        if len(pages) > 1:
            yield _on("duplicate-title", pages[0], f'{len(pages):,} pages have the title "{title}"', pages)


def _orphans(survey: Survey) -> Iterator[SiteFinding]:
    """A link that the crawl may not follow, for its `nofollow`, still counts."""
    reached = {url for url, facts in survey.pages.items() if facts.is_linked}
    onward: defaultdict[str, list[str]] = defaultdict(list)
    for url in survey.pages.keys() - reached:
        for page in survey.referrers.first.get(url, ()):
            onward[page] += survey.way_from(url)
    waiting = list(reached & onward.keys())
    while waiting:
        following = onward.pop(waiting.pop(), [])
        reached.update(following)
        waiting += following
    unread = sum(
        each.needs_script or (each.status is Status.UNSURE and each.reason != SOFT_404)
        for each in survey.pages.values()
    )
    doubt = f", unless one of the pages that could not be read does ({unread:,})" * bool(unread)
    for url, sitemap in survey.listed.items():
        if url not in reached and url in survey.pages and survey.pages[url].is_shown:
            who = (
                "only pages that are themselves cut off link"
                if url in survey.referrers.first
                else "no crawled page links"
            )
            yield _on("orphan", url, f"a sitemap lists it, but {who} to it{doubt}", [sitemap])
