"""References by DOI or arXiv number, such as `doi:10.1000/182`, and the URLs that they stand for."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from linksift import lazy

# A DOI may hold nearly anything, so brackets count when they are paired, and punctuation when more follows:
# `10.1016/S0140-6736(20)30183-5`, `10.1002/(SICI)1097-4571(199806)49:8<693::AID-ASI4>3.0.CO;2-#`.
_DOI = rb"""
    10\.\d{4,9}(?:\.\d+)*+/
    (?: [A-Za-z0-9] | [-+/]++(?<!--) | (?<=-)\# | (?:[.:_]|\\_)++(?=[-\w]) | ;(?=\d)
      | \([-\w.:/]{1,40}+\) | (?:\[[-\w.:]{1,40}+\]|<[-\w.]{0,20}+:[-\w.:()]{1,40}+>)(?=\d) )++
"""
# The numbers since 2007, and the older ones with an archive's name: https://info.arxiv.org/help/arxiv_identifier.html
_ARXIV = rb"""
    (?: \d\d(?:0[1-9]|1[0-2])\.\d{4,5} | [a-z]{2,8}(?:-[a-z]{2,4})?(?:\.[A-Za-z-]{2,12})?/\d{7} ) (?:v\d+)? (?!\d)
"""
# Between a label and its number: a colon or a space, or the `=` of BibTeX and wiki templates.
_GAP = rb"""(?:\s|\xc2\xa0)? (?::|\xef\xbc\x9a|[ ]{0,20}=[ ]?[{"]?)? (?:\s|\xc2\xa0){0,3}"""
_REFERENCE = lazy.pattern(
    rb"(?<![A-Za-z0-9]) (?: (?i:doi) %b (?P<doi>%b) | (?i:arxiv) %b (?P<arxiv>%b) )" % (_GAP, _DOI, _GAP, _ARXIV),
    re.VERBOSE,
)
_SUBJECT_CLASS = lazy.pattern(r"\.[A-Za-z-]+(?=/)")


def find_identifiers(data: bytes) -> Iterator[tuple[int, int, str]]:
    """Yield the span and the URL of each reference. Its label is in the span only in the form `doi:10…`."""
    for found in _REFERENCE.finditer(data):
        label = "doi" if found["doi"] else "arxiv"
        start, number = found.start(label), found[label].decode()
        if data[found.start() + len(label) : start] == b":":
            start = found.start()
        if label == "doi":
            yield start, found.end(), "https://doi.org/" + quote(number.replace("\\", ""), safe="/:;()+")
        else:
            yield start, found.end(), "https://arxiv.org/abs/" + _SUBJECT_CLASS.sub("", number)
