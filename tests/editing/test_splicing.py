import random
from bisect import bisect_right

from linksift.editing.splicing import Edit, Moves, Offsets, splice


def test_offsets_are_found_in_any_order():
    generator = random.Random(1)
    for _ in range(300):
        values, offsets = sorted(generator.choices(range(20), k=generator.randint(0, 8))), Offsets()
        for value in values:
            offsets.add(value)
        asked = [*range(-1, 22), *generator.choices(range(-1, 22), k=30)]
        assert [offsets.count_to(at) for at in asked] == [bisect_right(values, at) for at in asked]


def test_a_span_moves_along_and_takes_in_the_edits_that_it_overlaps():
    moves = Moves()
    assert splice(b"0123456789", [Edit(1, 3, ""), Edit(5, 7, "éé")], "utf-8", moves) == "034éé789".encode()
    spans = [(0, 1), (3, 5), (7, 10), (6, 8), (4, 6)]
    assert [(moves.start(start), moves.end(end)) for start, end in spans] == [(0, 1), (1, 3), (7, 10), (3, 8), (2, 7)]
