import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linksift import Kind
from linksift.output import safe
from linksift.output.json_text import json_line

TEXTS = st.text(st.characters(max_codepoint=0x2100) | st.characters(categories=["Cs", "So"]), max_size=8)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner), max_leaves=8)


@given(VALUES)
def test_it_writes_what_the_standard_encoder_writes(value):
    assert json_line(value) == safe.json_text(json.dumps(value, ensure_ascii=False))


def test_a_tuple_is_an_array_and_a_kind_is_its_name():
    assert json_line({"rel": ("a", "b"), "kind": Kind.IMAGE}) == '{"rel": ["a", "b"], "kind": "image"}'


def test_what_json_cannot_hold_is_refused():
    with pytest.raises(TypeError, match="bytes has no form in JSON"):
        json_line([b"x"])
