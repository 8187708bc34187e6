import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.home import write
from tui.base import places
from tui.base.plain import one_line
from tui.companion.model.provenance import WITHHELD, borrowed_words, note_borrowed, withholding


@pytest.mark.parametrize(
    ("private", "text", "sent"),
    [
        ("Move the accounts", "Did “Move the accounts” go well?", "Did “*” go well?"),
        ("Move the accounts", "Did “Move the acc…” go well?", "Did “*…” go well?"),
        ("Move the accounts", "Move the sofa", "Move the sofa"),
        ("First line\nsecond line", "- noted:\n  First line\n  second line", "- noted:\n  *\n  *"),
        ("First line\nsecond line", "“First line second line”", "“*”"),
        ("fix", "fix the prefixes, then fix", "* the prefixes, then *"),
        ("給与", "給与を直す", "*を直す"),
    ],
)
def test_private_words_are_taken_out_in_each_form_that_the_app_gives_them(private, text, sent):
    assert withholding([private, "project"])(text) == sent.replace("*", WITHHELD)


@example("aaaaaaaaaaa…a", 12)
@example("aaaaaaaa…\taaa", 12)
@given(st.text("ab認 \n\t…", min_size=1, max_size=60).filter(str.strip), st.integers(12, 70))
def test_nothing_is_left_of_a_quotation_however_it_is_cut(private, limit):
    sent = withholding([private])(f"“{one_line(private, limit)}”")
    assert not set(sent.replace(WITHHELD, "")) & set("ab認")


def test_words_that_cannot_be_noted_on_disk_are_still_known(home):
    write(places.root_state(home), "a file where the folder should be")
    note_borrowed(home, "Move the accounts", "/acme")
    assert borrowed_words(home).read() == {"Move the accounts": "/acme"}
