"""One message: its headers, its parts and their encodings."""

import linksift
from fuzz import twin
from fuzz.invariants import outcome
from tests.formats.mail.building import attachment, multipart

INPUTS = ("mime",)
PACKAGES = ("linksift.formats.mail",)


def check(case):
    options = {"format": "mail", **case.options}
    alone = twin.agreed(lambda library: outcome(library, case.data, **options))
    if "error" in alone or alone["problems"] or not case.data.startswith((b"From:", b"Content-Type:")):
        return
    forwarded = multipart(attachment("forwarded.eml", case.data, "message/rfc822"))
    inside = outcome(linksift, forwarded, **options)
    missing = _urls(alone) - _urls(inside)
    assert not missing or inside["problems"], ("a forwarded message lost links in silence", missing)


def _urls(found):
    return {link["raw"] for link in found["links"]}
