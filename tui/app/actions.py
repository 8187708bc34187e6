"""The one table of what keys do. The key bar, the palette, the help and the reference page are made from it."""
# ruff: noqa: E501

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from tui.base import places
from tui.base.problem import file_problem
from tui.base.words import Phrase, tr

if TYPE_CHECKING:
    from textual.binding import BindingType

TABS = {
    "history": Phrase("History", "履歴"),
    "ledger": Phrase("Ledger", "編集"),
    "logs": Phrase("Logs", "ログ"),
    "plans": Phrase("Plans", "計画"),
    "cowork": Phrase("Cowork", "依頼"),
    "review": Phrase("Review", "振り返り"),
    "search": Phrase("Search", "検索"),
    "sessions": Phrase("Sessions", "セッション"),
}
"""Each is a module in `screens/tabs`, and the name of the action that opens it."""
MAIN_SCREEN, ACTION_PANE = "main screen", "next action pane"


class Action(NamedTuple):
    name: str
    key: str
    """Empty for one that is only in the palette, until the user binds it."""
    label: Phrase
    short: Phrase | None = None
    """For the key bar."""
    tabs: tuple[str, ...] = ()
    """The browse tabs, or parts of the main screen, that handle it. Empty: it works everywhere."""


_DATED = ("ledger", "review")
# fmt: off
ACTIONS = (
    Action("talk", "ctrl+t", Phrase("Check in now", "今すぐチェックインする"), Phrase("talk", "話す")),
    Action("memo", "ctrl+n", Phrase("Write a memo", "メモを書く"), Phrase("memo", "メモ")),
    Action("skip", "ctrl+s", Phrase("Skip this check-in, or the next", "今回（または次回）をスキップする"), Phrase("skip", "スキップ")),
    Action("later", "ctrl+r", Phrase("Remind me in 30 minutes", "30分後にもう一度知らせる"), Phrase("later", "あとで")),
    Action("undo", "ctrl+z", Phrase("Undo typing, a skip or a save", "入力・スキップ・保存を取り消す")),
    Action("browse", "ctrl+o", Phrase("Browse the records", "記録を見る"), Phrase("browse", "記録")),
    Action("search", "ctrl+f", Phrase("Search everything", "すべてから検索する")),
    Action("row_action", "ctrl+g", Phrase("Make this row the next action", "この行を次のアクションにする"), Phrase("next action", "アクションに")),
    Action("row_memo", "ctrl+y", Phrase("Keep this row as a memo", "この行をメモに残す"), Phrase("memo it", "メモに")),
    Action("put_back", "f8", Phrase("Put back what an outside save dropped", "ほかの保存で消えた項目を戻す")),
    Action("away", "", Phrase("Be away for a while", "不在の予定を入れる")),
    Action("come_back", "", Phrase("Clear my absences", "不在の予定を取り消す")),
    Action("voice", "", Phrase("Choose a voice: built-in or a model", "話し手を選ぶ（内蔵・モデル）")),
    Action("persona", "", Phrase("Choose a persona", "ペルソナを選ぶ")),
    Action("share", "", Phrase("Choose the projects that a model may see", "モデルに見せるプロジェクトを選ぶ")),
    Action("prompt", "", Phrase("Show what a model would be sent", "モデルに送る内容を見る")),
    Action("usage", "", Phrase("Show requests and tokens used", "リクエスト数とトークン数を見る")),
    Action("tmux", "", Phrase("Show the lines for tmux.conf", "tmux.conf に書く設定を見る")),
    Action("theme", "", Phrase("Choose a theme", "テーマを選ぶ")),
    *(Action(tab, "", Phrase(f"Open the {title.en} tab", f"「{title.ja}」タブを開く")) for tab, title in TABS.items() if tab != "search"),
    Action("palette", "ctrl+p", Phrase("Open the palette", "パレットを開く"), Phrase("palette", "パレット")),
    Action("help", "f1", Phrase("Help", "ヘルプ"), Phrase("help", "ヘルプ")),
    Action("quit", "ctrl+q", Phrase("Quit", "終了する")),
    Action("reword", "f2", Phrase("Reword the next action", "次のアクションを書き直す"), Phrase("reword", "書き直す"), (MAIN_SCREEN, ACTION_PANE)),
    Action("edit_entry", "ctrl+e", Phrase("Edit this memo or other entry", "このメモ・項目を直す"), Phrase("edit", "編集"), ("history", ACTION_PANE)),
    Action("add_entry", "ctrl+w", Phrase("Add a candidate or note", "候補・注意を追加する"), Phrase("add", "追加"), ("history",)),
    Action("remove_entry", "ctrl+x", Phrase("Remove this entry, or stop waiting for it", "この項目を削除する・待つのをやめる"), Phrase("remove", "削除"), ("history", ACTION_PANE)),
    Action("earlier", "f2", Phrase("The day or week before", "前の日・週へ"), Phrase("earlier", "前へ"), _DATED),
    Action("onward", "f3", Phrase("The day or week after", "次の日・週へ"), Phrase("later", "次へ"), _DATED),
    Action("span", "f4", Phrase("Switch between day and week", "日と週を切り替える"), Phrase("day/week", "日/週"), _DATED),
    Action("diff", "ctrl+d", Phrase("Show this file's diff", "このファイルの差分を見る"), Phrase("diff", "差分"), ("ledger",)),
    Action("verify", "f5", Phrase("Run this plan's verify command", "この計画の検証コマンドを実行する"), Phrase("verify", "検証"), ("plans",)),
    Action("editor", "ctrl+e", Phrase("Open this file in $EDITOR", "このファイルを $EDITOR で開く"), Phrase("editor", "エディタ"), ("ledger", "logs", "plans", "search")),
    Action("new_request", "ctrl+w", Phrase("Write a cowork request", "依頼を書く"), Phrase("new", "新規"), ("cowork",)),
    Action("copy", "f6", Phrase("Copy the request's line, or the review for a team", "依頼の一行・共有用の振り返りをコピーする"), Phrase("copy", "コピー"), ("cowork", "review")),
    Action("dismiss_request", "ctrl+d", Phrase("Put this ended request away", "終わった依頼を片付ける"), Phrase("dismiss", "片付け"), ("cowork",)),
    Action("run_request", "f5", Phrase("Have an agent work on this request", "この依頼をエージェントに任せる"), Phrase("run", "実行"), ("cowork",)),
    Action("cancel_request", "ctrl+x", Phrase("Cancel this request", "この依頼を中止する"), Phrase("cancel", "中止"), ("cowork",)),
    Action("resume", "f5", Phrase("Resume this session, or go to its pane", "このセッションを再開する・そのペインへ移る"), Phrase("resume", "再開"), ("sessions",)),
    Action("hand_over", "f6", Phrase("Hand this session to another agent", "このセッションを別のエージェントに引き継ぐ"), Phrase("hand over", "引き継ぐ"), ("sessions",)),
    Action("forget", "ctrl+x", Phrase("Forget this session for good", "このセッションの記録を消す"), Phrase("forget", "消去"), ("sessions",)),
)
FIXED_KEYS = (
    ("1 Enter", Phrase("Pick a choice; so do Up, Down and Enter", "番号で選ぶ（上下キーと Enter でも選べます）")),
    ("Esc", Phrase("Step back, stop a reply, or close", "ひとつ戻る・返答を止める・閉じる")),
    ("Tab", Phrase("Move between panes; Enter opens a row, or goes to a session", "ペインを移る（Enter で行を開く・セッションへ移る）")),
    ("alt+Enter", Phrase("New line", "改行する")),
    ("PgUp PgDn", Phrase("Scroll; so does the wheel", "スクロールする（ホイールでも）")),
    ("2 clicks", Phrase("Pick a choice, or open a row", "ダブルクリックで選ぶ・行を開く")),
)
# fmt: on
BY_NAME = {action.name: action for action in ACTIONS}

# Terminals send ctrl+h, i, j and m as Backspace, Tab and the two kinds of Enter.
_CHORD = re.compile(
    r"ctrl\+(?![hijm]$)[a-z]|alt\+[a-z0-9]|(?:ctrl\+|shift\+)?f(?:[1-9]|1[0-2])|ctrl\+(?:up|down|left|right)"
)


class Keys:
    """The table with the user's `[keys]` applied. A key that they give to one action is taken from any other."""

    def __init__(self, rebound: Mapping[str, str]) -> None:
        wanted = {name: key.lower().replace(" ", "") for name, key in rebound.items()}
        for name, key in wanted.items():
            if cause := _fault(name, key, wanted):
                raise file_problem(places.settings_file(), f"`keys.{name}`: {cause}")
        self._keys = {
            action.name: "" if _rival(action.name, action.key, wanted) else action.key for action in ACTIONS
        } | wanted

    def is_bound(self, key: str) -> bool:
        return key in self._keys.values()

    def keymap(self) -> dict[str, str]:
        return {name: key or _unbound(name) for name, key in self._keys.items()}

    def hint(self, name: str) -> str:
        """For a sentence that says how to do something."""
        return self.of(name) or tr("the palette", "パレット")

    def of(self, name: str) -> str:
        """As it is shown: `ctrl+t`, `F1`."""
        return re.sub(r"f(?=\d)", "F", self._keys[name])

    def brief(self, name: str) -> str:
        return self.of(name).replace("ctrl+", "^")


def bindings(actions: Iterable[Action], through: str = "") -> "list[BindingType]":
    """Each calls the screen's `action_NAME`, or else its `action_THROUGH` with the name."""
    from textual.binding import Binding

    def call(name: str) -> str:
        return f"{through}({name!r})" if through else f"open_tab({name!r})" if name in TABS else name

    return [Binding(each.key or _unbound(each.name), call(each.name), id=each.name, priority=True) for each in actions]


def _unbound(name: str) -> str:
    """Textual has no binding without a key, so this is one that no terminal sends."""
    return f"unbound_{name}"


def available(tab: str) -> list[Action]:
    """The tab's own first."""
    return sorted((action for action in ACTIONS if not action.tabs or tab in action.tabs), key=lambda a: not a.tabs)


def _rival(name: str, key: str, wanted: Mapping[str, str]) -> str:
    """Another action that has been given this key, and that works in the same place."""
    mine = set(BY_NAME[name].tabs)
    for other, theirs in wanted.items():
        tabs = set(BY_NAME[other].tabs) if other in BY_NAME else None
        if other != name and key and theirs == key and tabs is not None and (not mine or not tabs or mine & tabs):
            return other
    return ""


def _fault(name: str, key: str, wanted: Mapping[str, str]) -> str:
    if name not in BY_NAME:
        return tr("no such action; F1 lists their names", "その名前の操作はありません。名前は F1 で確認できます")
    if key and not _CHORD.fullmatch(key):
        return tr(
            f'"{key}" is not a chord like ctrl+g or f2', f"「{key}」は使えません。ctrl+g や f2 のように書いてください"
        )
    if other := _rival(name, key, wanted):
        return tr(f"{key} is also given to `{other}`", f"{key} は `{other}` にも割り当てられています")
    return ""
