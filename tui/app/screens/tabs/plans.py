"""The plans of every project, each beside its evidence."""

import asyncio
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from rich.cells import cell_len
from textual.content import Content

from tui.app.screens.dialog_screens import nothing_matches
from tui.app.screens.dialogs import Dialogs
from tui.app.screens.tabs.tab import Page, Tab, TabActions, without_front_matter
from tui.app.widgets.bar import spread
from tui.app.widgets.documents import Document
from tui.app.widgets.rows import Row
from tui.app.widgets.text import BAD, GOOD, MUTED, NOTICE, STRONG, Paragraph, bar, fit, labelled, line, paragraphs
from tui.base import clock
from tui.base.matching import matches
from tui.base.plain import one_line
from tui.base.problem import Problem, tilde
from tui.base.project import git_folder, remembered_file
from tui.base.threads import off_loop
from tui.base.words import count, tr
from tui.companion.plans.verify import check_tickable, command_of, ending, tick, verify
from tui.index.ledger import covered_projects
from tui.index.sessions import history_edits
from tui.insight.plan_status import (
    PlanStatus,
    best_plans,
    facts,
    for_audience,
    latest_progress,
    listing,
    next_line,
    plan_files,
    shown_command,
    status_of,
    tally,
    verdict,
)
from tui.records.plan import Item, Plan, read_plan
from tui.records.plan.results import results_folder
from tui.records.sessions.evidence import LedgerDays

# What a question can hold in a small pane. The end of a command must never be out of sight.
_COMMAND_LINES, _COMMAND_WIDTH = 4, 44
_LINES_A_SECOND, _CHARACTERS_A_SECOND = 50_000, 5_000_000
_WIDEST = 110


class Plans(Tab):
    def __init__(self, dialogs: Dialogs) -> None:
        super().__init__(dialogs)
        self._known: tuple[list[PlanStatus], list[str]] | None = None

    def actions(self) -> TabActions:
        return {"editor": self._editor, "verify": self._verify}

    def paths(self, now: datetime) -> Iterable[Path]:
        # Not the ledger: a busy agent would have git asked about every project, several times a second.
        yield from (remembered_file().path, results_folder())
        for project in covered_projects(self.context.root, now, self.context.scope):
            plans = plan_files(project, self.context.scope, quick=True)
            yield from plans or [project.tree / "PLAN.md"]
            if plans and project.in_git:
                yield git_folder(project.tree) / "logs/HEAD"

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterator[Page]:
        """Git is asked about each plan, so the last load shows meanwhile, or else each plan as it comes."""
        if self._known:
            yield _page(*self._known, query, now)
        evidence, statuses, problems = (
            LedgerDays(self.context.scope, now, history_edits),
            list[PlanStatus](),
            list[str](),
        )
        for project in covered_projects(self.context.root, now, evidence.scope):
            plans = best_plans(project, evidence.scope, evidence=evidence)
            problems += map(str, plans.problems)
            for plan in plans.readable:
                if superseded():
                    return
                statuses.append(status_of(project, plan, evidence))
                if not self._known:
                    yield _page(statuses, problems, query, now)
        self._known = statuses, problems
        yield _page(statuses, problems, query, now)

    def document(self, row: Row) -> Document:
        return self._described(self._as_it_is_now(row.data))

    def preview(self, row: Row) -> Document:
        return self._described(row.data)

    def _described(self, status: PlanStatus) -> Document:
        plan = status.plan
        progress = latest_progress(status.project, plan, self.context.scope)
        about = [Paragraph(tally(plan), STRONG), *labelled(facts(status, progress, clock.now()))]
        if items := listing(plan):
            return Document(tilde(plan.path), "\n".join(items), facts=about)
        return Document(tilde(plan.path), without_front_matter(plan.text), "markdown", facts=about)

    async def _editor(self, row: Row | None) -> None:
        self.dialogs.edit(_status_in(row).plan.path)

    async def _verify(self, row: Row | None) -> None:
        status = await off_loop(partial(self._as_it_is_now, _status_in(row)))
        command, item = command_of(status.plan), status.plan.next_item
        shown = f"$ {command}"
        if sum(len(each.wrapped(_COMMAND_WIDTH)) for each in paragraphs(shown)) > _COMMAND_LINES:
            title = tr("The command. Closing this runs nothing", "コマンド (閉じても実行しません)")
            await self.dialogs.read(partial(Document, title, shown))
            shown = tr("(the long command just shown)", "(いま表示した長いコマンド)")
        place = one_line(tilde(status.project.tree), 2 * _COMMAND_WIDTH)
        question = tr(f"Run this in {place}?", f"{place} でこのコマンドを実行しますか？")
        choices: dict[str, Item | None] = {tr("Run it", "実行する"): None}
        can_tick = await off_loop(lambda: item is not None and _can_be_ticked(status.plan, item))
        if item and can_tick:
            name = f"{item.number}. {one_line(item.text, 40)}"
            choices[tr(f"Run it, and if it passes tick {name}", f"実行し、通れば「{name}」を完了にする")] = item
        picked = await self.dialogs.ask(f"{question}\n\n{shown}", [*choices, tr("Do not run it", "実行しない")])
        if picked is not None and picked < len(choices):
            title = f"{tr('Verify', '検証')}: {status.project.tree.name}"
            await self.dialogs.live(title, partial(_run, status, list(choices.values())[picked]))

    def _as_it_is_now(self, status: PlanStatus) -> PlanStatus:
        scope = self.context.scope
        plan = for_audience(status.project, read_plan(status.plan.path), scope)
        return status_of(status.project, plan, LedgerDays(scope, clock.now(), history_edits))


def _can_be_ticked(plan: Plan, item: Item) -> bool:
    try:
        check_tickable(plan, item)
    except Problem:
        return False
    return True


def _status_in(row: Row | None) -> PlanStatus:
    if row is None:
        raise Problem(tr("Move to a plan first.", "先に計画を選んでください。"))
    status: PlanStatus = row.data
    return status


async def _run(status: PlanStatus, item: Item | None, add: Callable[[str], None]) -> None:
    closed = threading.Event()

    def paced(text: str) -> None:
        """A command that prints without end is held back, so that it cannot outrun the screen."""
        add(text)
        closed.wait(text.count("\n") / _LINES_A_SECOND + len(text) / _CHARACTERS_A_SECOND)

    def run() -> None:
        add(f"$ {command_of(status.plan)}\n")
        if result := verify(status.project, status.plan, clock.now(), paced, cancelled=closed.is_set):
            add(f"\n{ending(result, ticking=item is not None)}\n")
            if item and result.passed:
                add(tick(status.project, status.plan, item, verified=True))

    try:
        await asyncio.to_thread(run)  # Quitting waits for this kind of thread, and so for the command to be ended.
    finally:
        closed.set()


def _page(statuses: Sequence[PlanStatus], problems: Sequence[str], query: str, now: datetime) -> Page:
    namesakes = Counter(tree.name for tree in {status.project.tree for status in statuses})
    rows, shown = list[Row](), list[PlanStatus]()
    for status in statuses:
        tree, plan = status.project.tree, status.plan
        name = f"{tree.parent.name}/{tree.name}" if namesakes[tree.name] > 1 else tree.name
        about = (name, status.name, plan.purpose, plan.next_item.text if plan.next_item else "", *status.stale)
        if matches(query, " ".join(about)):
            rows += _rows(status, name, now)
            shown.append(status)
    stale = sum(bool(status.stale) for status in shown)
    total = tr(count(len(shown), "plan"), f"計画 {len(shown)} 件")
    total += tr(f", {stale} stale", f"、要確認 {stale} 件") if stale else ""
    empty = tr(
        "No plans yet. `itako-tui plan init` starts one in a project.",
        "計画はまだありません。プロジェクトで `itako-tui plan init` を実行すると作れます。",
    )
    empty = nothing_matches() if statuses else empty
    return Page(rows, empty, None, tuple(problems), total if rows else "")


def _rows(status: PlanStatus, name: str, now: datetime) -> list[Row]:
    plan, result, item = status.plan, status.result, status.plan.next_item
    subject = one_line(item.text if item else plan.purpose or status.name, 1000)

    def row(key: object, text: Content | Callable[[int], Content], words: str = subject) -> Row:
        return Row(text, words, status.project, status, (plan.path, key))

    def led(label: str, style: str, *parts: str | tuple[str, str]) -> Content:
        return line(("  " + fit(label, cell_len(tr("Verify", "要確認")) + 1), style), *parts)

    rows = [row("title", partial(_title, status, name))]
    if upcoming := next_line(plan):
        rows.append(row("next", led(tr("Next", "次"), MUTED, upcoming)))
    if command := shown_command(plan):
        said = verdict(result, now), MUTED if result is None else GOOD if result.passed else BAD
        text = led(tr("Verify", "検証"), MUTED, said, (f"  $ {command}", MUTED))
        rows.append(row("verify", text, f"{name}: {command}"))
    for number, sign in enumerate(status.stale):
        rows.append(row(number, led(tr("Stale", "要確認"), NOTICE, sign), f"{name}/{status.name}: {sign}"))
    return rows


def _title(status: PlanStatus, name: str, width: int) -> Content:
    plan, done = status.plan, status.plan.done or 0
    width = min(width, _WIDEST)
    if plan.total:
        cells = max(1, min(30, width // 5))
        # Rounding must not make an unfinished plan look finished.
        part = done if done == plan.total else min(done, plan.total * (cells - 1) / cells)
        progress = bar(part, plan.total, cells) + f" {f'{done}/{plan.total}':>7}"
    else:
        progress = line((tr("no checklist", "チェックリストなし"), MUTED))
    title = line((name, STRONG), (f"  {status.name}", MUTED), f"  {plan.purpose}" if width > 80 else "")
    return spread(title.truncate(max(1, width - progress.cell_length - 2), ellipsis=True), progress, width)


TAB = Plans
