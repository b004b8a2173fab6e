"""Compare the links of an edited document with those that it had, and with those that it should have now."""

from linksift.editing.replacements import Replacement
from linksift.editing.splicing import Moves, Offsets
from linksift.model.link import Link


def misread_among(made: list[Replacement], old: list[Link], new: list[Link], moves: Moves) -> set[int]:
    """Return the indexes of the replacements that do not read back, or beside which another link has changed."""
    old_spans, new_spans = _Spans(), _Spans()
    for each in made:
        old_spans.add(each.start, each.end)
        new_spans.add(moves.start(each.start), moves.end(each.end))
    after, are_met = [], [False] * len(made)
    for link in new:
        if not link._place.packed:
            index = new_spans.index_around(link)
            if index < 0:
                after.append(link)
            elif not are_met[index]:
                each = made[index]
                are_met[index] = each.is_met_by(link)
    if wrong := {index for index, is_met in enumerate(are_met) if not is_met and made[index].must_be_found()}:
        return wrong
    before = [link for link in old if not link._place.packed and old_spans.index_around(link) < 0]
    if _are_in_step(before, after, moves):
        return set()
    expected = {(moves.start(_start(link)), moves.end(_end(link))) for link in before}
    changed = expected ^ {(_start(link), _end(link)) for link in after}
    # A changed neighbour is put down to the last replacement that begins before its end.
    return {max(0, new_spans.starts.count_to(end - 1) - 1) for _, end in changed}


def _are_in_step(before: list[Link], after: list[Link], moves: Moves) -> bool:
    """Tell whether each link has only moved along. That spares a large document two sets of all its spans."""
    if len(before) != len(after):
        return False
    for index in range(len(before)):
        old, new = before[index], after[index]
        if moves.start(_start(old)) != _start(new) or moves.end(_end(old)) != _end(new):
            return False
    return True


class _Spans:
    """Spans that are in order and do not overlap."""

    def __init__(self) -> None:
        self.starts = Offsets()
        self._ends: list[int] = []

    def add(self, start: int, end: int) -> None:
        self.starts.add(start)
        self._ends.append(end)

    def index_around(self, link: Link) -> int:
        """Return the index of the span that a link lies within, or -1."""
        index = self.starts.count_to(_start(link)) - 1
        return index if index >= 0 and _end(link) <= self._ends[index] else -1


def _start(link: Link) -> int:
    """`link.start` and `link.end` make Python objects, which costs more than all else here."""
    return link._place.text.start(link._start)


def _end(link: Link) -> int:
    return link._place.text.end(link._end)
