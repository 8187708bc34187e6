"""The agents' sessions in every project: read one, go to it or resume it, hand it over, or forget it."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial

from rich.cells import cell_len
from textual.content import Content

from tui.agents.sessions import sessions_between
from tui.app.contract import HistoriesChanged
from tui.app.screens.dialog_screens import nothing_matches
from tui.app.screens.session_rows import STATE_STYLES, latest_words, project_width, session_row, task_of
from tui.app.screens.tabs.tab import Page, Tab, TabActions
from tui.app.widgets.documents import Document
from tui.app.widgets.markdown import markdown_blocks
from tui.app.widgets.rows import Row
from tui.app.widgets.text import ACCENT, BAD, MUTED, Block, Paragraph, fit, labelled, line, paragraphs
from tui.base.matching import matches
from tui.base.plain import one_line
from tui.base.problem import Problem, tilde
from tui.base.threads import off_loop
from tui.base.words import Phrase, count, tr
from tui.companion.sessions.hand_over import hand_over, successors
from tui.companion.sessions.lifecycle import Resumption, forget, resumption
from tui.companion.sessions.panes import jump_to
from tui.companion.sessions.resuming import open_in_tmux, shell_line
from tui.index import sessions as index
from tui.records.scope import Scope
from tui.records.sessions.report import stamp, summary
from tui.records.sessions.session import STATES, Session, Turn

MOST_SESSIONS = 1000
_DAYS_BACK = (7, 30, 120, *range(365, 3651, 365), 36_500)
"""The index is asked for one stretch at a time, so that the newest show at once."""
_SPEAKERS = {
    "prompt": (Phrase("You", "あなた"), f"bold {ACCENT}"),
    "reply": (Phrase("Agent", "エージェント"), "bold"),
    "error": (Phrase("Error", "エラー"), f"bold {BAD}"),
}
_PREVIEWED_TURNS = 20


class Sessions(Tab):
    _shown_whole: str | None = None

    def actions(self) -> TabActions:
        return {"resume": self._resume, "hand_over": self._hand_over, "forget": self._forget}

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterator[Page]:
        found: dict[tuple[str, str], Session] = {}
        for stretch in _stretches(self.context.scope, now):
            before = len(found)
            for session in stretch:
                if not query or matches(query, _searched(session)):
                    found.setdefault(session.key, session)
            if superseded() or len(found) > MOST_SESSIONS:
                break
            # A shorter list would take the cursor off the row that the user has moved to.
            if len(found) > before and query != self._shown_whole:
                yield Page(_rows(list(found.values())), total=tr("Reading…", "読み込み中…"))
        self._shown_whole = query
        total = tr(count(len(found), "session"), f"セッション {len(found):,} 件")
        if len(found) > MOST_SESSIONS:
            total = tr(f"The newest {MOST_SESSIONS:,}; type to narrow", f"新しい {MOST_SESSIONS:,} 件。入力で絞れます")
        empty = tr(
            "No sessions yet. Those of your coding agents appear here by themselves.",
            "セッションはまだありません。コーディングエージェントを使うと、自動でここに並びます。",
        )
        yield Page(_rows(list(found.values())[:MOST_SESSIONS]), nothing_matches() if query else empty, total=total)

    def document(self, row: Row) -> Document:
        return _page(row.data, index.turns_of(row.data, self.context.scope))

    def preview(self, row: Row) -> Document:
        return _page(row.data, index.turns_of(row.data, self.context.scope)[:_PREVIEWED_TURNS])

    async def _resume(self, row: Row | None) -> None:
        if (session := _session(row)).live:
            await off_loop(lambda: jump_to(session))
        else:
            await self._start(await off_loop(lambda: resumption(session)))

    async def _hand_over(self, row: Row | None) -> None:
        session = _session(row)
        if not (agents := await off_loop(lambda: successors(session))):
            raise Problem(tr("No other coding agent is installed.", "ほかのコーディングエージェントが見つかりません。"))
        question = tr(
            "Which agent takes over? It is given this session's prompts, replies and file names.",
            "どのエージェントに引き継ぎますか？ このセッションの指示・返答・ファイル名を渡します。",
        )
        picked = await self.dialogs.ask(f"{one_line(session.task)}\n\n{question}", [each.label for each in agents])
        if picked is not None:
            await self._start(await off_loop(lambda: hand_over(session, agents[picked].name, self.context.settings)))

    async def _start(self, how: Resumption) -> None:
        if not await off_loop(lambda: open_in_tmux(how)):
            await self.dialogs.copy(shell_line(how))
            self.context.say(
                tr("Copied the command. Run it in a terminal.", "コマンドをコピーしました。端末で実行してください。")
            )

    async def _forget(self, row: Row | None) -> None:
        session = _session(row)
        question = tr(
            "Forget this session for good? Its reports go too. The ledger and the agent's own history stay.",
            "このセッションの記録を完全に消しますか？ 報告も消えます。編集の記録と、エージェント側の履歴は残ります。",
        )
        choices = tr("Forget it", "消す"), tr("Keep it", "残す")
        if await self.dialogs.ask(f"{one_line(session.task)}\n\n{question}", choices, cursor=1) == 0:
            await off_loop(lambda: forget(session))
            self.context.post(HistoriesChanged("a read"))
            self.context.say(tr("Forgotten.", "記録を消しました。"))


def _stretches(scope: Scope, now: datetime) -> Iterator[list[Session]]:
    end = now - timedelta(days=_DAYS_BACK[0])
    yield sessions_between(end, None, scope, now)
    for days in _DAYS_BACK[1:]:
        yield index.sessions_between(start := now - timedelta(days=days), end, scope)
        end = start


def _session(row: Row | None) -> Session:
    if row is None:
        raise Problem(tr("Move to a session first.", "先にセッションの行を選んでください。"))
    session: Session = row.data
    return session


def _searched(session: Session) -> str:
    named = session.task, session.project.name, session.branch, session.agent, session.id, stamp(session.last_at)
    return " ".join([*named, str(STATES[session.state]), latest_words(session)])


def _rows(sessions: Sequence[Session]) -> list[Row]:
    states = max((cell_len(str(STATES[state])) for state in {each.state for each in sessions}), default=0)
    names = project_width(sessions)
    return [session_row(each, partial(_draw, each, states, names)) for each in sessions]


def _draw(session: Session, states: int, names: int, width: int) -> Content:
    wide = width > 80
    return line(
        (stamp(session.last_at)[0 if wide else 5 :] + " " * (1 + wide), MUTED),
        (fit(str(STATES[session.state]), states + 1 + wide), STATE_STYLES.get(session.state, MUTED)),
        (fit(session.project.name, names if wide else min(names, 8)) + " " * (1 + wide), MUTED),
        task_of(session),
    )


def _page(session: Session, turns: Sequence[Turn]) -> Document:
    spent, asked = session.spent_between(), (session.live and session.live.question) or session.error
    tokens = tr(f"{spent.input:,} in, {spent.output:,} out", f"入力 {spent.input:,}、出力 {spent.output:,}")
    facts = (
        (tr("State", "状態"), f"{STATES[session.state]}  {asked}"),
        (tr("Folder", "フォルダ"), tilde(session.cwd) + (f" ({session.branch})" if session.branch else "")),
        (tr("Time", "時間"), f"{stamp(session.started)} - {stamp(session.last_at)}"),
        (tr("Changes", "変更"), summary(session, most_files=10)),
        *((tr("Commit", "コミット"), f"{commit.sha[:7]} {commit.subject}") for commit in session.commits),
        (tr("Tokens", "トークン"), tokens if session.spent else ""),
        (tr("Agent", "エージェント"), f"{session.agent} {session.id}"),
    )
    blocks = list[Block](labelled([(label, text) for label, text in facts if text]))
    for turn in turns or [Turn("", session.last_at, "reply", session.message)] * bool(session.message):
        name, style = _SPEAKERS[turn.role]
        blocks += [Paragraph(""), Paragraph(line((str(name), style), (f"  {stamp(turn.at)[5:]}", MUTED)))]
        blocks += markdown_blocks(turn.text) if turn.role == "reply" else paragraphs(turn.text)
    return Document(one_line(session.task), "", facts=blocks)


TAB = Sessions
