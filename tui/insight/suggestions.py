"""Next actions that the evidence points to. The chart's candidates are never among them."""

import os
from collections.abc import Iterator
from datetime import timedelta
from itertools import zip_longest
from typing import NamedTuple

from tui.base.plain import one_line
from tui.base.project import Project
from tui.base.words import span, tr
from tui.insight.activity import Activity, Work
from tui.insight.plan_status import tally, verdict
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
    """The best of each kind first, so that the first few differ: a result, a failing verify, a plan item, a hotspot."""
    kinds = [[found for work in activity.work for found in kind(activity, work)] for kind in _KINDS]
    ranked = [found for row in zip_longest(*kinds) for found in row if found]
    return list({found.key: found for found in ranked}.values())


def _results(activity: Activity, work: Work) -> Iterator[Suggestion]:
    for request in work.requests:
        ended = request.ended
        if request.status == COMPLETED and ended and ended >= min(activity.since, activity.now - _STILL_NEWS):
            title, age, name = one_line(request.title, 80), span(activity.now - ended), activity.name_of(work.project)
            action = tr(f'Read the result of "{title}"', f"「{title}」の結果を読む")
            reason = tr(f"came back {age} ago in {name}", f"{name} で{age}前に届きました")
            yield Suggestion(f"result:{work.project.main}:{request.id}", action, reason, work.project)


def _failures(activity: Activity, work: Work) -> Iterator[Suggestion]:
    for failure in [plan.failure for plan in work.plans if plan.failure][:1]:
        name = activity.name_of(work.project)
        action = tr(f"Mend the failing verify in {name}", f"{name} の検証が通るように直す")
        key = f"verify:{work.project.main}:{failure.commit or failure.at.date()}"
        yield Suggestion(key, action, verdict(failure, activity.now), work.project)


def _plan_items(activity: Activity, work: Work) -> Iterator[Suggestion]:
    for plan, item in [(each.plan, each.next_item) for each in work.plans if each.next_item and each.next_item.text][
        :1
    ]:
        name, text = activity.name_of(work.project), one_line(item.text)
        reason = tr(f"next in the plan, {tally(plan)}", f"計画の次の項目、{tally(plan)}")
        yield Suggestion(f"plan:{work.project.main}:{text}", f"{name}: {text}", reason, work.project)


def _hotspots(activity: Activity, work: Work) -> Iterator[Suggestion]:
    for spot in work.hotspots[:1]:
        if spot.count >= MANY_EDITS and os.path.isdir(work.project.main):
            name, path = activity.name_of(work.project), one_line(spot.path)
            action = tr(f"Look over {path} in {name}", f"{name} の {path} を見直す")
            reason = tr(f"edited {spot.count:,} times", f"{spot.count:,} 回編集されました")
            yield Suggestion(f"hotspot:{work.project.main}:{path}", action, reason, work.project)


_KINDS = (_results, _failures, _plan_items, _hotspots)
