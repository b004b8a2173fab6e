"""Resolve URLs by the URL Standard: through a shortcut where that is provably the same, else ada-url.

Nearly every real URL is a piece of its base followed by bytes that the parser would leave alone.
The shortcut proves that in one pass, and gives up at the first doubt.
"""

import ada_url

from linksift.limits import Limits
from linksift.native import search
from linksift.native.classes import CONTROLS_AND_SPACE, DIGITS, LETTERS, LOWER_CASE, all_but, class_table

_PADDING = CONTROLS_AND_SPACE.decode()
_VISIBLE = bytes(range(0x21, 0x7F))

# The bytes that the parser copies as they are in each part of a URL.
SCHEME, HOST, PATH, QUERY, FRAGMENT, IN_LABEL, IN_SEGMENT, PADDING = 1, 2, 4, 8, 16, 32, 64, 128
_CLASSES = class_table(
    {
        SCHEME: LOWER_CASE + DIGITS + b"+-.",
        HOST: LOWER_CASE + DIGITS + b"-_.",
        IN_LABEL: LETTERS + DIGITS + b"-_",
        IN_SEGMENT: all_but(b"/"),
        PADDING: CONTROLS_AND_SPACE,
        PATH: _VISIBLE.translate(None, b'"#<>?\\^`{}'),
        QUERY: _VISIBLE.translate(None, b"\"#'<>"),
        FRAGMENT: _VISIBLE.translate(None, b'"<>`'),
    }
)
# Control characters stay, so that the shortcut refuses them: the parser drops some.
_ESCAPED = [b"%%%02X" % byte if byte >= ord(" ") else bytes([byte]) for byte in range(256)]
_OPAQUE_SCHEMES = search.name_table(dict.fromkeys(("about", "data", "javascript", "mailto", "sms", "tel"), 1))


def trim(value: str) -> str:
    """Strip what the URL parser would strip from the ends of `value`."""
    return value.strip(_PADDING)


def parse_url(value: str, base: str | None = None) -> str | None:
    """Return `value` as the URL Standard writes it, or None if it is invalid or lacks a base."""
    return (_NO_BASE if base is None else Resolver(_NO_BASE.resolve(base))).resolve(value)


class Resolver:
    """Resolves URLs against one base, which is a parsed URL or None.

    Give `limits` where a document chose the base: a long one, repeated in every link, is a way to unpack.
    """

    def __init__(self, base: str | None, limits: Limits | None = None) -> None:
        self.base = base
        self._limits = limits
        self._uses_left = int(min(limits.unpacked_size / len(base), 2**31 - 1)) if limits and base else 0
        self._is_web = base is not None and base.startswith(("https://", "http://"))
        address = base.encode() if base is not None and self._is_web else b""
        colon = search.find(address, 0, len(address), ord(":"))
        path = search.find(address, colon + 3, len(address), ord("/"))
        fragment = search.find(address, path, len(address), ord("#"))
        query = search.find(address, path, fragment, ord("?"))
        self._scheme = search.cut(address, 0, colon + 1)
        self._origin = search.cut(address, 0, path)
        self._root = search.cut(address, 0, path + 1)
        self._folder = search.cut(address, 0, search.skip_back(address, 0, query, _CLASSES, IN_SEGMENT))
        self._before_query = search.cut(address, 0, query)
        self._before_fragment = search.cut(address, 0, fragment)

    def resolve(self, value: str) -> str | None:
        """Return the absolute URL for `value`, or None."""
        data = value.encode("utf-8", "surrogatepass")
        return self.resolve_span(data, 0, len(data))

    def resolve_span(self, data: bytes, start: int, end: int) -> str | None:
        """Return the absolute URL for the UTF-8 in `data[start:end]`, or None."""
        if self._limits is not None:
            self._uses_left -= 1
            if self._uses_left < 0:
                raise self._limits.exceeded("unpacked_size")
        url = self.shortcut(data, start, end)
        if url is not None:
            return url
        if self.base is None and search.find(data, start, end, ord(":")) == end:
            return None
        simpler = _simplified(data, start, end)
        url = self.shortcut(simpler, 0, len(simpler))
        if url is not None:
            return url
        value = search.decode(data, start, end)
        try:
            return ada_url.normalize_url(value) if self.base is None else ada_url.join_url(self.base, value)
        except ValueError:
            return None

    def shortcut(self, data: bytes, start: int, end: int) -> str | None:
        """Return the URL if it is plain to see, else None."""
        first = search.byte_at(data, start, end)
        if first == ord("h"):
            if self._is_web and search.starts_exactly(data, start, end, self._root):
                is_plain = _is_plain_path(data, start + len(self._origin), end)
                return search.join_ascii(b"", data, start, end) if is_plain else None
            host = _after_web_scheme(data, start, end)
            if host:
                return _with_host(b"", data, start, host, end)
        if first == ord("/") and self._is_web:
            if search.byte_at(data, start + 1, end) == ord("/"):
                return _with_host(self._scheme, data, start, start + 2, end)
            return search.join_ascii(self._origin, data, start, end) if _is_plain_path(data, start, end) else None
        if first == ord("#") or first == ord("?"):
            if not self._is_web or not _is_plain_tail(data, start, end):
                return None
            return search.join_ascii(
                self._before_fragment if first == ord("#") else self._before_query, data, start, end
            )
        colon = search.find4(data, start, end, ord(":"), ord("/"), ord("?"), ord("#"))
        if search.byte_at(data, colon, end) == ord(":"):
            return _opaque(data, start, colon, end)
        return self._in_folder(data, start, end) if self._is_web and start < end else None

    def _in_folder(self, data: bytes, start: int, end: int) -> str | None:
        folder = self._folder
        if search.starts_with(data, start, end, b"./"):
            start += 2
        while search.starts_with(data, start, end, b"../") and len(folder) > len(self._root):
            folder = search.cut(folder, 0, search.skip_back(folder, 0, len(folder) - 1, _CLASSES, IN_SEGMENT))
            start += 3
        if _may_be_dots(data, start, end) or not _is_plain_path(data, start, end):
            return None
        return search.join_ascii(folder, data, start, end)


_NO_BASE = Resolver(None)


def _simplified(data: bytes, start: int, end: int) -> bytes:
    """Make the parser's commonest changes: trim, drop `folder/../`, and escape spaces and non-ASCII bytes.

    The last two would be wrong in a host, but there the shortcut refuses the `%`, and no host is dropped.
    """
    start = search.skip(data, start, end, _CLASSES, PADDING)
    end = search.skip_back(data, start, end, _CLASSES, PADDING)
    value = search.cut(data, start, end)
    if search.find(data, start, end, ord(":")) < end and not _after_web_scheme(data, start, end):
        return value
    return _without_detour(_escaped(value))


def _escaped(value: bytes) -> bytes:
    if search.find_outside(value, 0, len(value), ord("!"), ord("~"), 0, 0, 0, 0, 0, 0) == len(value):
        return value
    if not search.is_utf8(value):
        value = search.decode(value, 0, len(value)).encode()
    escaped = bytearray()
    start = 0
    while start < len(value):
        at = search.find_outside(value, start, len(value), ord("!"), ord("~"), 0, 0, 0, 0, 0, 0)
        search.append(escaped, value, start, at)
        if at < len(value):
            escaped += _ESCAPED[value[at]]
        start = at + 1
    return bytes(escaped)


def _without_detour(value: bytes) -> bytes:
    path_end = _skip_plain(value, 0, len(value), PATH)
    dots = search.find_pair(value, 0, path_end, ord("/"), ord("."), ord("."))
    if not search.starts_exactly(value, dots, path_end, b"/../"):
        return value
    slash = search.skip_back(value, 0, dots, _CLASSES, IN_LABEL) - 1
    if (
        not 0 < slash < dots - 1
        or value[slash] != ord("/")
        or value[slash - 1] == ord("/")
        or value[slash - 1] == ord(":")
    ):
        return value
    return search.cut(value, 0, slash) + search.cut(value, dots + 3, len(value))


def _after_web_scheme(data: bytes, start: int, end: int) -> int:
    """Return where the host begins after a lower-case `http://` or `https://`, else 0."""
    if search.starts_exactly(data, start, end, b"https://"):
        return start + 8
    return start + 7 if search.starts_exactly(data, start, end, b"http://") else 0


def _with_host(prefix: bytes, data: bytes, start: int, host: int, end: int) -> str | None:
    path = search.skip(data, host, end, _CLASSES, HOST)
    if not _is_plain_domain(data, host, path):
        return None
    if path == end:
        return search.join_ascii(prefix, data, start, end) + "/"
    if search.byte_at(data, path, end) == ord("/") and _is_plain_path(data, path, end):
        return search.join_ascii(prefix, data, start, end)
    return None


def _is_plain_domain(data: bytes, start: int, end: int) -> bool:
    """A last label that begins with a digit may make an IP address, and `xn--` needs checking."""
    last_label = search.skip_back(data, start, end, _CLASSES, IN_LABEL)
    if not ord("a") <= search.byte_at(data, last_label, end) <= ord("z"):
        return False
    return search.find_pair(data, start, end, ord("-"), ord("-"), ord("-")) == end


def _is_plain_path(data: bytes, start: int, end: int) -> bool:
    """Tell whether a path, with its query and fragment, needs no escaping and has no dot segment."""
    path_end = _skip_plain(data, start, end, PATH)
    slash = search.find_pair(data, start, path_end, ord("/"), ord("."), ord("%"))
    while slash < path_end:
        if _may_be_dots(data, slash + 1, path_end):
            return False
        slash = search.find_pair(data, slash + 1, path_end, ord("/"), ord("."), ord("%"))
    return _is_plain_tail(data, path_end, end)


def _skip_plain(data: bytes, at: int, end: int, part: int) -> int:
    """Pass over the bytes that are plain in the path or the query, at speed over the usual ones."""
    own = ord("?") if part == PATH else ord("'")
    while True:
        at = search.find_outside(
            data, at, end, ord("$"), ord("z"), ord("<"), ord(">"), ord("\\"), ord("^"), ord("`"), own
        )
        if at == end or not _CLASSES[data[at]] & part:
            return at
        at += 1


def _may_be_dots(data: bytes, segment: int, end: int) -> bool:
    if search.byte_at(data, segment, end) == ord("."):
        return search.skip(data, segment + 1, min(segment + 2, end), _CLASSES, IN_LABEL) == segment + 1
    return search.starts_with(data, segment, end, b"%2e")


def _is_plain_tail(data: bytes, at: int, end: int) -> bool:
    if search.byte_at(data, at, end) == ord("?"):
        at = _skip_plain(data, at + 1, end, QUERY)
    if search.byte_at(data, at, end) == ord("#"):
        at = search.skip(data, at, end, _CLASSES, FRAGMENT)
    return at == end


def _opaque(data: bytes, start: int, colon: int, end: int) -> str | None:
    if search.skip(data, start, colon, _CLASSES, SCHEME) != colon or search.byte_at(data, colon + 1, end) == ord("/"):
        return None
    if not search.look_up(data, start, colon, _OPAQUE_SCHEMES):
        return None
    path_end = search.find_outside(data, colon, end, ord(" "), ord("~"), ord("#"), ord("?"), 0, 0, 0, 0)
    if search.byte_at(data, path_end - 1, end) == ord(" ") or not _is_plain_tail(data, path_end, end):
        return None
    return search.join_ascii(b"", data, start, end)
