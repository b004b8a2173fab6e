"""What the letters on both sides of a break say about it. `head` is the address so far, `tail` the next word."""

import re

from linksift.formats.text.continuation import FILE_EXTENSIONS, SMALL_WORDS
from linksift.formats.text.tlds import is_private, is_tld

_EXTENSIONS = FILE_EXTENSIONS - {"c", "h", "go", "log"}
_COMMON_DOMAINS = "com|org|net|edu|gov|int|mil|info|io|ai|dev|co|ac|uk|de|fr|eu|ch|nl|jp|cn|au|ca|br|ru|se|es|it|us"
_PUNCTUATION = ".,;:!?)]}>\"'”’»"

# Words that go on with a sentence or a reference, and are unlikely as the end of an address.
_PROSE = SMALL_WORDS | frozenset(
    """above accessed again along although available being below between both cited consulted did directly during each
    either et etc every except further however including isbn issn itself last later most must nor often online
    pp provides respectively retrieved shall some such therefore through thus together too viewed visited vol van von
    well whereas whether whose within yet am auf das dem den der des die für im ist mit oder und zu avec dans du est la
    le les ou par pour qui sur con del el em para por que""".split()  # noqa: SIM905
)
_AFTER_ADDRESS = frozenset({"and", "or", "for", "is", "are", "was", "has", "which", "where", "under"})

SEED = re.compile(rf"://|\w@|\bwww\.|\b(?:https?|ftp|doi|mailto):|\w\.(?:[a-z]{{2,6}}/|(?:{_COMMON_DOMAINS})\b)", re.I)
"""What marks a word as an address or the start of one."""

_OPEN_SCHEME = re.compile(r"(?:\b(?:https?|ftp|mailto):/{0,2}|://|\bwww\.?|\w@|\bdoi\.org/(?:10\.\d*/?)?)$", re.I)
_OPENING = re.compile(r"\W*(?:(?:https?|ftp)://|www\.)")
_OPEN_END = re.compile(r"(?:[-_=&~+%#]|%[0-9A-F])$")
_HOST_SO_FAR = re.compile(r"(?:://|@|\b(?=www\.))([\w.-]+)$")
_NEW_ADDRESS = re.compile(r"\W*(?:[a-z]+://|www\.|(?:https?|ftp|mailto|doi|arxiv|url|e-?mail|isbn|issn):)", re.I)
_NEW_HOST = re.compile(rf"[\w.+-]+@\w|[\w.-]+\.(?:{_COMMON_DOMAINS})(?:/|\W*$)")
_HOLDS_ADDRESS = re.compile(r"(?:=|/web/\d+\w*/)$")
_ADDRESS_LIKE = re.compile(
    rf"""^[./?\#&=_~%-]\w | \w[/=_?&\#]\w | \w/$ | ^/$ | %[0-9A-F]{{2}}  # Separators and escapes.
       | \w\w\.[a-z0-9]\w | \d\.\d+\.\d | \w-\w+-\w+-\w  # Dotted names and slugs.
       | [a-zA-Z]\d+[a-zA-Z] | \d[a-zA-Z]+\d | \d{{5}} | [a-z]{{3}}\d  # Identifiers.
       | (?:^|\.)(?:{"|".join(sorted(_EXTENSIONS))})$""",
    re.VERBOSE,
)
_PROSE_LIKE = re.compile(r"(?:and/or|s?he/s?he|his/her|w/o|n/a|\d\d?[/.]\d\d?[/.]\d{2,4}|\d{4}[-/]\d\d[-/]\d\d)$", re.I)
_LABEL = re.compile(r"\[.*|\(.*|\d{1,3}[.)]|\d{1,2}(?:\.\d{1,2})+\.?|[a-z]\)|\W")
_YEAR = re.compile(r"(?:19|20)\d\d[a-z]?")
_BRACKETS = {")": "(", "]": "[", ">": "<", "}": "{"}


def bare(word: str) -> str:
    """Return a word without the punctuation that follows it."""
    return word.rstrip(_PUNCTUATION)


def is_closed(head: str) -> bool:
    """Tell whether punctuation has ended the address."""
    ending = head.rstrip(".,;:")[-1:]
    if ending in _BRACKETS:
        seed = SEED.search(head)
        inside = head[seed.start() if seed else 0 :]
        return inside.count(ending) > inside.count(_BRACKETS[ending])
    return ending in ('"', "”", "’", "»", "!")


def is_foreign(word: str) -> bool:
    """Tell whether a word has a character that belongs to program code, and to no printed address."""
    return bool(re.search(r'[\\{<"].|^[%}]\W', bare(word)))


def stops_after_host(head: str, tail: str) -> bool:
    """Tell whether the address has come to the end of its host, and the tail begins no path or port."""
    return bool(_HOST_SO_FAR.search(head)) and "/" not in head.replace("//", "") and tail[0] not in "/:?"


def is_unfinished(head: str) -> bool:
    """Tell whether the address cannot end here: it stops within its scheme or its host."""
    if _OPEN_SCHEME.search(head):
        return True
    host = _HOST_SO_FAR.search(head)
    return bool(host and head[-1] in ".-" and not _is_host(host[1].rstrip(".")))


def stops_oddly(head: str) -> bool:
    """Tell whether the address ends with a character that few addresses end with."""
    return bool(_OPEN_END.search(head))


def completes_host(head: str, tail: str) -> bool:
    """Tell whether the break is inside the host, and the tail brings that to a proper end."""
    host, rest = _HOST_SO_FAR.search(head), re.match(r"[a-z0-9.-]+(?=[/:]|$)", bare(tail))
    if not host or not rest or not _is_host(host[1] + rest[0]):
        return False
    return not _is_host(host[1].rstrip(".")) or bool(re.fullmatch(rf"(?:.*\.)?(?:{_COMMON_DOMAINS})", rest[0]))


def _is_host(name: str) -> bool:
    owner, _, tld = name.lower().removeprefix("www.").rpartition(".")
    return bool(owner) and (is_tld(tld.encode()) or is_private(tld.encode()))


def begins_anew(head: str, tail: str) -> bool:
    """Tell whether the tail is an address of its own."""
    if _HOLDS_ADDRESS.search(head) or _OPEN_SCHEME.search(head):
        return "://" in tail and not _HOLDS_ADDRESS.search(head)
    if _NEW_ADDRESS.match(tail) or re.match(r"\w+://", tail):
        return True
    return bool(_NEW_HOST.match(tail)) and not stops_oddly(head) and not completes_host(head, tail)


def is_label(tail: str) -> bool:
    """Tell whether the word can be a bullet, the number of a reference or section, or the start of an aside."""
    return bool(_LABEL.fullmatch(tail)) and tail != "/"


def ends_with_file(head: str) -> bool:
    """Tell whether the address ends with the name of a file."""
    stem, _, extension = head.rstrip(".").rpartition(".")
    return extension.lower() in _EXTENSIONS and "/" in stem.replace("//", "")


def completes_word(head: str, tail: str, text: str) -> bool:
    """Tell whether the two make a file's extension, a long number, or a word that the `text` has elsewhere."""
    start, end = re.search(r"(?:[A-Z]?[a-z]+|\d+)$", head[-30:]), re.match(r"[a-z]+|\d+", tail)
    if not start or not end or start[0].isdigit() != end[0].isdigit():
        return False
    if start[0].isdigit():
        return not is_year(tail) and bare(tail) != tail
    return ends_with_file(head + end[0]) or (start[0] + end[0]).lower() in text.lower()


def is_address_like(tail: str) -> bool:
    """Tell whether a word is spelled as only a piece of an address would be."""
    return bool(_ADDRESS_LIKE.search(bare(tail))) and not _PROSE_LIKE.match(bare(tail))


def is_long_path(tail: str) -> bool:
    """Tell whether a word has several separators, as the rest of a path has, and does not begin a path of its own."""
    return bool(re.match(r"[a-z0-9][^\s/_=-]*+(?:[/_=-][^\s/_=-]++){2}", bare(tail))) and not is_prose(tail)


def is_prose(tail: str) -> bool:
    """Tell whether a word is one of those with which sentences and references go on."""
    word = bare(tail)
    return word.lower() in _PROSE or bool(_PROSE_LIKE.match(word) or re.fullmatch(r"(?:\w\.)+\w", word))


def is_year(tail: str) -> bool:
    """Tell whether a word is a year, as in a reference."""
    return bool(_YEAR.fullmatch(bare(tail)))


def closes_bracket(head: str, tail: str) -> bool:
    """Tell whether the tail closes a bracket that was opened right before the address."""
    return head[0] == _BRACKETS.get(tail.rstrip(".,;:")[-1:]) and not is_closed(head)


def leads_into(head: str, address: str, *, set_apart: bool) -> bool:
    """Tell whether the last word of a line is the start of the address on the next.

    It is `set_apart` if it has the address's font and the word before it has another.
    """
    if _OPENING.match(head.removesuffix("-") + address) and not _OPENING.match(address):
        return True
    if _NEW_ADDRESS.match(address) or not re.search(r"\w[-._+]?$", head):
        return False
    if head[-1] in "-_+" or address[0] in "@.":
        return True
    return head[-1] == "." and (set_apart or bool(re.match(rf"(?:{_COMMON_DOMAINS})/", address)))


def resumes_sentence(word: str, *, after: str) -> bool:
    """Tell whether `word` goes on with the sentence as it would right after an address, and `after` is no verb."""
    return word in _AFTER_ADDRESS and not after.endswith(("ed", "ing", "ly"))
