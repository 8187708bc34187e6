"""What typed text means with no model to ask. Only what is certain counts; the rest is text."""

import re

from msgspec.structs import replace

from tui.base.matching import fold
from tui.base.plain import number_in
from tui.base.problem import Problem
from tui.base.words import Phrase, tr
from tui.checkin.state import ENDINGS, Choice, Draft, Question, joined
from tui.records.chart.history import OUTCOMES, Outcome

OUTCOME_LABELS: dict[Outcome, Phrase] = {
    "done": Phrase("Done", "終わった"),
    "partly": Phrase("Partly done", "途中まで進んだ"),
    "stuck": Phrase("Stuck", "詰まっている"),
    "not started": Phrase("Not started", "まだ手を付けていない"),
    "other": Phrase("Did something else", "別のことをしていた"),
    "running": Phrase("Running, or waiting for someone", "実行中・返事待ち"),
}
_ALSO: dict[Outcome, tuple[str, ...]] = {
    "done": ("finished", "終わりました", "おわった", "おわりました", "完了しました", "完了した"),
    "partly": ("途中まで", "途中まで進みました"),
    "stuck": ("詰まった", "詰まっています", "詰まってる", "詰まりました"),
    "not started": ("まだ手を付けていません",),
    "other": ("something else", "別のことをしていました"),
    "running": ("still running", "返事待ち"),
}
_OUTCOME_WORDS = {
    word.casefold(): outcome
    for outcome, label in OUTCOME_LABELS.items()
    for word in (*label, *OUTCOMES[outcome], *_ALSO[outcome])
}
_POLITE = r"です[がねわよ]?"
# `3 tests fail`, `1.5倍`, `2、3件` and `1:30` are text.
_NUMBERED = re.compile(rf"(\d{{1,2}})番?(?:{_POLITE}(?:[。、.,!！\s]+|\Z)|。\s*|[:：](?!\d)\s*)")
_NAMED = re.compile(
    rf"({'|'.join(sorted(_OUTCOME_WORDS, key=len, reverse=True))})(?:{_POLITE})?"
    r"(?:[。、:：!！\n]+\s*|[.,](?:\s+|\Z)|\Z)",
    re.IGNORECASE,
)
_YES = ("yes", "y", "ok", "okay", "yes please", "はい", "ええ", "うん", "okです", "それでよいです", "それでいいです")
_NO = ("no", "n", "no thanks", "いいえ", "いえ")
_FREE_TEXT = ("note", "retype", "part")
"""Steps at which `done` is only a word."""


def meaning(draft: Draft, question: Question, typed: str) -> tuple[Choice, bool]:
    """The choice that the text stands for, and whether it says more than that choice."""
    if (number := number_in(typed)) is not None:
        return _numbered(question, number), False
    word = fold(typed).rstrip("。.! ")
    if named := next((choice for choice in question.choices if fold(choice.label).rstrip("。.! ") == word), None):
        return named, False
    if word in (*_YES, *_NO) and (answer := _yes_or_no(draft, question, yes=word in _YES)):
        return answer, answer.move == "agree"
    if (start := _NUMBERED.match(typed)) and 1 <= int(start[1]) <= len(question.choices):
        choice, rest = question.choices[int(start[1]) - 1], typed[start.end() :]
        if not rest:
            return choice, False
        if choice.move not in ENDINGS:  # Words after a `1` at the read-back must be read back first.
            return replace(choice, account=joined(choice.account, rest) if draft.asked else ""), True
    if draft.asked and draft.step not in _FREE_TEXT and (start := _NAMED.match(typed)):
        outcome, rest = _OUTCOME_WORDS.get(start[1].casefold()), typed[start.end() :]
        if outcome:
            return Choice(str(OUTCOME_LABELS[outcome]), "outcome", outcome, account=rest), bool(rest)
    return Choice("", "text", typed), True


def _numbered(question: Question, number: int) -> Choice:
    if not question.choices:
        raise Problem(
            tr("There is nothing to pick here; use words.", "ここに選択肢はありません。言葉で入力してください。")
        )
    if not 1 <= number <= (last := len(question.choices)):
        raise Problem(tr(f"The choices are 1 to {last}.", f"選択肢は 1〜{last} です。"))
    return question.choices[number - 1]


def _yes_or_no(draft: Draft, question: Question, *, yes: bool) -> Choice | None:
    match draft.step:
        case "park" | "undo":
            return question.choices[0 if yes else 1]
        case "confirm":
            return question.choices[0] if yes else Choice(tr("No", "いいえ"), "go", "parts")
        case "account" if not (yes or question.said_by_model):
            return Choice(tr("No", "いいえ"), "onward")
        case "note" | "retype":
            return None
    return Choice("", "agree")
