from email.message import EmailMessage

from linksift import audit, parse

HIDDEN = ["hidden", "qr"]


def mail(html="<p>Hello", **attachments):
    """A message. Each attachment is its bytes, or those and its type; `_` in its name stands for a dot."""
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.com", "Tea"
    message.set_content(html, subtype="html")
    for name, given in attachments.items():
        data, media_type = given if isinstance(given, tuple) else (given, "application/octet-stream")
        data = data.encode() if isinstance(data, str) else data
        message.add_attachment(data, *media_type.split("/"), filename=name.replace("_", "."))
    return bytes(message)


def warnings(data, **options):
    """The code and destination of each warning."""
    findings = audit(parse(data, include=HIDDEN), **options)
    return [(each.code, each.destination) for each in findings if each.severity == "warning"]


def problems(data):
    return parse(data, include=HIDDEN).problems
