"""What the agents did since the last check-in, and the suggestions that come of it."""

import os
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from tui.base import places
from tui.base.clock import local
from tui.base.settings import Settings
from tui.base.state import KeptState
from tui.checkin.state import CheckIn, Choice
from tui.companion.model.provenance import borrowed_words
from tui.insight.activity import Activity, gather
from tui.insight.digest import digest
from tui.insight.suggestions import suggestions
from tui.records.chart.entries import Entry
from tui.records.scope import Scope

MOST_SUGGESTIONS = 3
PASSES = 2
_FURTHEST = timedelta(days=14)
_REMEMBERED = 500


class SinceLastCheckIn(NamedTuple):
    activity: Activity
    digest: tuple[str, ...]
    suggestions: tuple[Choice, ...]
    workplace: Path
    """Where a second opinion on the next action would be asked for."""


def _passes(root: Path) -> KeptState[dict[str, int]]:
    return KeptState(places.root_state(root) / "passed-over.json", dict[str, int])


def _last_spoke(saved_at: datetime | None, action: Entry | None, now: datetime) -> datetime:
    """Our last save, or the action's stamp if another machine or an editor wrote it later."""
    stamp = action.stamp if action else None
    known = [at for at in (saved_at, stamp and local(stamp.at.date(), stamp.at.time())) if at and at <= now]
    # The ledger and git keep whole seconds, so what came just after a save would seem to lie before it.
    return max(now - _FURTHEST, *known).astimezone().replace(microsecond=0) if known else local(now.date())


def collect(
    root: Path, settings: Settings, saved_at: datetime | None, action: Entry | None, now: datetime
) -> SinceLastCheckIn:
    activity = gather(root, _last_spoke(saved_at, action, now), now, Scope(settings))
    passes = _passes(root).read()
    choices = [
        Choice(
            found.action, "action", found.action, found.reason, suggestion=found.key, project=str(found.project.main)
        )
        for found in suggestions(activity)
        if passes.get(found.key, 0) < PASSES
    ]
    return SinceLastCheckIn(
        activity, tuple(digest(activity)), tuple(choices[:MOST_SUGGESTIONS]), _workplace(root, action, activity)
    )


def _workplace(root: Path, action: Entry | None, activity: Activity) -> Path:
    """The project that the action came from; else the busiest repository, or when all is quiet the last one edited."""
    source = action and borrowed_words(root).read().get(action.body)
    own = [work for work in activity.work if str(work.project.main) == source]
    others = [
        work
        for work in activity.work
        if work.project.in_git and (work.happened or not root.is_relative_to(work.project.main))
    ]
    return next((work.project.main for work in (*own, *others) if os.path.isdir(work.project.main)), root)


def note_passes(root: Path, check_in: CheckIn) -> None:
    """At a save. One that was taken has done its work, and does not come again either."""
    # A row that is made the action answers a question which was never on the screen.
    seen = (turn.question for turn in check_in.turns if turn.choice in (None, *turn.question.choices))
    shown = {choice.suggestion: choice for question in seen for choice in question.choices if choice.suggestion}

    def counted(old: dict[str, int]) -> dict[str, int]:
        taken = check_in.answers.action
        new = {key: PASSES if choice.value == taken else old.get(key, 0) + 1 for key, choice in shown.items()}
        return dict(list((old | new).items())[-_REMEMBERED:])

    if shown:
        _passes(root).update(counted)
