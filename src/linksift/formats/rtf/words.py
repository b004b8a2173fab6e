"""What RTF's control words mean for the text."""

PARAGRAPH_ENDS = frozenset({"par", "sect", "row", "nestrow", "\n", "\r"})

CHARACTERS = {
    **dict.fromkeys(("line", "page", "column"), "\n"),
    **dict.fromkeys(("tab", "cell", "nestcell"), "\t"),
    # A note's mark and a picture have no text, but they do end an address.
    **dict.fromkeys(("emspace", "enspace", "qmspace", "chftn", "chatn", "objattph"), " "),
    "~": "\xa0",
    "_": "-",
    "bullet": "•",
    "emdash": "—",
    "endash": "–",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
}

STORIES = {
    **dict.fromkeys(("header", "headerl", "headerr", "headerf"), "header"),
    **dict.fromkeys(("footer", "footerl", "footerr", "footerf"), "footer"),
    **dict.fromkeys(("shptxt", "dptxbxtext"), "text box"),
    "footnote": "footnote",
    "annotation": "comment",
}
"""Groups whose text stands apart from the body, and what a person calls them."""

PROPERTIES = frozenset({"title", "subject", "author", "keywords", "company", "hlinkbase"})
"""Groups that hold one value about the document."""

SKIPPED = frozenset(
    {"colortbl", "stylesheet", "pict", "nonshppict", "shprslt", "nonesttables", "listtext", "pntext", "xe", "tc"}
)
"""Groups with nothing to read, or with a second copy for older programs. So is any unknown `{\\*\\word`."""

CONTAINERS = frozenset({"info", "shpinst", "do", "hl", "sp"})
"""Groups with no text of their own, around groups that may have some."""

CHARACTER_SETS = {"mac": 10000, "pc": 437, "pca": 850}
