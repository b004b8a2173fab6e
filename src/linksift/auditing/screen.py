"""Rule out the links about which no rule has anything to say. That is nearly all of them.

A link that is ruled out is never judged, so each test here must let through all that its rule can find.
"""

from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from linksift.auditing.finding import Code
from linksift.auditing.known_hosts import SHORTENERS
from linksift.auditing.link_text import may_show_address
from linksift.auditing.rules import HTTP_IN_BASE64, USERINFO, UserLists, is_written_out
from linksift.auditing.targets import address_of
from linksift.auditing.traps import TRAP_ELEMENTS, TRAP_KINDS
from linksift.formats.disguises import may_name_disguise
from linksift.model.kind import Kind
from linksift.model.link import Link
from linksift.urls.domains import listed
from linksift.urls.known_wrappers import Wrapper
from linksift.urls.parts import host_of, is_ip_address
from linksift.urls.wrappers import may_be_wrapped, wrapper_layers

MOST_HOSTS = 16_384
LONGEST_HOST = 100

_EVERY_CODE = tuple(Code)
_ONLY_TEXT = (Code.TEXT_MISMATCH,)
_NAMESPACE, _NAVIGATION = Kind.NAMESPACE, Kind.NAVIGATION


class Screen:
    """Tells which rules a link needs. It remembers a bounded number of hosts."""

    def __init__(self, lists: UserLists, wrappers: Sequence[Wrapper]) -> None:
        self._lists = lists
        self._wrappers = wrappers
        self._plain_hosts: set[str] = set()

    def suspects(self, links: Iterable[Link]) -> Iterator[tuple[Link, tuple[Code, ...]]]:
        """Yield each link that may have a finding, with the codes that it may have."""
        for link in links:
            if codes := self._codes_for(link):
                yield link, codes

    def _codes_for(self, link: Link) -> tuple[Code, ...]:
        kind, element = link.kind, link.element
        if kind is _NAMESPACE:
            return ()
        if kind in TRAP_KINDS or (element and element.lower() in TRAP_ELEMENTS):
            return _EVERY_CODE
        address = address_of(link)
        if address is None:
            return ()
        if not self._is_plain(address):
            return _EVERY_CODE
        return _ONLY_TEXT if kind is _NAVIGATION and _may_mislead(link, address) else ()

    def _is_plain(self, address: str) -> bool:
        if not address.startswith(("https://", "http://")) or ("@" in address and USERINFO.match(address)):
            return False
        if may_be_wrapped(address, self._wrappers) and wrapper_layers(address, self._wrappers):
            return False
        host = host_of(address)
        if host not in self._plain_hosts:
            if not self._is_plain_host(host.lower().removesuffix(".")):
                return False
            if len(self._plain_hosts) >= MOST_HOSTS:
                self._plain_hosts.clear()
            self._plain_hosts.add(host)
        return not _may_hide_more(address, address.find("/") + len("//") + len(host))

    def _is_plain_host(self, host: str) -> bool:
        if len(host) > LONGEST_HOST or "xn--" in host or is_ip_address(host):
            return False
        return not (listed(host, SHORTENERS) or listed(host, self._lists.blocked) or self._lists.imitation_by(host))


def _may_hide_more(address: str, start: int) -> bool:
    """Tell whether what follows the host may hold another address, or the name of a disguised file."""
    rest = address[start:]
    has_values = "?" in rest or "#" in rest
    if has_values and "http" in rest.lower():
        return True
    if "%" in rest:
        rest = unquote(rest)
    if has_values and HTTP_IN_BASE64 in rest:
        return True
    return "." in rest and may_name_disguise(rest)


def _may_mislead(link: Link, address: str) -> bool:
    """In HTML, styles may make even a link that is written out show another address."""
    text = link.text
    if link.element != "a" and (text == address or is_written_out(link, [address])):
        return False
    return may_show_address(text)
