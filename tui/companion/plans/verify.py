"""Running a plan's verify command, and ticking an item on the strength of it.

The command comes from a file that anyone may have written. Call these only for a command or a key that has shown it.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from tui.base.files import edit_text, read_text
from tui.base.git import git
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem
from tui.base.project import Project, remember
from tui.base.settings import Settings
from tui.base.words import tr
from tui.insight.plan_status import best_plans, numbered, outcome, shown_command, tally, way_to_add_command
from tui.records.plan import Item, Plan, VerifyResult, read_plan
from tui.records.plan.reading import parse_plan
from tui.records.plan.results import record_result, record_verified
from tui.records.plan.sightings import sight
from tui.records.scope import Scope

TIME_LIMIT_MINUTES = 10.0


def command_of(plan: Plan, otherwise: str = "") -> str:
    """As it is to be shown."""
    if command := shown_command(plan):
        return command
    missing = tr("no verify command; ", "検証コマンドがありません。")
    raise file_problem(plan.path, missing + way_to_add_command(plan) + otherwise)


def ending(result: VerifyResult, *, ticking: bool) -> str:
    unticked = tr("; nothing was ticked", "。完了にはしていません") if ticking and not result.passed else ""
    return f"{tr('Verify', '検証')}: {outcome(result)} ({result.seconds:.1f}s){unticked}"


def verify(
    project: Project,
    plan: Plan,
    now: datetime,
    output: Callable[[str], object],
    minutes: float = TIME_LIMIT_MINUTES,
    cancelled: Callable[[], bool] = lambda: False,
) -> VerifyResult | None:
    """Run the plan's command in the working tree. A run that was cancelled gives None and is not recorded."""
    from tui.companion.plans.running import run_script
    from tui.records.plan.strict import strict_script

    command_of(plan)
    command, commit = plan.whole.verify, ""
    script = strict_script(command)
    if script is None:
        cause = tr(
            "the verify command is not whole as a shell command; look for an open quote or bracket",
            "検証コマンドをシェルのコマンドとして読めません。引用符やかっこの閉じ忘れを確認してください",
        )
        raise file_problem(plan.path, cause)
    with suppress(Problem):
        commit = (project.in_git and git(project.tree, "rev-parse", "--verify", "-q", "HEAD")) or ""
    sharing = [
        other for other in best_plans(project, Scope(Settings()), quick=True).readable if other.verify == command
    ]
    began = time.time()  # The wall clock, which also runs while the machine sleeps.
    status = run_script(script, project.tree, output, lambda: cancelled() or time.time() - began > minutes * 60)
    if cancelled():
        return None
    result = VerifyResult(command, now, status, round(time.time() - began, 2), commit.strip())
    try:
        for each in (*sharing, plan):
            record_result(each, result)
    except Problem as problem:  # In an agent's sandbox only the project can be written, and the tick belongs there.
        output(tr(f"The result is not recorded: {problem}\n", f"結果は記録していません: {problem}\n"))
    remember(project)
    return result


def item_at(plan: Plan, number: int) -> Item:
    if 1 <= number <= len(plan.items):
        return plan.items[number - 1]
    way_out = tr("; `itako-tui plan --all` numbers them", "。番号は `itako-tui plan --all` で確認できます")
    cause = tr(f"no item {number}", f"項目 {number} はありません") + way_out
    raise file_problem(plan.path, cause if plan.items else tally(plan))


def check_tickable(plan: Plan, item: Item) -> None:
    """So that a refusal comes before the command has run, and not after it."""
    from tui.records.plan.ticking import file_of, with_tick

    if item.state == "cancelled":
        cause = tr(
            f"item {item.number} is cancelled, and stays so", f"項目 {item.number} は中止されているため、変更しません"
        )
        raise file_problem(plan.path, cause)
    plan, item = plan.whole, plan.whole.items[item.number - 1]
    with_tick(plan, item, read_text(file_of(plan, item)) if plan.form == "folder" else plan.text)


def tick(project: Project, plan: Plan, item: Item, *, verified: bool) -> str:
    """Tick that item in the file as it is now, which may have changed while the command ran. Returns what to say."""
    from tui.records.plan.ticking import file_of, with_tick

    key, known = list(plan.whole.keyed().items())[item.number - 1]
    file = file_of(plan, known)

    def change(text: str) -> str:
        current = read_plan(plan.path) if plan.form == "folder" else parse_plan(text, plan.path, items_only=True)
        found = current.keyed().get(key)
        if found is None or found.state == "cancelled" or file_of(current, found) != file:
            raise file_problem(
                plan.path,
                tr(
                    f"item {item.number} was changed meanwhile, so nothing was ticked; try again",
                    f"項目 {item.number} が途中で書き換えられたため、完了にしていません。やり直してください",
                ),
            )
        return text if found.done else with_tick(current, found, text)

    sight(project.tree, plan)
    edit_text(file, change)
    sight(project.tree, read_plan(plan.path, items_only=True))
    if verified:
        with suppress(Problem):
            record_verified(plan, key)
    return f"{tr('Done', '完了')}: {one_line(numbered(item))}"
