"""The plain Python primitives against their definitions."""

from hypothesis import given
from hypothesis import strategies as st

from linksift.native import search
from linksift.native.classes import DIGITS, class_table

data_and_range = st.tuples(
    st.lists(st.sampled_from(b"ab<1 \r\n\xc3\xa9"), max_size=50).map(bytes), st.integers(-3, 60), st.integers(-3, 60)
)


def clamped(data, start, end):
    end = max(0, min(end, len(data)))
    return max(0, min(start, end)), end


@given(data_and_range)
def test_a_search_gives_the_first_hit_or_the_end(case):
    data = case[0]
    start, end = clamped(*case)

    def first(holds, ahead=0):
        return next((at for at in range(start, end - ahead) if holds(at)), end)

    assert search.find(*case, ord("<")) == first(lambda at: data[at] == ord("<"))
    assert search.find2(*case, *b"a\n") == first(lambda at: data[at] in b"a\n")
    assert search.find_pair(*case, *b"<ab") == first(lambda at: data[at : at + 2] in (b"<a", b"<b"), 1)
    assert search.find_joiner(*case, *b"ab<") == first(lambda at: data[at] in b"ab<" and data[at + 1] > 32, 1)
    assert search.skip(*case, class_table({1: DIGITS + b"a"}), 1) == first(lambda at: data[at] not in b"1a")
    assert search.skip_ascii(*case) == first(lambda at: data[at] > 127)


@given(data_and_range)
def test_line_breaks_add_up_wherever_the_text_is_split(case):
    data, split, _ = case
    total = search.count_line_breaks(data, 0, split) + search.count_line_breaks(data, split, len(data))
    assert total == len((data + b"x").splitlines()) - 1


def test_names_are_looked_up_in_any_case_and_only_whole():
    table = search.name_table({"a": 1, "annotation-xml": 2})
    names = [b"A", b"Annotation-XML", b"annotation-xm", b"a\0", b""]
    assert [search.look_up(name, 0, len(name), table) for name in names] == [1, 2, 0, 0, 0]
