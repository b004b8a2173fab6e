"""A link as a line of JSON or CSV. Each is what `tables` makes of `Link.as_dict`, at a fraction of the cost."""

from typing import Any

from linksift.model.link import Link
from linksift.output.json_text import json_line
from linksift.output.tables import csv_value
from linksift.urls.parts import origin_end

_MOST_ORIGINS = 8192


class LinkRows:
    """Call it with each link. What a link shares with the one before, or with others of its host, is encoded once."""

    def __init__(self, is_csv: bool) -> None:
        self._is_csv = is_csv
        self._shared_values: tuple[object, ...] = (None,) * 7
        self._shared = ""
        self._addresses: dict[str, str] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return LinkRows, (self._is_csv,)

    def __call__(self, link: Link) -> str:
        return self._row(link)

    def _row(self, link: Link) -> str:
        url, raw, text = link._url, link.raw, link.text
        url_cell = self._cell("url", url)
        raw_cell = url if url_cell is url and raw == url else self._cell("raw", raw)
        text_cell = raw_cell if text == raw else self._cell("text", text)
        absolute = "true" if link._absolute else "false"
        shared, position, address = self._shared_part(link), self._position(link), self._address(link)
        if self._is_csv:
            return f"{url_cell},{absolute},{raw_cell},{text_cell},{shared},{position},{address}"
        return (
            f'{{"url": "{url_cell}", "absolute": {absolute}, "raw": "{raw_cell}", "text": "{text_cell}", '
            f"{shared}, {position}, {address}}}"
        )

    def _cell(self, name: str, text: str) -> str:
        """Return a cell of CSV, or what stands between the quotes in JSON."""
        if self._is_csv:
            return text if _is_plain(text) and not (text and text[0] in " =+-@") else csv_value(name, text)
        return text if _is_plain(text) else json_line(text)[1:-1]

    def _encoded(self, values: dict[str, Any]) -> str:
        if self._is_csv:
            return ",".join([csv_value(name, value) for name, value in values.items()])
        return json_line(values)[1:-1]

    def _shared_part(self, link: Link) -> str:
        role, place = link._role, link._place
        values = (role.kind, role.element, role.attribute, link._rel or (), place.page, place.source, place.part)
        if values != self._shared_values:
            self._shared_values, self._shared = values, self._encoded_role(values)
        return self._shared

    def _encoded_role(self, values: tuple[Any, ...]) -> str:
        kind, element, attribute, rel, page, source, part = values
        kind, element, attribute = kind._value_, self._cell("", element), self._cell("", attribute)
        if self._is_csv:
            rel, page, source = self._cell("", " ".join(rel)), self._cell("", page or ""), self._cell("", source or "")
            return f"{kind},{element},{attribute},{rel},{page},{source},{self._cell('', part)}"
        page = "null" if page is None else f'"{self._cell("", page)}"'
        source = "null" if source is None else f'"{self._cell("", source)}"'
        return (
            f'"kind": "{kind}", "element": "{element}", "attribute": "{attribute}", "rel": {json_line(rel)}, '
            f'"page": {page}, "source": {source}, "part": "{self._cell("", part)}"'
        )

    def _position(self, link: Link) -> str:
        if link._place.packed:
            return self._encoded({"start": link.start, "end": link.end, "line": link.line, "column": link.column})
        text = link._place.text
        start, end = text.start(link._start), text.end(link._end)
        line, column = text.line(link._start), text.column(link._start)
        if self._is_csv:
            return f"{start},{end},{line},{column}"
        return f'"start": {start}, "end": {end}, "line": {line}, "column": {column}'

    def _address(self, link: Link) -> str:
        origin = link._url[: origin_end(link._url)] if link._absolute else ""
        is_shared = bool(origin) or not (link._absolute or link._url.startswith("//"))
        address = self._addresses.get(origin) if is_shared else None
        if address is None:
            address = self._encoded({"scheme": link.scheme, "host": link.host, "site": link.site})
            if len(self._addresses) >= _MOST_ORIGINS:
                self._addresses.clear()
            if is_shared:
                self._addresses[origin] = address
        return address


def _is_plain(text: str) -> bool:
    """Tell whether no character needs an escape or quotes, in either format."""
    for character in text:  # noqa: SIM110 (a generator is not compiled)
        if character < " " or character > "~" or character in '"\\,;':
            return False
    return True
