"""Run the scripts of a local page. As in a browser, it may load the scripts and styles beside it, and no other file."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import quote, unquote

from multidict import CIMultiDict

from linksift.net.browser import has_scripts
from linksift.net.client import Client
from linksift.net.policy import Policy
from linksift.net.response import Failure, Response
from linksift.net.threads import run_blocking
from linksift.sources.locating import Source

_ORIGIN = "https://file.invalid"
_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css"}


def rendered_file(source: Source, utf8: bytes, policy: Policy) -> Response:
    """Return a page as its scripts leave it. `/x` starts at the folder that the user named, or else at its own."""
    file = Path(source.name).absolute()
    top = file.parents[source.relative.count("/")]
    url = f"{_ORIGIN}/{quote(file.relative_to(top).as_posix(), errors='surrogateescape')}"
    page = Response(url, 200, CIMultiDict({"Content-Type": "text/html; charset=utf-8"}), utf8)

    if not has_scripts(page):
        return page

    async def render() -> Response:
        async with Client(policy) as client:
            return await (await client.browser()).rendered(page, read_file=partial(_read, top.resolve()))

    response = run_blocking(render())
    problems = tuple(problem.replace(_ORIGIN, "") for problem in response.problems)
    return replace(response, body=response.body.replace(_ORIGIN.encode(), b""), problems=problems)


def _read(top: Path, url: str) -> Response | None:
    if not url.startswith(f"{_ORIGIN}/"):
        return None
    try:
        file = (top / unquote(url[len(_ORIGIN) :].partition("?")[0]).lstrip("/")).resolve()
        if file.suffix in _TYPES and file.is_relative_to(top) and file.is_file():
            return Response(url, 200, {"Content-Type": _TYPES[file.suffix]}, file.read_bytes())
    except (OSError, ValueError):
        pass
    return Response(url, failure=Failure.NOT_WEB, detail="it is no script or style in the page's folder")
