"""`itako-tui plan`"""

import os
import signal
import sys
from pathlib import Path

import click

from tui.base import clock
from tui.base.plain import one_line, visible
from tui.base.problem import Problem, file_problem, tilde
from tui.base.project import Project, current_project, project_at
from tui.base.words import tr
from tui.cli.groups import DefaultGroup
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say, say_json, warn
from tui.companion.plans import verify as verifying
from tui.insight.plan_status import completed, facts, latest_progress, listing, plans_of, status_of, tally
from tui.records.plan import Plan, read_plan
from tui.records.plan.finding import is_notes, notes_as_plan
from tui.records.scope import Scope
from tui.records.sessions.evidence import LedgerDays

_TIMED_OUT = 124
_file = click.argument("file", required=False, type=click.Path(path_type=Path))
_timeout = click.option(
    "--timeout",
    metavar="MIN",
    type=click.FloatRange(0, min_open=True),
    default=verifying.TIME_LIMIT_MINUTES,
    show_default=True,
    help="Stop the verify command after this many minutes.",
)


@click.group(cls=DefaultGroup)
def command() -> None:
    """Show this project's plan beside the evidence. `plan [FILE] [--json]` is short for `plan show`."""


def _no_plan(project: Project) -> Problem:
    cause = tr("no plan here; `itako-tui plan init` starts one", "計画がありません。`itako-tui plan init` で作れます")
    return file_problem(project.tree, cause)


def _choose(file: Path | None, scope: Scope) -> tuple[Project, list[Plan]]:
    """The project, and the plan that is meant followed by any others."""
    project = current_project()
    if file:
        path = Path(os.path.realpath(file.parent), file.name)
        owner = project_at(path.parent)
        project = owner if owner.in_git or not path.is_relative_to(project.tree) else project
        plan = notes_as_plan(path) if is_notes(str(path)) else read_plan(path)
        if plan.is_feature_list and not plan.verify:
            plan = completed(plan, plans_of(project, scope, lambda other: other != path).readable)
        return project, [plan]
    plans, problems = plans_of(project, scope)
    if problems and not any(plan.items for plan in plans):
        raise problems[0]
    for problem in problems:
        warn(str(problem))
    return project, plans


@command.command()
@_file
@click.option("--all", "every", is_flag=True, help="Also list every item with its number.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@pass_invocation
def show(invocation: Invocation, file: Path | None, every: bool, as_json: bool) -> None:
    """Show purpose, progress, the next item, the last verify result and what looks stale."""
    evidence = LedgerDays(invocation.scope, clock.now())
    project, plans = _choose(file, evidence.scope)
    plan = plans[0] if plans else None
    status = plan and status_of(project, plan, evidence)
    progress = (file and plan and plan.progress) or latest_progress(project, plan, evidence.scope)
    if as_json:
        item = plan and plan.next_item
        say_json(
            {
                "path": plan and visible(str(plan.path)),
                "purpose": (plan and plan.purpose) or None,
                "done": plan and plan.done,
                "total": plan and plan.total,
                "next": item and item.text,
                "next_number": item and item.number,
                "verify": (plan and plan.verify) or None,
                "result": status and status.result,
                "progress": progress or None,
                "stale": status.stale if status else [],
            }
        )
    elif status:
        say(f"{one_line(status.name)}: {tally(status.plan)}")
        for label, text in facts(status, progress, evidence.now):
            say(f"{label}: {text if text == status.plan.verify else one_line(text, 300)}")
        for other in plans[1:]:
            say(f"{tr('Also', 'ほかの計画')}: {one_line(os.path.relpath(other.path))}, {tally(other)}")
        if every and status.plan.items:
            say("\n".join(listing(status.plan)))
    else:
        say(str(_no_plan(project)) + (f"\n{tr('Progress', '進捗')}: {one_line(progress, 300)}" if progress else ""))


@command.command()
@click.argument("purpose", nargs=-1)
@click.option("--verify", "verify_command", default="", metavar="COMMAND", help="The command that checks the work.")
@click.option("--item", "items", multiple=True, metavar="TEXT", help="A step for the checklist. Repeat it for more.")
@click.option("--yes", is_flag=True, help="Add the three lines for agents without asking.")
def init(purpose: tuple[str, ...], verify_command: str, items: tuple[str, ...], yes: bool) -> None:
    """Write a minimal PLAN.md, and offer three lines for CLAUDE.md or AGENTS.md."""
    from tui.companion.plans.init import add_agent_lines, agent_lines, instructions_file, start_plan

    project = current_project()
    path = tilde(start_plan(project, " ".join(purpose), verify_command, items))
    say(tr(f"Wrote {path}", f"{path} を作りました"))
    if target := instructions_file(project):
        say(tr("\nThree lines for AGENTS.md or CLAUDE.md:\n", "\nAGENTS.md か CLAUDE.md に足す 3 行:\n"))
        say(agent_lines())
        question = tr(f"Add them to {target.name}?", f"{target.name} に追記しますか?")
        if yes or (sys.stdin.isatty() and sys.stdout.isatty() and click.confirm(question)):
            add_agent_lines(target)
            say(tr(f"Added them to {target.name}", f"{target.name} に追記しました"))


def _one(invocation: Invocation, file: Path | None) -> tuple[Project, Plan]:
    project, plans = _choose(file, invocation.scope)
    if not plans:
        raise _no_plan(project)
    return project, plans[0]


def _passes(project: Project, plan: Plan, minutes: float, *, ticking: bool = False) -> None:
    """Show the command, run it, and exit unless it passed."""
    otherwise = tr(", or tick with --no-verify", "。検証せずに完了にするなら --no-verify を付けます") if ticking else ""
    say(f"$ {verifying.command_of(plan, otherwise)}")
    for request in (signal.SIGTERM, signal.SIGHUP):  # The command has its own process group, which these miss.
        signal.signal(request, lambda number, _: sys.exit(128 + number))
    result = verifying.verify(project, plan, clock.now(), lambda text: click.echo(text, nl=False), minutes)
    assert result
    line = verifying.ending(result, ticking=ticking)
    if not result.passed:
        warn(f"{tilde(plan.path)}: {line}")
        sys.exit(_TIMED_OUT if result.status is None else 1)
    say(line)


@command.command()
@_file
@_timeout
@pass_invocation
def verify(invocation: Invocation, file: Path | None, timeout: float) -> None:
    """Run the plan's verify command, and record the result with the commit."""
    _passes(*_one(invocation, file), timeout)


@command.command()
@click.argument("number", metavar="N", type=int)
@_file
@_timeout
@click.option("--no-verify", is_flag=True, help="Tick without running the verify command.")
@pass_invocation
def done(invocation: Invocation, number: int, file: Path | None, timeout: float, no_verify: bool) -> None:
    """Verify, then tick item N."""
    project, plan = _one(invocation, file)
    item = verifying.item_at(plan, number)
    if item.done:
        return say(f"{tr('Already done', '完了済みです')}: {number}. {one_line(item.text)}")
    if not no_verify:
        _passes(project, plan, timeout, ticking=True)
    return say(verifying.tick(project, plan, item, verified=not no_verify))
