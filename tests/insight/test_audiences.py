"""Every reader, for every audience. A new reader is one more row of READERS.

Each source holds a word such as `needle-own-log`, which says whose it is and of what kind.
"""

import json
import re
from datetime import date
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.home import configure, write
from tests.support.mcp import Connection
from tests.support.plans import at, commit, edited, save
from tests.support.scope import scope_of
from tests.support.sessions import Transcript
from tests.support.working_day import change, log, project
from tui.agents.briefing import briefing_in
from tui.agents.refresh import refresh
from tui.base.project import project_at
from tui.base.settings import Settings
from tui.companion.cowork import requests as cowork
from tui.index.ledger import covered_projects
from tui.index.sessions import sessions_between, turns_of
from tui.insight.activity import gather
from tui.insight.digest import digest, facts
from tui.insight.finished_sessions import finished_sessions
from tui.insight.log_owners import ProjectLogs
from tui.insight.logs import Logs
from tui.insight.plan_status import best_plans, latest_progress
from tui.insight.review import day_of, review
from tui.insight.review_share import shared_markdown
from tui.insight.review_text import markdown
from tui.insight.search import search
from tui.insight.suggestions import suggestions
from tui.records.cowork.request import read_requests
from tui.records.cowork.result import read_result
from tui.records.cowork.shown import every_request, shown_requests
from tui.records.ledger.hotspots import TodaysHotspots
from tui.records.ledger.read import edits_between
from tui.records.logs import save_report

START, NOW = at(8), at(13)
KEY = "ghp_" + "a1B2" * 9
CHART = """
### Memos
- 2026-08-10(Mon) 09:00 noted:
  needle-chart-memo {key}
- 2026-08-10(Mon) 09:05 noted: <!-- itako:from ~/clients/acme/api -->
  needle-excluded-markedmemo
### Next action
- 2026-08-10(Mon) 12:00 set: <!-- itako:from ~/b/api -->
  needle-other-action
### History
- 2026-08-10(Mon) 09:00 set → 2026-08-10(Mon) 10:00 reviewed:
  needle-chart-action {key}
  → done: needle-chart-account
- 2026-08-10(Mon) 08:00 set → 2026-08-10(Mon) 09:00 reviewed: <!-- itako:from ~/a/api -->
  needle-own-action
  → done
### Findings
- 2026-08-10(Mon) 10:00 noted:
  needle-chart-finding
### Conversation notes
- needle-chart-note
### Someday
- needle-other-moved <!-- itako:from ~/b/api -->
"""
ARCHIVE = "### Memos\n### Talks\n- 2026-08-10(Mon) 10:00 noted:\n  - needle-chart-talk\n"


class World(NamedTuple):
    root: Path
    trees: list[Path]
    """Three of one name: the one that is shared or worked in, another, and an excluded one."""


@pytest.fixture
def world(home):
    root = write(home / "notes/chart.md", CHART.format(key=KEY)).parent
    write(root / "chart-archive.md", ARCHIVE)
    trees = {"own": home / "a/api", "other": home / "b/api", "excluded": home / "Clients/acme/api"}
    for whose, tree in trees.items():
        fill(tree, f"needle-{whose}")
    own = trees["own"]
    edited(own / "needle-excluded-file.pem", at(9), times=20)
    change(own, "prod.pem", at(9, 30), "needle-excluded-commit")
    log(own, "b.md", "# needle-excluded-log keys/prod.pem\n", at(10))
    save_at(save_report("reviewer", "a1", "# needle-private-log", project_at(own), at(10), chart=True), at(10))
    answered(own, "needle-private", private=True)
    reader = Transcript(own, "chart", at(9)).title("needle-private-title").prompt("Sum up my week")
    reader.call("Read", file_path=str(root / "chart.md")).result().reply("needle-private-reply")
    refresh(Settings(), NOW)
    return World(root, list(trees.values()))


def fill(tree, name):
    plan = f"# Plan\n\n- [{{}}] {name}-ticked {KEY}\n- [ ] {name}-item {KEY}\n- [ ] needle-excluded-item in prod.pem\n"
    save(tree / "PLAN.md", plan.format(" "), at(10, day=1))
    project(tree)
    save(tree / "PLAN.md", plan.format("x"), at(9))
    commit(tree, at(9), f"{name}-commit {KEY}")
    write(tree / "progress.md", f"{name}-progress")
    edited(tree / f"{name}-edit.py", at(9), times=10)
    log(tree, "a.md", f"# {name}-log {KEY}\n", at(10))
    answered(tree, name)
    Transcript(tree, name, at(9)).title(f"{name}-title").prompt(f"{name}-prompt {KEY}").reply(f"{name}-reply {KEY}")


def answered(tree, name, **options):
    request = cowork.new_request(tree, f"{name}-request", at(9), **options)
    write(tree / f"ops/active/cowork-result-{request.id}.md", f"{name}-result {KEY}")
    cowork.finish(request, at(11))


def save_at(path, when):
    return save(path, path.read_text(), when)


def activity(world, scope):
    return gather(world.root, START, NOW, scope)


def reviewed(world, scope):
    return review(world.root, day_of(date(2026, 8, 10)), NOW, scope)


def found(world, scope):
    return [(hit.line, hit.entry) for hit in search(world.root, "needle", NOW, scope)]


def results(world, scope):
    requests = (request for tree in world.trees for request in read_requests(tree, archived=True)[0])
    return [read_result(request, scope).text for request in requests]


def of_one_project(read):
    """For a reader that only an agent or a worker calls, about the project that it is in."""
    return lambda world, scope: read(world, scope) if scope.project else None


def tool(name, each=lambda world: [{}]):
    """What the real MCP server answers, refusals too, to each of those arguments."""

    def read(world, scope):
        if scope.audience != "agent":
            return None
        configure(f'root = "{world.root}"\n[ledger]\nexclude = {json.dumps(scope.globs)}')
        with Connection(scope.project.tree) as agent:
            return [agent.start(name, **arguments) and agent.result() for arguments in each(world)]

    return read


def every_log(world):
    return [{"name": path.name} for path in (Path.home() / "cclogs").glob("*/*")]


def every_id(world):
    return [{"id": request.id} for tree in world.trees for request in read_requests(tree, archived=True)[0]]


ACTIVITY = "edit commit ticked item log request title reply"
# Each with the kinds that it gives.
READERS = {
    "search": (
        found,
        "memo markedmemo action account finding note moved talk "
        "ticked item progress result log commit title prompt reply",
    ),
    "facts": (lambda w, s: facts(activity(w, s), 100_000), ACTIVITY),
    "digest": (lambda w, s: digest(activity(w, s)), ""),
    "suggestions": (lambda w, s: [each.action for each in suggestions(activity(w, s))], "edit item request"),
    "review": (
        lambda w, s: markdown(reviewed(w, s)),
        f"{ACTIVITY} memo markedmemo action account finding",
    ),
    "shared review": (
        lambda w, s: shared_markdown(reviewed(w, s)) if s.audience == "team" else None,
        "action commit ticked item title",
    ),
    "finished sessions": (lambda w, s: finished_sessions(activity(w, s)), "title reply"),
    "sessions": (
        lambda w, s: [(repr(each), turns_of(each, s)) for each in sessions_between(START, NOW, s)],
        "title prompt reply",
    ),
    "ledger": (lambda w, s: list(edits_between(START, NOW, s)), "edit"),
    "hotspots": (lambda w, s: TodaysHotspots(s).refresh(NOW), "edit"),
    "projects": (lambda w, s: [each.main for each in covered_projects(None, NOW, s)], ""),
    "logs tab": (lambda w, s: list(Logs(w.root, s).newest()), "log"),
    "logs": (of_one_project(lambda w, s: list(ProjectLogs(s).newest())), "log"),
    "open requests": (lambda w, s: [each.title for each in shown_requests(w.trees, s)[0]], "request"),
    "all requests": (lambda w, s: [each.title for tree in w.trees for each in every_request(tree, s)[0]], "request"),
    "results": (results, "result"),
    "plans": (lambda w, s: [repr(best_plans(project_at(tree), s).readable) for tree in w.trees], "ticked item"),
    "progress": (
        lambda w, s: [latest_progress(project_at(tree), None, s) for tree in w.trees],
        "progress",
    ),
    "briefing": (
        of_one_project(lambda w, s: briefing_in(s.project.tree, s.settings, NOW, seconds=60)),
        "item title reply",
    ),
    "mcp search": (
        tool("search", lambda w: [{"words": "needle"}]),
        "ticked item progress result log commit title prompt reply",
    ),
    "mcp brief": (tool("brief"), "item title reply"),
    "mcp list_logs": (tool("list_logs"), "log"),
    "mcp read_log": (tool("read_log", every_log), "log"),
    "mcp cowork_list": (tool("cowork_list"), "request"),
    "mcp cowork_read": (tool("cowork_read", every_id), "result"),
    "mcp cowork_wait": (tool("cowork_wait", every_id), "request result"),
    "mcp cowork_cancel": (tool("cowork_cancel", every_id), ""),
    "mcp cowork_new": (tool("cowork_new", lambda w: [{"task": "Look"}]), ""),
    "mcp save_log": (tool("save_log", lambda w: [{"name": "a", "text": "Text"}]), ""),
    "mcp memo": (tool("memo", lambda w: [{"text": "Text"}]), ""),
}

OF_A_PROJECT = {"edit", "commit", "ticked", "item", "progress", "log", "request", "result", "title", "prompt", "reply"}
OF_THE_CHART = {"memo", "action", "account", "finding", "note", "talk"}
FOR_A_TEAM = {"action", "edit", "commit", "ticked", "item", "title"}
EVERYTHING = {
    *((whose, kind) for whose in ("own", "other") for kind in (*OF_A_PROJECT, "action")),
    *(("chart", kind) for kind in OF_THE_CHART),
    *(("private", kind) for kind in ("log", "request", "result", "title", "reply")),
    ("other", "moved"),
    ("excluded", "markedmemo"),  # The user's own chart is never filtered for them.
}
MAY_SEE = {
    "user": EVERYTHING,
    "model": {(whose, kind) for whose, kind in EVERYTHING if whose in ("own", "chart")},
    "agent": {("own", kind) for kind in OF_A_PROJECT},
    "worker": {("own", kind) for kind in OF_A_PROJECT},
    "team": {(whose, kind) for whose, kind in EVERYTHING if kind in FOR_A_TEAM and whose != "private"},
}


@pytest.mark.parametrize("audience", MAY_SEE)
def test_each_reader_gives_an_audience_all_that_it_may_see_and_nothing_else(world, audience):
    inside = project_at(world.trees[0]) if audience in ("agent", "worker") else None
    scope = scope_of(["~/clients/**", "*.pem"], audience, shared=[world.trees[0], world.trees[2]], project=inside)
    wrong = {}
    for name, (read, kinds) in READERS.items():
        if (given := read(world, scope)) is None:
            continue
        text = json.dumps(given, default=str, ensure_ascii=False)
        seen = set(re.findall(r"needle-([a-z]+)-([a-z]+)\b(?!…)", text))
        due = {pair for pair in MAY_SEE[audience] if pair[1] in kinds.split()}
        if (name, audience) == ("search", "team"):  # A hit in the chart would bring its whole entry.
            due = {pair for pair in due if pair[1] != "action"}
        private = ["acme", "prod.pem", "itako:from", *([KEY] if audience != "user" else [])]
        private += ["b/api"] if audience not in ("user", "team") else []
        faults = {
            "leaked": sorted(seen - MAY_SEE[audience]) + [word for word in private if word in text],
            "missing": sorted(due - seen),
        }
        wrong |= {f"{name} {how}": which for how, which in faults.items() if which}
    assert not wrong, "\n".join(map(str, wrong.items()))


def test_what_the_user_was_shown_is_narrowed_for_a_model_in_the_same_way(world):
    model = scope_of(["~/clients/**", "*.pem"], "model", shared=world.trees[:1])
    narrowed = activity(world, scope_of(model.globs)).only(model.sees)
    assert facts(narrowed, 100_000) == facts(activity(world, model), 100_000).replace("a/api", "api")


@pytest.mark.parametrize("words", [KEY[:12], "b/api", "itako:from"])
def test_a_model_cannot_find_out_a_key_or_a_mark_by_searching_for_it(world, words):
    assert list(search(world.root, words, NOW, scope_of(audience="model", shared=world.trees[:1]))) == []


def test_a_chart_in_conflict_gives_a_model_nothing_while_it_holds_a_mark(world):
    write(world.root / "chart.md", CHART.format(key="") + "<<<<<<< ours\n")
    hits = search(world.root, "needle", NOW, scope_of(audience="model", shared=world.trees[:1]))
    assert "chart" not in {hit.source for hit in hits}


@pytest.mark.parametrize(
    ("line", "glob"),
    [
        ("まず給与.xlsxを開く", "給与.xlsx"),
        ("昨日の秘密/計画.mdを直す", "秘密"),
        ("鍵はKeys/Prod.PEMにある", "*.pem"),
        ("see ~/Clients/acme/notes.md.", "~/clients/**"),
    ],
)
def test_a_line_is_hidden_however_it_spells_an_excluded_name(home, line, glob):
    assert scope_of([glob]).shown(f"first\n{line}\nlast.txt", home / "api") == "first\nlast.txt"
