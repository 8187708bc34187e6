"""The choices under each question. The usual ones keep their numbers, so that fingers can learn them."""

from collections.abc import Iterator, Sequence

from tui.base.plain import one_line
from tui.base.words import tr
from tui.checkin.parts import edited_part, parts_of
from tui.checkin.plain_answers import OUTCOME_LABELS
from tui.checkin.state import CheckIn, Choice, Draft, joined
from tui.checkin.voice import Scene
from tui.records.chart.entries import Entry


def can_carry_on(draft: Draft) -> bool:
    return draft.asked is not None and not draft.is_settled and not draft.park


def outcomes(offered: Sequence[Choice]) -> Iterator[Choice]:
    """However a model words them, `1` always means done."""
    tailored = {choice.value: choice for choice in reversed(offered) if choice.move == "outcome"}
    return (tailored.get(key) or Choice(str(label), "outcome", key) for key, label in OUTCOME_LABELS.items())


def accounts(draft: Draft, scene: Scene) -> Iterator[Choice]:
    return (choice for choice in scene.accounts if choice.value not in draft.account)


def next_actions(draft: Draft, scene: Scene, offered: Sequence[Choice], *, stalled: bool) -> Iterator[Choice]:
    found = []
    if draft.asked and can_carry_on(draft):
        found.append(Choice(tr("Carry on with it", "このまま続ける"), "carry", draft.asked.body))
    if stalled:
        found.append(Choice(tr("Cut a smaller step", "小さな一歩に分ける"), "go", "smaller"))
        found.append(Choice(tr("Park it and do something else", "いったん候補に回して、別のことをする"), "shelve"))
        if scene.workplace:
            second = tr("Ask for a second opinion", "別のエージェントに意見を求める")
            found.append(Choice(second, "opinion", scene.workplace))
    waiting = _still_waiting(draft, scene)
    found += [*offered, *(_taking(entry, tr("waiting", "待ち")) for entry in waiting)]
    found += [choice for choice in scene.suggestions if not draft.asked or choice.value != draft.asked.body]
    if any(scene.chart.entries("candidates")):
        found.append(Choice(tr("Show my candidates", "候補を見る"), "go", "candidates"))
    found.append(Choice(tr("Nothing for now", "今は決めない"), "nothing"))
    if waiting:
        found.append(Choice(tr("Stop waiting for something", "待ちを終了する"), "go", "waiting"))
    first: dict[str, Choice] = {}
    for choice in found:
        first.setdefault(choice.value if choice.move in ("carry", "action") else choice.label, choice)
    return iter(first.values())


def for_a_talk(draft: Draft, offered: Sequence[Choice]) -> Iterator[Choice]:
    if draft.items:
        yield Choice(tr("Look over what will be saved", "保存する内容を確認する"), "onward")
    yield from offered
    yield Choice(tr("Keep it as a memo", "メモに残す"), "memo", joined(*(line.body for line in draft.lines)))
    if draft.loose:
        yield _as_action(draft.loose)
    if draft.loose and draft.asked:
        action = one_line(draft.asked.body, 40)
        label = tr(f"It is how “{action}” went", f"「{action}」の報告にする")
        yield Choice(label, "account", draft.loose)
    if draft.loose:
        yield _as_finding(draft.loose)
    yield Choice(tr("That is all; keep nothing", "何も残さずに終える"), "close")


def at_the_read_back(check_in: CheckIn) -> Iterator[Choice]:
    draft = check_in.draft
    yield Choice(tr("Save", "保存する"), "save")
    yield Choice(tr("Change the action", "アクションを変える"), "go", "next")
    yield Choice(tr("Add a note", "ひとこと添える"), "go", "note")
    if draft.theirs and draft.theirs != draft.asked and draft.action is not None:
        mine = tr("Use the action that I chose", "自分で決めた方にする")
        theirs = tr("Keep the changed action", "変更後のアクションのままにする")
        yield Choice(mine if draft.keep_theirs else theirs, "keep_theirs")
    if draft.own_words:
        yield Choice(tr("Use my own words", "自分の書いたとおりにする"), "action", draft.own_words, draft.own_words)
    yield Choice(tr("Edit or drop a part", "内容を直す・外す"), "go", "parts")
    if check_in.memos:
        label = tr("Keep a memo, or make it a candidate", "メモを残す・候補にする")
        yield Choice(label, "go", "memos") if check_in.memos[1:] else Choice(label, "edit", "0")


def on_a_detour(check_in: CheckIn, scene: Scene) -> Iterator[Choice]:
    draft = check_in.draft
    back = Choice(tr("None of these", "どれでもない"), "onward")
    match draft.step:
        case "candidates":
            yield from map(_taking, scene.chart.entries("candidates"))
            yield Choice(back.label, "go", "next")
        case "waiting":
            for entry in _still_waiting(draft, scene):
                yield Choice(entry.body, "stop_waiting", entry.body, projects=entry.projects)
            yield back
        case "park":
            yield Choice(tr("Yes, keep it", "はい、残す"), "park")
            yield Choice(tr("No, let it go", "いいえ、残さない"), "discard")
        case "sort":
            yield _as_action(draft.loose)
            yield Choice(tr("Add it as a note", "ひとこととして添える"), "note", draft.loose)
            yield Choice(tr("Drop it", "捨てる"), "drop")
            yield _as_finding(draft.loose)
        case "memos":
            for index, memo in enumerate(check_in.memos):
                yield Choice(one_line(memo.body), "edit", str(index), projects=memo.projects)
            yield back
        case "memo":
            yield Choice(tr("Keep it for next time", "次回まで残す"), "memo_fate", "keep")
            yield Choice(tr("Make it a candidate", "候補にする"), "memo_fate", "candidate")
            yield Choice(tr("File it away", "既読にする"), "memo_fate", "file")
        case "parts":
            yield from (Choice(part.label, "edit", part.key, one_line(part.shown)) for part in parts_of(draft))
            yield back
        case "part":
            yield Choice(tr("Drop it", "外す"), "drop")
            yield Choice(tr("Keep it", "このままにする"), "onward")
            if edited_part(draft).text:
                yield Choice(tr("Edit it", "書き直す"), "go", "retype")


def _still_waiting(draft: Draft, scene: Scene) -> list[Entry]:
    over = {item.text for item in draft.items if item.kind == "waited"}
    return [entry for entry in scene.chart.entries("waiting") if entry.body and entry.body not in over]


def _taking(entry: Entry, reason: str = "") -> Choice:
    return Choice(entry.body, "action", entry.body, reason, projects=entry.projects)


def _as_action(text: str) -> Choice:
    return Choice(tr("Make it the next action", "次のアクションにする"), "action", text)


def _as_finding(text: str) -> Choice:
    return Choice(tr("Record it as a finding or decision", "発見・判断として記録する"), "finding", text)
