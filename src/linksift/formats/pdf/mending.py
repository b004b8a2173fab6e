"""Put the pieces of a printed address together, as it was typed."""

import re
import unicodedata
from functools import cached_property

from linksift.formats.pdf.annotations import Position
from linksift.formats.pdf.wrapping import Printed

# TeX's fonts hold their ligatures at control codes, which come through where the PDF does not name them.
_LIGATURES = {
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
}
_WORDS = re.compile(r"[a-z]+(?:-[a-z]+)*")
_HYPHENATED_END = re.compile(r"([a-zA-Z]{2,})-$")
_LETTERS = re.compile(r"[a-z]{2,}")
_SUFFIX = re.compile(r"(?:[a-z]?[ts]ions?|tional|ments?|ings?|i?ty|i?ties|tures?|ences?|ances?|ers?|cal|ples?|gy)")


class Vocabulary:
    """The words of a document, which tell a hyphen that was typed from one that was added at a break."""

    def __init__(self, texts: list[str]) -> None:
        self._texts = texts

    @cached_property
    def _words(self) -> set[str]:
        # A word beside a break would vouch for itself.
        unbroken = (re.sub(r"\b[a-z]*+(?:\ufffe|-\s+)[a-z]*", " ", text.lower()) for text in self._texts)
        return {word for text in unbroken for run in _WORDS.findall(text) for word in run.split("-")}

    def is_one_word(self, head: str, tail: str) -> bool:
        """Tell whether the hyphen that ends `head` only splits a word that `tail` finishes."""
        start, end = _HYPHENATED_END.search(head[-40:]), _LETTERS.match(tail)
        if not start or not end:
            return False
        first, second = start[1].lower(), end[0]
        if first + second in ("http", "https") or _SUFFIX.fullmatch(second):
            return True
        return first + second in self._words and not (first in self._words and second in self._words)


def mend(printed: Printed, vocabulary: Vocabulary) -> tuple[str, list[Position]]:
    """Return the text of an address, and where each of its characters is printed."""
    texts = [piece.text for piece in printed]
    characters: list[str] = []
    positions: list[Position] = []
    for piece, following in zip(printed, [*texts[1:], ""], strict=True):
        added_hyphen = vocabulary.is_one_word(piece.text, following)
        for index, character in enumerate(piece.text[:-1] if added_hyphen else piece.text, piece.start):
            letters = _LIGATURES.get(character, character)
            characters += letters
            positions += [(piece.page, index)] * len(letters)
    return "".join(characters), positions
