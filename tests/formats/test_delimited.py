import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import linksift
from tests.formats.text.marks import check, streamed, urls
from tests.formats.text.test_escaping import replaced

CELLS = {
    "https://example.com/a,b;c|d": ["https://example.com/a,b;c|d"],
    "https://example.com/é": ["https://example.com/%C3%A9"],
    'He said "see https://example.com/q", twice\nand wrote to me@example.org.': [
        "https://example.com/q",
        "mailto:me@example.org",
    ],
    "example.ch": ["https://example.ch/"],
    "1,5": [],
    "": [],
}


@given(
    st.lists(st.lists(st.sampled_from(list(CELLS)), min_size=3, max_size=3), min_size=1, max_size=40),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(30, 500),
)
def test_what_the_csv_module_writes(rows, delimiter, quoting, codec, size):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([["a", "b", "c"], *rows])
    data = file.getvalue().encode(codec)
    links = linksift.extract(data, format="csv")
    assert [link.url for link in links] == [url for row in rows for cell in row for url in CELLS[cell]]
    assert streamed(data, size, format="csv") == links


@pytest.mark.parametrize(
    "marked",
    [
        "⸠http://a.com/b⸡,c",
        "⸠http://a.com/b,c⸡\td",
        "sep=|\n⸠http://a.com/b,c;d⸡|e",
        "Sites, by visits\n\nurl;share\n⸠http://a.com/b,c⸡;1,5\n⸠http://a.com/d⸡;2,5\n",
        "url\n⸠http://a.com/b;id=1⸡\n⸠http://a.com/c,d;id=2⸡\n",
        'name, url\na, "⸠http://a.com/b,c⸡"\n',
        'size,url\n5" disk,⸠http://a.com/b⸡,c\n"never closed,⸠http://a.com/d⸡,e\n',
        'a,b\n1,"=HYPERLINK(""⸠http://a.com/b,c⸡"",""d"")"\n',
    ],
)
def test_cells(marked):
    check(marked, format="csv")


def test_lines_are_joined_inside_a_cell_only():
    head = "a long note that ends with https://example.com/board/"
    assert urls(f'n,note\n1,"{head}\nminutes/a.html"\n2,{head}\nx/y,z\n', format="csv", join_lines=True) == [
        "https://example.com/board/minutes/a.html",
        "https://example.com/board/",
    ]


def test_a_new_url_stays_in_its_cell():
    assert replaced("a;b\nhttp://a.com/;1", "http://x.com/y;z,w", "csv") == "a;b\nhttp://x.com/y%3Bz,w;1"
    assert replaced('a,b\n"http://a.com/",1', 'http://x.com/y,z"w', "csv") == 'a,b\n"http://x.com/y,z%22w",1'
