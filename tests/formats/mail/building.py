"""Small messages, Outlook files and winmail.dat, written by hand."""

import base64
import struct

import linksift

END, FREE, TABLE_SECTOR = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def found(data, **options):
    return [(link.url, link.part) for link in linksift.extract(data, **{"format": "mail", **options})]


def entity(content_type, body, *headers):
    head = "\r\n".join([f"Content-Type: {content_type}", *headers, "", ""]).encode()
    return head + (body.encode() if isinstance(body, str) else body)


def attachment(name, data, content_type="application/octet-stream"):
    disposition = f'Content-Disposition: attachment; filename="{name}"'
    return entity(content_type, base64.encodebytes(data), disposition, "Content-Transfer-Encoding: base64")


def multipart(*parts, subtype="mixed", headers=()):
    boundary = b"b%d" % sum(map(len, parts))
    body = b"".join(b"--%b\r\n%b\r\n" % (boundary, part) for part in parts) + b"--%b--\r\n" % boundary
    return entity(f'multipart/{subtype}; boundary="{boundary.decode()}"', body, *headers)


def compound_file(root):
    """An OLE file from a dict, in which bytes are a stream and a dict is a storage. Streams are under 4 KiB."""
    entries, small, small_table = [], bytearray(), []

    def chain(table, count):
        start = len(table) if count else END
        table += [*range(len(table) + 1, len(table) + count), END][:count]
        return start

    def add(name, value):
        entry = {"name": name, "type": 2, "right": FREE, "child": FREE, "start": 0, "size": 0}
        number = len(entries)
        entries.append(entry)
        if isinstance(value, bytes):
            entry.update(start=chain(small_table, -(-len(value) // 64)), size=len(value))
            small.extend(value + bytes(-len(value) % 64))
            return number
        entry["type"] = 1 if number else 5
        for child in [add(*item) for item in value.items()]:
            entries[child]["right"], entry["child"] = entry["child"], child
        return number

    def place(data):
        sectors.extend(data + bytes(-len(data) % 512))
        return chain(table, -(-len(data) // 512))

    def numbers(values):
        return struct.pack("<128I", *values, *[FREE] * (128 - len(values)))

    add("Root Entry", root)
    table, sectors = [TABLE_SECTOR], bytearray()
    directory_start = 2
    small_table_start = place(numbers(small_table))
    entries[0].update(start=directory_start + -(-len(entries) // 4), size=len(small))
    place(b"".join(map(directory_entry, entries)))
    place(bytes(small))
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x2I4x5I", 0x3E, 3, 0xFFFE, 9, 6, 1, directory_start, 4096, small_table_start, 1, END, 0
    )
    return header + numbers([0])[:436] + numbers(table) + bytes(sectors)


def directory_entry(entry):
    name = entry["name"].encode("utf-16le")
    links = (FREE, entry["right"], entry["child"])
    return struct.pack("<64sHBB3I36xIQ", name, len(name) + 2, entry["type"], 1, *links, entry["start"], entry["size"])


def storage(values, *attachments, fixed=bytes(32)):
    """An Outlook message or attachment from properties by number: text, bytes, or a dict for a message."""
    streams = {"__properties_version1.0": fixed}
    for number, value in values.items():
        value_type = {str: "001F", bytes: "0102", dict: "000D"}[type(value)]
        streams[f"__substg1.0_{number:04X}{value_type}"] = value.encode("utf-16le") if type(value) is str else value
    return streams | {f"__attach_version1.0_#{number:08X}": each for number, each in enumerate(attachments)}


def compressed_rtf(rtf):
    """Compress with literals alone."""
    body = b"".join(b"\0" + rtf[at : at + 8] for at in range(0, len(rtf), 8))
    return struct.pack("<II4sI", len(body) + 12, len(rtf), b"LZFu", 0) + body


def winmail(*attributes):
    """TNEF from (level, attribute, data)."""
    records = (struct.pack("<BII", level, name, len(data)) + data + bytes(2) for level, name, data in attributes)
    return b"\x78\x9f\x3e\x22\0\0" + b"".join(records)
