"""The rules for what a reader meets beside anchors: redirects, forms, shares, files and codes."""

import re
from urllib.parse import unquote

from linksift.auditing.finding import Severity, Verdict
from linksift.auditing.lookalikes import display_host
from linksift.auditing.rules import UserLists
from linksift.auditing.targets import Target
from linksift.formats.disguises import name_disguise
from linksift.formats.html.refresh import refresh_delay
from linksift.model import Kind, Link
from linksift.model.link import ATTACHMENT, PASSWORD, QR, info_of
from linksift.urls.domains import listed
from linksift.urls.parts import host_of, site_of

_TEMPLATE = "attachedtemplate"
# Links of these kinds and elements may be traps wherever they lead.
TRAP_KINDS = (Kind.REDIRECT, Kind.FORM)
TRAP_ELEMENTS = (ATTACHMENT, QR, _TEMPLATE)

_LONGEST_DELAY = 120
_SHARE_SCHEMES = ("file", "smb", "cifs", "afp", "nfs", "dav", "davs", "webdav", "webdavs")
# These hand an address to a part of Windows or Office.
_OPENERS = re.compile(r"search(?:-ms)?|ms-(?:search|msdt|officecmd|appinstaller|its)|mhtml|mk|its")
_OFFICE = re.compile(r"ms-(?:word|excel|powerpoint|visio|access|project|publisher)|onenote")
_INNER_SHARE = re.compile(r"(?i)(?:\\\\|file:/{2,5})([\w-]+(?:\.[\w-]+)*)(?:@\w+)*[\\/]")


def auto_redirect(target: Target, lists: UserLists) -> Verdict | None:
    link = target.link
    if link.kind is not Kind.REDIRECT or (link.raw and not target.destination and link.element):
        return None
    # A mail program runs no scripts, but the browser that opens an attachment does.
    is_body = (info := info_of(link)) and info.in_message and info.format != "html"
    if link.element == "meta" and refresh_delay(link, runs_scripts=not is_body) > _LONGEST_DELAY:
        return None
    # A page on the web may well move within its site.
    is_at_home = link.page and not _is_in_message(link) and site_of(target.host) == site_of(host_of(link.page))
    if is_at_home:
        return None
    where = display_host(target.host) or (target.destination or link.raw)[:80] or "an address that its script works out"
    severity = Severity.NOTE if listed(target.host, lists.trusted) else Severity.WARNING
    return Verdict(severity, f"sends its reader on to {where} without a click")


def password_form(target: Target, lists: UserLists) -> Verdict | None:
    if target.link.kind is not Kind.FORM or PASSWORD not in target.link.rel:
        return None
    # Many a saved page has a login.
    severity = Severity.WARNING if _is_in_message(target.link) else Severity.NOTE
    return Verdict(
        severity, "asks for a password" + f", and sends it to {display_host(target.host)}" * bool(target.host)
    )


def network_share(target: Target, lists: UserLists) -> Verdict | None:
    scheme, host = target.scheme, target.host
    is_template = target.link.element.lower() == _TEMPLATE
    if _OPENERS.fullmatch(scheme) or _OFFICE.fullmatch(scheme):
        inner = _INNER_SHARE.search(unquote(unquote(target.destination)))
        if not inner:
            return (
                Verdict(Severity.WARNING, f"makes Windows open a {scheme}: address")
                if _OPENERS.fullmatch(scheme)
                else None
            )
        host = inner[1].lower()
    elif scheme in _SHARE_SCHEMES:
        host = host or host_of(target.destination)
    elif is_template and host:
        return Verdict(Severity.NOTE, f"loads the document's template from {display_host(host)}")
    else:
        return None
    if not host or host == "localhost" or listed(host, lists.trusted):
        return None
    what = "loads the document's template from" if is_template else "opens"
    return Verdict(
        Severity.WARNING, f"{what} a share on {display_host(host)}, which can take the reader's Windows login"
    )


def disguised_file(target: Target, lists: UserLists) -> Verdict | None:
    if target.link.element == ATTACHMENT:
        return Verdict(Severity.WARNING, target.link.text)
    if target.link.kind not in (Kind.NAVIGATION, Kind.REDIRECT, Kind.FRAME, Kind.OBJECT) or not target.host:
        return None
    path, _, query = target.destination.partition("#")[0].partition("?")
    names = [path.rpartition("/")[2], *(each.partition("=")[2] for each in query.split("&"))]
    for name in (unquote(each).rpartition("/")[2] for each in names if "." in each and target.scheme != "mailto"):
        if how := name_disguise(name, in_url=True):
            return Verdict(Severity.WARNING, f"leads to a file that {how}")
    return None


def qr_code(target: Target, lists: UserLists) -> Verdict | None:
    if target.link.element != QR:
        return None
    return Verdict(Severity.NOTE, f"is in a QR code, and goes to {target.destination or target.link.raw}")


def _is_in_message(link: Link) -> bool:
    info = info_of(link)
    return bool(info and info.in_message)
