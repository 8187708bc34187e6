import csv
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.home import public_samples, write
from tests.support.plans import checklist
from tui.base.problem import Problem
from tui.records.plan import read_plan
from tui.records.plan.features import parse_features, tick_feature
from tui.records.plan.markdown import parse_markdown
from tui.records.plan.notes import latest_entry
from tui.records.plan.progress import with_progress
from tui.records.plan.ticking import with_tick


def test_public_samples_have_their_expected_counts():
    samples = public_samples("samples")
    rows = list(csv.DictReader((samples / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    plans = {row["file"]: read_plan(samples / row["file"]) for row in rows}
    assert {name: (plan.done, plan.total) for name, plan in plans.items()} == {
        row["file"]: (int(row["done"]), int(row["total"])) if row["kind"] == "checklist" else (None, None)
        for row in rows
    }


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("* [X] a\n+ [ ] b\n1. [x] c\n2) [ ] d\n> - [ ] e\n", (2, 5)),
        ("- [x] a\n\t- [ ] b\n　- [ ] c\n・［ｘ］d\n- [~] under way\n", (2, 5)),
        ("- [x](http://example.com)\n- `[ ]` a\n[x] b\n", (None, None)),
        ("- [ ] a\n```\n- [x] b\n```\n~~~md\n- [x] c\n~~~\n", (0, 1)),
        ("<!--\n- [x] a\n\n- [x] b\n-->\n- [ ] c <!-- note\n- [x] d -->\n", (0, 1)),
        ("- [ ] strip `<!--`\n- [x] strip `-->`\n", (1, 2)),
        ("<details>\n- [x] a\n</details>\n", (1, 1)),
        ("text\n\n    - [ ] an example\n", (None, None)),
        ("\n```markdown\n- [x] a\n- [ ] b\n```\n\n", (1, 2)),
        ("```md\n- [x] a\n```sh\nmake\n- [ ] example\n```\n- [ ] b\n```\n", (1, 2)),
        ("```md\n- [x] example\n```\n- [ ] b\n```\nmake\n```\n", (0, 1)),
        ("---\n- [x] between two rules\n---\n", (1, 1)),
        ("- [x] a\n" * 5 + "```\n" + "- [ ] b\n" * 5 + "```\n- [ ] c\n", (5, 6)),
        ("", (None, None)),
        ("| step | done |\n|---|---|\n| a | [x] |\n| b[0] | [ ] |\n| matrix | [x] | [ ] |\n", (1, 2)),
        ("## [x] Step 1\n## [ ] Step 2\n- [x] a\n", (2, 3)),
        ("- ☑ a\n☐ b\n- ✅ c\n", (2, 3)),
        ("- [x] a\n☐ b\n- ✅ only a remark\n", (1, 2)),
        ("- [✅] a\n- [✔️] b\n- [  ] c\n- [ x] d\n-[ ] e\n- **[x]** f\n- [x]: g\n", (5, 7)),
        ("- [ ] = open\n- [x] = done\n- [x] a\n", (1, 1)),
        ("## Legend\n\n- [ ] open\n- [x] done\n\n- [ ] a\n", (0, 1)),
    ],
)
def test_only_real_boxes_count(home, text, counts):
    plan = read_plan(write(home / "PLAN.md", text))
    assert (plan.done, plan.total) == counts


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_plan_reads_alike_however_it_was_saved(home, encoding, newline):
    plan = read_plan(write(home / "PLAN.md", checklist("x ").replace("\n", newline).encode(encoding)))
    assert (plan.purpose, plan.verify, plan.done, plan.next_item.text) == (
        "A faster client.",
        "true",
        1,
        "cache replies",
    )


@pytest.mark.parametrize(
    ("data", "items"),
    [
        ([{"feature": "a", "passes": "false"}, {"name": "b", "Passes": "True"}], [("a", False), ("b", True)]),
        (
            {"phases": [{"name": "p", "status": "done", "tasks": [{"title": "a", "status": "In Progress"}]}]},
            [("a", False)],
        ),
        ([{"name": "a", "passes": True, "steps": [{"name": "s", "done": False}]}], [("a", True)]),
        ([{"name": "a", "passes": True}, {"name": "b"}], [("a", True), ("b", False)]),
        (
            {"features": {"login": {"passes": True}, "f2": {"title": "b", "status": "todo"}}},
            [("login", True), ("b", False)],
        ),
        ({"status": "done", "tally": {"done": 3}, "legend": {"passing": "works"}, "features": ["age"]}, []),
        ([{"name": "age", "type": "int"}], []),
        ([{"name": "age", "status": "active"}, {"name": "Tulsa", "state": "OK"}], []),
        ([{"name": "a", "passes": False, "depends_on": [{"id": 1, "status": "done"}]}], [("a", False)]),
        ([{"story": "a", "passes": False, "checks": [{"text": "c", "done": True}]}], [("a", False)]),
        ({"tasks": [{"name": "a", "done": False}], "sessions": [{"id": 1, "status": "completed"}]}, [("a", False)]),
        (
            [{"name": "a", "status": "done", "completed": None}, {"name": "b", "status": "qa"}],
            [("a", True), ("b", False)],
        ),
        ([{"name": "a", "completed": "2026-08-01"}, {"name": "b", "completed": None}], [("a", True), ("b", False)]),
        ({"a": {"status": "Done ✅"}, "b": {"status": "not_done"}}, [("a", True), ("b", False)]),
        ({"機能": [{"名前": "a", "状態": "実装済み"}, {"名前": "b", "状態": "未完了"}]}, [("a", True), ("b", False)]),
        ([{"featureName": "a", "isDone": True}], [("a", True)]),
        ([{"name": "a", "result": {"passes": False}}], [("a", False)]),
        (
            {
                "about": {"fields": {"title": "Short name", "status": "todo/done"}},
                "f": [{"title": "a", "status": "done"}],
            },
            [("a", True)],
        ),
        ({"$example": [{"title": "e", "passes": False}], "f": [{"title": "a", "passes": True}]}, [("a", True)]),
        ([], []),
        (3, []),
    ],
)
def test_features_are_the_innermost_objects_with_a_state(home, data, items):
    plan = read_plan(write(home / "feature_list.json", json.dumps(data)))
    assert [(item.text, item.done) for item in plan.items] == items


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("feature_list.json", " \n", "empty"),
        ("feature_list.json", '[{"passes": true},', "not valid JSON"),
        ("feature_list.json", '// keep sorted\n[{"title":"Draw the form","passes":true}]', "comment"),
        ("feature_list.json", '[{"passes": true /* yes */}]', "comment"),
        ("feature_list.json", '```json\n[{"passes": true}]\n```\n', "fence"),
        ("feature_list.json", '[{"passes": true},\n]', "comma"),
        ("feature_list.json", "[\n<<<<<<< HEAD\n", "conflict"),
        ("feature_list.json", "[" * 5000, "100 levels"),
        ("PLAN.md", "<<<<<<< HEAD\n- [x] a\n=======\n- [ ] a\n>>>>>>> theirs\n", "conflict"),
        ("PLAN.md", "- [ ] 認証".encode("shift_jis"), "UTF-8"),
    ],
)
def test_plan_that_cannot_be_counted_says_why(home, name, content, cause):
    with pytest.raises(Problem, match=f"{name}.*{cause}"):
        read_plan(write(home / name, content))


@pytest.mark.parametrize(
    ("text", "latest"),
    [
        ("- 2026-08-11 second\n- 2026-08-10 first", "2026-08-11 second"),
        ("# Log\n## 2026/8/9\nfirst\n## 2026年8月10日\n- second", "2026年8月10日 / second"),
        ("## 2026-08-10 a\none\n## 2026-08-10 b\ntwo", "2026-08-10 b / two"),
        ("Session 2\nsecond\nSession 1\nfirst", "Session 2 / second"),
        ("- newest\n- older", "newest"),
        ("-\n", ""),
        ("- 12/30 first\n- 1/2 second", "1/2 second"),
        ("- 1月2日 second\n- 12月30日 first", "1月2日 second"),
        ("### Aug 9, 2026\nfirst\n### 10 August 2026\nsecond", "10 August 2026 / second"),
        ("| day | what |\n|---|---|\n| 2026-08-09 | first |\n| 2026-08-10 | second |", "2026-08-10 | second"),
    ],
)
def test_latest_progress_is_found_at_either_end(text, latest):
    assert latest_entry(text.split("\n")) == latest


def test_purpose_that_starts_with_a_digit_keeps_it(home):
    assert parse_markdown("## Purpose\n2FA for admins\n", home / "PLAN.md").purpose == "2FA for admins"


PIECES = ["- [ ] a", "- [x] b", "  * [ ] c[ ]", "```", "```md", "<!--", "-->", "## Progress", "---", "", "> ", "\x0c"]
PIECES += ["☐ d", "| e[] | [ ] |", "## [ ] f", "**Progress**", "<!-- [ ] -->", "%%"]
DOCUMENTS = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["\n", "\r\n", " "]))).map(
    lambda parts: "".join(map("".join, parts))
)


@given(DOCUMENTS)
@example("<!-- [ ] --> | e[] | [ ] |\n")
def test_ticking_a_box_changes_one_character_and_one_item(home, text):
    plan = parse_markdown(text, home / "PLAN.md")
    if item := plan.next_item:
        changed = with_tick(plan, item, text)
        assert sum(old != new for old, new in zip(text, changed, strict=True)) == 1
        assert parse_markdown(changed, plan.path).items[item.number - 1].done


@given(DOCUMENTS)
def test_progress_line_leaves_the_rest_of_the_plan_alone(home, text):
    changed = with_progress(text, "2026-08-10 <!-- x --> %% y", needs_heading=True)
    remaining = iter(changed.splitlines())
    assert all(line in remaining for line in text.splitlines())
    before, after = ([item[1:3] for item in parse_markdown(each, home).items] for each in (text, changed))
    assert before == after


@given(st.lists(st.tuples(st.text(), st.booleans()), min_size=1), st.sampled_from([None, 2]))
def test_ticking_a_feature_changes_one_value(home, features, indent):
    data = [{"description": f'{text}"passes": false', "passes": passes} for text, passes in features]
    plan = parse_features(json.dumps(data, indent=indent), home / "feature_list.json")
    if item := plan.next_item:
        data[item.number - 1]["passes"] = True
        assert tick_feature(plan, item) == json.dumps(data, indent=indent)
