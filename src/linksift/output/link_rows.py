"""A link as a line of JSON or CSV. Each is what `tables` makes of `Link.as_dict`, at a fraction of the cost."""

from linksift.model.link import Link
from linksift.output.json_text import json_line
from linksift.output.tables import csv_value
from linksift.urls.parts import host_of, site_of


def json_row(link: Link) -> str:
    """Return every field of a link, as `--to jsonl` writes it."""
    url, rel = link.url, link.rel
    host = host_of(url) if link.absolute else link.host
    return (
        f'{{"url": "{_in_json(url)}", "absolute": {"true" if link.absolute else "false"}, '
        f'"raw": "{_in_json(link.raw)}", "text": "{_in_json(link.text)}", "kind": "{_kind_of(link)}", '
        f'"element": "{_in_json(link.element)}", "attribute": "{_in_json(link.attribute)}", '
        f'"rel": {json_line(rel) if rel else "[]"}, "page": {_json_name(link.page)}, '
        f'"source": {_json_name(link.source)}, "part": "{_in_json(link.part)}", '
        f'"start": {_number(link.start, "null")}, "end": {_number(link.end, "null")}, '
        f'"line": {_number(link.line, "null")}, "column": {_number(link.column, "null")}, '
        f'"scheme": "{_in_json(link.scheme)}", "host": "{_in_json(host)}", "site": "{_in_json(site_of(host))}"}}'
    )


def csv_row(link: Link) -> str:
    """Return every field of a link, as `--to csv` writes it."""
    url, rel = link.url, link.rel
    host = host_of(url) if link.absolute else link.host
    return (
        f"{url if _is_plain_cell(url) else csv_value('url', url)},{'true' if link.absolute else 'false'},"
        f"{_cell(link.raw)},{_cell(link.text)},{_kind_of(link)},{_cell(link.element)},{_cell(link.attribute)},"
        f"{_cell(' '.join(rel)) if rel else ''},{_cell(link.page or '')},{_cell(link.source or '')},{_cell(link.part)},"
        f"{_number(link.start, '')},{_number(link.end, '')},{_number(link.line, '')},{_number(link.column, '')},"
        f"{_cell(link.scheme)},{_cell(host)},{_cell(site_of(host))}"
    )


def _kind_of(link: Link) -> str:
    return link.kind._value_  # `value` is a call into Python code.


def _number(value: int | None, missing: str) -> str:
    if value is None:
        return missing
    number = value
    return f"{number}"


def _in_json(text: str) -> str:
    """Return what stands between the quotes."""
    return text if _is_plain(text) else json_line(text)[1:-1]


def _json_name(name: str | None) -> str:
    return "null" if name is None else f'"{_in_json(name)}"'


def _cell(text: str) -> str:
    return text if _is_plain_cell(text) else csv_value("", text)


def _is_plain_cell(text: str) -> bool:
    return _is_plain(text) and not (text and text[0] in " =+-@")


def _is_plain(text: str) -> bool:
    """Tell whether no character needs an escape or quotes, in either format."""
    for character in text:  # noqa: SIM110 (a generator is not compiled)
        if character < " " or character > "~" or character in '"\\,;':
            return False
    return True
