"""The five statuses, and the words that workers write for them."""

import re
import unicodedata

from tui.base.words import Phrase

PENDING, IN_PROGRESS, COMPLETED, CANCELLED, FAILED = "pending", "in_progress", "completed", "cancelled", "failed"
ENDED = (COMPLETED, CANCELLED, FAILED)
LABELS = {
    PENDING: Phrase("waiting", "待機中"),
    IN_PROGRESS: Phrase("working", "作業中"),
    COMPLETED: Phrase("done", "完了"),
    CANCELLED: Phrase("cancelled", "中止"),
    FAILED: Phrase("failed", "失敗"),
}

_SPELLINGS = {
    PENDING: "pending open todo waiting new 未着手 待機 待機中 依頼中",
    IN_PROGRESS: "inprogress started working running doing wip 作業中 進行中 対応中 実行中 着手",
    COMPLETED: "completed complete done finished success succeeded "
    "完了 完了済 完了済み 完了しました 作業完了 対応完了 済 済み 対応済み",
    CANCELLED: "cancelled canceled cancel declined aborted 中止 キャンセル 取消 取り消し 辞退",
    FAILED: "failed failure error 失敗 エラー",
}
_MEANINGS = {word: status for status, words in _SPELLINGS.items() for word in words.split()}
_REMARK = re.compile(r"[(#]|\s[-–—]\s")


def status_of(written: str) -> str:
    """One of the five, or an unknown word as it is. Case, spacing, marks and a remark after it do not count."""
    word = _REMARK.split(unicodedata.normalize("NFKC", written), 1)[0]
    return _MEANINGS.get(re.sub(r"[^\w?]|_", "", word).lower()) or written.strip()[:200] or PENDING
