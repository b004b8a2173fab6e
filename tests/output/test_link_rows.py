import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linksift import Kind, Link, extract
from linksift.model.link import FIELDS
from linksift.output.links import link_table
from linksift.output.tables import table_writer
from linksift.output.writer import Style

TEXTS = st.text('a1 =+-@＝",;\\\t\n\x1b\x7f\u202e\ud800é😀', max_size=4)
NUMBERS = st.none() | st.integers(0, 2**40)
LINKS = st.builds(
    Link,
    st.builds("{}{}".format, st.sampled_from(["", "https://a.example.com/", "//a.example/", "mailto:"]), TEXTS),
    text=TEXTS,
    kind=st.sampled_from(Kind),
    element=TEXTS,
    attribute=TEXTS,
    rel=st.lists(TEXTS, max_size=2),
    page=st.sampled_from([None, "https://example.com/a,b"]),
    source=st.none() | TEXTS,
    part=TEXTS,
    start=NUMBERS,
    end=NUMBERS,
    line=NUMBERS,
    column=NUMBERS,
)
READ = extract('<a rel="me ugc" href="/té">=1, "2"</a>\n<img src=//cdn.example.co.uk:8/x alt=;>', format="html")


@pytest.mark.parametrize("format", ["jsonl", "csv"])
@given(link=LINKS | st.sampled_from(READ))
def test_a_row_is_what_the_general_writer_makes(format, link):
    general = table_writer(io.StringIO(), Style(format), FIELDS, Link.as_dict)
    assert link_table(io.StringIO(), Style(format)).encode(link) == general.encode(link)
