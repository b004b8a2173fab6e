"""What an audit says about a link."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from linksift.model import Link

NO_GUARANTEE = "An audit shows where links go. It is no guarantee that they are safe."


class Code(StrEnum):
    """The kind of a finding."""

    BLOCKED = "blocked"
    TEXT_MISMATCH = "text-mismatch"
    LOOKALIKE = "lookalike"
    MIXED_SCRIPT = "mixed-script"
    USERINFO = "userinfo"
    IP_HOST = "ip-host"
    AUTO_REDIRECT = "auto-redirect"
    PASSWORD_FORM = "password-form"
    NETWORK_SHARE = "network-share"
    DISGUISED_FILE = "disguised-file"
    QR_CODE = "qr-code"
    SCRIPT_SCHEME = "script-scheme"
    SHORTENER = "shortener"
    EMBEDDED_URL = "embedded-url"
    WRAPPED = "wrapped"


class Severity(StrEnum):
    """A warning needs a look. A note is worth knowing, and common in honest documents."""

    WARNING = "warning"
    NOTE = "note"


class Verdict(NamedTuple):
    """What a rule says."""

    severity: Severity
    message: str


@dataclass(frozen=True, kw_only=True, slots=True)
class Finding:
    """One thing to know about one link."""

    code: Code
    severity: Severity
    message: str
    """One plain sentence whose subject is the link: `shows bank.example.com but goes to elsewhere.example`."""
    destination: str
    """The URL that was judged: the link's own, unwrapped."""
    link: Link

    def as_dict(self) -> dict[str, Any]:
        """Return every field by name, ready for JSON."""
        return {
            "code": self.code.value,
            "severity": self.severity.value,
            "message": self.message,
            "destination": self.destination,
            "link": self.link.as_dict(),
        }


def warnings_first(findings: Iterable[Finding]) -> list[Finding]:
    """Return the warnings and then the notes, each in their order."""
    return sorted(findings, key=lambda finding: finding.severity is Severity.NOTE)
