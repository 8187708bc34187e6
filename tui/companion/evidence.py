"""What the agents did since the last check-in, and the suggestions that come of it."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from tui.base import places
from tui.base.clock import local
from tui.base.settings import Settings
from tui.base.state import KeptState
from tui.checkin.state import CheckIn, Choice
from tui.insight.activity import Activity, gather
from tui.insight.digest import digest
from tui.insight.suggestions import suggestions
from tui.records.chart.entries import Entry
from tui.records.ledger.read import Exclusion

MOST_SUGGESTIONS = 3
PASSES = 2
_FURTHEST = timedelta(days=14)
_REMEMBERED = 500


class Evidence(NamedTuple):
    activity: Activity
    digest: tuple[str, ...]
    suggestions: tuple[Choice, ...]
    workplace: Path


def _passes(root: Path) -> KeptState[dict[str, int]]:
    return KeptState(places.root_state(root) / "passed-over.json", dict[str, int])


def last_spoke(saved_at: datetime | None, action: Entry | None, now: datetime) -> datetime:
    """Our last save, or the action's stamp if another machine or an editor wrote it later."""
    stamp = action.stamp if action else None
    known = [at for at in (saved_at, stamp and local(stamp.at.date(), stamp.at.time())) if at and at <= now]
    return max(now - _FURTHEST, *known).astimezone() if known else local(now.date())


def collect(root: Path, settings: Settings, since: datetime, now: datetime) -> Evidence:
    activity = gather(root, since, now, Exclusion(settings.ledger.exclude))
    passes = _passes(root).read()
    choices = [
        Choice(
            found.action, "action", found.action, found.reason, suggestion=found.key, project=str(found.project.main)
        )
        for found in suggestions(activity)
        if passes.get(found.key, 0) < PASSES
    ]
    busiest = next((work.project.main for work in activity.work if work.project.in_git and work.happened), root)
    return Evidence(activity, tuple(digest(activity)), tuple(choices[:MOST_SUGGESTIONS]), busiest)


def note_passes(root: Path, check_in: CheckIn) -> None:
    """At a save. One that was taken has done its work, and does not come again either."""
    shown = {
        choice.suggestion: choice for turn in check_in.turns for choice in turn.question.choices if choice.suggestion
    }

    def counted(old: dict[str, int]) -> dict[str, int]:
        taken = check_in.answers.action
        new = {key: PASSES if choice.value == taken else old.get(key, 0) + 1 for key, choice in shown.items()}
        return dict(list((old | new).items())[-_REMEMBERED:])

    if shown:
        _passes(root).update(counted)
