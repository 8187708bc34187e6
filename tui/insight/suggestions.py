"""Next actions that the evidence points to. The chart's candidates are never among them."""

import os
from collections.abc import Iterator
from datetime import timedelta
from itertools import zip_longest
from typing import NamedTuple

from tui.base.plain import one_line
from tui.base.project import Project
from tui.base.words import span, tr
from tui.insight.action_phrases import answer_session, look_over, mend_verify, read_result_of, restart_session, take_up
from tui.insight.activity import Activity, Work
from tui.insight.plan_status import verdict
from tui.records.cowork.status import COMPLETED

MANY_EDITS = 8
_STILL_NEWS = timedelta(days=3)


class Suggestion(NamedTuple):
    key: str
    """The same for as long as the evidence is, in either language."""
    action: str
    reason: str
    project: Project


def suggestions(activity: Activity) -> list[Suggestion]:
    """The best of each kind first, so that the first few differ. The kinds are in the order of `_KINDS`."""
    kinds = [[found for work in activity.work for found in kind(activity, work)] for kind in _KINDS]
    ranked = [found for row in zip_longest(*kinds) for found in row if found]
    return list({found.key: found for found in ranked}.values())


def _sessions(activity: Activity, work: Work) -> Iterator[Suggestion]:
    """A failed one is no longer running if it was started with `-p`, or its pane was closed."""
    name, failed = (
        activity.name_of(work.project),
        [each for each in work.ended if each.ending == "failed" and not each.live],
    )
    for session in (*work.needing_user, *reversed(failed)):
        since = session.live.since if session.live else session.last_at
        age, task = span(timedelta(seconds=activity.now.timestamp() - since)), one_line(session.task, 80)
        if session.state == "waiting":
            action, reason = answer_session(task, name), tr(f"has waited {age}", f"{age}前から応答待ち")
        else:
            action, reason = restart_session(task, name), tr(f"failed {age} ago", f"{age}前に失敗")
        cause = one_line((session.live and session.live.question) or session.error, 80)
        key = f"session:{session.agent}:{session.id}:{since if session.state == 'waiting' else session.last_at:.0f}"
        yield Suggestion(key, action, f"{reason}: {cause}" if cause else reason, work.project)


def _results(activity: Activity, work: Work) -> Iterator[Suggestion]:
    for request in work.requests:
        ended = request.ended
        if request.status == COMPLETED and ended and ended >= min(activity.since, activity.now - _STILL_NEWS):
            title, age, name = one_line(request.title, 80), span(activity.now - ended), activity.name_of(work.project)
            action = read_result_of(title)
            reason = tr(f"came back {age} ago in {name}", f"{name} で{age}前に届きました")
            yield Suggestion(f"result:{work.project.main}:{request.id}", action, reason, work.project)


def _failures(activity: Activity, work: Work) -> Iterator[Suggestion]:
    for failure in [plan.failure for plan in work.plans if plan.failure][:1]:
        action = mend_verify(activity.name_of(work.project))
        key = f"verify:{work.project.main}:{failure.commit or failure.at.date()}"
        yield Suggestion(key, action, verdict(failure, activity.now), work.project)


def _plan_items(activity: Activity, work: Work) -> Iterator[Suggestion]:
    for tally, item, _ in [plan for plan in work.plans if plan.next_item][:1]:
        name, text = activity.name_of(work.project), one_line(item)
        reason = tr(f"next in the plan, {tally}", f"計画の次の項目、{tally}")
        yield Suggestion(f"plan:{work.project.main}:{text}", take_up(text, name), reason, work.project)


def _hotspots(activity: Activity, work: Work) -> Iterator[Suggestion]:
    for spot in work.hotspots[:1]:
        if spot.count >= MANY_EDITS and os.path.isdir(work.project.main):
            name, path = activity.name_of(work.project), one_line(spot.path)
            reason = tr(f"edited {spot.count:,} times", f"{spot.count:,} 回編集されました")
            yield Suggestion(f"hotspot:{work.project.main}:{path}", look_over(path, name), reason, work.project)


_KINDS = (_sessions, _results, _failures, _plan_items, _hotspots)
