"""Outlook's .msg (MS-OXMSG), and the other files that share its container, the OLE compound file."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from linksift.errors import FormatError, LinksiftError, UnsupportedFormatError
from linksift.formats.context import Content, ReadContext
from linksift.formats.mail import message, tnef
from linksift.formats.mail.mapi import BINARY, BYTE_STRING, INTEGER, OBJECT, STRING, Item, Property, read_item
from linksift.formats.office import ole_objects
from linksift.formats.registry import OLE_MAGIC, TNEF_MAGIC
from linksift.lazy import importing
from linksift.model import Document

# The stream that identifies each other kind of document. Names are in lower case, as olefile lists them.
_OTHER_DOCUMENTS = {
    "encryptedpackage": "this Office file is encrypted; save a copy without its password",
    "worddocument": "this is an old binary Word file (.doc), which is not read; save it as .docx",
    "workbook": "this is an old binary Excel file (.xls), which is not read; save it as .xlsx",
    "book": "this is an old binary Excel file (.xls), which is not read; save it as .xlsx",
    "powerpoint document": "this is an old binary PowerPoint file (.ppt), which is not read; save it as .pptx",
    "visiodocument": "this is an old binary Visio file (.vsd), which is not read; save it as PDF",
    **dict.fromkeys(("package", "\x01ole10native"), ole_objects.NOT_READ),
    "quill": "this is a Publisher file (.pub), which is not read; save it as PDF",
}
_DAMAGED = "the Outlook or old Office file is truncated or corrupt"
_FIXED_VALUES = "__properties_version1.0"
_FIXED_VALUE = struct.Struct("<HH4x8s")
_ATTACHMENT_PREFIX = "__attach_version1.0_"
# The bytes before the first fixed value.
_MESSAGE_HEADER, _EMBEDDED_HEADER, _ATTACHMENT_HEADER = 32, 24, 8


def _stream_name(number: int, value_type: int) -> str:
    return f"__substg1.0_{number:04x}{value_type:04x}"


_VALUE_STREAMS = {
    _stream_name(number, value_type): (number, value_type)
    for number in Property
    for value_type in (BYTE_STRING, STRING, BINARY)
}
_ATTACHED_OBJECT = _stream_name(Property.ATTACHED_DATA, OBJECT)


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of an Outlook message, or say what the file is instead."""
    data = context.binary(content)
    context = context.at(packed=True)
    context.info.in_message = True
    if data.startswith(TNEF_MAGIC):
        return read_item(tnef.parse(data, context), context)
    if not data.startswith(OLE_MAGIC):
        # Other mail programs save plain messages as .msg too.
        return message.read(data, context)
    return read_item(_CompoundFile(data, context).message(), context)


@contextmanager
def _expecting_damage() -> Iterator[None]:
    try:
        yield
    except LinksiftError:
        raise
    except Exception:  # On bad data olefile raises anything from OSError to RecursionError.
        raise FormatError(_DAMAGED) from None


class _CompoundFile:
    def __init__(self, data: bytes, context: ReadContext) -> None:
        with importing():
            import olefile

        self._context = context
        self._size = len(data)
        _check_header(data)
        with _expecting_damage():
            self._ole = olefile.OleFileIO(io.BytesIO(data))

    def message(self) -> Item:
        names = self._ole.root.kids_dict
        for name, refusal in _OTHER_DOCUMENTS.items():
            if name in names:
                raise FormatError(refusal)
        if _FIXED_VALUES in names or not names.keys().isdisjoint(_VALUE_STREAMS):
            return self._item(self._ole.root, [], _MESSAGE_HEADER)
        if self._ole.parsing_issues or not names:
            raise FormatError(_DAMAGED)
        raise UnsupportedFormatError("this OLE file is neither an Outlook message nor an Office document")

    def _item(self, storage: Any, path: list[str], header_size: int) -> Item:
        item = Item()
        if not path and any("DirEntry" in str(issue) for issue in self._ole.parsing_issues):
            item.problem = _DAMAGED
        for name, entry in sorted(storage.kids_dict.items()):
            try:
                self._take(item, entry, [*path, name], header_size)
            except FormatError as error:
                item.problem = error.cause
        return item

    def _take(self, item: Item, entry: Any, path: list[str], header_size: int) -> None:
        """Add to an item what one entry of its storage holds."""
        name = path[-1]
        limits = self._context.options.limits
        if name in _VALUE_STREAMS:
            item.store(*_VALUE_STREAMS[name], self._stream(entry, path))
        elif name == _FIXED_VALUES:
            _store_integers(item, self._stream(entry, path)[header_size:])
        elif name.startswith(_ATTACHMENT_PREFIX) and header_size != _ATTACHMENT_HEADER:
            if len(item.attachments) >= limits.parts:
                raise limits.exceeded("parts")
            item.attachments.append(self._item(entry, path, _ATTACHMENT_HEADER))
        elif name == _ATTACHED_OBJECT and _FIXED_VALUES in entry.kids_dict:
            if len(path) // 2 > limits.nesting:
                raise FormatError(limits.exceeded("nesting").cause)
            item.message = self._item(entry, path, _EMBEDDED_HEADER)
        elif name == _ATTACHED_OBJECT and not entry.clsid.startswith(ole_objects.CLASS_IDS_WITHOUT_LINKS):
            raise FormatError(ole_objects.NOT_READ)

    def _stream(self, entry: Any, path: list[str]) -> bytes:
        if entry.size > self._size:
            raise FormatError(_DAMAGED)
        self._context.spend(entry.size)  # Streams may overlap, so a small file can hold many large ones.
        with _expecting_damage():
            data: bytes = self._ole.openstream(path).read()
        if len(data) < entry.size:
            raise FormatError(_DAMAGED)
        return data


def _check_header(data: bytes) -> None:
    """Refuse sizes that the file cannot hold, since olefile would allocate them."""
    sector_shift, table_sectors = struct.unpack_from("<30xH12xI", data.ljust(48, b"\0"))
    if sector_shift not in (9, 12) or table_sectors << sector_shift > len(data):
        raise FormatError(_DAMAGED)


def _store_integers(item: Item, records: bytes) -> None:
    for value_type, number, value in _FIXED_VALUE.iter_unpack(records[: len(records) // 16 * 16]):
        if value_type == INTEGER:
            item.store(number, value_type, value)
