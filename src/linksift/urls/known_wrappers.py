"""The redirect wrappers whose target can be read without asking them."""

from collections.abc import Callable
from typing import NamedTuple

from linksift.urls import payloads


class Wrapper(NamedTuple):
    """One format of redirect link."""

    name: str
    hosts: str
    """Separated by spaces. `*.example.com` is any host below that domain."""
    path: str
    """A pattern for the whole path. With no `parameters` it is for all after the host, and has a group `target`.

    Where the target is written without its scheme, a group `secure` is "s" for https and empty for http.
    """
    parameters: str = ""
    """The parameters that may hold the target; the first that has a value counts."""
    decode: Callable[[str], str] = payloads.percent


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
_KIT = "click.convertkit-mail.com click.convertkit-mail2.com click.convertkit-mail4.com"
_SEGMENT = r"(?P<target>[^/?#]+)(?:[/?#].*)?"
_LAST_SEGMENT = r"(?P<target>[^/?#]+)(?:[?#].*)?"
_AMP = r"(?:(?P<secure>s)/)?(?P<target>[^/?#.]+\..+)"

WRAPPERS = (
    Wrapper("Safe Links", _SAFE_LINKS, r"/(?:ap/[^/]+/?)?", "url"),
    Wrapper("Proofpoint", _PROOFPOINT, r"/v1/url", "u"),
    Wrapper("Proofpoint", _PROOFPOINT, r"/v2/url", "u", payloads.proofpoint_v2),
    Wrapper("Proofpoint", _PROOFPOINT, r"/v3/__(?P<target>.+__;[\w=-]*)(?:[!$].*)?", "", payloads.proofpoint_v3),
    Wrapper("Barracuda", "linkprotect.cudasvc.com", r"/url", "a"),
    Wrapper("Cisco", "secure-web.cisco.com", rf"/(?:[^/?#]+/)+{_LAST_SEGMENT}"),
    Wrapper("Sophos", "*.protection.sophos.com", r"/", "u", payloads.base64_text),
    Wrapper("Trend Micro", "*.trendmicro.com", r"/wis/clicktime/v1/query", "url"),
    Wrapper("Google", _GOOGLE, r"/url", "url q"),
    Wrapper("Google AMP", _GOOGLE, rf"/amp/{_AMP}", "", str),
    Wrapper("Google AMP", "cdn.ampproject.org *.cdn.ampproject.org", rf"/[cv]/{_AMP}", "", str),
    Wrapper("Bing", "bing.com www.bing.com", r"/ck/a", "u", payloads.bing),
    Wrapper("DuckDuckGo", "duckduckgo.com *.duckduckgo.com", r"/l/?", "uddg"),
    Wrapper("Facebook", "facebook.com *.facebook.com l.messenger.com", r"/l\.php", "u"),
    Wrapper("Instagram", "l.instagram.com", r"/", "u"),
    Wrapper("YouTube", "youtube.com www.youtube.com m.youtube.com", r"/redirect", "q"),
    Wrapper("LinkedIn", "linkedin.com www.linkedin.com", r"/(?:redir/redirect|safety/go)/?", "url", payloads.linkedin),
    Wrapper("Reddit", "out.reddit.com", r"/.*", "url"),
    Wrapper("Reddit", "click.redditmail.com", rf"/CL0/{_SEGMENT}"),
    Wrapper("Slack", "slack-redir.net", r"/link", "url"),
    Wrapper("Steam", "steamcommunity.com", r"/linkfilter/?", "u url"),
    Wrapper("VK", "vk.com m.vk.com away.vk.com", r"/away\.php", "to"),
    Wrapper("href.li", "href.li", r"/\?(?P<target>.+)", "", str),
    Wrapper("Amazon SES", "*.awstrack.me", rf"/L0/{_SEGMENT}"),
    Wrapper("Mandrill", "mandrillapp.com", r"/track/click/.+", "p", payloads.mandrill),
    Wrapper("Postmark", "click.pstmrk.it", rf"/[23]t?(?P<secure>s?)m?/{_SEGMENT}"),
    Wrapper("Kit", _KIT, r"/[^/]+/[^/]+/(?P<target>[^?#]+)(?:[?#].*)?", "", payloads.base64_text),
)
