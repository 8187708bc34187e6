"""What saving writes. Each edit is made together with its line of the read-back, so the two cannot disagree."""

from collections.abc import Iterator
from typing import NamedTuple

from tui.base.words import count, tr
from tui.checkin.parts import ITEM_LABELS, item_text, talk_lines
from tui.checkin.state import CheckIn, Draft, Item, ItemKind, Marks, merged
from tui.records.chart.chart import Chart
from tui.records.chart.edits import ChartEdit
from tui.records.chart.entries import Entry
from tui.records.chart.history import past_entry
from tui.records.chart.layout import Part
from tui.records.chart.stamps import NOTED, SET
from tui.records.chart.talks import talk_body

ITEM_PARTS: dict[ItemKind, Part] = {
    "finding": "findings",
    "memo": "memos",
    "note": "notes",
    "candidate": "candidates",
    "background": "background",
    "absence": "away",
    "waited": "waiting",
}


class Writing(NamedTuple):
    label: str
    text: str
    edit: ChartEdit | None = None
    """Of the chart, or for Talks of the archive."""


def writings(check_in: CheckIn, chart: Chart) -> list[Writing]:
    draft = check_in.draft
    found = [*_actions(check_in, chart), *_lists(check_in, chart)] if draft.action is not None else []
    found += [_item(item, check_in, chart) for item in draft.items]
    return [*found, *_memos(check_in, chart), *_talk(check_in, chart)]


def filed_memos(check_in: CheckIn) -> list[Entry]:
    return [memo for index, memo in enumerate(check_in.memos) if check_in.draft.memo_fates.get(index) != "keep"]


def _actions(check_in: CheckIn, chart: Chart) -> Iterator[Writing]:
    draft = check_in.draft
    theirs, nothing = draft.theirs, tr("(nothing for now)", "（今はなし）")
    if theirs != draft.asked:
        yield Writing(tr("Changed meanwhile", "途中で変更"), theirs.body if theirs else nothing)
    if draft.asked:
        past = past_entry(draft.asked, draft.outcome, draft.account, check_in.at, chart.language)
        past = past._replace(projects=merged(past.projects, draft.account_projects))
        yield Writing(tr("So far", "これまで"), past.body, ChartEdit("history", None, past))
    if draft.keep_theirs and theirs:
        yield Writing(tr("Next", "次"), theirs.body)
    else:
        new = chart.stamped(draft.action, check_in.at, SET, action_marks(draft, chart)) if draft.action else None
        edit = ChartEdit("next", theirs, new) if theirs or new else None
        yield Writing(tr("Next", "次"), draft.action or nothing, edit)


def action_marks(draft: Draft, chart: Chart) -> Marks:
    """Words that the chart already has stay their project's, however they came to be chosen."""
    known = (draft.asked, draft.theirs, *chart.entries("candidates"), *chart.entries("waiting"))
    return merged(draft.action_projects, *(entry.projects for entry in known if entry and entry.body == draft.action))


def _lists(check_in: CheckIn, chart: Chart) -> Iterator[Writing]:
    draft = check_in.draft
    chosen = Entry("", draft.action or "", action_marks(draft, chart))
    parked = [draft.asked] if draft.asked and draft.park and draft.leaves_unfinished else []
    # Of two next actions, the one that gives way is kept as a candidate.
    if draft.theirs and draft.theirs != draft.asked:
        chosen, other = (draft.theirs, chosen) if draft.keep_theirs else (chosen, draft.theirs)
        parked.append(other)
    for entry in {entry.body: entry for entry in parked if entry.body not in ("", chosen.body)}.values():
        yield _for_later(entry, chart)
    if (asked := draft.asked) and draft.outcome == "running" and asked.body != chosen.body:
        new = (
            None
            if _named(chart, "waiting", asked.body)
            else chart.stamped(asked.body, check_in.at, SET, asked.projects)
        )
        yield Writing(tr("Waiting", "待ち"), asked.body, ChartEdit("waiting", None, new) if new else None)
    if taken := _named(chart, "candidates", chosen.body):
        yield Writing(tr("Off the list", "候補から外す"), taken.body, ChartEdit("candidates", taken, None))
    if taken := _named(chart, "waiting", chosen.body):
        yield Writing(str(ITEM_LABELS["waited"]), taken.body, ChartEdit("waiting", taken, None))


def _named(chart: Chart, part: Part, body: str) -> Entry | None:
    return next((entry for entry in chart.entries(part) if body and entry.body == body), None)


def _for_later(entry: Entry, chart: Chart) -> Writing:
    edit = None if _named(chart, "candidates", entry.body) else ChartEdit("candidates", None, entry._replace(head=""))
    return Writing(tr("For later", "候補へ"), entry.body, edit)


def _item(item: Item, check_in: CheckIn, chart: Chart) -> Writing:
    edit, projects = None, merged(item.projects, item.replaces.projects if item.replaces else ())
    if item.kind == "waited":
        old = _named(chart, "waiting", item.text)
        edit = ChartEdit("waiting", old, None) if old else None
    elif part := ITEM_PARTS.get(item.kind):
        dated = item.kind in ("finding", "memo")
        new = chart.stamped(item.text, check_in.at, NOTED, projects) if dated else Entry("", item.text, projects)
        edit = ChartEdit(part, item.replaces, new)
    return Writing(str(ITEM_LABELS[item.kind]), item_text(item), edit)


def _memos(check_in: CheckIn, chart: Chart) -> Iterator[Writing]:
    fates = check_in.draft.memo_fates
    for index, memo in enumerate(check_in.memos):
        if fates.get(index) == "keep":
            yield Writing(tr("Memo kept", "残すメモ"), memo.body)
        elif fates.get(index) == "candidate":
            yield _for_later(memo, chart)
    if filed := sum(fates.get(index, "file") == "file" for index in range(len(check_in.memos))):
        yield Writing(tr("Filed away", "既読にする"), tr(count(filed, "memo"), f"メモ{filed}件"))


def _talk(check_in: CheckIn, chart: Chart) -> Iterator[Writing]:
    if lines := [check_in.draft.lines[index] for index in talk_lines(check_in.draft)]:
        body, projects = talk_body(line.body for line in lines), merged(*(line.projects for line in lines))
        said = tr(f"{count(len(lines), 'line')}, kept in the archive", f"{len(lines)}件をアーカイブに保存")
        talk = chart.stamped(body, check_in.at, NOTED, projects)
        yield Writing(tr("Your words", "会話の記録"), said, ChartEdit("talks", None, talk))
