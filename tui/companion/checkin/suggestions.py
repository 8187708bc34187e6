"""What the agents did since the last check-in, and the suggestions that come of it."""

import os
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.agents.refresh import refresh
from tui.agents.sessions import live_sessions
from tui.base import places
from tui.base.plain import one_line
from tui.base.problem import tilde
from tui.base.settings import Settings
from tui.base.state import KeptState
from tui.checkin.state import CheckIn, Choice
from tui.insight.activity import Activity, gather
from tui.insight.digest import digest
from tui.insight.finished_sessions import finished_sessions
from tui.insight.suggestions import suggestions
from tui.records.chart.entries import Entry
from tui.records.scope import Scope

MOST_SUGGESTIONS = 3
PASSES = 2
_FOR_HISTORIES = 0.3
"""Seconds. A first read goes on elsewhere."""
_REMEMBERED = 500


class SinceLastCheckIn(NamedTuple):
    activity: Activity
    digest: tuple[str, ...]
    suggestions: tuple[Choice, ...]
    accounts: tuple[Choice, ...]
    workplace: Path
    """Where a second opinion on the next action would be asked for."""


def _passes(root: Path) -> KeptState[dict[str, int]]:
    return KeptState(places.root_state(root) / "passed-over.json", dict[str, int])


def collect(root: Path, settings: Settings, since: datetime, until: datetime, action: Entry | None) -> SinceLastCheckIn:
    scope = Scope(settings)
    refresh(settings, until, seconds=_FOR_HISTORIES)
    activity = gather(root, since, until, scope, live=live_sessions(scope, until))
    accounts = tuple(
        Choice(
            one_line(each.account, 120),
            "account",
            each.account,
            activity.name_of(each.project),
            suggestion=":".join(each.key),
            projects=(tilde(each.project.main),),
        )
        for each in finished_sessions(activity)[:MOST_SUGGESTIONS]
    )
    passes = _passes(root).read()
    choices = [
        Choice(
            found.action,
            "action",
            found.action,
            found.reason,
            suggestion=found.key,
            projects=(tilde(found.project.main),),
        )
        for found in suggestions(activity)
        if passes.get(found.key, 0) < PASSES
    ]
    return SinceLastCheckIn(
        activity,
        tuple(digest(activity)),
        tuple(choices[:MOST_SUGGESTIONS]),
        accounts,
        _workplace(root, action, activity),
    )


def _workplace(root: Path, action: Entry | None, activity: Activity) -> Path:
    """The project that the action came from; else the busiest repository, or when all is quiet the last one edited."""
    own = [work for work in activity.work if action and tilde(work.project.main) in action.projects]
    others = [
        work
        for work in activity.work
        if work.project.in_git and (work.happened or not root.is_relative_to(work.project.main))
    ]
    return next((work.project.main for work in (*own, *others) if os.path.isdir(work.project.main)), root)


def note_passes(root: Path, check_in: CheckIn) -> None:
    """At a save. One that was taken has done its work, and does not come again either."""
    # A row that is made the action answers a question which was never on the screen.
    seen = (turn.question for turn in check_in.turns if turn.typed or turn.choice in turn.question.choices)
    shown = {
        choice.suggestion: choice
        for question in seen
        for choice in question.choices
        if choice.suggestion and choice.move == "action"
    }

    def counted(old: dict[str, int]) -> dict[str, int]:
        taken = check_in.draft.action
        new = {key: PASSES if choice.value == taken else old.get(key, 0) + 1 for key, choice in shown.items()}
        return dict(list((old | new).items())[-_REMEMBERED:])

    if shown:
        _passes(root).update(counted)
