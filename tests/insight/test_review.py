import time
from datetime import UTC, date, datetime

import pytest
from markdown_it import MarkdownIt

from tests.support.home import configure, itako, write
from tests.support.plans import at, edited
from tests.support.scope import scope_of
from tests.support.sessions import Transcript
from tests.support.working_day import CHART, change, log, play, project
from tests.support.year import fill_home
from tui.base import places, words
from tui.insight.review import day_of, review, week_of
from tui.insight.review_text import markdown
from tui.records.chart.chart import read_chart

MONDAY = date(2026, 8, 10)
REPORT = """# Daily review: Mon Aug 10, 2026

## What I meant to do, and what came of it

- Sun Aug 9 20:00 Profile the client → done
    - the header parser is the slow part

## By project

- api: 24 edits, 2 commits, 1 plan item finished, 1 new log, 1 request ended
    - Most edited: src/client.ts 14x, src/retry.ts 10x
    - Finished: cache replies
    - Commit: Retry on 429
    - Commit: Cache replies
    - Request (done): Review the cache
    - Log: Retry review
- web: 7 edits, 1 commit
    - Most edited: index.html 7x
    - Commit: Align the header

## Still open

- Next action: Write the retry tests
- api, next in the plan (2 of 4 done): write docs
- web, request (waiting): Check the README

## Edits by hour

```
08:00  9 █████████████
09:00 14 ████████████████████
10:00  8 ████████████
```
"""


def report(root, period=None, now=None):
    return review(root, period or day_of(MONDAY), now or at(13), scope_of())


def test_the_daily_review_has_every_number_of_the_working_day(home):
    assert markdown(report(play(home).root)) == REPORT


def test_the_command_prints_a_day_or_its_week(home):
    root = play(home).root
    printed = itako("--root", root, "review", "--day", "2026/8/10").stdout
    assert printed.partition("## Still open")[0] == REPORT.partition("## Still open")[0]
    week = itako("--root", root, "review", "--week", "2026-08-09").stdout
    assert week.startswith("# Weekly review: Mon Aug 3 to Sun Aug 9, 2026\n")
    for line in ("- api: 5 edits\n", "- Sun Aug 9 13:00 Read the RFC → partly\n", "08-08 0\n08-09 5 █", "23:00 5 █"):
        assert line in week
    assert "Write the retry tests" not in week and "README" not in week
    assert "not a date" in itako("--root", root, "review", "someday", status=1).stderr
    itako("--root", root, "review", "--day", "--week", status=2)


def test_the_review_leaves_out_what_is_excluded(home):
    root = play(home).root
    configure('[ledger]\nexclude = ["~/api"]\n')
    printed = itako("--root", root, "review", "2026-08-10").stdout
    assert "08:00 3 █" in printed and "09:00 4 █" in printed
    for word in ("api", "client.ts", "ache", "Retry", "10:00"):
        assert word not in printed


def test_an_empty_day_says_so(home):
    assert markdown(report(home)) == "# Daily review: Mon Aug 10, 2026\n\nNothing was recorded.\n"
    assert markdown(report(home, now=at(9, day=1))).endswith("Nothing was recorded.\n")


def test_entries_are_found_out_of_order_in_any_spelling_and_once(home):
    words.speak("ja")
    repeated = "- 2026-08-10(月) 9時記録 → 2026-08-10(月) 13時時点:\n  実験Bを回す\n  → 完了: seed 3 だけ違う\n"
    write(home / "chart.md", f"### これまでのアクション\n{repeated}")
    write(
        home / "chart-archive.md",
        f"### 伝言メモ\n- 2026-08-09(日) 25時記入: 眠れない\n  もう一行\n### これまでのアクション\n{repeated}"
        "- 2025-01-01 9時記録: 昔の話\n* ２０２６年８月１０日 16時記録:\n\t図3を描く\n\t→ 線が重なる\n",
    )
    assert markdown(report(home)).split("\n\n") == [
        "# 日報 2026/8/10(月)",
        "## 予定と結果",
        "- 09:00 実験Bを回す → 完了\n    - seed 3 だけ違う\n- 16:00 図3を描く → 線が重なる",
        "## メモ",
        "- 01:00 眠れない / もう一行\n",
    ]


def test_a_broken_chart_is_one_line_and_the_rest_still_shows(home):
    root = play(home).root
    write(root / "chart.md", CHART + "<<<<<<< ours\n")
    done = itako("--root", root, "review", "2026-08-10")
    assert "api: 24 edits" in done.stdout
    assert done.stderr.count("\n") == 1 and "chart.md:23: a sync conflict" in done.stderr


@pytest.mark.parametrize(
    "text", ["![x](http://localhost/a.png)", "<img src=x>", "`` a ` b", "__init__ *x*", "@channel [[note]] #tag"]
)
def test_other_peoples_text_stays_text_in_markdown(home, text):
    tree = project(home / "api")
    edited(tree / "a.py", at(9))
    change(tree, "a.py", at(10), text)
    log(tree, "a.md", f"# {text}\n", at(10))
    spans = [child for token in MarkdownIt().parse(markdown(report(home))) for child in token.children or ()]
    assert [span.content for span in spans if span.type != "text"] == [text, text]


def test_a_long_list_keeps_its_latest_and_says_how_many_it_left(home):
    tree = project(home / "api")
    edited(tree / "a.py", at(9))
    for number in range(13):
        log(tree, "a.md", f"# Note {number}\n", at(10, number))
    text = markdown(report(home))
    assert "13 new logs" in text and "Log: 3 earlier, not listed\n    - Log: Note 3\n" in text


@pytest.mark.parametrize(
    ("zone", "hours"), [("America/New_York", {0: 1, 1: 2}), ("Asia/Kathmandu", {10: 1, 11: 1, 12: 1})]
)
def test_hours_are_local_when_clocks_go_back_or_the_zone_is_uneven(home, monkeypatch, zone, hours):
    monkeypatch.setenv("TZ", zone)
    time.tzset()
    for hour in (4, 5, 6):
        edited(home / "a.py", datetime(2026, 11, 1, hour, 20, tzinfo=UTC))
    found = report(home, day_of(date(2026, 11, 1)), datetime(2026, 11, 3, tzinfo=UTC).astimezone())
    assert {hour: edits for hour, edits in enumerate(found.edits_by_hour()) if edits} == hours


def test_a_week_of_generated_use_adds_up(home):
    now = at(23, day=16)
    root = fill_home(home, now, 6)
    week = report(root, week_of(MONDAY), now)
    lines = sum(path.read_text().count("\n") for path in places.ledger_folder().iterdir())
    assert sum(week.edits_by_hour()) == sum(week.edits_by_day().values()) == lines == 8219
    assert sum(len(work.logs) for work in week.activity.work) == len(list(places.logs_home().glob("*/*.md")))
    assert sum(len(work.commits) for work in week.activity.work) == 49 + 20
    assert len(week.actions) == len(list(read_chart(root / "chart.md").history())) == 24
    assert week.problems == []


def test_the_week_leads_with_actions_then_findings_then_sessions_by_task(home):
    api = project(home / "api")
    write(
        home / "chart.md",
        "### Memos\n- 2026-08-11(Tue) 09:00 noted:\n  Dentist\n"
        "### Waiting\n- 2026-08-11(Tue) 18:00 set:\n  The nightly run\n"
        "### Findings\n- 2026-08-11(Tue) 10:00 noted:\n  The rate was ten times too high\n### History\n"
        "- Aug 11, 2026 09:00 set → Aug 11, 2026 13:00 reviewed:\n  Clamp the jitter\n  → done: capped at 30 s\n"
        "- 2026-08-10(Mon) 13:00 set → 2026-08-11(Tue) 09:00 reviewed:\n  Clamp the jitter\n  → partly\n"
        "- 2026-08-10(Mon) 09:00 set → 2026-08-10(Mon) 13:00 reviewed:\n  Clamp the jitter\n  → partly\n",
    )
    first = Transcript(api, "a", at(9, day=7)).title("Clamp the jitter").prompt("Go").wait(540).reply("Last week.")
    first.at = at(9)
    first.prompt("Go on").wait(540).reply("## Result\n\n**2 tests** still fail")
    Transcript(api, "b", at(10)).prompt("Why 429?").wait(60).error("Credit balance is too low")
    Transcript(api, "c", at(9, day=1)).prompt("Left open").reply("Yes").wait(86400 * 20).prompt("Back").reply("Hello")
    blocks = itako("review", "--week", "Aug", "10", "2026").stdout.split("\n\n")
    assert blocks[1:] == [
        "## What I meant to do, and what came of it",
        "- Mon Aug 10 09:00 Clamp the jitter → partly (2x) → done\n    - capped at 30 s",
        "## Findings",
        "- Tue Aug 11 10:00 The rate was ten times too high",
        "## Agent sessions",
        "- api: 2 sessions, 9m, 100 tokens in, 20 out\n"
        "    - Clamp the jitter (9m, 100 tokens in, 20 out): 2 tests still fail\n"
        "    - Why 429?: failed (Credit balance is too low)",
        "## Memos",
        "- Tue Aug 11 09:00 Dentist",
        blocks[-2],
        "- Waiting: The nightly run\n",
    ]


def test_an_entry_in_another_spelling_is_found_below_years_of_ours(home):
    ours = "".join(f"- 2025-01-{day:02}(Mon) 09:00 set:\n  Old\n" for day in range(1, 29)) * 10
    write(home / "chart.md", f"### History\n{ours}- 10 August 2026 09:00 set:\n  Typed by hand\n{ours}")
    assert [past.action for past in report(home).actions] == ["Typed by hand"]


@pytest.mark.parametrize("form", [[], ["--share"]], ids=["private", "shared"])
def test_one_project_is_reviewed_alone_by_its_name_or_a_folder(home, form):
    day = play(home)
    marked = "reviewed: <!-- itako:from ~/api -->\n  Profile"
    write(day.root / "chart.md", CHART.replace("reviewed:\n  Profile", marked).replace("retry tests", "web page"))
    command = ("--root", day.root, "review", "2026-08-10", *form, "--project")
    api = itako(*command, "api").stdout
    assert api == itako(*command, ".", cwd=day.worktree).stdout
    assert "(api)\n" in api and "Profile the client" in api and "Retry on 429" in api and "web" not in api
    web = itako(*command, day.web).stdout
    assert "Write the web page" in web and "Align the header" in web and "api" not in web and "Profile" not in web
    assert "no such project" in itako(*command, "mobile", status=1).stderr
    edited(project(home / "old/web") / "a.py", at(9))
    assert "~/old/web" in itako(*command, "web", status=1).stderr
