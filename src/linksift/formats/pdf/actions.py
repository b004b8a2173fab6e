"""The actions that PDFium does not give: those of buttons, and those that opening the file sets off."""

import io
import logging
from collections.abc import Iterator
from typing import Any, NamedTuple

from pypdf import PdfReader

from linksift.formats.context import ReadContext
from linksift.formats.encodings import as_text
from linksift.formats.html.hidden import effect_links
from linksift.formats.javascript import Scripts
from linksift.formats.values import with_scheme
from linksift.model import Kind, Link

_MOST_ACTIONS = 100_000
# pypdf tells of every flaw that it overlooks.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


class _Action(NamedTuple):
    """`target` is an address or a script."""

    type: str
    target: str
    part: str
    label: str
    by_itself: bool


def action_links(data: bytes, context: ReadContext) -> list[Link] | None:
    """Return the links of those actions, or None if the file's structure cannot be read."""
    try:
        actions = list(_actions_in(PdfReader(io.BytesIO(data))))
    except Exception:  # pypdf raises nearly any error for a damaged file.
        return None
    links = []
    for action in dict.fromkeys(actions):
        here = context.at(action.part)
        context.spend(len(action.target))
        if action.type == "/JavaScript":
            scripts = Scripts()
            scripts.add(action.target, by_itself=action.by_itself)
            goings = (each for each in scripts.effects if each.what == "goes")
            links += [link for each in goings for link in effect_links(each, True, here)]
        elif action.target:
            kind = Kind.REDIRECT if action.by_itself else Kind.FORM if action.type == "/SubmitForm" else Kind.NAVIGATION
            links.append(here.link(with_scheme(action.target, context), text=action.label, kind=kind))
    return links


def _actions_in(reader: Any) -> Iterator[_Action]:
    root, seen = reader.root_object, set[int]()
    opening = [_get(root, "/OpenAction"), *_named(_get(_get(root, "/Names"), "/JavaScript"), set())]
    for action in opening:
        yield from _chain(action, _Action("", "", "opening action", "", True), seen)
    for number, page in enumerate(reader.pages, 1):
        here = _Action("", "", f"page {number}", "", False)
        yield from _chain(_get(_get(page, "/AA"), "/O"), here._replace(by_itself=True), seen)
        for annotation in _get(page, "/Annots") or ():
            label = _text(_get(_get(annotation, "/MK"), "/CA"))
            for owner in (annotation, _get(annotation, "/Parent")):
                yield from _chain(_get(owner, "/A"), here._replace(label=label), seen)
                for event in _get(owner, "/AA") or ():
                    by_itself = event in ("/PO", "/PV")  # Its page opens, or comes into view.
                    yield from _chain(
                        _get(_get(owner, "/AA"), event), here._replace(label=label, by_itself=by_itself), seen
                    )


def _chain(first: Any, place: _Action, seen: set[int]) -> Iterator[_Action]:
    """Yield an action and those that follow it."""
    waiting = [first]
    while waiting:
        action = waiting.pop()
        action = action.get_object() if hasattr(action, "get_object") else action
        if not isinstance(action, dict) or id(action) in seen:
            continue
        if len(seen) > _MOST_ACTIONS:
            raise ValueError("too many actions")
        seen.add(id(action))
        file = _get(action, "/F") or _get(_get(action, "/Win"), "/F")
        target = _get(action, "/URI") or _get(action, "/JS") or _get(file, "/UF") or _get(file, "/F") or file
        yield place._replace(type=str(_get(action, "/S")), target=_text(target).strip())
        following = _get(action, "/Next")
        waiting += following if isinstance(following, list) else [following]


def _named(tree: Any, seen: set[int]) -> Iterator[Any]:
    if tree and id(tree) not in seen:
        seen.add(id(tree))
        yield from (_get(tree, "/Names") or [])[1::2]
        for child in _get(tree, "/Kids") or ():
            yield from _named(child.get_object(), seen)


def _get(owner: Any, key: str) -> Any:
    owner = owner.get_object() if hasattr(owner, "get_object") else owner
    value = owner[key] if isinstance(owner, dict) and key in owner else None
    return value if isinstance(value, dict | list | str | bytes) else None


def _text(value: Any) -> str:
    value = value.get_data() if hasattr(value, "get_data") else value
    return as_text(value) if isinstance(value, bytes) else str(value) if isinstance(value, str) else ""
