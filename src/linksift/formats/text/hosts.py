"""Host names and ports in running text, and the top-level domains that exist."""

from linksift.formats.text import characters
from linksift.formats.text.vocabulary import CLASSIC_TLDS, COMMON_TLDS, PRIVATE_TLDS
from linksift.lazy import importing
from linksift.native import search
from linksift.native.classes import DIGITS, HEX_DIGITS, LETTERS, LOWER_CASE, class_table

LETTER = 1
DIGIT = 2
HYPHEN = 4
DOT = 8
IPV6 = 16
UNDERSCORE = 32
LOWER = 64
JOINER = HYPHEN | UNDERSCORE
LABEL = LETTER | DIGIT | JOINER
_CLASSES = class_table(
    {
        LETTER: LETTERS,
        LOWER: LOWER_CASE,
        DIGIT: DIGITS,
        HYPHEN: b"-",
        UNDERSCORE: b"_",
        DOT: b".",
        IPV6: HEX_DIGITS + b":.",
    }
)

LONGEST_HOST = 253
LONGEST_UNSPACED_TLD = 8
WIDE_DOT = "。".encode()
_SURE_ENDINGS = tuple([b".%b." % tld for tld in CLASSIC_TLDS])

LONGEST_LABEL = 63

# Checked first, so that most texts never load the Public Suffix List.
_FAMILIAR = CLASSIC_TLDS | COMMON_TLDS
_all: frozenset[bytes] = frozenset()


class Host:
    """The host that was last read: `start:end`, of which the last label begins at `last`."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.start = self.last = self.end = 0
        self._has_underscore = False

    def read(self, start: int) -> bool:
        """Read the name or IPv4 address that begins at `start`, and tell whether it is well formed."""
        data, size = self.data, len(self.data)
        self.start = self.last = start
        self._has_underscore = False
        end = self._label_end(start)
        joins_well = not _is_joiner(data, start)
        while end > self.last and search.byte_at(data, end, size) == ord("."):
            following = self._label_end(end + 1)
            if following == end + 1 or (_is_joiner(data, end + 1) and _are_joiners(data, end + 1, following)):
                break
            joins_well = joins_well and not (_is_joiner(data, end - 1) or _is_joiner(data, end + 1))
            self.last, end = end + 1, following
        self.end = end
        if not _ends_plainly(data, self.last, end):
            self._trim_following_text()
        return joins_well and self.end > start and self._has_valid_lengths() and not self._has_registered_underscore()

    def take_wide_dot(self) -> bool:
        """Read on over an ideographic full stop, if that gives the name the top-level domain that it lacks."""
        if not self.data.startswith(WIDE_DOT, self.end) or self.has_tld():
            return False
        last = self.end + len(WIDE_DOT)
        end = self._label_end(last)
        if characters.byte(self.data, end) == ord(".") or not is_tld(self.data[last:end]):
            return False
        self.last, self.end = last, end
        return True

    def has_tld(self) -> bool:
        """Tell whether the host has several labels, and a real top-level domain for the last."""
        if self.last == self.start or self.end - self.last < 2 or _is(self.data, self.last, DIGIT):
            return False
        return is_tld(search.cut(self.data, self.last, self.end))

    def _label_end(self, start: int) -> int:
        data = self.data
        at = search.skip(data, start, len(data), _CLASSES, LETTER | DIGIT | HYPHEN)
        byte = search.byte_at(data, at, len(data))
        if (byte < 0x80 and byte != ord("_")) or (byte >= 0x80 and self._is_tld_before_word(start, at)):
            return at
        while begins_label(data, at):
            self._has_underscore |= characters.byte(data, at) == ord("_")
            at = characters.after(data, at)
        return at

    def _trim_following_text(self) -> None:
        """Shorten the last label by what belongs to the text after it."""
        self._end_at(self.end)
        if characters.byte(self.data, self.end) == ord(":"):
            self._trim_scheme()
        if self.last > self.start:
            self._trim_word()
            self._trim_sentence()

    def _is_tld_before_word(self, start: int, end: int) -> bool:
        """Tell whether a script without spaces goes on straight after the host, as in `example.comです`."""
        if start == self.start or characters.is_spaced_word(characters.code_at(self.data, end)):
            return False
        follows_www = start == self.start + 4 and has_www(self.data, self.start)
        return end > start and not follows_www and is_tld(self.data[start:end])

    def _end_at(self, end: int) -> None:
        """End the host at `end`, less any dashes, underscores and dots before that."""
        self.end = search.skip_back(self.data, self.start, end, _CLASSES, JOINER | DOT)
        if self.end <= self.last:
            self.last = max(self.start, self.data.rfind(b".", self.start, self.end) + 1)

    def _trim_scheme(self) -> None:
        for scheme in (b"http://", b"https://"):
            start = self.end + len(b"://") - len(scheme)
            if start >= self.last and search.starts_with(self.data, start, len(self.data), scheme):
                self._end_at(start)

    def _trim_word(self) -> None:
        """Drop the part of the last label that is the sentence going on, after a dash or with no space."""
        data, last = self.data, self.last
        end = search.skip(data, last, self.end, _CLASSES, LETTER | DIGIT)
        if end == self.end or characters.is_spaced_word(characters.code_at(data, end)):
            return
        if end == last:
            self.end = self._unspaced_tld_end()
        elif characters.byte(data, end) >= 0x80 or self._is_dash(end):
            self.end = end

    def _is_dash(self, at: int) -> bool:
        """Tell whether the sentence goes on at `at`: `example.ch--or not`, `an example.com-based shop`."""
        data = self.data
        if data.startswith(b"--", at):
            return is_tld(data[self.last : at])
        is_hyphen = characters.byte(data, at) == ord("-") and characters.byte(data, self.end) not in b"/:"
        return is_hyphen and data[self.last : at] in CLASSIC_TLDS

    def _trim_sentence(self) -> None:
        """Drop a capitalised word after a host that is whole without it: `example.com.Then`."""
        data, last = self.data, self.last
        is_word = search.skip(data, last + 1, self.end, _CLASSES, LOWER) == self.end > last + 1
        if not is_word or not ord("A") <= characters.byte(data, last) <= ord("Z"):
            return
        if data.endswith(_SURE_ENDINGS, self.start, last) and characters.byte(data, self.end) not in b"/:":
            self._end_at(last)

    def _unspaced_tld_end(self) -> int:
        at, longest = self.last, self.end
        for _ in range(LONGEST_UNSPACED_TLD):
            at = characters.after(self.data, at)
            if at <= self.end and is_tld(self.data[self.last : at]):
                longest = at
        return longest

    def _has_valid_lengths(self) -> bool:
        if self.end - self.start <= LONGEST_LABEL:
            return True
        name = search.decode(self.data, self.start, self.end)
        return len(name) <= LONGEST_HOST and max(map(len, name.split("."))) <= LONGEST_LABEL

    def _has_registered_underscore(self) -> bool:
        """Subdomains and machines on a local network may have an underscore; the last two labels may not."""
        if not self._has_underscore or self.last == self.start:
            return False
        return b"_" in b"".join(self.data[self.start : self.end].split(b".")[-2:])


def _is_joiner(data: bytes, at: int) -> bool:
    byte = search.byte_at(data, at, len(data))
    return byte == ord("-") or byte == ord("_")


def _are_joiners(data: bytes, start: int, end: int) -> bool:
    return search.skip(data, start, end, _CLASSES, JOINER) == end


def _ends_plainly(data: bytes, last: int, end: int) -> bool:
    return search.skip(data, last, end, _CLASSES, LOWER) == end and search.byte_at(data, end, len(data)) != ord(":")


def begins_label(data: bytes, at: int) -> bool:
    """Tell whether the character at `at` may stand in a host name."""
    if search.byte_at(data, at, len(data)) < 0x80:
        return _is(data, at, LABEL)
    return characters.is_name(characters.code_at(data, at))


def _is(data: bytes, at: int, mask: int) -> bool:
    return search.skip(data, at, at + 1, _CLASSES, mask) > at


def has_www(data: bytes, start: int) -> bool:
    """Tell whether the name at `start` begins with `www.`."""
    return search.starts_with(data, start, len(data), b"www.")


def label_start(data: bytes, floor: int, end: int) -> int:
    """Return where the label that ends at `end` begins, at `floor` or later."""
    start = search.skip_back(data, floor, end, _CLASSES, LABEL)
    # A label that ends in ASCII does not reach back into an emoji, or a sentence that has no spaces.
    takes_any = start == end
    while start > floor and search.byte_at(data, start - 1, end) >= 0x80:
        code = characters.code_before(data, start)
        if not (characters.is_name(code) if takes_any else characters.is_spaced_word(code)):
            break
        start = search.skip_back(data, floor, characters.before(data, start), _CLASSES, LABEL)
    return start


def ipv6_end(data: bytes, start: int) -> int:
    """Return where the IPv6 address in brackets at `start` ends, or `start`."""
    end = search.skip(data, start + 1, len(data), _CLASSES, IPV6)
    return end + 1 if characters.byte(data, end) == ord("]") else start


def port_end(data: bytes, start: int) -> int:
    """Return where the colon and port at `start` end, or `start`."""
    if search.byte_at(data, start, len(data)) != ord(":"):
        return start
    end = search.skip(data, start + 1, len(data), _CLASSES, DIGIT)
    if end == start + 1:
        return end if characters.byte(data, end) == ord("/") and characters.byte(data, end + 1) != ord("/") else start
    return start if _is(data, end, LETTER) else end


def _listed() -> frozenset[bytes]:
    global _all
    if not _all:
        with importing():
            from publicsuffixlist import PSLFILE

        with open(PSLFILE, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
            lines = file.read().partition(b"===END ICANN")[0].splitlines()
        # The last label of every rule, since some, such as za, have no rule of their own.
        _all = frozenset([line.rpartition(b".")[2] for line in lines if line and not line.startswith(b"//")])
    return _all


def is_tld(label: bytes) -> bool:
    """Tell whether a label is a top-level domain, in any case, in Unicode or in Punycode."""
    name = label.lower()
    if name in _FAMILIAR or name in _listed():
        return True
    if name.startswith(b"xn--") and len(name) <= LONGEST_LABEL:
        try:
            return name[4:].decode("punycode").encode() in _listed() and not name.endswith(b"-")
        except UnicodeError:
            return False
    return not name.isascii() and name.decode("utf-8", "replace").lower().encode() in _listed()


def is_private(label: bytes) -> bool:
    """Tell whether a label is one that no registry sells, but that examples and private networks end with."""
    return label.lower() in PRIVATE_TLDS
