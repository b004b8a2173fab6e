import json

import pytest

from linksift import FormatError, extract, parse

SITE = "https://example.com/"
TABLE = {"text/plain": [f"{SITE}cut..."], "text/html": [f"<td>{SITE}d</td>\n", f'<img src="{SITE}e">']}
CELLS = [
    {"source": ["# Tea\n", "See [the\n", "guide][g].\n", "\n", f"[g]: {SITE}a"], "cell_type": "markdown"},
    {"cell_type": "code", "source": [], "outputs": []},
    {
        "cell_type": "code",
        "source": f'df = read("{SITE}b")\ndf.info, x@w.to',
        "outputs": [
            {"output_type": "stream", "name": "stdout", "text": [f"Fetching {SITE}c\n"]},
            {"output_type": "execute_result", "data": TABLE},
            {"output_type": "display_data", "data": {"image/png": "iVBOR", "application/json": {"u": [f"{SITE}f"]}}},
        ],
    },
]
NOTEBOOK = json.dumps({"cells": CELLS, "metadata": {"language_info": {"name": "python"}}, "nbformat": 4}, indent=1)


def test_sources_and_the_richest_form_of_each_output():
    document = parse(NOTEBOOK)
    assert [(link.url.removeprefix(SITE), link.part) for link in document.links] == [
        ("a", "cell 1"),
        ("b", "cell 3"),
        ("c", "cell 3/output 1"),
        ("d", "cell 3/output 2"),
        ("e", "cell 3/output 2"),
        ("f", "cell 3/output 3"),
    ]
    assert all(NOTEBOOK[link.start : link.end] == link.url for link in document.links)
    assert (document.format, document.title, document.meta) == ("notebook", "Tea", {"language": "python"})
    assert document.links[0].text == "the guide"


def test_version_3():
    cell = {"cell_type": "code", "input": [f"# {SITE}a"], "outputs": [{"html": [f'<a href="{SITE}b">B</a>']}]}
    links = extract(json.dumps({"metadata": {}, "nbformat": 3, "worksheets": [{"cells": [cell]}]}))
    assert [link.part for link in links] == ["cell 1", "cell 1/output 1"]


def test_a_truncated_notebook_says_so():
    document = parse(NOTEBOOK[: NOTEBOOK.index("Fetching")])
    assert len(document.links) == 2
    assert "truncated" in document.problems[0]


def test_other_json_is_not_a_notebook():
    with pytest.raises(FormatError, match="not a Jupyter notebook"):
        extract("{}", format="notebook")
