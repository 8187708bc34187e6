import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.records.chart.test_editing import contents, texts
from tests.support.charts import ENGLISH, JAPANESE, at, bodies, chart_of, make_root, parsed, text_of
from tests.support.home import itako
from tui.base.problem import Problem
from tui.companion.chart_warnings import chart_warnings
from tui.records.chart.edits import ChartEdit, apply, remove_all
from tui.records.chart.entries import Entry
from tui.records.chart.history import past_entry
from tui.records.chart.layout import FIRST_PARTS
from tui.records.chart.stamps import NOTED, SET

VAN = "Book the van"
NO_ENTRIES = [
    "<!--\n- Repaint the shed\n-->\n", "%%\nJust one, please.\n\n### Next action\n- (template)\n%%\n",
    "<!-- a --> %% b %%\n",
    "> Jot things down here.\n", "> [!tip] One at a time\n> - keep it small\n>\n> and clear\n",
    "```tasks\ndue today\n- no\n```\n", "~~~~\n~~~\n### Memos\n~~~~\n", "#### Home\n", "---\n", "* * *\n",
    "![[diagram.png]]\n", "| a | b |\n|---|---|\n", "#errands #home\n", "[^1]: a footnote\n", "status:: open\n",
    "*One line is enough*\n", "$$\n- x\n$$\n", "- %% an idea %%\n", "<details>\n", "(what you mean to do)\n",
    "<!--\n- marked <!-- itako:from ~/api -->\n- and another\n-->\n",
]  # fmt: skip
FINISHED = [
    "- [x] Pay the deposit ✅ 2026-08-09\n", "- [-] Dropped\n  - with its child\n", "- ~~Pay the deposit~~\n",
    "- [X] 2026-08-11 09:00 set:\n  Pay\n", "- 2026-08-11 09:00 set:\n  ~~Pay the\n  deposit~~\n",
    "- 2026-08-11 09:00 set:\n  - [x] Pay\n", "> [!todo]\n> - [x] Pay\n", "**Home**\n", "Today:\n",
]  # fmt: skip


@pytest.mark.parametrize("other", NO_ENTRIES + FINISHED)
def test_other_markdown_and_finished_lines_are_not_the_next_action(other):
    chart = parsed(f"### Next action\n{other}- {VAN}\n")
    assert (list(chart.entries("next")), chart_warnings(chart)) == ([Entry("", VAN)], [])


@pytest.mark.parametrize(
    "typed",
    [
        f"> [!todo]\n> - [ ] {VAN}", f"> [!todo] Now\n> - {VAN}", f"> [!note]\n> - 2026-08-10 09:00 set:\n>   {VAN}",
        f"- [/] {VAN}", f"- {VAN} %% ask Ann %%", f"- {VAN} <!-- or\n- a lorry\n-->", f"<!-- one --> {VAN}",
        f"- 2026-08-10 09:00 set:\n  <!-- a hint -->\n  {VAN}", f"{VAN}\n---",
        f"- [[2026-08-09]] 09:00 set:\n  Pay\n- [2026-08-10](2026-08-10.md) 9am set:\n  {VAN}",
    ],
)  # fmt: skip
def test_an_action_is_read_without_its_markup_and_is_replaced_and_brought_back_in_place(typed):
    chart = parsed(f"### Next action\n{typed}\n\n### History\n")
    assert chart.next_action.body == VAN
    new = chart.stamped("Load it\n\nby noon", at("13:00"), SET)
    changed, inverse = apply(chart, [ChartEdit("next", chart.next_action, new)])
    assert parsed(changed.text).next_action == new
    assert all(comment in changed.text for comment in re.findall(r"(?s)<!--.*?-->|%%.*?%%", typed))
    assert apply(changed, inverse)[0].text == chart.text


@pytest.mark.parametrize("first", ["- Ring the plumber", "- 2026-08-10 09:00 noted:\n  Ring the plumber"])
def test_a_second_line_with_no_indent_belongs_to_its_memo(first):
    assert bodies(parsed(f"### Memos\n{first}\nabout the leak\n\nAnother\n"), "memos") == [
        "Ring the plumber\nabout the leak",
        "Another",
    ]


def test_the_background_keeps_its_subheadings_and_quotations_and_drops_its_comments():
    chart = parsed(
        "### Background\n> Ship in October\n%% private %%\n#### Team\n- [x] hired <!-- late -->\n### Memos\n"
    )
    assert chart.background == "> Ship in October\n#### Team\n- [x] hired"


def test_a_bold_chart_gets_bold_sections_and_keeps_its_other_lists():
    chart = parsed(f"**Next action**\n**{VAN}**\n\n**Links**\n- a link\n")
    changed = apply(chart, [ChartEdit("candidates", None, Entry("", "Later"))])[0]
    assert changed.text == f"**Next action**\n**{VAN}**\n\n**Candidates**\n- Later\n\n**Links**\n- a link\n"
    assert bodies(changed, "next") == [f"**{VAN}**"]


def test_a_waiting_heading_under_the_users_own_heading_is_theirs():
    own = ENGLISH + "\n## Project A\n### Waiting\n- theirs\n"
    changed = apply(parsed(own), [ChartEdit("waiting", None, Entry("", "ours"))])[0]
    assert bodies(parsed(changed.text), "waiting") == ["ours"]


def test_a_memo_that_would_close_an_open_comment_is_refused():
    chart = parsed("<!-- open\n" + ENGLISH)
    with pytest.raises(Problem, match="comment is left open"):
        apply(chart, [ChartEdit("memos", None, chart.stamped("a --> b", at("12:00"), NOTED))])


@st.composite
def decorated_charts(draw):
    """A clean chart with other Markdown before and after the entry of each section; and those pieces in order."""
    clean, pieces = draw(st.sampled_from([ENGLISH, JAPANESE])), []

    def some():
        chosen = draw(st.lists(st.sampled_from(NO_ENTRIES), max_size=2))
        pieces.extend(chosen)
        return "".join(piece + draw(st.sampled_from(["", "\n"])) for piece in chosen)

    text = re.sub(r"(?m)^(### .*\n)((?:.+\n)+)", lambda match: match[1] + some() + match[2] + some(), clean)
    newline = draw(st.sampled_from(["\n", "\r\n"]))
    return parsed(clean), parsed(text.replace("\n", newline)), [piece.replace("\n", newline) for piece in pieces]


@given(
    decorated_charts(), st.lists(st.tuples(st.sampled_from([*FIRST_PARTS, "waiting", "findings"]), texts), max_size=4)
)
def test_markdown_that_is_no_entry_survives_any_save_byte_for_byte(charts, additions):
    def saved(chart):
        action = chart.next_action
        chart = remove_all(chart, [*chart.placed("memos"), *chart.placed("history")])[0]
        edits = [
            ChartEdit("next", action, chart.stamped("Ship it", at("13:00"), SET, ("~/api",))),
            ChartEdit("history", None, past_entry(action, "done", "", at("13:00"), chart.language)),
            ChartEdit("candidates", next(chart.entries("candidates")), None),
            *(ChartEdit(part, None, chart.stamped(text, at("13:00"), NOTED)) for part, text in additions if text),
        ]
        return apply(chart, edits)[0]

    clean, decorated, pieces = charts
    assert contents(decorated) == contents(clean)
    after = saved(decorated)
    assert after.sections == parsed(after.text).sections
    assert contents(after) == contents(saved(clean))
    assert re.search("(?s)" + ".*?".join(f"(?m:^){re.escape(piece)}" for piece in pieces), after.text)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("### Memos\n- fine\n- 2026-02-30 9時記入: typo\n", "3: this entry is not read"),
        ("### History\n- 2026-02-30(Mon) 09:00 set → 2026-03-01(Sun) 09:00 reviewed:\n  a\n", "2: this entry is not"),
        ("### History\n- 2026-02-27(Fri) 09:00 set → 2026-02-30(Mon) 09:00 reviewed:\n  a\n", "2: this entry is not"),
        ("### Next action\n- 08/10/2026 09:00 set:\n  a\n", "2: this entry is not read"),
        ("### Next action\n- 8月10日 9時記録:\n  a\n", "2: this entry is not read"),
        ("### Memos\n```\n", "2: this is never closed"),
        ("### Memos\n%% open\n", "2: this is never closed"),
        ("### Away\n\n- 2026-08-13 to someday\n", "3: write this absence like"),
        ("### Away\n| from |\n|---|\n| 2026-08-13 |\n| 2026-08-14 |\n", "4: a table is not read"),
        (
            "### Memos\n### Next Actoin\n- a\n",
            '2: this is not read as a section; if it is one, write "### Next action"',
        ),
        ("### Memos\n### 次のアクション案\n- a\n", "2: this is not read as a section"),
        ("# chart\nNext action:\n- a\n", "2: this is not read as a section"),
        ("### Memos\n### Memos #old\n- a\n", '2: only one "Memos" section is read'),
        ("### Memos\n### Findings\n### Findings\n", '3: only one "Findings" section is read'),
    ],
)
def test_a_line_that_cannot_be_read_is_named_with_its_number(text, named):
    [warning] = chart_warnings(parsed(text))
    assert warning.startswith(f"chart.md:{named}")


def test_an_impossible_date_is_found_deep_in_a_long_history():
    good = "- 2026-02-27(Fri) 09:00 reviewed:\n  a\n"
    [warning] = chart_warnings(parsed("### History\n" + good * 2000 + good.replace("27", "30") + good * 2000))
    assert warning.startswith("chart.md:4002: ")


def test_doctor_names_an_entry_with_an_impossible_date_and_archive_leaves_it():
    broken = "- 2020-02-30(Sun) 09:00 reviewed:\n  Typo\n"
    root = make_root(f"### History\n{broken}- Aug 10, 2020 9am set → Aug 10, 2020 1pm reviewed:\n  Pay the deposit\n")
    assert "~/notes/chart.md:2: this entry is not read" in itako("--root", root, "doctor", status=1).stdout
    assert "Pay the deposit" in itako("--root", root, "review", "Aug 10, 2020").stdout
    itako("--root", root, "archive")
    assert (text_of(root), bodies(chart_of(root, "chart-archive.md"), "history")) == (
        f"### History\n{broken}",
        ["Pay the deposit"],
    )


@pytest.mark.parametrize("dates", ["2/30", "8999-12-31 29:59", "8990-01-01 for 9999 weeks", "0001-01-01", "fri soon"])
def test_an_absence_that_could_not_be_read_back_is_refused(dates):
    root = make_root()
    assert "is not a date" in itako("--root", root, "away", dates, status=1).stderr
    assert text_of(root) == ENGLISH


def test_a_list_of_days_is_away_on_those_days_only():
    root = make_root()
    assert itako("--root", root, "away", "Aug", "13,", "2090,", "8/16").stdout.count("〜") == 2
    [absence] = chart_of(root).absences.values()
    assert [absence.covers(at(f"2090-08-{day} 12:00")) for day in (13, 14, 16, 17)] == [True, False, True, False]


HEADINGS = ["### Memos", "## Next action", "# History", "#### Background", "### Findings", "## Mine", "**Candidates**"]


@given(st.lists(st.sampled_from(HEADINGS), min_size=1, unique=True), st.sampled_from(["waiting", "notes", "away"]))
def test_a_section_that_is_made_among_headings_of_any_level_changes_no_other(headings, part):
    chart = parsed("".join(f"{heading}\n- under {heading}\n" for heading in headings))
    changed = parsed(apply(chart, [ChartEdit(part, None, Entry("", "new"))])[0].text)
    assert contents(changed) == contents(chart) | {part: [Entry("", "new")]}
