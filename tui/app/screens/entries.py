"""Reading, editing and removing an entry of the chart, and putting back one that has vanished."""

from collections.abc import Awaitable, Sequence

from tui.app.contract import CheckIns
from tui.app.screens.dialogs import Dialogs
from tui.app.screens.panes import Placed
from tui.app.widgets.documents import Document
from tui.app.widgets.rows import Row
from tui.base.plain import shorten
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.companion.checkin import commands
from tui.companion.checkin.lists import put_entry
from tui.records.chart.entries import Entry
from tui.records.chart.layout import TITLES, Part
from tui.records.chart.vanished import Vanished

_EDITABLE: tuple[Part, ...] = ("memos", "waiting", "candidates", "findings", "notes")
_QUOTED = 400


def is_editable(placed: Placed) -> bool:
    return placed.part in _EDITABLE and not placed.is_archived


def entry_page(placed: Placed) -> Document:
    return Document(placed.entry.head.rstrip(":：") or str(TITLES[placed.part]), placed.entry.body)


async def write_entry(dialogs: Dialogs, part: Part, entry: Entry | None) -> None:
    def save(text: str) -> Awaitable[None]:
        return off_loop(lambda: put_entry(dialogs.context.root, part, entry, text))

    await dialogs.write(str(TITLES[part]), save, entry.body if entry else "")


async def edit_entry(dialogs: Dialogs, row: Row | None) -> None:
    part, entry, _ = _editable(row)
    await write_entry(dialogs, part, entry)


async def remove_entry(dialogs: Dialogs, row: Row | None) -> None:
    part, entry, _ = _editable(row)
    choices = tr("Remove it", "削除する"), tr("Keep it", "残す")
    if part == "waiting":
        choices = tr("Close it: I no longer wait for it", "もう待たない（一覧から外す）"), tr("Keep it", "残す")
    if await dialogs.ask(shorten(entry.body, _QUOTED), choices, cursor=1) == 0:
        await off_loop(lambda: put_entry(dialogs.context.root, part, entry, ""))


async def reword(dialogs: Dialogs, check_ins: CheckIns, action: Entry | None) -> None:
    if not action:
        raise Problem(tr("There is no next action to reword.", "言い換える次のアクションがありません。"))
    question = tr(
        "Reword the next action. No history entry is made.", "次のアクションを書き直します（履歴には残りません）。"
    )
    await dialogs.write(question, lambda text: check_ins.apply(commands.Reword(text)), action.body)


async def settle_vanished(dialogs: Dialogs, check_ins: CheckIns, vanished: Sequence[Vanished]) -> None:
    if not vanished:
        raise Problem(tr("Nothing has vanished from the chart.", "カルテから消えた項目はありません。"))
    for at, each in enumerate(vanished):
        rest, title = vanished[at:], TITLES[each.part]
        question = tr(
            f"Another program saved the chart without this ({title}):",
            f"ほかのプログラムの保存で、{title}から消えました:",
        )
        choices: dict[str, list[commands.Command]] = {
            tr("Put it back", "元に戻す"): [commands.PutBack(each)],
            tr("Let it go", "戻さない"): [commands.LetGo(each)],
        }
        if len(rest) > 1:
            choices[tr(f"Put back all {len(rest)}", f"{len(rest)} 件すべて戻す")] = list(map(commands.PutBack, rest))
        picked = await dialogs.ask(f"{question}\n\n{shorten(each.entry.body, _QUOTED)}", list(choices))
        if picked is None:
            return
        for command in (chosen := list(choices.values())[picked]):
            await check_ins.apply(command)
        if len(chosen) > 1:
            return


def _editable(row: Row | None) -> Placed:
    placed: Placed | None = row.data if row else None
    if placed is None or not is_editable(placed):
        raise Problem(
            tr(
                "Move to a memo, a waiting entry, a candidate, a finding or a note first.",
                "メモ・待ち・候補・発見・注意のいずれかの行を選んでください。",
            )
        )
    return placed
