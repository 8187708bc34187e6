"""Taking a session up again, and forgetting it."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tui.agents.adapters import ADAPTERS
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem, naming, tilde
from tui.base.settings import Settings
from tui.base.words import tr
from tui.index.session_upkeep import purge
from tui.insight.logs import Logs
from tui.records.scope import Scope
from tui.records.sessions.hand_over import remove_accounts
from tui.records.sessions.run import run_file
from tui.records.sessions.session import Session
from tui.records.sessions.store import Store


class Resumption(NamedTuple):
    command: list[str]
    folder: Path
    environment: Mapping[str, str] = {}
    """Added to the user's own."""


def resumption(session: Session) -> Resumption:
    """What to run, and where. One that is running is refused, since two processes would write one history."""
    task = one_line(session.task, 60)
    if session.live:
        where = f" ({session.live.pane})" if session.live.pane else ""
        raise Problem(tr(f"{task}: it is still running{where}", f"{task}: まだ実行中です{where}"))
    if session.agent not in ADAPTERS or session.id.startswith("-") or not os.path.exists(session.history):
        raise Problem(
            tr(f"{task}: its agent no longer has its history", f"{task}: エージェント側に履歴が残っていません")
        )
    return Resumption(ADAPTERS[session.agent].resume_command(session.id), folder_of(session))


def folder_of(session: Session) -> Path:
    if not os.path.isdir(session.cwd):
        cause = tr(
            "the session's folder has gone; make it again first", "セッションのフォルダがありません。作り直してください"
        )
        raise file_problem(session.cwd, cause)
    return Path(session.cwd)


def forget(session: Session) -> list[str]:
    """Removes all that we hold of it, for good, and says which logs went. The ledger and the agent's history stay."""
    run = run_file(session.key)
    ours = (session.report, *(session.hooked.logs if session.hooked else ()), *run.read().logs)
    logs = [log for log in dict.fromkeys(ours) if os.path.isfile(log)]
    for log in logs:
        with naming(log):
            os.unlink(log)
    Store().forget(session.key)
    run.remove()
    remove_accounts()
    Logs(None, Scope(Settings())).forget(list(map(Path, logs)))
    purge(session.key)
    return [tilde(log) for log in logs]
