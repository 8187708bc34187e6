"""A session in words: a line for a briefing, and a page for the project's logs."""

import os
import re
from collections import Counter
from datetime import datetime
from pathlib import Path

from tui.base.files import free_name, make_private_folder, read_bytes, write_atomic
from tui.base.json_text import to_json
from tui.base.plain import encodable, one_line, visible
from tui.base.words import Phrase, count, tr
from tui.records.location import locator
from tui.records.sessions.session import Session
from tui.records.sessions.visibility import files_in_project

_OUTCOMES = {
    "running": Phrase("still running", "実行中"),
    "unknown": Phrase("no end recorded", "終了の記録なし"),
    "finished": Phrase("ended normally", "正常に終了"),
    "cut": Phrase("ended mid-turn (interrupted, or out of turns)", "応答の途中で終了 (中断かターン上限)"),
    "failed": Phrase("ended on an API error", "API エラーで終了"),
    "killed": Phrase("killed without warning", "予告なく強制終了"),
}


def stamp(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"


def _outcome(session: Session) -> str:
    if session.live:
        return "running"
    return "unknown" if session.state == "unknown" else "cut" if session.ending == "open" else session.ending


def ending(session: Session) -> str:
    return str(_OUTCOMES[_outcome(session)])


def summary(session: Session, most_files: int = 3) -> str:
    """`5 edits in 2 files (a.py ×4, b.py ×1), 1 commit`, of its own project. Empty if it changed nothing there."""
    return _summary(files_in_project(session, locator()), len(session.commits), most_files)


def _summary(files: Counter[str], commits: int, most_files: int) -> str:
    parts = []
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


def write_report(session: Session) -> str:
    """Writes the one report of a session that changed something, or brings it up to date. A deleted one stays deleted.

    Its name holds the session's id, so it needs no lock on the folder that all the project's sessions share.
    """
    files = files_in_project(session, locator())
    if not (files or session.commits) or (session.report and not os.path.isfile(session.report)):
        return session.report
    page, path = encodable(_page(session, files)).encode(), Path(session.report)
    if not session.report:
        from tui.records.logs import logs_folder

        short_id = re.sub(r"[^A-Za-z0-9]", "", session.id)[:8]
        name = f"{datetime.fromtimestamp(session.started):%m%d_%H%M}-session-{short_id}.md"
        path = free_name(make_private_folder(logs_folder(session.project)) / name)
    elif read_bytes(path) == page:
        return session.report
    write_atomic(path, page, private=True, still=lambda: os.path.lexists(path) == bool(session.report))
    return str(path)


def _page(session: Session, files: Counter[str]) -> str:
    fields = {"project": session.main, "tree": session.tree, "session": session.id, "state": _outcome(session)}
    name, work = session.title or session.prompt, _summary(files, len(session.commits), 1)
    period = f"{stamp(session.started)} - {stamp(session.last_at)}"
    lines = [
        "---",
        *(f"{key}: {to_json(value).decode()}" for key, value in (fields | {"harness": session.agent}).items()),
        "---",
        f"# {one_line(name, 120)}" if name else f"# {tr('Session', 'セッション')}: {work}",
        "",
        f"{period}, {ending(session)}" + (f": {one_line(session.error)}" if session.error else ""),
        *(["", work] if name else []),
    ]
    sections = {
        tr("The agent's last message", "エージェントの最後の発言"): [
            f"> {line}".rstrip() for line in visible(session.message).splitlines()
        ],
        tr("Files edited", "編集したファイル"): [
            f"- {times}x {one_line(name, 1000)}" for name, times in files.most_common()
        ],
        tr("Commits", "コミット"): [
            f"- {commit.sha[:7]} {one_line(commit.subject)}" + _also(commit.files, files) for commit in session.commits
        ],
    }
    for title, body in sections.items():
        lines += ["", f"## {title}", "", *body] if body else []
    return "\n".join(lines) + "\n"


def _also(committed: tuple[str, ...], edited: Counter[str]) -> str:
    """An agent does not tell what a command in the background changed, but its commit does."""
    others = [_tail(name) for name in committed if name not in edited]
    return f" ({', '.join(others[:10])}{', …' * (len(others) > 10)})" if others else ""
