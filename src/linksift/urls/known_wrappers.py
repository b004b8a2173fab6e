"""The redirect wrappers whose target can be read offline, and the decoders for the ways in which they write it.

A decoder takes the payload as it stands in the wrapper. It raises `ValueError` for one that does not decode.
"""

import base64
import json
import re
import string
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from linksift import lazy

_STRAY_BYTE = lazy.pattern("[\udc80-\udcff]")
_STARTS_WITH_HOST = lazy.pattern(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:[/?#]|$)")
_BASE64URL = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
_PROOFPOINT_GAP = lazy.pattern(rb"\*\*([\w-])|\*")
_CHARACTER = lazy.pattern(rb".[\x80-\xbf]*", re.DOTALL)


def percent_decode(payload: str) -> str:
    """Undo one layer of percent-encoding. A byte that is not UTF-8 stays an escape."""
    text = unquote(payload, errors="surrogateescape")
    return text if text.isascii() else _STRAY_BYTE.sub(lambda stray: f"%{ord(stray[0]) & 0xFF:02X}", text)


def from_base64(payload: str) -> str:
    """Decode either base64 alphabet, with or without padding."""
    digits = unquote(payload).rstrip("=")
    return base64.b64decode(digits + "=" * (-len(digits) % 4), altchars=b"-_", validate=True).decode()


def _bing(payload: str) -> str:
    """`a1`, then base64."""
    if not payload.startswith("a1"):
        raise ValueError("not Bing's prefix")
    return from_base64(payload[2:])


def _check_point(payload: str) -> str:
    """Written out, but perhaps with one slash after the scheme, or with its colon escaped."""
    return re.sub(r"(?i)^(https?)(?::|%3A)/+", r"\1://", payload)


def _linkedin(payload: str) -> str:
    """Percent-encoded; the scheme may be missing."""
    target = percent_decode(payload)
    return f"https://{target}" if _STARTS_WITH_HOST.match(target) else target


def _mandrill(payload: str) -> str:
    """Base64 of JSON, whose member `p` is JSON again."""
    try:
        return str(json.loads(json.loads(from_base64(payload))["p"])["url"])
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError("not Mandrill's record") from error


def _proofpoint_v2(payload: str) -> str:
    """Percent-encoded, with `-` for `%` and `_` for `/`."""
    return percent_decode(payload.replace("-", "%").replace("_", "/"))


def _proofpoint_v3(payload: str) -> str:
    """`TARGET__;TAIL`, where each `*` in the target stands for characters that were moved to the base64 tail."""
    target, _, tail = payload.rpartition("__;")
    moved = from_base64(tail).encode()
    # Public decoders differ on whether a run counts bytes or characters. Only one of them uses up the tail.
    try:
        return _refill(target.encode(), moved, runs_in_bytes=True)
    except ValueError:
        return _refill(target.encode(), moved, runs_in_bytes=False)


def _refill(target: bytes, moved: bytes, *, runs_in_bytes: bool) -> str:
    used = 0

    def take(gap: re.Match[bytes]) -> bytes:
        nonlocal used
        start = used
        for _ in range(_BASE64URL.index(gap[1].decode()) + 2 if gap[1] else 1):
            character = _CHARACTER.match(moved, used)
            if character is None:
                raise ValueError("the tail is too short")
            used = used + 1 if gap[1] and runs_in_bytes else character.end()
        return moved[start:used]

    whole = _PROOFPOINT_GAP.sub(take, target)
    if used < len(moved):
        raise ValueError("the tail is too long")
    return whole.decode()


class Wrapper(NamedTuple):
    """One format of redirect link."""

    name: str
    hosts: str
    """Separated by spaces. `*.example.com` is any host below that domain, and `*` any at all."""
    path: str
    """A pattern for the whole path. With no `parameters` it is for all after the host, and has a group `target`.

    Where the target is written without its scheme, a group `secure` is "s" for https and empty for http.
    """
    parameters: str = ""
    """The parameters that may hold the target; the first that has a value counts."""
    decode: Callable[[str], str] = percent_decode


# Named one by one, since `google.` under some other suffix may be anyone's.
_GOOGLE_SUFFIXES = {
    "": "com cat ad ae al am as at az ba be bf bg bi bj bs bt by ca cd cf cg ch ci cl cm cn cv cz de dj dk dm dz ee es "
    "fi fm fr ga ge gg gl gm gr gy hn hr ht hu ie im iq is it je jo kg ki kz la li lk lt lu lv md me mg mk ml mn mu mv "
    "mw ne nl no nr nu pl pn ps pt ro rs ru rw sc se sh si sk sm sn so sr st td tg tl tm tn to tt vu ws",
    "co.": "ao bw ck cr id il in jp ke kr ls ma mz nz th tz ug uk uz ve vi za zm zw",
    "com.": "af ag ar au bd bh bn bo br bz co cu cy do ec eg et fj gh gi gt hk jm kh kw lb ly mm mt mx my na ng ni np "
    "om pa pe pg ph pk pr py qa sa sb sg sl sv tj tr tw ua uy vc vn",
}
GOOGLE_DOMAINS = tuple(f"google.{level}{end}" for level, ends in _GOOGLE_SUFFIXES.items() for end in ends.split())

_GOOGLE = " ".join(f"{domain} *.{domain}" for domain in GOOGLE_DOMAINS)
_PROOFPOINT = "urldefense.proofpoint.com urldefense.com urldefense.us"
_SAFE_LINKS = "*.safelinks.protection.outlook.com *.safelinks.protection.office365.us"
_KIT = " ".join(
    f"{account}click.{name}-mail{number}.com"
    for account in ("", "*.")
    for name, numbers in (("convertkit", ("", 2, 3, 4)), ("kit", (3,)))
    for number in numbers
)
_TEAMS = "statics.teams.cdn.office.net staticsint.teams.cdn.office.net teams.public.onecdn.static.microsoft"
ANY_HOST = "*"
_SEGMENT = r"(?P<target>[^/?#]+)(?:[/?#].*)?"
_LAST_SEGMENT = r"(?P<target>[^/?#]+)(?:[?#].*)?"
_AMP = r"(?:(?P<secure>s)/)?(?P<target>[^/?#.]+\..+)"

WRAPPERS = (
    Wrapper("Safe Links", _SAFE_LINKS, r"/(?:ap/[^/]+/?)?", "url"),
    Wrapper("Teams Safe Links", _TEAMS, r"/evergreen-assets/safelinks/\d+/atp-safelinks\.html", "url"),
    Wrapper(
        "Check Point",
        "protect.checkpoint.com url.avanan.click",
        r"/v2/(?:r\d+/)?___(?P<target>.+)___\.[\w+/=%-]+(?:#.*)?",
        "",
        _check_point,
    ),
    Wrapper("Proofpoint", _PROOFPOINT, r"/v1/url", "u"),
    Wrapper("Proofpoint", _PROOFPOINT, r"/v2/url", "u", _proofpoint_v2),
    Wrapper("Proofpoint", _PROOFPOINT, r"/v3/__(?P<target>.+__;[\w=-]*)(?:[!$].*)?", "", _proofpoint_v3),
    Wrapper("Barracuda", "linkprotect.cudasvc.com", r"/url", "a"),
    Wrapper("Cisco", "secure-web.cisco.com", rf"/(?:[^/?#]+/)+{_LAST_SEGMENT}"),
    Wrapper("Sophos", "*.protection.sophos.com", r"/", "u", from_base64),
    Wrapper("Trend Micro", "*.trendmicro.com", r"/wis/clicktime/v1/query", "url"),
    Wrapper("Google", _GOOGLE, r"/url", "url q"),
    Wrapper("Google AMP", _GOOGLE, rf"/amp/{_AMP}", "", str),
    Wrapper("Google AMP", "cdn.ampproject.org *.cdn.ampproject.org", rf"/[cv]/{_AMP}", "", str),
    Wrapper("Bing", "bing.com www.bing.com", r"/ck/a", "u", _bing),
    Wrapper("DuckDuckGo", "duckduckgo.com *.duckduckgo.com", r"/l/?", "uddg"),
    Wrapper("Facebook", "facebook.com *.facebook.com l.messenger.com", r"/l\.php", "u"),
    Wrapper("Instagram", "l.instagram.com", r"/", "u"),
    Wrapper("Threads", "l.threads.com l.threads.net", r"/", "u"),
    Wrapper("WhatsApp", "l.wl.co", r"/l", "u"),
    Wrapper("Bluesky", "go.bsky.app", r"/redirect", "u"),
    Wrapper("Tumblr", "t.umblr.com", r"/redirect", "z"),
    Wrapper("Yahoo", "r.search.yahoo.com", r"/(?:[^/?#]+/)*?RU=(?P<target>[^/?#]+)/.*"),
    Wrapper("Medium", "medium.com", r"/r/?", "url"),
    Wrapper("Disqus", "disq.us", r"/url", "url", lambda payload: percent_decode(payload).rpartition(":")[0]),
    Wrapper("YouTube", "youtube.com www.youtube.com m.youtube.com", r"/redirect", "q"),
    Wrapper("LinkedIn", "linkedin.com www.linkedin.com", r"/(?:redir/redirect|safety/go)/?", "url", _linkedin),
    Wrapper("Reddit", "out.reddit.com", r"/.*", "url"),
    Wrapper("Reddit", "click.redditmail.com", rf"/CL0/{_SEGMENT}"),
    Wrapper("Slack", "slack-redir.net", r"/link", "url"),
    Wrapper("Steam", "steamcommunity.com", r"/linkfilter/?", "u url"),
    Wrapper("VK", "vk.com m.vk.com away.vk.com", r"/away\.php", "to"),
    Wrapper("href.li", "href.li", r"/\?(?P<target>.+)", "", str),
    Wrapper("Amazon SES", "*.awstrack.me", rf"/L0/{_SEGMENT}"),
    Wrapper("Amazon SES", ANY_HOST, r"/CL0/(?P<target>[^/?#]+)/\d+/[^/?#]+-000000/.*"),
    Wrapper("Mandrill", "mandrillapp.com", r"/track/click/.+", "p", _mandrill),
    Wrapper("Postmark", "click.pstmrk.it track.pstmrk.it", rf"/[23]t?(?P<secure>s?)m?/{_SEGMENT}"),
    Wrapper("Kit", _KIT, r"/[^/]+/[^/]+/(?P<target>[^?#]+)(?:[?#].*)?", "", from_base64),
)
