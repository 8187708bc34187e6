"""A session in words: one line for a plan or a briefing, and a page for the project's logs."""

import re
from datetime import datetime
from pathlib import Path

import msgspec

from tui.base.files import locked, make_private_folder, write_atomic
from tui.base.plain import one_line, visible
from tui.base.words import Phrase, count, tr
from tui.records.logs import save_log
from tui.records.sessions.session import Session, State

_STATES: dict[State, Phrase] = {
    "running": Phrase("still running", "実行中"),
    "unknown": Phrase("no end recorded", "終了の記録なし"),
    "finished": Phrase("ended normally", "正常に終了"),
    "cut": Phrase("ended mid-turn (interrupted, or out of turns)", "応答の途中で終了 (中断かターン上限)"),
    "failed": Phrase("ended on an API error", "API エラーで終了"),
    "killed": Phrase("killed without warning", "予告なく強制終了"),
}


def stamp(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"


def ending(session: Session) -> str:
    return str(_STATES[session.state])


def summary(session: Session, most_files: int = 3) -> str:
    """`5 edits in 2 files (a.py ×4, b.py ×1), 1 commit`"""
    files, commits, parts = session.files, len(session.commits), []
    if files:
        top = [f"{_tail(name)} ×{times}" for name, times in files.most_common(most_files)]
        names = ", ".join([*top, "…"] if len(files) > most_files else top)
        edits = f"{count(files.total(), 'edit')} in {count(len(files), 'file')}"
        parts.append(tr(f"{edits} ({names})", f"{len(files)} ファイルを {files.total()} 回編集 ({names})"))
    if commits:
        parts.append(tr(count(commits, "commit"), f"コミット {commits} 件"))
    return tr(", ", "、").join(parts)


def _tail(name: str) -> str:
    return one_line(name if len(name) <= 60 else "…" + name[-59:])


def write_report(session: Session) -> Path:
    """Write the session's one report, or bring it up to date."""
    if not session.report:
        name = f"{{timestamp}}-session-{re.sub(r'[^A-Za-z0-9]', '', session.id)[:8]}.md"
        return save_log(name, _page(session), session.project, datetime.fromtimestamp(session.started).astimezone())
    path = Path(session.report)
    with locked(make_private_folder(path.parent)):
        write_atomic(path, _page(session).encode(errors="replace"), private=True)
    return path


def _page(session: Session) -> str:
    fields = {"project": session.main, "tree": session.tree, "session": session.id, "state": session.state}
    period = f"{stamp(session.started)} - {stamp(max(session.seen, session.last_active))}"
    lines = [
        "---",
        *(f"{key}: {msgspec.json.encode(value).decode()}" for key, value in fields.items()),
        "---",
        f"# {tr('Session', 'セッション')}: {summary(session, 1)}",
        "",
        f"{period}, {ending(session)}" + (f": {one_line(session.error)}" if session.error else ""),
    ]
    sections = {
        tr("Files edited", "編集したファイル"): [
            f"- {times}x {one_line(name, 1000)}" for name, times in session.files.most_common()
        ],
        tr("Commits", "コミット"): [f"- {commit.sha[:7]} {one_line(commit.subject)}" for commit in session.commits],
        tr("The agent's last message", "エージェントの最後の発言"): [
            f"> {line}".rstrip() for line in visible(session.message).splitlines()
        ],
    }
    for title, body in sections.items():
        lines += ["", f"## {title}", "", *body] if body else []
    return "\n".join(lines) + "\n"
