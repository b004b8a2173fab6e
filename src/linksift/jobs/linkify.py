"""Turn the addresses in files into HTML links."""

from collections.abc import Iterator, Sequence
from typing import cast

from linksift.editing.anchors import AnchorMaker, link_text
from linksift.editing.linking import link_html
from linksift.editing.rewriting import unpacked
from linksift.errors import OptionError, UnsupportedFormatError
from linksift.formats.context import ReadContext
from linksift.formats.loader import load
from linksift.formats.registry import BY_EXTENSION, FORMATS, extension_of
from linksift.jobs.inputs import list_sources
from linksift.jobs.report import Reporter
from linksift.sources import Source, SourceReader


def run_linkify(
    sources: Sequence[str], reader: SourceReader, maker: AnchorMaker, reporter: Reporter
) -> Iterator[tuple[bytes, str | None]]:
    """Yield each file as HTML with links, and the encoding of that."""
    files = list_sources(sources, reporter)
    if any(source.relative for source in files):
        raise OptionError("linkify writes one document, and takes files or standard input, not a folder")
    for source in files:
        try:
            yield _link_file(source, reader, maker)
        except Exception as error:
            reporter.fail(error, source.name)


def _link_file(source: Source, reader: SourceReader, maker: AnchorMaker) -> tuple[bytes, str | None]:
    resource, context = reader.whole(source), ReadContext(reader.options, encoding=reader.encoding)
    data = resource.content = unpacked(cast(bytes, resource.content), reader.options)
    if reader.format is None:
        if not FORMATS[found := load(resource, reader.options, lambda _: False).format].rewrite:
            raise UnsupportedFormatError(f"this looks like {found}; use --from text to take it as text all the same")
        # Only its name can imply that it is HTML: text that merely looks like HTML must still be escaped.
        resource.format = "html" if BY_EXTENSION.get(extension_of(source.name)) is FORMATS["html"] else "text"
    if resource.format != "html":
        return link_text(context.decode(data).utf8.decode("utf-8", "replace"), maker, context.options).encode(), "utf-8"
    encoding = load(resource, reader.options).encoding
    return link_html(data, encoding, maker, context), encoding
