"""`itako-tui ledger`."""

import gc
import sys
from collections.abc import Iterable
from datetime import UTC, datetime

import click

from tui.base import clock
from tui.base.periods import parse_since
from tui.base.plain import visible
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say, say_json, table, warn
from tui.records.ledger.read import Edits, FileEdit, edits_between, existing, file_of, skipped
from tui.records.ledger.report import by_file, narrowed


@click.command()
@click.argument("day", required=False)
@click.option("--utc", is_flag=True, help="DAY is a UTC day: read exactly one ledger file.")
@click.option("--hot", is_flag=True, help="Rank by edit count, with worktree copies merged.")
@click.option("--since", metavar="T", help="Only from T on: 13:00, mon, 2026-08-10 09:00, or a length such as 2h.")
@click.option("--project", metavar="NAME|DIR", help="Only this project; `.` is the current one.")
@click.option("--agent", metavar="ID", help="Only this agent: main, or a subagent's id.")
@click.option("--session", metavar="ID", help="Only this session.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@pass_invocation
def command(
    invocation: Invocation,
    day: str | None,
    utc: bool,
    hot: bool,
    since: str | None,
    project: str | None,
    agent: str | None,
    session: str | None,
    as_json: bool,
) -> None:
    """Show a day's edits by file."""
    gc.disable()  # The rows hold no cycles, and looking for some, now or at exit, is a tenth of the time.
    gc.freeze()
    now = clock.now()
    today = (now.astimezone(UTC) if utc else now).date()
    chosen = clock.parse_day(day, today) if day else today
    start = parse_since(since, now, chosen if day else None) if since else None
    scope = invocation.scope
    if utc:
        span = (start, datetime.max.replace(tzinfo=UTC)) if start else None
        source = Edits(existing([file_of(chosen)]), span, scope)
    else:
        first, end = clock.day_range(chosen)
        source = _with_histories(invocation, start or first, end)
    shown = (_hotspots if hot else _report)(narrowed(source, project, agent, session), as_json)
    if not shown and not as_json and not source.problems:
        if not (since or project or agent or session or (utc and source.files)):
            say(f"no ledger for {chosen}")  # Scripts look for these words, so they are not translated.
        elif sys.stdout.isatty():
            say(tr("No edits match.", "該当する編集はありません。"))
    if source.bad_lines:
        warn(skipped(source.bad_lines))
    for problem in source.problems:
        warn(str(problem))
    if source.problems:
        sys.exit(1)


def _with_histories(invocation: Invocation, start: datetime, end: datetime) -> Edits:
    from tui.cli.histories import with_histories
    from tui.index.sessions import history_edits

    return with_histories(invocation.settings, lambda: edits_between(start, end, invocation.scope, history_edits))


def _report(edits: Iterable[FileEdit], as_json: bool) -> bool:
    rows = by_file(edits)
    if as_json:
        say_json([{"file": row.file, "edits": row.edits, "last": row.last, "agents": row.agents} for row in rows])
        return bool(rows)
    for at in range(0, len(rows), 2000):
        lines = [f"{row.last}  {row.edits}x  {','.join(row.agents)}  {row.file}" for row in rows[at : at + 2000]]
        # A line break in a file name must not pass for another row.
        click.echo("\n".join(line if line.isprintable() else visible(line).replace("\n", "␊") for line in lines))
    return bool(rows)


def _hotspots(edits: Iterable[FileEdit], as_json: bool) -> bool:
    from tui.records.ledger.hotspots import hotspots

    spots = hotspots(edits)
    if as_json:
        say_json(
            [
                {"project": s.project.main, "path": s.path, "file": s.file, "edits": s.count, "last": s.last}
                for s in spots
            ]
        )
    else:
        table(
            (tr("edits", "編集"), tr("last", "最終"), tr("project", "プロジェクト"), tr("file", "ファイル")),
            ((f"{spot.count}x", f"{spot.last:%m-%d %H:%M}", spot.project.name, spot.path) for spot in spots),
        )
    return bool(spots)
