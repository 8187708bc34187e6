"""`itako-tui plan`"""

import os
import signal
import sys
from pathlib import Path

import click

from tui.base import clock
from tui.base.plain import one_line, visible
from tui.base.problem import Problem, file_problem, tilde
from tui.base.project import Project, current_project, project_at, remember
from tui.base.words import tr
from tui.cli.groups import DefaultGroup
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say, say_json, warn
from tui.companion.plans import verify as verifying
from tui.index.sessions import history_edits
from tui.insight.plan_status import (
    MOST_PLANS,
    Plans,
    best_plans,
    facts,
    for_audience,
    latest_progress,
    listing,
    numbered,
    status_of,
    tally,
)
from tui.records.plan import Plan, read_plan
from tui.records.plan.layouts import is_notes
from tui.records.plan.preferences import last_shown, note_shown, pin
from tui.records.plan.reading import notes_as_plan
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


def _named(file: Path, scope: Scope) -> tuple[Project, Plan]:
    path, project = Path(os.path.realpath(file.parent), file.name), current_project()
    owner = project_at(path.parent)
    project = owner if owner.in_git or not path.is_relative_to(project.tree) else project
    return project, for_audience(project, notes_as_plan(path) if is_notes(str(path)) else read_plan(path), scope)


def _found(evidence: LedgerDays, most: int | None) -> tuple[Project, Plans]:
    project = current_project()
    plans = best_plans(project, evidence.scope, evidence=evidence, folder=Path.cwd(), most=most)
    if plans.problems and not any(plan.items for plan in plans.readable):
        raise plans.problems[0]
    for problem in plans.problems:
        warn(str(problem))
    return project, plans


def _meant(invocation: Invocation, file: Path | None) -> tuple[Project, Plan]:
    """The one that is named, else the one last shown, whose command and numbers the user has in mind."""
    if file or (file := last_shown(current_project())):
        return _named(file, invocation.scope)
    project, plans = _found(LedgerDays(invocation.scope, clock.now(), history_edits), 1)
    if not plans.readable:
        raise _no_plan(project)
    return project, plans.readable[0]


@command.command()
@_file
@click.option("--all", "every", is_flag=True, help="Also list every other plan, and every item with its number.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@pass_invocation
def show(invocation: Invocation, file: Path | None, every: bool, as_json: bool) -> None:
    """Show purpose, progress, the next item, the last verify result and what looks stale."""
    evidence = LedgerDays(invocation.scope, clock.now(), history_edits)
    if file:
        project, named = _named(file, evidence.scope)
        plans = Plans([named], [], "", False, [])
    else:
        project, plans = _found(evidence, None if every else MOST_PLANS)
    plan, others = next(iter(plans.readable), None), plans.readable[1:]
    status = plan and status_of(project, plan, evidence)
    progress = (file and plan and plan.progress) or latest_progress(project, plan, evidence.scope)
    if not (plan and is_notes(str(plan.path))):
        note_shown(project, plan and plan.path)
    if as_json:
        item = plan and plan.first_open
        say_json(
            {
                "path": plan and visible(str(plan.path)),
                "purpose": (plan and plan.purpose) or None,
                "done": plan and plan.done,
                "total": plan and plan.total,
                "next": None if not item or item.hidden else item.text,
                "next_number": item and item.number,
                "verify": (plan and plan.verify) or None,
                "result": status and status.result,
                "progress": progress or None,
                "stale": status.stale if status else [],
                "why": plans.why or None,
                "others": [
                    {"path": visible(str(each.path)), "done": each.done, "total": each.total} for each in others
                ],
            }
        )
    elif status:
        say(f"{one_line(status.name)}: {tally(status.plan)}")
        for label, text in facts(status, progress, evidence.now):
            say(f"{label}: {text if text == status.plan.verify else one_line(text, 300)}")
        if plans.why:
            say(tr(f"Chosen because {plans.why}", f"選んだ理由: {plans.why}"))
        for other in others:
            say(f"{tr('Also', 'ほかの計画')}: {one_line(os.path.relpath(other.path))}, {tally(other)}")
        if plans.more:
            say(tr("Also: more, which `plan --all` lists", "ほかの計画: 残りは `plan --all` で表示できます"))
        if every and status.plan.items:
            say("\n".join(listing(status.plan)))
    else:
        say(str(_no_plan(project)) + (f"\n{tr('Progress', '進捗')}: {one_line(progress, 300)}" if progress else ""))


@command.command()
@_file
@click.option("--clear", is_flag=True, help="Choose the main plan by evidence again.")
@pass_invocation
def use(invocation: Invocation, file: Path | None, clear: bool) -> None:
    """Make FILE the project's main plan."""
    if bool(file) == clear:
        raise click.UsageError(tr("Give either FILE or --clear.", "FILE か --clear のどちらかを指定してください。"))
    if file is None:
        pin(current_project(), None)
        return say(tr("No plan is pinned now", "計画の固定を解除しました"))
    project, (owner, plan) = current_project(), _named(file, invocation.scope)
    if owner.main != project.main:
        cause = tr(
            "is not in this project; link to it from here",
            "このプロジェクトの外にあります。リンクを作って指定してください",
        )
        raise file_problem(file, cause)
    if plan.form == "folder" and not plan.items:
        cause = tr(
            "a folder with no task files; name a file in it",
            "タスクのファイルがないフォルダです。ファイルを指定してください",
        )
        raise file_problem(file, cause)
    pin(owner, plan.path)
    remember(project)
    name = one_line(os.path.relpath(plan.path, owner.tree))
    return say(tr(f"The main plan is now {name}: {tally(plan)}", f"{name} を主な計画にしました: {tally(plan)}"))


@command.command()
@click.argument("text", nargs=-1)
@pass_invocation
def note(invocation: Invocation, text: tuple[str, ...]) -> None:
    """Add a dated progress line: TEXT, or what the sessions since the last line did."""
    from tui.cli.histories import with_histories
    from tui.companion.plans.note import add_note, work_since_last_note

    (project, plan), settings = _meant(invocation, None), invocation.settings
    words = " ".join(text).strip() or with_histories(settings, lambda: work_since_last_note(project, plan, settings))
    file, line = add_note(project, plan, words, clock.now())
    say(f"{one_line(os.path.relpath(file))}: {line}")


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
    _passes(*_meant(invocation, file), timeout)


@command.command()
@click.argument("number", metavar="N", type=int)
@_file
@_timeout
@click.option("--no-verify", is_flag=True, help="Tick without running the verify command.")
@pass_invocation
def done(invocation: Invocation, number: int, file: Path | None, timeout: float, no_verify: bool) -> None:
    """Verify, then tick item N."""
    project, plan = _meant(invocation, file)
    item = verifying.item_at(plan, number)
    if item.done:
        return say(f"{tr('Already done', '完了済みです')}: {one_line(numbered(item))}")
    verifying.check_tickable(plan, item)
    if not no_verify:
        _passes(project, plan, timeout, ticking=True)
    ticked = verifying.tick(project, plan, item, verified=not no_verify)
    return say(
        ticked if plan.path == project.tree / "PLAN.md" else f"{ticked} ({one_line(os.path.relpath(plan.path))})"
    )
