"""Find the addresses in plain text: jump to each `:`, `.` and `@`, and grow outward from it.

Each step returns the offset at which the search resumes. No step goes back, so time is linear.
"""

import re

from linksift import lazy
from linksift.formats.text import characters, emails, hosts, url_end
from linksift.formats.text.bare_domains import BareDomain
from linksift.formats.text.hosts import WIDE_DOT, Host
from linksift.formats.text.schemes import SHAPES, Shape, has_valid_start
from linksift.native import search
from linksift.native.classes import DIGITS, LETTERS, class_table
from linksift.urls.resolver import Resolver

LETTER = 1
DIGIT = 2
SCHEME_MARK = 4
USERINFO = 8
SCHEME = LETTER | DIGIT | SCHEME_MARK
_CLASSES = class_table(
    {LETTER: LETTERS, DIGIT: DIGITS, SCHEME_MARK: b"+-.", USERINFO: LETTERS + DIGITS + b"-._~%!$&*+=:@"}
)

LONGEST_SCHEME = 30
LONGEST_EMPHASIS = 200
_SHAPES = search.name_table(SHAPES)
HOST, SLASHES, FILE, MAIL, PHONE, OPAQUE = Shape
_RESOLVER = Resolver(None)

_PHONE_NUMBER = lazy.pattern(rb"(?://)?(?:\+|%2[Bb])?(?:[-.]?(?:\d|\(\d+\))){3,40}+(?:,\+\d{3,20})*+(?![A-Za-z])")
# A label before a number, not a scheme: `Tel:0301234`, or a number that goes on after a space, as in `tel:030 1234`.
_PHONE_LABEL = lazy.pattern(rb"[A-Z]\w\w:[\d(]|\w+:\+?(?:[-.()]*+\d){1,9}+\)?(?:[ /]|\xc2\xa0)[ /-]{0,2}\(?\d")
_IPV4 = re.compile(rb"\d+\.\d+\.\d+\.\d+")
# A host that goes on as a template, a pattern or in disguise: `api.{domain}`, `example\.com`, `example[.]com`.
_UNFINISHED_HOST = lazy.pattern(rb"\\+\.\w|[\[({](?:\.|dot)[\])}]|[-.](?:\$?\{|%[s(])")
_UNFINISHED_LABEL = lazy.pattern(rb"[%{$]|\.\.\w|\.[*<\[]")
_WITH_PATH = lazy.pattern(rb"(?:\w+://|www\.)[^/?#]*+[/?#]")
_REMOTE_PATH = lazy.pattern(rb":(?:[/~][\w/]|[\w.-]+/[\w.-]+\.git\b)")


class Scanner:
    """One search of UTF-8 text. A subclass takes each address that is `found`."""

    def __init__(self, data: bytes, bare_domains: str, emails: bool, schemes: frozenset[str]) -> None:
        self.begin(data, bare_domains, emails, schemes)

    def begin(self, data: bytes, bare_domains: str, emails: bool, schemes: frozenset[str]) -> None:
        """Set every field. Compiled code reaches this much faster than `__init__`."""
        self.data = data
        self.finds_all = bare_domains == "all"
        self.finds_likely = self.finds_all or bare_domains == "likely"
        self.finds_www = self.finds_likely or bare_domains != "none"
        self.finds_emails = emails
        self.schemes = schemes
        self.in_cells = False
        self._host = Host(data)
        self._previous_end = 0

    def found(self, start: int, end: int, url: str) -> None:
        """Take the address at `start:end`."""
        raise NotImplementedError

    def is_defanged(self, start: int, end: int) -> bool:
        """Tell whether the name at `start:end` was defanged, which proves that it is an address."""
        return False

    def scan(self) -> None:
        """Find every address, in order."""
        data, size = self.data, len(self.data)
        at = 0
        wide_dot = -1 if self.finds_all else size
        while at < size:
            if wide_dot < at:
                wide_dot = data.find(WIDE_DOT, at) % (size + 1)
            at = search.find_joiner(data, at, min(size, wide_dot + 1), ord(":"), ord("."), ord("@"))
            mark = search.byte_at(data, at, size)
            if at > wide_dot:
                at = self._at_dot(wide_dot)
            elif mark == ord(":"):
                at = at + 1 if _is_in_number(data, at) else self._at_colon(at)
            elif mark == ord("."):
                at = self._at_dot(at) if self.finds_www and hosts.begins_label(data, at + 1) else at + 1
            elif at < size:
                at = self._at_at_sign(at)

    def _at_colon(self, colon: int) -> int:
        data = self.data
        start = search.skip_back(data, max(self._previous_end, colon - LONGEST_SCHEME), colon, _CLASSES, SCHEME)
        shape = 0
        while (start := search.skip(data, start, colon, _CLASSES, DIGIT | SCHEME_MARK)) < colon:
            if shape := self._shape_of(start, colon):
                break
            start = search.skip(data, start, colon, _CLASSES, LETTER | DIGIT)
        if not shape:
            start, shape = self._web_scheme_start(colon), HOST
        if start == colon or (shape > FILE and self._continues_word(start)):
            return colon + 1
        if (shape == OPAQUE and not has_valid_start(data, start, colon)) or (
            shape == PHONE and _PHONE_LABEL.match(data, start)
        ):
            return colon + 1
        end = self._url_end(shape, colon + 1, self._opener_of(start))
        if end > colon + 1:
            return self._accept(b"", start, end)
        # No part of a host that was refused may pass for a bare domain.
        return max(colon + 1, self._host.end) if self._host.start == colon + len(b"://") else colon + 1

    def _shape_of(self, start: int, colon: int) -> int:
        data = self.data
        shape = search.look_up(data, start, colon, _SHAPES)
        if shape:
            return shape
        if self.schemes and search.decode(data, start, colon).lower() in self.schemes:
            return OPAQUE
        # A tool and its transport or driver: `git+ssh`, `mongodb+srv`.
        plus = search.find(data, start, colon, ord("+"))
        return SLASHES if plus < colon and 0 < search.look_up(data, start, plus, _SHAPES) <= SLASHES else 0

    def _web_scheme_start(self, colon: int) -> int:
        """Find `http` or `https` at the end of a longer word, as after the `\\n` of a string, or return `colon`."""
        start = colon - len(b"http") - (characters.byte(self.data, colon - 1) in b"sS")
        return start if start >= self._previous_end and search.starts_with(self.data, start, colon, b"http") else colon

    def _continues_word(self, start: int) -> bool:
        code = characters.code_before(self.data, start)
        return code in (ord("_"), ord("."), ord("-")) or characters.is_spaced_word(code)

    def _opener_of(self, start: int) -> int:
        """Return the character before the link at `start`, past the `url=` of a wiki template or a colon in CJK."""
        data = self.data
        opener = characters.code_before(data, start)
        if self.in_cells and opener in (0, ord("\r"), ord("\n")):  # A cell encloses its URL as quotes do.
            return ord('"')
        if opener == ord("="):
            name = search.skip_back(data, start - LONGEST_SCHEME, start - 1, _CLASSES, SCHEME)
            return ord("|") if characters.byte(data, name - 1) == ord("|") else opener
        if opener == ord(":") and characters.is_unspaced(characters.code_before(data, start - 1)):
            return characters.code_before(data, start - 1)
        return opener

    def _url_end(self, shape: int, start: int, opener: int) -> int:
        """Return where the URL whose colon ends at `start` ends, or `start`."""
        data = self.data
        has_slashes = search.starts_with(data, start, len(data), b"//")
        if shape == HOST:
            return self._authority_end(start + 2, opener) if has_slashes else start
        if shape == MAIL:
            return emails.mailto_end(self._host, start, opener)
        if shape == PHONE:
            return self._phone_end(start, opener)
        if (shape == SLASHES and not has_slashes) or (shape == FILE and characters.byte(data, start) != ord("/")):
            return start
        body = start + 2 * has_slashes
        first = characters.code_at(data, body)
        if not (characters.is_word(first) or first in (ord("/"), ord("?"), ord("+"), ord("["), ord("@"), ord("#"))):
            return start
        end = url_end.link_end(data, body, opener, shape == FILE)
        return end if end > body + (first == ord("/")) else start

    def _authority_end(self, start: int, opener: int) -> int:
        data, host = self.data, self._host
        if host.read(start) and search.byte_at(data, host.end, len(data)) == ord("/"):
            return url_end.link_end(data, host.end, opener, False)
        name = self._userinfo_end(start)
        if characters.byte(data, name) == ord("["):
            end = hosts.ipv6_end(data, name)
        elif host.read(name) and not self._is_unfinished():
            host.take_wide_dot()
            end = host.end
        else:
            end = name
        return self._tail_end(end, opener) if end > name else start - len(b"//")

    def _userinfo_end(self, start: int) -> int:
        data = self.data
        end = search.skip(data, start, len(data), _CLASSES, USERINFO)
        while characters.byte(data, end) >= 0x80 and characters.is_spaced_word(characters.code_at(data, end)):
            end = search.skip(data, characters.after(data, end), len(data), _CLASSES, USERINFO)
        while (at_sign := search.find(data, start, end, ord("@"))) < end - 1:
            start = at_sign + 1
        return start

    def _is_unfinished(self) -> bool:
        data, host = self.data, self._host
        following = characters.byte(data, host.end)
        if following not in b"\\[({-.%$":
            return False
        if host.last == host.start and (hosts.has_www(data, host.start) or _UNFINISHED_LABEL.match(data, host.end)):
            return True
        return _UNFINISHED_HOST.match(data, host.end) is not None

    def _tail_end(self, host_end: int, opener: int) -> int:
        """Return where the port, path, query and fragment after a host end."""
        data = self.data
        # The dot of the root counts only where a path follows.
        has_root = search.starts_with(data, host_end, len(data), b"./")
        end = hosts.port_end(data, host_end + has_root)
        return url_end.link_end(data, end, opener, False) if characters.byte(data, end) in b"/?#" else end

    def _phone_end(self, start: int, opener: int) -> int:
        number = _PHONE_NUMBER.match(self.data, start)
        if number is None:
            return start
        end = number.end()
        has_parameters = characters.byte(self.data, end) in b";?&"
        return url_end.link_end(self.data, end, opener, False) if has_parameters else end

    def _at_dot(self, dot: int) -> int:
        data, host = self.data, self._host
        start = self._name_start(dot)
        if start == dot:
            return dot + 1
        if not host.read(start):
            return max(dot + 1, host.end)
        if self.finds_all:
            host.take_wide_dot()
        if host.end <= dot or not self._is_domain():
            return max(dot + 1, host.end)
        prefix = b"https://"
        if search.starts_with(data, start - 2, start, b"//") and start - 2 >= self._previous_end:
            start, prefix = start - 2, b"https:"
        if self._continues_name(start):
            return host.end
        return self._accept(prefix, start, self._tail_end(host.end, self._opener_of(start)))

    def _name_start(self, dot: int) -> int:
        data = self.data
        start = hosts.label_start(data, self._previous_end, dot)
        www = dot - len(b"www")
        if www > start and hosts.has_www(data, www) and self._follows_break(www):
            return www
        while characters.byte(data, start) == ord("_"):
            start += 1
        return start

    def _follows_break(self, at: int) -> bool:
        """Tell whether a dash, or the `\\n` of a string, stands before `at`."""
        data = self.data
        if characters.byte(data, at - 1) == ord("-"):
            return not characters.is_word(characters.code_before(data, at - 1))
        return characters.byte(data, at - 2) == ord("\\") and characters.byte(data, at - 1) in b"nrt"

    def _is_domain(self) -> bool:
        data, host = self.data, self._host
        has_www = hosts.has_www(data, host.start) and host.last > host.start + len(b"www.")
        if host.has_tld():
            is_meant = has_www or self.finds_all or self.is_defanged(host.start, host.end)
            if not (is_meant or (self.finds_likely and BareDomain(data, host.start, host.end).is_likely())):
                return False
        elif self.is_defanged(host.start, host.end):
            return _IPV4.fullmatch(data, host.start, host.end) is not None
        elif not (has_www and hosts.is_private(data[host.last : host.end])):
            return False
        if search.starts_with(data, host.end, len(data), b"://") or self._is_unfinished():
            return False
        return not self._is_local_part()

    def _is_local_part(self) -> bool:
        data, end = self.data, self._host.end
        return characters.byte(data, end) < 0x80 and characters.byte(data, emails.local_end(data, end)) == ord("@")

    def _continues_name(self, start: int) -> bool:
        """Tell whether the name at `start` is only the end of a path, a variable, a handle or a longer name."""
        data = self.data
        previous = characters.byte(data, start - 1)
        if characters.byte(data, start) == ord("/"):
            return previous in b":/_" or characters.is_spaced_word(characters.code_before(data, start))
        if previous == ord("."):
            return not search.starts_with(data, start - 3, start, b"...")
        if previous == ord(":"):
            word = search.skip_back(data, 0, start - 1, _CLASSES, LETTER)
            return characters.byte(data, word - 1) == ord(":") and not hosts.has_www(data, start)
        return previous in b"@/\\$%"

    def _at_at_sign(self, at_sign: int) -> int:
        data, host = self.data, self._host
        if not host.read(at_sign + 1) or host.last == host.start:
            return at_sign + 1
        start = emails.local_start(data, self._previous_end, at_sign)
        if start == at_sign or not self.finds_emails:
            return host.end
        end = host.end
        if characters.byte(data, end) == ord("_"):
            while characters.byte(data, start) == ord("_"):
                start += 1
        elif characters.byte(data, end) == ord("-") and not host.has_tld():
            return end
        if characters.byte(data, end) == ord(":") and _REMOTE_PATH.match(data, end):
            return end
        if not emails.is_likely_domain(search.cut(data, host.start, end), self.finds_all):
            return end
        return self._accept(b"mailto:", start, end)

    def _accept(self, prefix: bytes, start: int, end: int) -> int:
        """Report the address at `start:end`, if it is valid with `prefix` before it."""
        data = self.data
        if self._is_in_identifier(start, end):
            return end
        if prefix:
            written = prefix + (
                _mail_address(search.cut(data, start, end)) if prefix == b"mailto:" else self._lowered(start, end)
            )
            url = _RESOLVER.resolve_span(written, 0, len(written))
        else:
            url = _RESOLVER.resolve_span(data, start, end)
        if url is not None:
            self.found(start, end, url)
            self._previous_end = end
        return end

    def _lowered(self, start: int, end: int) -> bytes:
        """Return a link that has no scheme with its host in lower case, which spares it the full URL parser."""
        return search.cut(self.data, start, self._host.end).lower() + search.cut(self.data, self._host.end, end)

    def _is_in_identifier(self, start: int, end: int) -> bool:
        """Tell whether an underscore touches the address, and is not one of a pair that marks emphasis."""
        data = self.data
        follows_underscore = search.byte_at(data, start - 1, end) == ord("_")
        if not follows_underscore and search.byte_at(data, end, len(data)) != ord("_"):
            return False
        if follows_underscore and characters.is_word(characters.code_before(data, start - 1)):
            return True
        if _WITH_PATH.match(data, start, end):  # No identifier holds a URL with a path.
            return False
        around = (
            data[characters.line_start(data, start, LONGEST_EMPHASIS) : start]
            + data[end : characters.line_end(data, end, LONGEST_EMPHASIS)]
        )
        return around.count(b"_") < 2


def _is_in_number(data: bytes, at: int) -> bool:
    """Tell whether digits stand on both sides of `at`. Times of day are most of a log's colons."""
    previous, following = search.byte_at(data, at - 1, at), search.byte_at(data, at + 1, len(data))
    return ord("0") <= previous <= ord("9") and ord("0") <= following <= ord("9")


def _mail_address(written: bytes) -> bytes:
    return written.replace(b"%", b"%25").replace(b"#", b"%23")
