"""A past action: what was meant, and what came of it."""

import re
from datetime import datetime
from typing import Literal, NamedTuple

from tui.base.words import Language, Phrase
from tui.records.chart.entries import Entry
from tui.records.chart.stamps import REVIEWED, SET, read_head, stamp_of, write_stamp

Outcome = Literal["done", "partly", "stuck", "not started", "other", "running"]
OUTCOMES: dict[Outcome, Phrase] = {
    "done": Phrase("done", "完了"),
    "partly": Phrase("partly", "途中"),
    "stuck": Phrase("stuck", "停滞"),
    "not started": Phrase("not started", "未着手"),
    "other": Phrase("other", "別件"),
    "running": Phrase("running", "実行中"),
}
_BY_WORD = {word: outcome for outcome, words in OUTCOMES.items() for word in words}
_OUTCOME = re.compile(rf"({'|'.join(_BY_WORD)})\s*(?:[:：]\s*|\Z)", re.IGNORECASE)
_ARROW = re.compile(r"\n(?:→|->)[ \xa0\u3000]*")


class Past(NamedTuple):
    action: str
    outcome: Outcome | None
    account: str
    set_at: datetime | None
    reviewed_at: datetime | None
    """Wall-clock times with no zone. With only one stamp on the entry, they are the same."""
    projects: tuple[str, ...] = ()


def outcome_named(word: str) -> Outcome | None:
    return _BY_WORD.get(word.strip().lower())


def read_past(entry: Entry) -> Past:
    head = read_head(entry.head)
    arrows = list(_ARROW.finditer(entry.body))
    action, result = (entry.body[: arrows[-1].start()], entry.body[arrows[-1].end() :]) if arrows else (entry.body, "")
    word = _OUTCOME.match(result)
    account = result[word.end() if word else 0 :].replace("\n  ", "\n")
    outcome = outcome_named(word[1]) if word else None
    return Past(action.rstrip(), outcome, account, head and head.first.at, head and head.last.at, entry.projects)


def past_entry(action: Entry, outcome: Outcome | None, account: str, at: datetime, language: Language) -> Entry:
    head = write_stamp(stamp_of(at, language), language, REVIEWED) + ":"
    if action.stamp:
        head = f"{write_stamp(action.stamp, language, SET)} → {head}"
    word = getattr(OUTCOMES[outcome], language) if outcome else ""
    # Further lines are indented, so that the last arrow at the margin is always ours.
    result = ": ".join(filter(None, (word, re.sub(r"\n(?=.)", "\n  ", account))))
    return Entry(head, f"{action.body}\n→ {result}" if result else action.body, action.projects)
