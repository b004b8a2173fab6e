"""Which addresses may end a session."""

import re

from linksift.net.targets import Target

_LEAVE = r"(?:(?:log|sign)[-_]?o(?:ut|ff)|end[-_]?session)"
_LOG_OUT = re.compile(
    rf"(?i)^[^?]*/(?:\w+[-_])?{_LEAVE}(?:\.(?:php|aspx?|jsp|do|cgi))?/?(?:[?;]|$)"
    rf"|[?&](?:(?:action|do|mode|op|act|cmd|task)=(?:\w+\.)?|title=\w+(?::|%3A)User)?{_LEAVE}(?:[=&]|$)"
)
_MANUAL = r"(?:docs?|documentation|guides?|manuals?|reference|tutorials?)"
_IN_MANUAL = re.compile(rf"(?i)https?://(?:docs\.|[^/]*(?:/[\w.-]+)*/{_MANUAL}/)[\w./:-]*")


def is_log_out(target: Target) -> bool:
    """Tell whether asking for an address may end the session. A page of a manual, `logout.html`, does not."""
    return bool(_LOG_OUT.search(target.url[len(target.origin) :]))


def is_in_manual(target: Target) -> bool:
    """Tell whether an address is a plain path, with no query to hold a session, in a manual's folder or on its host."""
    return bool(_IN_MANUAL.fullmatch(target.url))
