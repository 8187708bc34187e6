import json
from pathlib import Path

import pytest

from tui.base.problem import Problem
from tui.records.plan.reading import parse_plan
from tui.records.plan.ticking import with_tick

MARKS = {"done": "x", "open": "o", "cancelled": "-"}


def read(text, name="PLAN.md"):
    return parse_plan(text, Path(name))


def items(text, name="PLAN.md"):
    return ", ".join(f"{MARKS[item.state]} {item.text}" for item in read(text, name).items)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [x] a\n- [🔄] b\n- [o] c\n\n## Notes\n- [P] marks work that can run side by side\n", "x a, o b, o c"),
        ("- [x] a\n- [B] b\n\nSources:\n- [1] a paper\n- [Story] is a tag\n- [[a note]]\n", "x a, o b"),
        ("- [done] a\n- [in_progress] b\n- [済] c\n- [🚧 WIP] d\n- [Skipped] e\n", "x a, o b, x c, o d, - e"),
        ("- [x] 1.1 a\n- [ ]* 1.2 b\n- [ ] *c*\n", "x 1.1 a, o 1.2 b, o *c*"),
        ("- [x] a\n\n%%\n- [ ] an idea\n%%\n\n- [ ] b %% why %%\n- [ ] up 100%%\n", "x a, o b, o up 100%%"),
        (
            "- [-] ~~a~~ dropped\n- [ ] ~~b~~\n- [ ] ~~c~~ d\n- [x] ~~e~~\n",
            "- ~~a~~ dropped, - ~~b~~, o ~~c~~ d, x ~~e~~",
        ),
        (
            "- [ ] a (won't do)\n- [ ] b（中止）\n- [ ] list cancelled orders\n",
            "- a (won't do), - b（中止）, o list cancelled orders",
        ),
        ("- [-] under way in Kiro\n- [~] b\n", "o under way in Kiro, o b"),
        ("Marks: `[-]` cancelled, `[+]` = done\n\n- [-] a\n- [+] b\n- [~] c\n", "- a, x b, o c"),
        ("- [ ] Not started\n- [x] Complete\n\n## Work\n- [x] a\n", "x a"),
        ("## One\n- [x] Done\n## Two\n- [ ] Done\n", "x Done, o Done"),
        ("# P\n## Task format\n- [ ] T001 what to do\n## Examples\n- [ ] write one\n", "o write one"),
        ("# P\n- [ ] a\n## Skeleton of a plan\n# Title\n## Progress\n- [x] like this\n", "o a"),
    ],
)
def test_any_mark_in_a_box_is_a_state(text, expected):
    assert items(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. ✅ a\n2. ⏳ Complete the docs\n3. c\n   - a detail\n", "x a, o Complete the docs, o c"),
        ("✅ a\n❌ b\n", "x a, o b"),
        ("- a — done\n- b: in progress\n- **TODO** c\n- DONE: d\n", "x a, o b, o c, x d"),
        ("- 認証（完了）\n- 一覧 進行中\n- 【中止】印刷\n", "x 認証, o 一覧, - 印刷"),
        ("## Phases\n### Phase 1: a [complete]\n### Phase 2: b [pending]\n", "x Phase 1: a, o Phase 2: b"),
        ("# P\n## Step 1 ✅ DONE\n- ✅ fast\n## Step 2\n## ✅ Success criteria\n## Notes\n", "x Step 1, o Step 2"),
        ("# P\nStatus: draft\n## a\n**Status:** Done (May)\n## b\n- **Status**: 🟡 in_progress\n", "x a, o b"),
        ("# P\n## Phase 1\n### Status\n**Completed**\n### Goal\n## Phase 2\n### Goal\n", "x Phase 1, o Phase 2"),
        ("- a\n  - Status: done\n- b\n  - Status: blocked\n", "x a, o b"),
        (
            "| # | Task | Status |\n|-|-|-|\n| 1 | a | ✅ Live |\n| **Later** |\n| 2 | b | QA |\n| 3 | c | |\n",
            "x a, o b, o c",
        ),
        ("| | 作業 |\n|---|---|\n| ✅ | a |\n| ⬜ | b |\n", "x a, o b"),
        ("# P\n## In progress\n- a\n  - how\n## Done\n- b\n## Notes\n- c\n", "o a, x b"),
        ("- ✅ Done\n- 🚧 In progress\n\n## Work\n- 🚧 a\n", "o a"),
        ("- ✅ a\n- ⏳ b\n## Progress\n- 2026-08-10 09:00 login: done\n", "x a, o b"),
    ],
)
def test_without_boxes_status_words_and_signs_are_states(text, expected):
    assert items(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "# P\n**Status**: complete\n## Done when\n- the auto-complete is done well\n",
        "# P\n## About\nStatus: draft\n## 🔄 Data flow\n## ✅ Goals\n",
        "## Not in scope\n- ❌ fax\n- ❌ telex\n",
        "| | ours | theirs |\n|-|-|-|\n| fast | ✅ | ❌ |\n| free | ✅ | ✅ |\n",
        "| path | status |\n|-|-|\n| / | 200 |\n| /x | 404 |\n",
        "| Status | Meaning |\n|-|-|\n| done | it is merged |\n| todo | it is not |\n",
        "- 完了：五つとも\n- 確認：通った\n- 注意：大きい\n",
        "- the job prints `done`\n- it shows ✅ when it ends\n",
    ],
)
def test_words_and_signs_that_are_not_about_work_make_no_checklist(text):
    assert items(text) == ""


def test_cancelled_feature_is_neither_open_nor_next():
    states = [
        {"status": "done"},
        {"status": "cancelled"},
        {"passes": False, "status": "wont_do"},
        {"status": "pending"},
    ]
    plan = read(json.dumps([state | {"title": "t"} for state in states]), "features.json")
    assert (plan.done, plan.total, plan.next_item.number) == (1, 2, 4)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("- [X] a\n- {} b\n", "[ ]", "[X]"),
        ("- {} b\n", "[🔄]", "[x]"),
        ("- [x] a\n- [finished] b\n- {} c\n", "[in_progress]", "[finished]"),
        ("- {} a\n", "[TODO]", "[DONE]"),
        ("- {} a\n", "☐", "☑"),
        ("1. ✔️ a\n2. {} b\n", "⏳", "✔️"),
        ("## Phase 1 [complete]\n## Phase 2 [{}]\n", "pending", "complete"),
        ("## Phase 1\n**Status:** {} (since May)\n", "🚧 In progress", "✅ Done"),
        ("| Task | Status |\n|-|-|\n| pending mail | {} |\n", "pending", "done"),
        ("| 作業 | 状態 |\r\n|-|-|\r\n| a | 済 |\r\n| b | {} |\r\n", "未着手", "済"),
    ],
)
def test_item_is_ticked_in_the_style_of_its_file(text, old, new):
    plan = read(text.format(old))
    assert with_tick(plan, plan.next_item, plan.text) == text.format(new)


@pytest.mark.parametrize(
    "text",
    ["1. ✅ a\n2. b\n", "## To do\n- a\n- b\n", "- ✅ a\n- 🚧 b (in progress)\n", "## 🚧 Phase 1\nStatus: doing\n"],
)
def test_item_with_no_one_mark_is_not_ticked(text):
    plan = read(text)
    with pytest.raises(Problem, match="by hand"):
        with_tick(plan, plan.next_item, text)
