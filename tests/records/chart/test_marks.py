import os

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tests.records.chart.test_editing import charts, texts
from tests.support.charts import ENGLISH, at, chart_of, make_root, parsed
from tui.records.chart.edits import ChartEdit, apply
from tui.records.chart.entries import Entry
from tui.records.chart.history import past_entry, read_past
from tui.records.chart.stamps import NOTED
from tui.records.chart.store import open_chart

API = ("~/src/api",)
NAMES = ["~/a --> b", "~/a--b-", "/x/100%41", "~/会計 2026 ", "~/a\nb", "~/`%%`", os.fsdecode(b"/x/\x89\xef")]
folders = st.lists(st.sampled_from(NAMES) | st.text(min_size=1), max_size=3, unique=True).map(tuple)


def with_entry(chart, part, entry):
    return apply(chart, [ChartEdit(part, None, entry)])[0]


@given(charts, texts.filter(bool), folders)
def test_any_words_come_back_with_just_the_projects_that_they_were_marked_with(chart, text, projects):
    memo = chart.stamped(text, at("12:00"), NOTED, projects)
    assert with_entry(chart, "memos", memo).memos == (memo, *chart.memos)


@pytest.mark.parametrize("body", ["words", "```\ncode\n```"])
@pytest.mark.parametrize("folder", NAMES, ids=ascii)
def test_a_mark_is_a_comment_to_a_markdown_reader(folder, body):
    entry = Entry("", body, (folder,))
    chart = with_entry(parsed(ENGLISH), "candidates", entry)
    assert next(chart.entries("candidates")) == entry
    tokens = [each for token in MarkdownIt().parse(chart.text) for each in token.children or [token]]
    [mark] = [token for token in tokens if "itako:from" in token.content]
    assert (mark.type[:4], mark.content.strip()[-3:], mark.content.count("--")) == ("html", "-->", 2)


@pytest.mark.parametrize(
    "typed",
    [
        "- Mend it today <!-- itako:from ~/src/api -->",
        "- Mend it <!-- itako:from ~/src/api --> today",
        "* Mend it today\n  <!-- itako:from ~/src/api -->",
    ],
)
def test_a_mark_survives_a_hand_edit(typed):
    assert list(parsed(f"### Candidates\n{typed}\n").entries("candidates")) == [Entry("", "Mend it today", API)]


def test_marks_follow_an_action_to_the_history_and_the_archive():
    past = past_entry(Entry("", "Clamp the jitter", API), "running", "", at("13:00"), "en")
    root = make_root(with_entry(parsed(ENGLISH), "history", past).text)
    with open_chart(root) as files:
        files.change(lambda chart: files.move_to_archive(chart, {"history": list(chart.placed("history"))})[0])
    assert next(chart_of(root, "chart-archive.md").history()) == read_past(past)
    assert (read_past(past).outcome, read_past(past).projects) == ("running", API)


def test_the_background_is_given_without_marks_or_without_marked_entries():
    chart = with_entry(parsed(ENGLISH), "background", Entry("", "The client is late", API))
    assert chart.background == "- The client is late\nThe new login ships in October."
    assert chart.section_text("background", lambda entry: not entry.projects) == "The new login ships in October."


def test_an_entry_is_found_by_its_words_alone():
    chart = with_entry(parsed("### Candidates\n"), "candidates", Entry("", "Mend it", API))
    assert chart.holds("candidates", Entry("", "Mend it"))
    assert apply(chart, [ChartEdit("candidates", Entry("", "Mend it"), None)])[0].text == "### Candidates\n"


def test_an_entry_that_was_stored_with_no_marks_decodes():
    assert msgspec.json.decode(b'["", "words"]', type=Entry) == Entry("", "words")
