"""Email addresses: the local part, the domain, and the list that follows `mailto:`."""

from linksift import lazy
from linksift.formats.text import characters, hosts, url_end
from linksift.formats.text.hosts import Host
from linksift.formats.text.vocabulary import CLASSIC_TLDS, FILE_EXTENSIONS
from linksift.native import search
from linksift.native.classes import DIGITS, LETTERS, class_table

# Mail allows more, but in real text / ? | ` { } stand between an address and its neighbour.
LOCAL = 1
MARKUP = 2
_CLASSES = class_table({LOCAL: LETTERS + DIGITS + b".!#$%&'*+-=^_~", MARKUP: b"!#&'*+-=^~"})

LONGEST_LOCAL_PART = 254
# What a log, a query or a sentence puts before an address with no space: `user=`, `a=1&to=`, `well...`.
_LEAD_IN = lazy.pattern(rb".*\.\.\.|.*&\w+=|[A-Za-z_.-]+=(?=[^=]+\Z)|.*='")
_SCREEN_DENSITY = lazy.pattern(rb"[\d.]+x\b")


def local_start(data: bytes, floor: int, end: int) -> int:
    """Return where the local part that ends at `end` begins, at `floor` or later, or `end` if it is not valid."""
    start = search.skip_back(data, floor, end, _CLASSES, LOCAL)
    # A name that ends in ASCII does not reach back into a sentence that has no spaces.
    takes_any = start == end
    while start > floor and characters.byte(data, start - 1) >= 0x80:
        code = characters.code_before(data, start)
        if not (characters.is_word(code) if takes_any else characters.is_spaced_word(code)):
            break
        start = search.skip_back(data, floor, characters.before(data, start), _CLASSES, LOCAL)
    if end - start > LONGEST_LOCAL_PART or characters.byte(data, start - 1) == ord("@"):
        return end
    if characters.byte(data, start - 1) == ord("\\") and characters.byte(data, start) in b"nt":
        start += 1
    start = _after_lead_in(data, start, end)
    start = search.skip(data, start, end, _CLASSES, MARKUP)
    return start if _has_valid_dots(data, start, end) else end


def _after_lead_in(data: bytes, start: int, end: int) -> int:
    if search.find(data, start, end, ord("=")) == search.find_pair(data, start, end, ord("."), ord("."), ord(".")):
        return start
    lead_in = _LEAD_IN.match(data, start, end)
    return lead_in.end() if lead_in else start


def local_end(data: bytes, start: int) -> int:
    """Return where the characters of a local part that begin at `start` end."""
    limit = min(len(data), start + LONGEST_LOCAL_PART)
    end = search.skip(data, start, limit, _CLASSES, LOCAL)
    while end < limit and characters.byte(data, end) >= 0x80 and characters.is_word(characters.code_at(data, end)):
        end = search.skip(data, characters.after(data, end), limit, _CLASSES, LOCAL)
    return end


def _has_valid_dots(data: bytes, start: int, end: int) -> bool:
    dot = ord(".")
    if start < end and dot in (search.byte_at(data, start, end), search.byte_at(data, end - 1, end)):
        return False
    return start >= end or search.find_pair(data, start, end, dot, dot, dot) == end


def mailto_end(host: Host, start: int, opener: int) -> int:
    """Return where the addresses and the query that follow `mailto:` at `start` end, or `start`."""
    data = host.data
    end = _address_end(host, start)
    while end > start and opener != ord(",") and characters.byte(data, end) == ord(","):
        following = _address_end(host, end + 1)
        if following == end + 1:
            break
        end = following
    return url_end.link_end(data, end, opener, False) if characters.byte(data, end) == ord("?") else end


def _address_end(host: Host, start: int) -> int:
    data = host.data
    at = local_end(data, start)
    domain = at + 1
    if characters.byte(data, at) != ord("@"):
        at = data.find(b"%40", start, at)
        domain = at + len(b"%40")
    return host.end if at > start and _has_valid_dots(data, start, at) and host.read(domain) else start


def is_likely_domain(domain: bytes, any_tld: bool) -> bool:
    """Judge what follows an `@`: not `logo@2x.png`, `lint@v4.2.0` or `matrix@self.data`."""
    owner, _, tld = domain.lower().rpartition(b".")
    if tld in CLASSIC_TLDS:
        return True
    if _SCREEN_DENSITY.match(domain):
        return False
    if hosts.is_tld(tld) or hosts.is_private(tld):
        return any_tld or owner not in (b"self", b"this")
    if tld[:1].isdigit() or owner[:1].isdigit() or (tld in FILE_EXTENSIONS and len(tld) > 1):
        return False
    return any_tld or (len(tld) <= 3 and tld.isalpha() and domain.endswith(tld))
