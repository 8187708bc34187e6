import json

from hypothesis import given
from hypothesis import strategies as st

from tui.agents.install.json_patch import patched

keys = st.sampled_from(["a", "b", "}", '"', "鍵"])
values = st.recursive(
    st.none() | st.integers(2, 4) | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=12,
)


@given(values, values, st.sampled_from([None, 2, "\t"]), st.sampled_from(["\n", "\r\n"]))
def test_any_value_can_be_patched_into_any_other(old, new, indent, newline):
    text = json.dumps(old, indent=indent).replace("\n", newline)
    assert json.loads(patched(text, new)) == new
    assert patched(text, old) == text


def test_what_did_not_change_keeps_its_spelling_and_what_is_new_follows_it():
    text = '{\r\n\t"n" : 1.50 ,\r\n\t"s": "\\u00e9",\r\n\r\n\t"l": [1,2]\r\n}'
    new = patched(text, json.loads(text) | {"x": [True]})
    assert new == text[:-3] + ',\r\n\r\n\t"x": [\r\n\t\ttrue\r\n\t]\r\n}'
    assert patched(new, json.loads(text)) == text
