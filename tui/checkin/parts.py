"""The parts of a draft that the user can edit or drop at the read-back. Each has a key, such as `item:2`."""

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from tui.base.problem import Problem, tilde
from tui.base.words import Phrase, tr
from tui.checkin.state import Draft, Item, ItemKind, Marks
from tui.records.chart.absences import read_absence
from tui.records.chart.history import OUTCOMES

T = TypeVar("T")

ITEM_LABELS: dict[ItemKind, Phrase] = {
    "finding": Phrase("Finding", "発見と判断"),
    "memo": Phrase("Memo", "メモ"),
    "note": Phrase("To remember", "会話で気を付けること"),
    "candidate": Phrase("Candidate", "候補"),
    "background": Phrase("Background", "基本情報"),
    "absence": Phrase("Away", "不在"),
    "waited": Phrase("No longer waiting", "待ちを終了"),
    "opinion": Phrase("Second opinion", "相談依頼"),
}


class DraftPart(NamedTuple):
    key: str
    label: str
    shown: str
    text: str = ""
    """What the user would edit. Empty for a part that can only be dropped, or picked anew."""
    projects: Marks = ()


def item_text(item: Item) -> str:
    if item.kind == "opinion":
        return tr(f"a cowork request in {tilde(item.text)}", f"{tilde(item.text)} に依頼を作成")
    return f"{item.replaces.body} → {item.text}" if item.replaces and item.kind != "waited" else item.text


def talk_lines(draft: Draft) -> list[int]:
    """Which typed lines go to Talks: those that neither the history, the action nor a memo holds whole."""
    holders = [draft.action or "", *(item.text for item in draft.items if item.kind == "memo")]
    holders += [draft.account] if draft.asked and draft.action is not None else []
    whole = "".join(f"\n{text}\n\0" for text in holders)
    return [index for index, line in enumerate(draft.lines) if f"\n{line.body}\n" not in whole]


def parts_of(draft: Draft) -> Iterator[DraftPart]:
    if draft.asked and draft.action is not None:
        outcome = str(OUTCOMES[draft.outcome]) if draft.outcome else tr("(none)", "（なし）")
        yield DraftPart("outcome", tr("Outcome", "結果"), outcome)
        if draft.account:
            yield DraftPart("account", tr("Account", "経過"), draft.account, draft.account, draft.account_projects)
    if draft.action:
        yield DraftPart("action", tr("Next", "次"), draft.action, draft.action, draft.action_projects)
    if draft.asked and draft.leaves_unfinished:
        fate = tr("kept as a candidate", "候補に残す") if draft.park else tr("let go", "候補に残さない")
        yield DraftPart("park", tr("The old action", "前のアクション"), fate)
    for index, item in enumerate(draft.items):
        text = "" if item.kind in ("opinion", "waited") else item.text
        yield DraftPart(f"item:{index}", str(ITEM_LABELS[item.kind]), item_text(item), text, item.projects)
    for index in talk_lines(draft):
        line = draft.lines[index]
        yield DraftPart(f"line:{index}", tr("Your words", "会話の記録"), line.body, line.body, line.projects)


def edited_part(draft: Draft) -> DraftPart:
    return next(part for part in parts_of(draft) if part.key == draft.editing)


def with_part(draft: Draft, text: str) -> Draft:
    """The part that is being edited, with this text. With none it is dropped, and so is the line that it repeats."""
    part = edited_part(draft)
    kind, _, number = part.key.partition(":")
    if kind == "line":
        line = draft.lines[int(number)]._replace(body=text) if text else None
        return replace(draft, lines=_with(draft.lines, int(number), line))
    lines = tuple(line for line in draft.lines if f"\n{line.body}\n" not in f"\n{part.text}\n")
    draft = replace(draft, lines=lines if not text or kind != "item" else draft.lines)
    if kind == "account":
        return replace(draft, account=text)
    if kind == "action":
        return replace(draft, action=text or None, own_words="")
    item = draft.items[int(number)]
    if text and not part.text:
        raise Problem(tr("This one can only be dropped or kept.", "これは外すか残すかのどちらかです。"))
    if text and item.kind == "absence" and not read_absence(text):
        example = "2026-08-13 〜 2026-08-16"
        raise Problem(tr(f"Write the dates like {example}.", f"{example} のように書いてください。"))
    return replace(draft, items=_with(draft.items, int(number), replace(item, text=text) if text else None))


def _with(values: tuple[T, ...], index: int, value: T | None) -> tuple[T, ...]:
    return (*values[:index], *([value] if value else []), *values[index + 1 :])
