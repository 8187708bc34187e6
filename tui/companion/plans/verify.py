"""Running a plan's verify command, and ticking an item on the strength of it.

The command comes from a file that anyone may have written. Call these only for a command or a key that has shown it.
"""

import codecs
import os
import re
import select
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tui.base.files import edit_text
from tui.base.git import git
from tui.base.plain import one_line, visible
from tui.base.problem import Problem, file_problem, naming
from tui.base.project import Project, remember
from tui.base.settings import Settings
from tui.base.words import tr
from tui.insight.plan_status import outcome, plans_of, tally
from tui.records.plan import Item, Plan, VerifyResult, read_plan
from tui.records.plan.features import tick_feature
from tui.records.plan.finding import parse_plan
from tui.records.plan.results import record_result, record_verified
from tui.records.plan.sightings import sight
from tui.records.scope import Scope

TIME_LIMIT_MINUTES = 10.0
_GRACE = 2.0
_POLL = 0.1
_CHUNK = 64 * 1024
_CONTROL = re.compile(r"\x1b\[[0-?]*+[ -/]*+[@-~]|\x1b\([0-B]")
_UNFINISHED = re.compile(r"(?:\x1b(?:\[[0-?]{0,40}|\()?|\r)\Z")


def command_of(plan: Plan, otherwise: str = "") -> str:
    if plan.verify:
        return plan.verify
    name = "PLAN.md" if plan.is_feature_list else plan.path.name
    cause = tr(
        f'no verify command; put one in backticks under "## How to verify" in {name}',
        f"検証コマンドがありません。{name} の「## 確かめ方」にバッククォートで囲んで書いてください",
    )
    raise file_problem(plan.path, cause + otherwise)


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
    """Run exactly `plan.verify` in the working tree. A run that was cancelled gives None and is not recorded."""
    command, commit = command_of(plan), ""
    with suppress(Problem):
        commit = (project.in_git and git(project.tree, "rev-parse", "--verify", "-q", "HEAD")) or ""
    sharing = [other for other in plans_of(project, Scope(Settings())).readable if other.verify == command]
    began = time.time()  # The wall clock, which also runs while the machine sleeps.
    status = _run(command, project.tree, output, lambda: cancelled() or time.time() - began > minutes * 60)
    if cancelled():
        return None
    result = VerifyResult(command, now, status, round(time.time() - began, 2), commit.strip())
    for each in (*sharing, plan):
        record_result(each, result)
    remember(project)
    return result


def _run(command: str, tree: Path, output: Callable[[str], object], stop: Callable[[], bool]) -> int | None:
    """The exit status, or None if it was stopped. Nothing that it started is left running.

    Output loses its colours, and each redrawing of a progress bar becomes a line.
    """
    decoder, held = codecs.getincrementaldecoder("utf-8")(errors="replace"), ""
    with naming(tree):
        process = subprocess.Popen(
            # With -e, a command of several lines fails at the first that does.
            [shutil.which("bash") or "/bin/sh", "-e", "-c", command],
            cwd=tree,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    assert process.stdout
    pipe = process.stdout.fileno()

    def relay(wait: float) -> bool:
        nonlocal held
        chunk = os.read(pipe, _CHUNK) if select.select([pipe], [], [], wait)[0] else b""
        text = held + decoder.decode(chunk)
        held = unfinished[0] if (unfinished := _UNFINISHED.search(text)) else ""
        if text := _CONTROL.sub("", text.removesuffix(held)):
            output(visible(re.sub(r"\r\n?", "\n", text)))
        return bool(chunk)

    with process:
        try:
            while (status := process.poll()) is None and not stop():
                if not relay(_POLL):
                    time.sleep(_POLL / 10)  # It may have closed its output and still be running.
        finally:
            _end_group(process)
        while relay(0) and not stop():
            pass
    return status if status is None or status >= 0 else 128 - status


def _end_group(process: "subprocess.Popen[bytes]") -> None:
    for request in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
            os.killpg(process.pid, request)
            process.wait(_GRACE)


def item_at(plan: Plan, number: int) -> Item:
    if 1 <= number <= len(plan.items):
        return plan.items[number - 1]
    way_out = tr("; `itako-tui plan --all` numbers them", "。番号は `itako-tui plan --all` で確認できます")
    cause = tr(f"no item {number}", f"項目 {number} はありません") + way_out
    raise file_problem(plan.path, cause if plan.items else tally(plan))


def tick(project: Project, plan: Plan, item: Item, *, verified: bool) -> str:
    """Tick that item in the file as it is now, which may have changed while the command ran. Returns what to say."""
    from tui.records.plan.markdown import tick_box

    key = next(key for key, each in plan.keyed().items() if each == item)

    def change(text: str) -> str:
        current = parse_plan(text, plan.path)
        found = current.keyed().get(key)
        if found is None:
            raise file_problem(
                plan.path,
                tr(
                    f"item {item.number} was changed meanwhile, so nothing was ticked; try again",
                    f"項目 {item.number} が途中で書き換えられたため、完了にしていません。やり直してください",
                ),
            )
        return text if found.done else tick_feature(current, found) if plan.is_feature_list else tick_box(text, found)

    sight(project.tree, plan)
    edit_text(plan.path, change)
    sight(project.tree, read_plan(plan.path))
    if verified:
        record_verified(plan, key)
    return f"{tr('Done', '完了')}: {item.number}. {one_line(item.text)}"
