"""Run every rule over links."""

import warnings
from collections.abc import Callable, Iterable, Sequence

from linksift.auditing import rules, traps
from linksift.auditing.finding import Code, Finding, Severity, Verdict
from linksift.auditing.link_text import may_show_address
from linksift.auditing.lists import Entry, domain_set
from linksift.auditing.rules import UserLists
from linksift.auditing.screen import Screen
from linksift.auditing.shown_text import ShownTexts
from linksift.auditing.targets import Target, targets_of
from linksift.model import Link
from linksift.model.document import Links, links_of
from linksift.urls.known_wrappers import Wrapper

# A rule is tried only on the links that `screen.py` lets through to it.
RULES: dict[Code, Callable[[Target, UserLists], Verdict | None]] = {
    Code.BLOCKED: rules.blocked,
    Code.TEXT_MISMATCH: rules.text_mismatch,
    Code.LOOKALIKE: rules.lookalike,
    Code.MIXED_SCRIPT: rules.mixed_script,
    Code.USERINFO: rules.userinfo,
    Code.IP_HOST: rules.ip_host,
    Code.AUTO_REDIRECT: traps.auto_redirect,
    Code.PASSWORD_FORM: traps.password_form,
    Code.NETWORK_SHARE: traps.network_share,
    Code.DISGUISED_FILE: traps.disguised_file,
    Code.QR_CODE: traps.qr_code,
    Code.SCRIPT_SCHEME: rules.script_scheme,
    Code.SHORTENER: rules.shortener,
    Code.EMBEDDED_URL: rules.embedded_url,
    Code.WRAPPED: rules.wrapped,
}


def audit(
    links: Links, *, trusted: Entry | Iterable[Entry] = (), blocked: Entry | Iterable[Entry] = ()
) -> list[Finding]:
    """Return what a reader should know about these links, in their order. Nothing is fetched.

    >>> link = Link("https://elsewhere.example/", text="bank.example.com")
    >>> [finding.message for finding in audit([link])]
    ['shows bank.example.com but goes to elsewhere.example']

    This shows where links go. It is no guarantee that they are safe.

    Args:
        links: Links, documents such as `read` yields, or URLs.
        trusted: Domains that are yours or well known to you; hosts that imitate them are flagged.
            A `str` is a domain, and a `Path` is a list of domains or a hosts file.
        blocked: Domains to flag, with every host below them, given in the same way.

    Raises:
        LinksiftError: An entry is not a domain, or a list cannot be read.
    """
    return Auditor(trusted=trusted, blocked=blocked).audit(links_of(links))


class Auditor:
    """Reads the lists once, for any number of documents. `report` is told of lines that were skipped."""

    def __init__(
        self,
        *,
        trusted: Entry | Iterable[Entry] = (),
        blocked: Entry | Iterable[Entry] = (),
        report: Callable[[str], None] = warnings.warn,
        wrappers: Sequence[Wrapper] = (),
    ) -> None:
        self.wrappers = wrappers
        self._lists = UserLists(domain_set(trusted, report), domain_set(blocked, report))
        self._screen = Screen(self._lists, wrappers)

    def audit(self, links: Iterable[Link]) -> list[Finding]:
        """Return the findings of these links, in their order."""
        shown = ShownTexts()
        return [each for link, codes in self._screen.suspects(links) for each in self._findings_of(link, codes, shown)]

    def _findings_of(self, link: Link, codes: Sequence[Code], shown: ShownTexts) -> Iterable[Finding]:
        """A link that may end at several places has each code once, unless a later place gives a worse one."""
        texts = shown.of(link) if link.element == "a" and may_show_address(link.text) else ()
        found: dict[Code, Finding] = {}
        for target in targets_of(link, self.wrappers):
            for code in codes:
                verdict = RULES[code](target._replace(texts=texts) if texts else target, self._lists)
                if verdict and (code not in found or found[code].severity is Severity.NOTE is not verdict.severity):
                    severity, message = verdict
                    found[code] = Finding(
                        code=code, severity=severity, message=message, destination=target.destination, link=link
                    )
        return found.values()
