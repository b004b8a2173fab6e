"""The exclusions in `.lycheeignore`, read as the link checker lychee reads them."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from linksift.checking.rust_regex import compile_rust
from linksift.errors import OptionError
from linksift.formats.encodings import as_text


def read_lycheeignore(path: str, warn: Callable[[str, str], None]) -> Callable[[str], bool]:
    """Return the test of whether the file excludes a URL. `warn` takes a message and its place.

    Raises:
        OptionError: The file cannot be read, or a line is no regular expression.
    """
    try:
        text = as_text(Path(path).read_bytes())
    except OSError as error:
        raise OptionError(f"the exclusions cannot be read: {error.strerror}", path) from None
    patterns = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            pattern = compile_rust(line)
        except OptionError as error:
            raise OptionError(f"cannot use the regular expression {line}: {error}", f"{path}:{number}") from None
        if re.search(r"^\s|\s$|\s#", line) and not re.search(r"\(\?[a-zA-Z]*x", line):
            warn("white space is part of the pattern here, as in lychee, and no URL has any", f"{path}:{number}")
        patterns.append(pattern)

    def excludes(url: str) -> bool:
        url = url if url.isascii() else re.sub(r"[^\0-\x7f]+", lambda run: quote(run[0], errors="replace"), url)
        return any(pattern.search(url) for pattern in patterns)

    return excludes
