import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui.agents.install.json_patch import patched, plain_json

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


@given(values, values, st.randoms(), st.booleans())
def test_any_value_can_be_patched_among_comments_and_last_commas(old, new, chance, last_comma):
    gaps = ["", "", " ", "\n  ", ' // a "note", }\n', "/* ] */", "\n/* two\nlines */\n"]

    def written(value):
        if not isinstance(value, list | dict):
            return chance.choice(gaps) + json.dumps(value) + chance.choice(gaps)
        is_list = isinstance(value, list)
        parts = [written(each) if is_list else f"{written(each)}:{written(value[each])}" for each in value]
        inside = ",".join(parts) + "," * (last_comma and bool(parts)) + chance.choice(gaps)
        return f"[{inside}]" if is_list else f"{{{inside}}}"

    text = written(old)
    assert json.loads(plain_json(patched(text, new))) == new
    assert patched(text, old) == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{\n  // one\n  "a": 1 // two\n}', '{\n  // one\n  "a": 1, // two\n  "b": 2\n}'),
        ('// top\n{\n  "a": "//", /* x */\n}\n', '// top\n{\n  "a": "//", /* x */\n  "b": 2,\n}\n'),
        ('{\n  // "a": 1\n}', '{\n  // "a": 1\n  "b": 2\n}'),
    ],
)
def test_a_comment_stays_where_it_was_when_a_member_comes_and_goes(before, after):
    old = json.loads(plain_json(before))
    assert patched(before, old | {"b": 2}) == after
    assert patched(after, old) == before
