"""The HTML Standard's tokenizer, over UTF-8, reporting spans and building nothing.

https://html.spec.whatwg.org/multipage/parsing.html#tokenization
"""

from linksift.formats.html.names import ATTRIBUTE_TABLE, ELEMENT, ELEMENT_TABLE, ELEMENTS, element_classes
from linksift.native import search
from linksift.native.classes import WHITESPACE, all_but, class_table

SPACE, TAG_NAME, ATTRIBUTE_NAME, UNQUOTED_VALUE, BETWEEN_ATTRIBUTES = 1, 2, 4, 8, 16
_CLASSES = class_table(
    {
        SPACE: WHITESPACE,
        TAG_NAME: all_but(WHITESPACE + b"/>"),
        ATTRIBUTE_NAME: all_but(WHITESPACE + b"/>="),
        UNQUOTED_VALUE: all_but(WHITESPACE + b">"),
        BETWEEN_ATTRIBUTES: WHITESPACE + b"/",
    }
)
_ELEMENT_TABLE = ELEMENT_TABLE
_HOLDS_TEXT = element_classes({1: "iframe noembed noframes plaintext script style textarea title xmp"})
SCRIPT, PLAINTEXT = ELEMENT["script"], ELEMENT["plaintext"]


class Attribute:
    """The number of an attribute's name, the span of its value, and the quote around that (or 0)."""

    __slots__ = ("end", "name", "quote", "start")

    name: int
    start: int
    end: int
    quote: int


class Tokenizer:
    """Walks over `data[start:end]` and calls the `on_` methods, which subclasses override.

    During `on_start_tag` and `on_end_tag` the fields describe the tag. Only attributes whose names
    are in `attribute_names` are kept, and of two with one name the first.
    """

    def __init__(self, data: bytes, start: int, end: int, attribute_names: bytes = ATTRIBUTE_TABLE) -> None:
        self.data = data
        self.start = start
        self.end = end
        self.wants_text = False
        self.allows_cdata = False
        self.blank_so_far = True
        self.element = 0
        self.tag_start = self.name_start = self.name_end = self.tag_end = 0
        self.self_closing = False
        self.attribute_count = 0
        self.attributes: list[Attribute] = []
        self._attribute_names = attribute_names

    def on_start_tag(self) -> bool:
        """Return whether an element such as `script` switches the tokenizer to text, as it does in HTML."""
        return True

    def on_end_tag(self) -> None:
        """An end tag has been read."""

    def on_text(self, start: int, end: int) -> None:
        """Text with character references stands between two tags. Called only if `wants_text`."""

    def on_cdata(self, start: int, end: int) -> None:
        """Text stands in a CDATA section."""

    def on_content(self, start: int, end: int) -> None:
        """The whole content of `element`, such as a script or a title, stands here."""

    def on_comment(self, start: int, end: int) -> None:
        """The inside of a `<!-- -->` comment stands here."""

    def run(self) -> None:
        """Tokenize to the end, or until `stop`."""
        data = self.data
        text_start = at = self.start
        while True:
            at = search.find(data, at, self.end, ord("<"))
            if at >= self.end:
                break
            if not self._opens_markup(data, at):
                at += 1
                continue
            if self.blank_so_far:
                self.blank_so_far = search.skip(data, text_start, at, _CLASSES, SPACE) == at
            if self.wants_text and text_start < at:
                self.on_text(text_start, at)
            text_start = at = self._markup(data, at)
        if self.wants_text and text_start < self.end:
            self.on_text(text_start, self.end)

    def stop(self) -> None:
        """Read no further."""
        self.end = 0

    def attribute(self, name: int) -> Attribute | None:
        """Return the current tag's attribute of that number."""
        for index in range(self.attribute_count):
            attribute = self.attributes[index]
            if attribute.name == name:
                return attribute
        return None

    def _opens_markup(self, data: bytes, at: int) -> bool:
        following = search.byte_at(data, at + 1, self.end)
        if following == ord("/"):
            return at + 2 < self.end
        return _is_letter(following) or following == ord("!") or following == ord("?")

    def _markup(self, data: bytes, at: int) -> int:
        """Read the tag, comment or declaration at `at`, and return where it ends."""
        end = self.end
        following = search.byte_at(data, at + 1, end)
        self.tag_start = at
        if _is_letter(following):
            return self._start_tag(data, at + 1)
        if following == ord("/") and _is_letter(search.byte_at(data, at + 2, end)):
            if not self._read_tag(data, at + 2):
                return end
            self.on_end_tag()
            return self.tag_end
        if search.starts_exactly(data, at, end, b"<!--"):
            return self._comment(data, at + 4)
        if self.allows_cdata and search.starts_exactly(data, at, end, b"<![CDATA["):
            return self._cdata(data, at + 9)
        return search.find(data, at, end, ord(">")) + 1  # A doctype or a bogus comment.

    def _start_tag(self, data: bytes, name_start: int) -> int:
        if not self._read_tag(data, name_start):
            return self.end
        if not self.on_start_tag() or not _HOLDS_TEXT[self.element]:
            return self.tag_end
        if self.element == SCRIPT:
            content_end = _script_end(data, self.tag_end, self.end)
        elif self.element == PLAINTEXT:
            content_end = self.end
        else:
            content_end = _raw_text_end(data, self.tag_end, self.end, b"</" + ELEMENTS[self.element].encode())
        self.on_content(self.tag_end, content_end)
        return content_end

    def _read_tag(self, data: bytes, name_start: int) -> bool:
        """Fill the fields. A tag that the input ends in is dropped: then return False."""
        end = self.end
        at = search.skip(data, name_start + 1, end, _CLASSES, TAG_NAME)
        self.name_start = name_start
        self.name_end = at
        self.element = search.look_up(data, name_start, at, _ELEMENT_TABLE)
        self.attribute_count = 0
        while True:
            gap = at
            at = search.skip(data, at, end, _CLASSES, BETWEEN_ATTRIBUTES)
            if at >= end:
                return False
            if search.byte_at(data, at, end) == ord(">"):
                self.self_closing = at > gap and search.byte_at(data, at - 1, end) == ord("/")
                self.tag_end = at + 1
                return True
            at = self._read_attribute(data, at, end)

    def _read_attribute(self, data: bytes, at: int, end: int) -> int:
        name_end = search.skip(data, at + 1, end, _CLASSES, ATTRIBUTE_NAME)
        name = search.look_up(data, at, name_end, self._attribute_names)
        quote = 0
        start = value_end = after = name_end
        equals = search.skip(data, name_end, end, _CLASSES, SPACE)
        if search.byte_at(data, equals, end) == ord("="):
            start = search.skip(data, equals + 1, end, _CLASSES, SPACE)
            first = search.byte_at(data, start, end)
            if first == ord('"') or first == ord("'"):
                quote = first
                start += 1
                value_end = search.find(data, start, end, quote)
                after = value_end + 1
            else:
                value_end = after = search.skip(data, start, end, _CLASSES, UNQUOTED_VALUE)
        if name:
            self._keep_attribute(name, start, value_end, quote)
        return after

    def _keep_attribute(self, name: int, start: int, end: int, quote: int) -> None:
        if self.attribute(name) is not None:
            return
        if self.attribute_count == len(self.attributes):
            self.attributes.append(Attribute.__new__(Attribute))
        attribute = self.attributes[self.attribute_count]
        attribute.name = name
        attribute.start = start
        attribute.end = end
        attribute.quote = quote
        self.attribute_count += 1

    def _comment(self, data: bytes, start: int) -> int:
        end = self.end
        close = search.find(data, start, end, ord(">"))
        while close < end:
            # The opener's dashes count for `-->`, which makes `<!-->` a whole comment, but not for `--!>`.
            if _follows_dashes(data, close):
                self.on_comment(start, max(start, close - 2))
                return close + 1
            if close - 3 >= start and search.starts_exactly(data, close - 3, end, b"--!"):
                self.on_comment(start, close - 3)
                return close + 1
            close = search.find(data, close + 1, end, ord(">"))
        self.on_comment(start, end)
        return end

    def _cdata(self, data: bytes, start: int) -> int:
        close = data.find(b"]]>", start, self.end)
        close = self.end if close < 0 else close
        self.on_cdata(start, close)
        return close + 3


def _is_letter(byte: int) -> bool:
    return ord("a") <= byte | 0x20 <= ord("z")


def _follows_dashes(data: bytes, at: int) -> bool:
    return search.byte_at(data, at - 1, at) == ord("-") and search.byte_at(data, at - 2, at) == ord("-")


def _is_tag(data: bytes, at: int, end: int, opening: bytes) -> bool:
    """Tell whether `opening`, such as `</script`, stands at `at` and is the whole name."""
    after = at + len(opening)
    if after >= end or not search.starts_with(data, at, end, opening):
        return False
    return search.skip(data, after, after + 1, _CLASSES, TAG_NAME) == after


def _raw_text_end(data: bytes, at: int, end: int, end_tag: bytes) -> int:
    at = search.find_pair(data, at, end, ord("<"), ord("/"), ord("/"))
    while at < end and not _is_tag(data, at, end, end_tag):
        at = search.find_pair(data, at + 2, end, ord("<"), ord("/"), ord("/"))
    return at


def _script_end(data: bytes, at: int, end: int) -> int:
    while True:
        at = search.find_pair(data, at, end, ord("<"), ord("/"), ord("!"))
        if at >= end or _is_tag(data, at, end, b"</script"):
            return at
        at = _escape_end(data, at + 4, end) if search.starts_exactly(data, at, end, b"<!--") else at + 2


def _escape_end(data: bytes, at: int, end: int) -> int:
    """After `<!--` in a script, a `<script>` hides the next `</script>`. Return where that stops."""
    double_escaped = False
    while True:
        at = search.find2(data, at, end, ord("<"), ord(">"))
        if at >= end or (search.byte_at(data, at, end) == ord(">") and _follows_dashes(data, at)):
            return at
        if _is_tag(data, at, end, b"</script"):
            if not double_escaped:
                return at
            double_escaped = False
        elif _is_tag(data, at, end, b"<script"):
            double_escaped = True
        at += 1
