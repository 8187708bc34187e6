import re
import shutil
from datetime import date

import pytest
from markdown_it import MarkdownIt

from tests.support.home import git, itako, write
from tests.support.plans import at, checklist, commit, edited, save
from tests.support.scope import scope_of
from tests.support.sessions import Transcript
from tests.support.working_day import change, log, project
from tui.base import words
from tui.companion.demo.repository import DemoCommit, make_repository
from tui.insight import deadline
from tui.insight.review import review, week_of
from tui.insight.review_share import shared_markdown, shared_sections

WEEK = week_of(date(2026, 8, 10))
SHARED = """# Weekly review: Mon Aug 10 to Sun Aug 16, 2026

## Done
- Read the RFC
- Draft the release notes (partly)
- api: cache replies
- api: Find the 429s
- api (fix/jitter): Clamp the jitter
- api (fix/jitter): Test the upper bound
- web: Dark mode
- web: ヘッダーをそろえる

## Next
- Ship 2.1
- api: write docs

## Blocked
- Migrate the database
- The nightly run (waiting)
"""


def past(day, hour, action, result):
    stamp = f"2026-08-{day}(Mon) {hour:02}:00"
    return f"- {stamp} set → {stamp} reviewed:\n  {action}\n  → {result}\n"


def play_week(home):
    """Whatever is private holds the word PRIVATE."""
    history = [
        past(10, 9, "Read the RFC\n  PRIVATE: ask Sato first", "done: PRIVATE it was dull"),
        past(10, 13, "Clamp the jitter", "stuck: PRIVATE I was tired"),
        past(11, 9, "Clamp the jitter", "partly"),
        past(11, 13, "Clamp the jitter", "done"),
        past(12, 9, "PRIVATE never begun", "not started"),
        past(12, 13, "Draft the release notes", "partly"),
        past(13, 9, "Migrate the database", "stuck: PRIVATE the admin is slow"),
        past(13, 13, "The nightly run", "running"),
        past(17, 9, "PRIVATE next week's", "done"),
    ]
    write(
        home / "chart.md",
        "### Memos\n- 2026-08-12(Wed) 09:00 noted:\n  PRIVATE dentist\n### Background\nPRIVATE thesis\n"
        "### Next action\n- 2026-08-14(Fri) 16:00 set:\n  Ship 2.1\n### Candidates\n- PRIVATE quit\n"
        "### Waiting\n- 2026-08-13(Thu) 13:00 set:\n  The nightly run\n"
        "### Findings\n- 2026-08-11(Tue) 13:00 noted:\n  PRIVATE my own mistake\n"
        f"### History\n{''.join(reversed(history))}### Conversation notes\n- PRIVATE be brief\n",
    )
    write(home / "chart-archive.md", "### Memos\n### Talks\n- 2026-08-11(Tue) 13:00 noted:\n  - PRIVATE ugh\n")
    api, web = project(home / "api", "x   "), project(home / "web")
    save(api / "PLAN.md", checklist("xx  "), at(10))
    commit(api, at(10), "feat(client): Cache replies (#12)")
    git(api, "switch", "-qc", "fix/jitter")
    for hour, subject in enumerate(
        (
            "wip",
            "Clamp jitter",
            "fixup! Clamp jitter",
            "WIP: PRIVATE hack",
            "Try a PRIVATE idea",
            'Revert "Try a PRIVATE idea"',
            "Test the upper bound",
        ),
        9,
    ):
        change(api, "retry.ts", at(hour, day=11), subject)
    for day in (12, 13):
        change(web, "index.html", at(9, day=day), "作業中" if day == 12 else "ヘッダーをそろえる")
    log(api, "a.md", "# PRIVATE notes", at(9))
    Transcript(api, "a", at(9)).title("Find the 429s").prompt("PRIVATE why").reply("PRIVATE on the hour")
    Transcript(api, "b", at(9, day=11), gitBranch="fix/jitter").title("Clamp the jitter").prompt("PRIVATE").edit(
        "retry.ts"
    ).reply("PRIVATE")
    Transcript(api, "c", at(12)).prompt("PRIVATE, with no title").edit("a.ts").reply("Yes")
    Transcript(api, "d", at(13)).title("PRIVATE from the chart").prompt("Go").call(
        "Read", file_path=str(home / "chart.md")
    ).result().reply("Yes")
    Transcript(web, "e", at(9, day=12)).title("Dark mode").prompt("PRIVATE").edit("a.css").reply("Done")
    Transcript(web, "f", at(9, day=13)).title("Dark mode").prompt("PRIVATE").edit("a.css").reply("Done")
    Transcript(web, "g", at(10, day=13)).title("PRIVATE never worked").prompt("Go").error("Overloaded")
    Transcript(write(home / "letters/a.txt", "").parent, "h", at(9)).title("PRIVATE letter").prompt("Go").reply("Dear")
    return api, web


def shared(*options):
    return itako("review", "--week", "2026-08-12", "--share", *options).stdout


def items_in(text):
    lines = (re.sub(r"^- (?:\w+(?: \(\S+\))?: )?", "", line) for line in text.splitlines() if line.startswith("- "))
    return [re.sub(r" \((?:partly|waiting)\)$", "", item) for line in lines for item in line.split("; ")]


def test_a_played_week_has_evidence_for_every_line_and_no_private_word(home):
    trees = play_week(home)
    text = shared()
    assert text == SHARED
    assert itako("review", "--week", "2026-08-12").stdout.count("PRIVATE") > 10
    evidence = [(home / "chart.md").read_text(), (trees[0] / "PLAN.md").read_text()]
    evidence += [git(tree, "log", "--all", "--format=%s") for tree in trees]
    evidence += re.findall(r'"aiTitle":"(.*?)"', "".join(path.read_text() for path in home.rglob("*.jsonl")))
    assert [item for item in items_in(text) if item not in "\n".join(evidence)] == []


def test_a_line_that_is_left_out_goes_and_nothing_takes_its_place(home):
    play_week(home)
    shared()
    report = review(home, WEEK, at(9, day=18), scope_of(audience="team"))
    done, _, blocked = shared_sections(report)
    expected = SHARED.replace("- api: Find the 429s\n", "").partition("\n## Blocked")[0]
    assert shared_markdown(report, {done.lines[3], *blocked.lines}) == expected
    with pytest.raises(ValueError, match="team"):
        shared_sections(review(home, WEEK, at(9, day=18), scope_of()))


@pytest.mark.parametrize(("projects", "each"), [(1, 70), (3, 12), (30, 1)])
@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_busy_week_keeps_to_25_lines_and_counts_what_does_not_fit(home, monkeypatch, language, projects, each):
    monkeypatch.setattr(deadline, "TIMEOUT", 120)
    words.speak(language)
    stuck = "".join(past(11, 9, f"Hard {number}", "stuck") for number in range(12))
    write(home / "chart.md", f"### Next action\n- Go on\n### History\n{stuck}")
    for number in range(projects):
        tree = home / f"p{number}"
        make_repository(tree, [DemoCommit(at(9, turn % 60), f"Change {number}x{turn}", {}) for turn in range(each)])
        edited(tree / "a.py", at(9))
    text = shared_markdown(review(home, WEEK, at(9, day=18), scope_of(audience="team")))
    more = sum(map(int, re.findall(r"(?:and|ほか) (\d+)", text)))
    assert len(text.splitlines()) <= 25
    assert len(set(re.findall(r"Change \S+\d|Hard \d+", text))) + more == projects * each + 12


def test_an_empty_week_and_a_deleted_project_give_a_true_report(home):
    api, _ = play_week(home)
    assert itako("review", "--week", "2026-07-01", "--share").stdout.endswith("2026\n\nNothing was recorded.\n")
    shared()
    shutil.rmtree(api)
    done = itako("review", "--week", "2026-08-12", "--share", "--project", "api")
    assert done.stderr == "" and items_in(done.stdout) == ["Find the 429s", "Clamp the jitter"]


@pytest.mark.parametrize("text", ["![x](http://localhost/a.png)", "<img src=x> <!--", "@channel `a` %%", "# 1. [x]"])
@pytest.mark.parametrize("form", [[], ["--share"]], ids=["private", "shared"])
def test_text_full_of_markup_stays_text_wherever_it_comes_from(home, text, form):
    tree = project(home / "api")
    write(
        home / "chart.md",
        f"### Memos\n- 2026-08-10(Mon) 09:00 noted: {text} memo\n"
        f"### History\n{past(10, 9, text + ' action', f'done: {text}')}",
    )
    git(tree, "switch", "-qc", "_a_/<b>")
    change(tree, "a.py", at(10), f"{text} commit")
    Transcript(tree, "a", at(9)).title(f"{text} title").prompt("Go").reply(text)
    printed = itako("review", "--week", "2026-08-12", *form).stdout
    tokens = MarkdownIt().parse(printed)
    assert {child.type for token in tokens for child in token.children or ()} == {"text", "code_inline"}
    assert [token.tag for token in tokens if token.type == "heading_open"].count("h1") == 1
    assert f"{text} commit" in printed and f"{text} title" in printed


def test_what_was_done_stays_done_when_it_is_also_the_next_action(home):
    mark = " <!-- itako:from ~/api -->"
    history = past(10, 9, "Run the benchmark", "done") + past(11, 9, "Run the benchmark", "partly")
    write(
        home / "chart.md",
        f"### Next action\n- Run the benchmark{mark}\n### History\n" + history.replace(":\n", f":{mark}\n"),
    )
    assert shared().split("\n\n")[1:] == ["## Done\n- api: Run the benchmark", "## Next\n- api: Run the benchmark\n"]
