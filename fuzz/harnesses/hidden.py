"""All that `audit` reads: scripts, styles and Outlook's comments in a page, invitations, shortcuts and tar."""

import io
import tarfile

from fuzz import twin

INPUTS = ("hidden", "scripts", "calendar", "shortcuts", "tar")
PACKAGES = ("linksift.auditing",)

_FORMATS = {"hidden": "html", "scripts": "html", "calendar": "calendar", "shortcuts": "shortcut", "tar": "tar"}


def check(case):
    kind = case.choose(INPUTS)
    data = b"<script>%b</script>" % case.data if kind == "scripts" else case.data
    data = _tar(data, case.number) if kind == "tar" else data
    options = {"format": _FORMATS[kind], **case.options}
    twin.agreed(lambda library: _audited(library, data, options))


def _audited(library, data, options):
    try:
        plain = library.parse(data, **options)
        document = library.parse(data, **options | {"include": [*options["include"], "hidden"]})
    except library.LinksiftError as error:
        return str(error)
    lost = {link.url for link in plain.links} - {link.url for link in document.links}
    assert not lost or document.problems, ("looking for hidden links lost others", lost)
    findings = library.audit(document.links, trusted=["example.com"], blocked=["b.org"])
    return [finding.as_dict() for finding in findings], document.problems


def _tar(data, number):
    """The first line names a member, and the rest is its content. The archive may be cut."""
    name, _, content = data.partition(b"\n")
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        member = tarfile.TarInfo(name.decode("utf-8", "surrogateescape"))
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()[: 16 * number or None]
