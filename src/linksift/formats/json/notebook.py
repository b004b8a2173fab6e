"""Jupyter notebooks: each cell's source, then its output."""

import re
from collections.abc import Iterator
from itertools import groupby

from linksift import lazy
from linksift.errors import FormatError
from linksift.formats.context import Content, ReadContext
from linksift.formats.json.reader import note_flaw, string_at, unescaped, value_links
from linksift.formats.json.strings import Span, Step, Strings
from linksift.formats.registry import reader_for
from linksift.formats.values import html_links, prose_links
from linksift.model import Document, Link
from linksift.model.text import Text
from linksift.urls.resolver import Resolver

Fields = dict[tuple[Step, ...], list[Span]]
"""The strings of a cell by their path. Jupyter stores a text as a list of lines, so a path has many."""

# An output may be stored in several forms, of which a reader sees the richest. Version 3 has the short names.
_OUTPUT_FORMS = {
    b"text/html": "html",
    b"html": "html",
    b"text/markdown": "markdown",
    b"image/svg+xml": "xml",
    b"svg": "xml",
    b"application/json": "json",
    b"text/plain": "code",
    b"text": "code",
    b"evalue": "code",
}
_SOURCE_FORMS = {b"markdown": "markdown", b"heading": "markdown", b"code": "code"}
_META: dict[tuple[Step, ...], str] = {
    (b"metadata", b"title"): "title",
    (b"metadata", b"kernelspec", b"display_name"): "kernel",
    (b"metadata", b"language_info", b"name"): "language",
}
_HEADING = lazy.pattern(rb"^# +(.+)", re.MULTILINE)


def read(content: Content, context: ReadContext) -> Document:
    """Return the links of a notebook, with parts such as `cell 3` and `cell 3/output 1`."""
    text = context.decode(content)
    if b'"cells"' not in text.utf8 and text.utf8.strip():
        raise FormatError("this is not a Jupyter notebook: it has no cells")
    strings = Strings(text.utf8, 0, len(text.utf8))
    links: list[Link] = []
    meta: dict[str, str] = {}
    heading = ""
    for index, fields in _cells(text, strings, meta):
        form = _SOURCE_FORMS.get(unescaped(text, fields.get((b"cell_type",), ())).utf8, "text")
        source = unescaped(text, fields.get((b"source",)) or fields.get((b"input",), ()))
        if not heading and form == "markdown" and (found := _HEADING.search(source.utf8)):
            heading = found[1].decode("utf-8", "replace").strip()
        cell = context.at(f"cell {index + 1}")
        links += _links_in(source, form, cell) + _output_links(text, fields, cell)
    note_flaw(text, strings, context)
    document = context.document("notebook", links, text)
    document.title, document.meta = meta.get("title", heading), meta
    return document


def _cells(text: Text, strings: Strings, meta: dict[str, str]) -> Iterator[tuple[int, Fields]]:
    """Yield each cell's index and fields, and put what the notebook says of itself into `meta`."""
    values = ((_within_cells(strings.steps), span) for kind, span in strings if kind == "string")
    for place, members in groupby(values, lambda value: value[0][:2]):
        fields: Fields = {}
        for steps, span in members:
            if steps in _META:
                meta[_META[steps]] = string_at(text, span).utf8.decode("utf-8", "replace")
            fields.setdefault(steps[2:-1] if steps and isinstance(steps[-1], int) else steps[2:], []).append(span)
        if len(place) == 2 and place[0] == b"cells" and isinstance(place[1], int):
            yield place[1], fields


def _within_cells(steps: list[Step]) -> tuple[Step, ...]:
    """Version 3 wraps its cells in a worksheet. Nothing that is needed lies deeper than eight steps."""
    return tuple(steps[2:10] if steps[:1] == [b"worksheets"] else steps[:8])


def _output_links(text: Text, fields: Fields, cell: ReadContext) -> list[Link]:
    outputs: dict[int, dict[Step, list[Span]]] = {}
    for steps, spans in fields.items():
        if len(steps) > 2 and steps[0] == b"outputs" and isinstance(steps[1], int):
            form = steps[3] if steps[2] == b"data" and len(steps) > 3 else steps[2]
            outputs.setdefault(steps[1], {}).setdefault(form, []).extend(spans)
    links = []
    for index, forms in outputs.items():
        richest = next((name for name in _OUTPUT_FORMS if name in forms), None)
        output = cell.at(f"output {index + 1}")
        if richest == b"application/json":
            for span in sorted(forms[richest]):
                links += value_links(string_at(text, span), output, "", Resolver(output.base))
        elif richest:
            links += _links_in(unescaped(text, forms[richest]), _OUTPUT_FORMS[richest], output)
    return links


def _links_in(value: Text, form: str, context: ReadContext) -> list[Link]:
    with context.tolerating():
        if form == "html":
            return html_links(value, context)
        if form in ("markdown", "xml"):
            return reader_for(form).read(value, context).links
        return prose_links(value, context, in_code=form == "code")
    return []
