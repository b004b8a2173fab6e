"""Tell a redirect that keeps the page from one that lands somewhere else, which must not be written into a document."""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import parse_qsl, unquote

from linksift import lazy
from linksift.net.targets import target_of
from linksift.urls.tracking import SIGNATURES, strip_tracking

# Not any two letters, since /go and /ui are pages.
_LANGUAGES = "ar|bg|cn|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|it|ja|jp|ko|nl|no|pl|pt|ro|ru|sk|sv|th|tr|uk|us|vi|zh"
_HOME_PATH = rf"(?i)(/({_LANGUAGES})([-_][a-z]{{2,4}})?)?(/(home|(index|default|home)\.\w+))?/?"
_LOGIN_WORDS = "log[-_]?(in|on)|sign[-_]?(in|on|up)|sso|saml2?|o?auth2?|authwall|authorize|authenticate|servicelogin"
_LOGIN_ADDRESS = rf"(?i)^(login|signin|sso|auth|accounts?)\.|/(wp-)?({_LOGIN_WORDS})(/|\.\w+$|$)"
_ERROR_WORDS = (
    r"(page|file|product|article|content)?[-_]?(not[-_]?(found|available|supported)|unavailable|missing|gone|removed"
    r"|expired|deleted|does[-_]?not[-_]?exist|no[-_]?longer[-_]?\w+)|(error|http|page)?[-_]?(40[034]|410|50[03])"
    r"|no[-_]?such[-_]?page|error|oops|sorry|maintenance|suspended|blocked|access[-_]?denied|forbidden|unsupported([-_]?browser)?"
)
_CATCH_ALLS = {
    "an error page": rf"(?i)[/=]({_ERROR_WORDS})([-_]?(page|error|not[-_]?found))?(\.\w+)?(/?$|/?[?&]|/index\.)"
    r"|[?&](aspxerrorpath|not[-_]?found|error)\b",
    "a consent page": r"(?i)^(consent|guce)\.|/(cookie[-_]?)?(consent|absent|wall)(/|\?|$)|/(captcha|age[-_]?gate)\b",
    "a search page": r"(?i)/search(\.\w+)?/?(\?|$)",
    "a domain that is for sale": r"(?i)^(www\.)?(hugedomains|sedo|sedoparking|dan|afternic|buydomains)\.com/"
    r"|^ww\d+\.|^forsale\.|/lander$",
}
_SESSION_NAME = lazy.pattern(
    r"(?i).*sess(ion)?[-_]?(id|key|token)?|aspsessionid\w*|(os?c?|zen|s)s?id|cf(id|token)|.*(token|nonce|csrf)|expires"
)
# Java's `;jsessionid=` and ASP.NET's `/(S(…))/`.
_SESSION_IN_PATH = lazy.pattern(r"(?i);\w*s(ess(ion)?)?id=|/\(([A-Z]\(\w+\))+\)/")
_RANDOM = lazy.pattern(r"(?=.*\d.*\d.*\d)(?=.*[A-Za-z])(?:[0-9A-Fa-f-]{16,}|[A-Za-z0-9]{20,}.*)")
_INDEX = lazy.pattern(r"(?i)(/(index|default|readme))?(\.\w{2,5})?/?$")
_FRONT_PAGE = lazy.pattern(r"/(blog|news|articles|posts|products|shop|store|catalog(ue)?|docs|help|support|resources)")
_MANY_PAGES = 3


def landing(old: str, new: str) -> str:
    """Name what a redirect lands on, or return "" if it leads to the same page at another address."""
    for name, pattern in _CATCH_ALLS.items():
        if re.search(pattern, "".join(_parts(new))) and _name(old) != _name(new):
            return name
    if is_login(new) and not is_login(old):
        return "a login page"
    if is_home(new) and not (is_home(old) and ("?" in new or "?" not in old)):
        return "a home page"
    if _has_session(old, new):
        return "an address with a session id or a tracker"
    return "a more general page" if "#" not in new and _is_more_general(old, new) else ""


def catch_alls(moves: Iterable[tuple[str, str]]) -> set[str]:
    """Return the new addresses to which several unlike pages have moved."""
    names = defaultdict(set)
    for old, new in moves:
        if _name(old) != _name(new):
            names[new].add(_name(old))
    return {new for new, old in names.items() if len(old) >= _MANY_PAGES}


def is_login(url: str) -> bool:
    """Tell whether an address looks like that of a page to sign in on."""
    return bool(re.search(_LOGIN_ADDRESS, "".join(_parts(url)[:2])))


def is_home(url: str) -> bool:
    """Tell whether an address is that of a site's front page, in any language."""
    return bool(re.fullmatch(_HOME_PATH, _parts(url)[1]))


def _has_session(old: str, new: str) -> bool:
    """Tell whether the new address has gained something that belongs to one visit."""
    if _SESSION_IN_PATH.search(new) and not _SESSION_IN_PATH.search(old):
        return True
    gained = set(_parameters(new)) - set(_parameters(old))
    if gained - set(_parameters(strip_tracking(new))):
        return True
    return any(
        _SESSION_NAME.fullmatch(name) or SIGNATURES.fullmatch(name.lower()) or _RANDOM.fullmatch(value)
        for name, value in gained
        if value not in unquote(old)
    )


def _is_more_general(old: str, new: str) -> bool:
    """Tell whether a page has given way to a folder above it, or has lost the query that named it."""
    before, after = (_INDEX.sub("", _parts(url)[1].lower(), count=1) for url in (old, new))
    if _parts(new)[2] or is_home(new):
        return False
    if before == after:
        return bool(_parameters(strip_tracking(old)))
    is_front = _FRONT_PAGE.fullmatch(after) and before.count("/") > after.count("/")
    return bool(is_front or before.startswith(f"{after}/")) and _name(old) != _name(new)


def _name(url: str) -> str:
    """Return the last word of a path, which mostly stays when a page moves."""
    return re.sub(r"[\W_]", "", _INDEX.sub("", unquote(_parts(url)[1]), count=1).rpartition("/")[2].lower())


def _parameters(url: str) -> list[tuple[str, str]]:
    return parse_qsl(_parts(url)[2][1:])


def _parts(url: str) -> tuple[str, str, str]:
    """Return the host, the path, and the query with its `?`."""
    target = target_of(url)
    path, mark, query = target.path.partition("?") if target else ("", "", "")
    return target.host if target else "", path, mark + query
