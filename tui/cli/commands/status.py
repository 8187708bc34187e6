import re
from datetime import datetime

import click

from tui.agents import live
from tui.base import clock
from tui.base.plain import one_line
from tui.base.words import count, tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say, say_json
from tui.companion.checkin.timekeeping import when
from tui.index.ledger import covered_projects
from tui.records.cowork.request import read_requests
from tui.schedule.journal import next_slot


@click.command("status")
@click.option("--json", "as_json", is_flag=True, help="One JSON object.")
@click.option("--tmux", is_flag=True, help="Short, and escaped for tmux's status line.")
@pass_invocation
def command(invocation: Invocation, as_json: bool, tmux: bool) -> None:
    """Show the next action and the next check-in, on one line."""
    if as_json and tmux:
        raise click.UsageError(tr("give --json or --tmux, not both", "--json と --tmux は同時に指定できません"))
    now, chart, journal = clock.now(), invocation.chart, invocation.journal.read()
    action = chart.next_action.body if chart.next_action else None
    slot, waiting = next_slot(journal, invocation.timetable, now), journal.is_waiting(now)
    memos, pending = len(chart.memos), _open_requests(invocation, now)
    agents = live.counts(invocation.scope, now)
    needing, working = agents["waiting"], agents["working"]
    if as_json:
        at = slot and slot.astimezone().isoformat(timespec="seconds")
        shown = {"next_action": action, "next_slot": at, "waiting": waiting, "memos": memos, "cowork_pending": pending}
        say_json(shown | {"agents_waiting": needing, "agents_working": working})
        return
    parts = (
        tr(f"{needing} {'needs' if needing == 1 else 'need'} you", f"応答待ち{needing}件") if needing else "",
        tr("check-in waiting", "チェックイン待ち") if waiting else "",
        one_line(action, 40 if tmux else 400) if action else tr("no next action", "次のアクションなし"),
        tr(f"next {when(slot, now)}", f"次回 {when(slot, now)}") if slot and not waiting else "",
        tr(count(memos, "memo"), f"メモ{memos}件") if memos else "",
        tr(f"{pending} cowork", f"依頼{pending}件") if pending else "",
        tr(f"{working} working", f"作業中{working}件") if working else "",
    )
    line = " | ".join(filter(None, parts))
    say(_for_tmux(line) if tmux else line)


def _for_tmux(line: str) -> str:
    """tmux halves a run of `#` when it expands the line and, rounding up, when it draws it; before `[`, only once."""

    def escaped(run: re.Match[str]) -> str:
        return "#" * (2 * len(run[1]) if run[2] else 4 * len(run[1]) - 2) + run[2]

    return re.sub(r"(#+)(\[?)", escaped, line)


def _open_requests(invocation: Invocation, now: datetime) -> int:
    projects = covered_projects(invocation.root, now, invocation.scope)
    return sum(request.is_open for project in projects for request in read_requests(project.tree)[0])
