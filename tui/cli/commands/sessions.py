"""`itako-tui sessions`."""

import os
import sys
from datetime import datetime, timedelta

import click

from tui.agents.adapters import ADAPTERS
from tui.agents.sessions import find_session, live_sessions, sessions_between
from tui.base import clock
from tui.base.periods import parse_since
from tui.base.plain import one_line
from tui.base.problem import naming, tilde
from tui.base.words import Phrase, span, tr
from tui.cli.groups import DefaultGroup
from tui.cli.histories import with_histories
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say, say_json, table, warn
from tui.index.sessions import turns_of
from tui.records.ledger.report import project_filter
from tui.records.sessions.report import stamp, summary
from tui.records.sessions.session import STATES, Session, Turn

_DEFAULT_SPAN = timedelta(days=7)
_SPEAKERS = {
    "prompt": Phrase("you", "あなた"),
    "reply": Phrase("agent", "エージェント"),
    "error": Phrase("error", "エラー"),
}


@click.group(cls=DefaultGroup, subcommand_metavar="[COMMAND]")
def command() -> None:
    """List, read, resume and forget the sessions of your coding agents."""


@command.command("list")
@click.option("--live", "only_live", is_flag=True, help="Only those that are running.")
@click.option("--since", metavar="T", help="Only from T on: 13:00, mon, 2026-08-10 09:00, or a length such as 2h.")
@click.option("--project", metavar="NAME|DIR", help="Only this project; `.` is the current one.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@pass_invocation
def list_(invocation: Invocation, only_live: bool, since: str | None, project: str | None, as_json: bool) -> None:
    """The last seven days: those that need you first, then the newest. This is the default."""
    now, scope = clock.now(), invocation.scope
    start = parse_since(since, now) if since else now - _DEFAULT_SPAN
    sessions = with_histories(
        invocation.settings,
        lambda: live_sessions(scope, now) if only_live else sessions_between(start, None, scope, now),
    )
    if project:
        belongs = project_filter(project)
        sessions = [session for session in sessions if belongs(session.project)]
    if as_json:
        say_json(list(map(_as_json, sessions)))
    elif sessions:
        headings = ["id", tr("state", "状態"), tr("when", "時刻"), tr("project", "プロジェクト"), tr("task", "タスク")]
        length = _id_length(sessions)
        rows = [list(_row(session, length, now)) for session in sessions]
        if len({session.agent for session in sessions}) > 1:
            headings.insert(1, tr("agent", "エージェント"))
            for row, session in zip(rows, sessions, strict=True):
                row.insert(1, session.agent)
        table(headings, rows)
    elif sys.stdout.isatty():
        say(tr("No sessions match.", "該当するセッションはありません。"))


def _id_length(sessions: list[Session]) -> int:
    """Some agents' ids begin with the time, so that eight characters do not tell them apart."""
    ids = {session.id for session in sessions}
    return next((length for length in (8, 13, 18) if len({name[:length] for name in ids}) == len(ids)), 200)


def _row(session: Session, id_length: int, now: datetime) -> tuple[str, ...]:
    when = span(now - _time(session.live.since)) if session.live else f"{_time(session.last_at):%m-%d %H:%M}"
    clashes = (
        [f"{os.path.basename(clash.file)}: {clash.task}" for clash in session.live.clashes[:1]] if session.live else []
    )
    notes = [
        (session.live and session.live.question) or session.error,
        *(tr("also editing ", "同時に編集中 ") + c for c in clashes),
    ]
    task = " | ".join(one_line(text, 80) for text in (session.task, *notes) if text)
    return session.id[:id_length], str(STATES[session.state]), when, session.project.name, task


def _time(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds).astimezone()


def _as_json(session: Session) -> dict[str, object]:
    files, spent = session.files, session.spent_between()
    return {
        "id": session.id,
        "agent": session.agent,
        "title": session.title or session.prompt,
        "last_message": session.error or session.message,
        "project": session.main,
        "cwd": session.cwd,
        "branch": session.branch or None,
        "state": session.state,
        "waiting_for": (session.live and session.live.question) or None,
        "pane": (session.live and session.live.pane) or None,
        "started_at": _time(session.started).isoformat(timespec="seconds"),
        "last_at": _time(session.last_at).isoformat(timespec="seconds"),
        "edits": files.total(),
        "files": sorted(files),
        "tokens": {"input": spent.input, "output": spent.output} if session.spent else None,
        "commits": [{"sha": commit.sha, "subject": commit.subject} for commit in session.commits],
        "also_edited": sorted({clash.file for clash in session.live.clashes}) if session.live else [],
    }


def _found(invocation: Invocation, typed: str) -> tuple[Session, list[Turn]]:
    def read() -> tuple[Session, list[Turn]]:
        session = find_session(typed, invocation.scope, clock.now())
        return session, turns_of(session, invocation.scope)

    return with_histories(invocation.settings, read)


@command.command()
@click.argument("session_id", metavar="ID")
@pass_invocation
def show(invocation: Invocation, session_id: str) -> None:
    """Print a session's prompts and replies. The start of its id is enough."""
    session, turns = _found(invocation, session_id)
    spent = session.spent_between()
    tokens = tr(f"{spent.input:,} in, {spent.output:,} out", f"入力 {spent.input:,}、出力 {spent.output:,}")
    facts = (
        ("id", f"{session.id} ({session.agent})"),
        (tr("state", "状態"), f"{STATES[session.state]} {(session.live and session.live.question) or session.error}"),
        (tr("folder", "フォルダ"), tilde(session.cwd) + (f" ({session.branch})" if session.branch else "")),
        (tr("time", "時間"), f"{stamp(session.started)} - {stamp(session.last_at)}"),
        (tr("tokens", "トークン"), tokens if session.spent else ""),
        (tr("changes", "変更"), summary(session, most_files=10)),
        *((tr("commit", "コミット"), f"{commit.sha[:7]} {commit.subject}") for commit in session.commits),
    )
    say("\n".join([one_line(session.task), *(f"{label}: {one_line(text, 1000)}" for label, text in facts if text)]))
    for turn in turns or ([Turn("", session.last_at, "reply", session.message)] if session.message else []):
        body = "\n".join(f"  {line}".rstrip() for line in turn.text.split("\n"))
        say(f"\n{stamp(turn.at)} {_SPEAKERS[turn.role]}\n{body}")
    if not turns and session.history and not os.path.exists(session.history):
        warn(tr("the agent has deleted its prompts and replies", "やり取りの履歴はエージェント側で削除されています"))


@command.command()
@click.argument("session_id", metavar="ID")
@click.option("--agent", type=click.Choice(list(ADAPTERS)), help="Hand it to this agent, with an account of it.")
@pass_invocation
def resume(invocation: Invocation, session_id: str, agent: str | None) -> None:
    """Reopen a session in its folder."""
    from tui.companion.sessions.hand_over import hand_over
    from tui.companion.sessions.lifecycle import resumption

    session = _found(invocation, session_id)[0]
    if agent and agent != session.agent:
        words, folder, environment = hand_over(session, agent, invocation.settings)
    else:
        words, folder, environment = resumption(session)
    with naming(folder):
        os.chdir(folder)
    with naming(words[0]):
        os.execvpe(words[0], words, {**os.environ, **environment, "PWD": str(folder)})


@command.command()
@click.argument("session_id", metavar="ID")
@pass_invocation
def forget(invocation: Invocation, session_id: str) -> None:
    """Remove all that we hold of a session, for good. The ledger and the agent's own history stay."""
    from tui.companion.sessions import lifecycle

    session = _found(invocation, session_id)[0]
    for log in lifecycle.forget(session):
        say(tr(f"Removed {log}", f"{log} を削除しました"))
    say(tr(f"Forgot {session.id}.", f"{session.id} の記録を消去しました。"))
