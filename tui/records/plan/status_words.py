"""The words and signs in which plans say that something is done, cancelled, or still to do."""

import re
import unicodedata
from functools import lru_cache

from tui.records.plan.model import State


def _table(done: str, cancelled: str, still_open: str) -> dict[str, State]:
    groups: dict[State, str] = {"done": done, "cancelled": cancelled, "open": still_open}
    return {word: state for state, words in groups.items() for word in words.split(",")}


SIGNS = _table("✅,✔,✓,☑,☒,√", "🚫", "⏳,⌛,🔄,🚧,⬜,🔲,◻,☐,⏸,🔜,❌")
WORDS = _table(
    "done,complete,completed,finished,implemented,shipped,merged,resolved,"
    "完了,完了済,完了済み,済,済み,実装済,実装済み,対応済,対応済み,実装完了,完成,已完成",
    "cancelled,canceled,dropped,skipped,abandoned,obsolete,superseded,wont do,wont fix,not planned,not needed,"
    "中止,取消,取り消し,取り下げ,キャンセル,見送り,却下,対応不要,已取消",
    "to do,pending,planned,not started,not done,not implemented,incomplete,in progress,wip,doing,ongoing,blocked,"
    "partial,deferred,on hold,in review,backlog,queued,upcoming,"
    "未着手,未完了,未実装,未対応,進行中,作業中,対応中,実装中,着手中,保留,予定,待ち,进行中,未开始,未完成",
)
STATUS_KEYS = ("status", "state", "状態", "ステータス", "状況", "状态")

# In a field that is known to hold a status, more can be understood than in running text.
_IN_FIELDS = _table(
    "true,yes,1,pass,passes,passed,passing,verified,closed,released,fixed,100,確認済,確認済み,検証済,検証済み,合格",
    "skip,rejected,不要",
    "false,no,0,fail,fails,failed,failing,open,new,next,ready,draft,untested,unverified,unimplemented",
)
_NOT_YET = re.compile(r"not .+|in .+|未.*|待.+|.+中")
_REMARK = re.compile(r"(?<=\S)(?:\s*+[(（,、;:：.。—–→]|\s++(?:[-#\d]|(?:on|by|via) ))")
_BY_LETTERS = {word.replace(" ", ""): state for word, state in WORDS.items()}


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", unicodedata.normalize("NFKC", text).lower())))


def _sign(text: str) -> State | None:
    return next((SIGNS[character] for character in text if character in SIGNS), None)


@lru_cache(maxsize=1024)
def state_of(phrase: str) -> State | None:
    """For a phrase that is nothing but a status, such as `🚧 In progress`."""
    return _BY_LETTERS.get(words.replace(" ", "")) if (words := _words(phrase)) else _sign(phrase)


def without_remark(value: str) -> str:
    """`Done` of `**Done** (in review since May)`."""
    return _REMARK.split(value[:100], maxsplit=1)[0].strip(" \t*_`\"'")


@lru_cache(maxsize=1024)
def meaning(value: str) -> State | None:
    """For the value of a status field. None for one that says nothing about work, such as `deprecated`."""
    head = without_remark(value)
    words = _words(head)
    known = state_of(head) or _IN_FIELDS.get(words)
    return known or ("open" if _NOT_YET.fullmatch(words) else _sign(head))
