"""Build small zip files and Office packages."""

import io
import posixpath
import zipfile
from xml.sax.saxutils import quoteattr

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = " ".join(
    f'xmlns:{prefix}="http://schemas.openxmlformats.org/{prefix}"' for prefix in ("w", "a", "p", "r", "mc", "v", "wp")
)


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def patched(data, name, offset, value):
    """Overwrite a field of a member's entry in the zip directory."""
    entry = data.rindex(name.encode()) - 46
    return data[: entry + offset] + value + data[entry + offset + len(value) :]


def locked(data, name):
    return patched(data, name, 8, b"\1\0")


def related(part, **relationships):
    """The member that relates `part` to others: `r1=("header", "header1.xml")`. A target with a colon is outside."""
    rows = "".join(
        f'<Relationship Id="{key}" Type="{RELATIONSHIPS}/{type}" Target={quoteattr(target)}'
        + (' TargetMode="External"/>' if ":" in target else "/>")
        for key, (type, target) in relationships.items()
    )
    folder, name = posixpath.split(part)
    return {posixpath.join(folder, "_rels", f"{name}.rels"): f"<Relationships>{rows}</Relationships>"}


def package(main, members):
    own = related("", r1=("officeDocument", main), r2=("core-properties", "docProps/core.xml"))
    core = "<cp:coreProperties><dc:title>Tea</dc:title><dc:creator>Ann</dc:creator></cp:coreProperties>"
    return zipped({"[Content_Types].xml": "<Types/>", "docProps/core.xml": core, **own, **members})


def docx(body, members=(), **relationships):
    main = "word/document.xml"
    document = f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>"
    return package(main, {main: document, **related(main, **relationships), **dict(members)})


def run(*texts):
    return "".join(f"<w:r><w:t>{text}</w:t></w:r>" for text in texts)


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def seen(links):
    return [(link.url, link.text, link.part) for link in links]
