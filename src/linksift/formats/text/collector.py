"""Make a `Link` of each address that the scanner finds."""

from functools import partial

from linksift.formats.text import characters
from linksift.formats.text.escaping import escape
from linksift.formats.text.scanner import Scanner
from linksift.model import Kind
from linksift.model import link as records
from linksift.model.origin import Place, Role
from linksift.model.text import Excerpt
from linksift.native import search


class Collector(Scanner):
    """Searches the text of `place`, or its `respelled` form. Either way, links get their span in the place."""

    def __init__(
        self,
        place: Place,
        respelled: Excerpt | None,
        kind: Kind,
        element: str,
        bare_domains: str,
        emails: bool,
        schemes: frozenset[str],
    ) -> None:
        Scanner.__init__(self, (respelled or place.text).utf8, bare_domains, emails, schemes)
        self.links: list[records.Link] = []
        self.trusts_respelling = False
        self._place = place
        self._respelled = respelled
        self._role = Role(kind, element, "", (partial(escape, schemes, b"", 0, 0),))

    def found(self, start: int, end: int, url: str) -> None:
        role = self._role_at(start, end)
        if self._respelled is None:
            link = records.new_link(self._place, role, start, end, None)
            records.set_text_span(link, start, end)
        else:
            raw = search.decode(self.data, start, end)
            start, end = self._respelled.outer_start(start), self._respelled.outer_end(end)
            link = records.new_link(self._place, role, start, end, raw)
            records.set_text(link, raw)
        records.set_url(link, url)
        self.links.append(link)

    def is_vouched_for(self, start: int, end: int) -> bool:
        if self._respelled is None or not self.trusts_respelling:
            return False
        return self._respelled.outer_end(end) - self._respelled.outer_start(start) != end - start

    def _role_at(self, start: int, end: int) -> Role:
        """Links between spaces share a role; how any other is rewritten depends on what touches it."""
        data, role = self.data, self._role
        if characters.byte(data, start - 1) <= ord(" ") and characters.byte(data, end) <= ord(" "):
            return role
        return Role(role.kind, role.element, "", (partial(escape, self.schemes, data, start, end),))
