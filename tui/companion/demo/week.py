"""Playing the story into a scratch home."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from tui.agents.claude_code.made_up import MadeUp, write_session
from tui.base import clock, places
from tui.base.files import edit_text, make_private_folder
from tui.base.project import project_at
from tui.base.settings import Settings
from tui.base.words import tr
from tui.companion.checkin.commands import Talk
from tui.companion.checkin.service import CheckInService
from tui.companion.cowork import requests as cowork
from tui.companion.demo import story
from tui.companion.demo.repository import DemoCommit, backdate, make_repository
from tui.companion.plans.init import start_plan
from tui.companion.plans.verify import verify
from tui.records.chart.chart import Chart
from tui.records.chart.edits import ChartEdit
from tui.records.chart.entries import Entry
from tui.records.chart.history import past_entry
from tui.records.chart.stamps import NOTED, SET
from tui.records.chart.store import edit_chart
from tui.records.cowork.brief import result_name
from tui.records.ledger.append import append
from tui.records.logs import save_log
from tui.records.plan import read_plan
from tui.records.plan.reading import parse_plan
from tui.records.plan.ticking import with_tick

_SITTING = timedelta(hours=2, minutes=40)


class _Sitting(NamedTuple):
    step: story.Step
    start: datetime
    end: datetime

    def at(self, part: float) -> datetime:
        return self.start + (self.end - self.start) * part


def fill(home: Path, now: datetime) -> Path:
    """Returns the root. HOME, the XDG variables and the ledger must point into `home`. Main thread only."""
    last_talk = (now - timedelta(hours=4)).replace(minute=0, second=0, microsecond=0)
    starts = [clock.local(now.date() - timedelta(days=step.days_ago), time(step.hour)) for step in story.PAST]
    past = [_Sitting(step, start, start + _SITTING) for step, start in zip(story.PAST, starts, strict=True)]
    today = [_Sitting(step, max(last_talk, clock.local(now.date())), now) for step in story.TODAY]

    trees = {name: make_private_folder(home.resolve() / "projects" / name) for name in (story.API, story.HANDBOOK)}
    for name, tree in trees.items():
        sittings = [sitting for sitting in (*past, *today) if sitting.step.project == name]
        make_repository(tree, list(_changes(tree, sittings, starts[0] - timedelta(days=1))))
    _record_edits(trees, [*past, *today])
    for session in _sessions(trees, past, today, now):
        write_session(session)
    for sitting in (*past, *today):
        if log := sitting.step.log:
            project, at = project_at(trees[sitting.step.project]), sitting.at(0.85)
            backdate(save_log(f"{{timestamp}}-{log[0]}.md", str(log[1]), project, at), at)

    api = trees[story.API]
    verify(project_at(api), read_plan(api / "PLAN.md"), today[0].at(0.92), lambda _: None)
    review = cowork.new_request(api, str(story.REVIEW), past[-1].end, files=[api / "src/cache.ts"], review=True)
    edit_text(api / result_name(review.id), lambda _: str(story.REVIEW_RESULT))
    cowork.finish(review, today[0].at(0.8), by="Claude")
    cowork.new_request(trees[story.HANDBOOK], str(story.OPEN_REQUEST), today[0].at(0.95))

    root = make_private_folder(home.resolve() / "itako")
    edit_chart(root, lambda chart: list(_entries(chart, [*starts, last_talk], today[0].at(0.5))))
    # At any hour, even before the first slot, the demo opens on a check-in.
    CheckInService(root, Settings()).apply(Talk(), now)
    return root


def _changes(tree: Path, sittings: list[_Sitting], first: datetime) -> Iterator[DemoCommit]:
    files = {name: "" for sitting in sittings for name, _ in sitting.step.edits}
    if tree.name == story.API:
        path = start_plan(project_at(tree), str(story.PURPOSE), "sh check.sh", [str(item) for item in story.PLAN])
        plan = read_plan(path)
        files |= {path.name: plan.text, "check.sh": story.CHECK}
    yield DemoCommit(first, tr("Start", "最初のコミット"), dict(files))
    for sitting in sittings:
        if subject := sitting.step.commit:
            changed = {
                name: files[name] + (f"{subject}\n\n" if name.endswith(".md") else f"// {subject}\n")
                for name, _ in sitting.step.edits
            }
            if sitting.step.ticks:
                plan = parse_plan(files[path.name], path)
                changed[path.name] = with_tick(plan, plan.items[plan.done or 0], plan.text)
            files |= changed
            yield DemoCommit(sitting.at(0.9), str(subject), changed)


def _record_edits(trees: dict[str, Path], sittings: list[_Sitting]) -> None:
    edits = [
        (sitting.at(0.05 + 0.8 * ((turn + 1) / times) ** 1.5), f"demo-{number}", trees[sitting.step.project] / name)
        for number, sitting in enumerate(sittings)
        for name, times in sitting.step.edits
        for turn in range(times)
    ]
    for at, session, file in sorted(edits):
        append(str(places.ledger_folder()), at.timestamp(), session, "main", "Edit", [str(file)])


def _sessions(trees: dict[str, Path], past: list[_Sitting], today: list[_Sitting], now: datetime) -> Iterator[MadeUp]:
    """Those that ended have the ids of the ledger's edits."""
    told = [(each.step.commit or each.step.action, each.step.account or each.step.commit) for each in past]
    for number, (sitting, (task, said)) in enumerate(zip((*past, *today), (*told, *story.SESSIONS_TODAY), strict=True)):
        if sitting.step.edits:
            asked, tree = str(story.ASKED).format(task), trees[sitting.step.project]
            last_words = str(said or tr("Part of it is done.", "途中まで進めました。"))
            yield MadeUp(
                f"demo-{number}", tree, str(task), asked, sitting.at(0.02), sitting.at(0.91), "ended", last_words
            )
    for state, minutes, project, task, said in story.LIVE:
        since, asked = now - timedelta(minutes=minutes), str(story.ASKED).format(task)
        yield MadeUp(
            f"demo-{state}", trees[project], str(task), asked, since - timedelta(minutes=12), since, state, str(said)
        )


def _entries(chart: Chart, talks: list[datetime], memo_at: datetime) -> Iterator[ChartEdit]:
    for step, set_at, reviewed_at in zip(story.PAST, talks, talks[1:], strict=False):
        action = chart.stamped(str(step.action), set_at, SET)
        yield ChartEdit(
            "history", None, past_entry(action, step.outcome, str(step.account or ""), reviewed_at, chart.language)
        )
    yield ChartEdit("next", None, chart.stamped(str(story.ACTION), talks[-1], SET))
    yield ChartEdit("memos", None, chart.stamped(str(story.MEMO), memo_at, NOTED))
    yield ChartEdit("background", None, Entry("", str(story.BACKGROUND)))
    yield ChartEdit("notes", None, Entry("", str(story.NOTE)))
    yield from (ChartEdit("candidates", None, Entry("", str(each))) for each in reversed(story.CANDIDATES))
