import re
import stat

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.records.chart.test_reading import HABITS
from tests.support.charts import ENGLISH, JAPANESE, at, bodies, chart_of, make_root, parsed, text_of
from tests.support.home import write
from tui.base import words
from tui.base.problem import Problem
from tui.companion.checkin.memos import add_memo
from tui.records.chart.backups import KEPT, list_backups
from tui.records.chart.edits import ChartEdit, apply
from tui.records.chart.entries import Entry, Placed, tidy
from tui.records.chart.history import OUTCOMES, past_entry, read_past
from tui.records.chart.layout import TITLES
from tui.records.chart.stamps import NOTED
from tui.records.chart.store import edit_chart
from tui.records.chart.talks import talk_body, talk_turns

TRICKY = [
    "### 次のアクション", "# Memos", "- 2026-08-10(月) 18時記入:", "```", "~~~python", "<<<<<<< ours", "---", "===",
    "(なし)", "none", "→ done", "- item", "  indented", "\ttab", "\u3000全角", "", "<!-- x -->",
    "[/x]", "\x1b[31m", "Memos", "<!-- itako:from ~/x -->", "\\<!-- itako:from ~/x -->", "<!-- itako:from ",
    "%%", "-->", "<!--", "`%%`", "\\%%", "[x] done", "\\[ ] a", "~~gone~~", "- [x] a", "> quoted", "- -", "**Memos**",
]  # fmt: skip
texts = st.lists(st.sampled_from(TRICKY) | st.text(max_size=12), min_size=1, max_size=6).map("\n".join).map(tidy)
charts = st.builds(
    lambda habit, clean: habit(clean),
    st.sampled_from([habit for name, habit in HABITS.items() if "utf" not in name and "mark" not in name]),
    st.sampled_from([JAPANESE, ENGLISH]),
).map(parsed)


def contents(chart):
    return {part: list(chart.entries(part)) for part in TITLES}


@given(charts, st.lists(texts.filter(bool), min_size=1, max_size=3))
def test_any_memo_comes_back_the_same_and_changes_nothing_else(chart, memos):
    expected = contents(chart)
    for memo in memos:
        entry = chart.stamped(memo, at("12:00"), NOTED)
        chart = apply(chart, [ChartEdit("memos", None, entry)])[0]
        expected["memos"].insert(0, entry)
    assert contents(parsed(chart.text)) == expected


@given(st.text())
def test_tidying_drops_only_blank_space(text):
    assume("\0" not in text)
    assert "".join(tidy(text).split()) == "".join(text.split())


@given(charts, st.sampled_from(["memos", "next", "candidates", "history", "notes"]), texts, st.booleans())
def test_any_edit_leaves_the_other_bytes_alone_and_its_inverse_restores_them(chart, part, text, replacing):
    assume((text or replacing) and not (text and Placed(Entry("", text), 0, 0, "").is_placeholder))
    [old] = chart.placed(part)
    new = chart.stamped(text, at("12:00"), NOTED) if part in ("memos", "next", "history") else Entry("", text)
    changed, inverse = apply(chart, [ChartEdit(part, old.entry if replacing else None, new if text else None)])
    assert changed.text.startswith(chart.text[: old.start])
    assert changed.text.endswith(chart.text[old.end if replacing else old.start :])
    assert contents(apply(changed, inverse)[0]) == contents(chart)
    if text:
        assert apply(changed, inverse)[0].text == chart.text


@given(texts.filter(bool), st.sampled_from(list(OUTCOMES)), texts, st.sampled_from([JAPANESE, ENGLISH]).map(parsed))
def test_any_account_comes_back_with_its_action(action, outcome, account, chart):
    entry = past_entry(Entry("", action), outcome, account, at("13:00"), chart.language)
    past = read_past(next(apply(chart, [ChartEdit("history", None, entry)])[0].entries("history")))
    assert (past.action.split(), past.outcome, past.account.split()) == (action.split(), outcome, account.split())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_keeps_encoding_line_ends_permissions_and_a_symlink(home, encoding, newline):
    real = write(home / "vault/real.md", JAPANESE.replace("\n", newline).encode(encoding))
    real.chmod(0o640)
    (home / "chart.md").symlink_to(real)
    add_memo(home, "一行目\n二行目", at("12:30"))
    expected = JAPANESE.replace("メモ\n", "メモ\n- 2026-08-10(月) 12時記入:\n  一行目\n  二行目\n")
    assert real.read_bytes() == expected.replace("\n", newline).encode(encoding)
    assert (home / "chart.md").is_symlink()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_a_new_chart_is_private_and_takes_the_users_language(home):
    words.speak("ja")
    add_memo(home, "最初", at("12:00"))
    assert text_of(home).startswith("# chart\n\n### 伝言メモ\n- 2026-08-10(月) 12時記入:\n  最初\n\n### 基本情報\n")
    assert stat.S_IMODE((home / "chart.md").stat().st_mode) == 0o600


def test_a_missing_section_is_made_in_its_place_and_a_placeholder_gives_way():
    root = make_root("# Mine\n\n## Next action\n(none)\n")
    add_memo(root, "hello", at("12:00"))
    edit_chart(root, lambda _: [ChartEdit("next", None, Entry("", "go"))])
    assert text_of(root) == "# Mine\n\n## Memos\n- 2026-08-10(Mon) 12:00 noted:\n  hello\n\n## Next action\n- go\n"


def test_what_an_editor_saves_in_the_middle_of_our_edit_is_kept():
    root, saves = make_root(), [ENGLISH.replace("runbook", "handbook")]

    def wanted(_):
        if saves:
            write(root / "chart.md", saves.pop())
        return [ChartEdit("candidates", None, Entry("", "Ours"))]

    edit_chart(root, wanted)
    assert bodies(chart_of(root), "candidates") == ["Ours", "Mend the handbook"]


def test_the_last_fifty_versions_are_kept_outside_the_root():
    root = make_root()
    for number in range(KEPT + 5):
        add_memo(root, f"memo {number}", at("12:00"))
    newest = [re.search(r"memo (\d+)", backup.path.read_text())[1] for backup in list_backups(root)]
    assert newest == [str(number) for number in range(KEPT + 4, 4, -1)]
    assert [path.name for path in root.iterdir()] == ["chart.md"]


def test_a_memo_over_the_limit_is_refused():
    root = make_root()
    with pytest.raises(Problem, match="100 KB"):
        add_memo(root, "あ" * 35_000, at("12:00"))
    assert text_of(root) == ENGLISH


@given(charts, st.lists(texts.filter(bool), min_size=1, max_size=4))
def test_the_turns_of_a_talk_come_back_word_for_word(chart, turns):
    talk = chart.stamped(talk_body(turns), at("12:00"), NOTED)
    changed = apply(chart, [ChartEdit("talks", None, talk)])[0]
    assert contents(changed) == contents(chart) | {"talks": [talk]}
    assert talk_turns(talk) == turns


@pytest.mark.parametrize(
    "own",
    [
        ENGLISH.replace("October.\n", "October.\n#### Findings\n- mine\n#### Findings\n- mine too\n"),
        ENGLISH + "\n### Findings\n\n### Findings\n- mine\n",
        ENGLISH.replace("### Conversation", "# Conversation") + "## Findings\n- mine\n",
    ],
)
def test_a_nested_or_second_findings_heading_is_the_users_own(own):
    finding = parsed(own).stamped("The rate was too high", at("12:00"), NOTED)
    changed = apply(parsed(own), [ChartEdit("findings", None, finding)])[0]
    assert contents(changed) == contents(parsed(own)) | {"findings": [finding]}
    assert ("mine" in changed.background) == ("####" in own)
