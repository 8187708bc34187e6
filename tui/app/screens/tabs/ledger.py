"""The files that agents edited on a day or in a week, latest first, under a chart of when."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from functools import partial
from pathlib import Path

from rich.cells import cell_len
from textual.content import Content

from tui.app.screens.dialog_screens import nothing_matches
from tui.app.screens.dialogs import Dialogs
from tui.app.screens.tabs.dated import DatedTab, columns, hour_labels
from tui.app.screens.tabs.tab import Page, TabActions
from tui.app.widgets.bar import spread
from tui.app.widgets.documents import Document
from tui.app.widgets.rows import Row
from tui.app.widgets.text import MUTED, STRONG, bar, fit, line, path_within
from tui.base import clock, places
from tui.base.matching import matches
from tui.base.plain import one_line
from tui.base.problem import Problem, file_problem, tilde
from tui.base.threads import off_loop
from tui.base.words import WEEKDAYS, count, language, short_day, tr
from tui.index.sessions import history_edits, sessions_between
from tui.insight.action_phrases import look_over
from tui.insight.review import Period
from tui.records.ledger.diff import diff_of
from tui.records.ledger.touches import Touched, TouchedFiles, edits_from

_DATE = re.compile(r"\d+([-/／－年月]\d+){1,2}日?")
_ROOMY = 80


class Ledger(DatedTab):
    def __init__(self, dialogs: Dialogs) -> None:
        super().__init__(dialogs)
        self._files = TouchedFiles(self.context.scope, history_edits)
        self._tasks: Mapping[str, str] = {}
        self._typed_day: date | None = None
        self._day_before_typing = self.day

    def actions(self) -> TabActions:
        return super().actions() | {"diff": self._diff, "editor": self._editor}

    def paths(self, now: datetime) -> Iterable[Path]:
        return [places.ledger_folder()]

    def load(self, query: str, now: datetime, superseded: Callable[[], bool]) -> Iterator[Page]:
        query = self._without_date(query, now.date())
        if (scope := self.context.scope) is not self._files.scope:
            self._files = TouchedFiles(scope, history_edits)
        period = self.period
        everything = self._files.refresh(*period)
        self._tasks = tasks = {each.id: each.task for each in sessions_between(*clock.day_range(*period), scope)}
        files = (
            [each for each in map(partial(_narrowed, query, tasks), everything) if each.touches]
            if query
            else everything
        )
        # The file that a hotspot named comes before those that only contain its name.
        files.sort(key=lambda file: (file.path != query, -file.last, file.path))
        most = max((file.edits for file in files), default=0)
        names = min(14, max(map(cell_len, {file.project.name for file in files}), default=0))
        draw = partial(_draw, period, most, names, tasks)
        rows = [
            Row(partial(draw, file), partial(_words, file), file.project, file, (period, *file.key)) for file in files
        ]
        hours = range(24 if period.length == 1 else 1)
        values = edits_from([clock.local(day, time(hour)) for day in period.days for hour in hours], files)
        empty = nothing_matches() if everything else self._how_to_fill()
        yield Page(rows, empty, partial(_heading, period, values, len(files)), self._files.problems)

    def _without_date(self, query: str, today: date) -> str:
        """A date at the start of the box goes to that day, once, so that the keys can move on from there."""
        first, *rest = query.split(maxsplit=1) or [""]
        day = None
        with suppress(Problem):
            day = clock.parse_day(first, today) if _DATE.fullmatch(first) else None
        if not self._typed_day:
            self._day_before_typing = self.day
        if day != self._typed_day:
            self._typed_day, self.day = day, day or self._day_before_typing
        return "".join(rest) if day else query

    def _how_to_fill(self) -> str:
        return tr(
            f"No edits. {self.context.keys.hint('earlier')} goes back, or type a date such as 8/10.\n"
            "Your coding agents' edits appear here by themselves.",
            f"編集はありません。{self.context.keys.hint('earlier')} で前へ戻れます。8/10 のように日付も入力できます。\n"
            "コーディングエージェントの編集は、自動でここに並びます。",
        )

    def document(self, row: Row) -> Document:
        return Document(row.data.path, _who_and_when(row.data, self._tasks))

    async def _diff(self, row: Row | None) -> None:
        if row:
            file: Touched = row.data
            start, end = clock.day_range(*self.period)
            last_edit = datetime.fromtimestamp(file.last).astimezone() if end <= clock.now() else None
            title = f"{_title(self.period)}  {file.path}"
            await self.dialogs.read(lambda: Document(title, diff_of(file.file, start, last_edit), "diff"), row)

    async def _editor(self, row: Row | None) -> None:
        if row:
            file: Path = row.data.file
            if not await off_loop(lambda: file.is_absolute() and os.path.isfile(file)):
                raise file_problem(file, tr("it is no longer there", "このファイルはもうありません"))
            self.dialogs.edit(file)


def _narrowed(query: str, tasks: Mapping[str, str], file: Touched) -> Touched:
    """A word that is not in the name of the file must be in a task, or start its full path or an id."""
    name = f"{file.project.name}/{file.path}"
    starts = [os.path.expanduser(word) for word in query.split() if not matches(word, name)]
    touches = file.touches
    for start in starts:
        touches = [
            each
            for each in touches
            if matches(start, tasks.get(each.session, ""))
            or any(text.startswith(start) for text in (each.agent, each.session, each.file))
        ]
    return file._replace(touches=touches)


def _words(file: Touched) -> str:
    return look_over(one_line(file.path, 1000), one_line(file.project.name))


def _title(period: Period) -> str:
    days = tr(" to ", "〜").join(map(short_day, dict.fromkeys((period.first, period.days[-1]))))
    return tr(f"{days}, {period.days[-1].year}", f"{period.first.year}/{days}")


def _heading(period: Period, values: Sequence[int], files: int, width: int) -> Content:
    edits = sum(values)
    total = tr(f"{count(edits, 'edit')}, {count(files, 'file')}", f"編集 {edits:,} 回、{files:,} ファイル")
    labels = hour_labels() if period.length == 1 else WEEKDAYS[language()]
    top = spread(line((_title(period), STRONG)), line((total if files else "", MUTED)), width)
    return Content("\n").join([top, *columns(values, labels, width)])


def _draw(period: Period, most: int, names: int, tasks: Mapping[str, str], file: Touched, width: int) -> Content:
    at = datetime.fromtimestamp(file.last)
    weekday = f"{WEEKDAYS[language()][at.weekday()]} " if period.length > 1 else ""
    lead = line(
        (f"{weekday}{at:%H:%M} ", MUTED),
        bar(file.edits, most, 8 if width > _ROOMY else 4),
        f" {file.edits:>{len(str(most))}} ",
        (fit(file.project.name, names if width > _ROOMY else min(names, 8)) + " ", MUTED),
    )
    room = width - lead.cell_length
    if width <= _ROOMY:
        return lead + line(path_within(file.path, room))
    latest_first = sorted(file.touches, key=lambda each: max(each.seconds), reverse=True)
    by_task = dict.fromkeys(tasks.get(each.session) or each.agent[:8] for each in latest_first)
    room = min(60, room // 2)
    return lead + line(fit(path_within(file.path, room), room), ("  " + ", ".join(list(by_task)[:20]), MUTED))


def _who_and_when(file: Touched, tasks: Mapping[str, str]) -> str:
    """Latest first, with a line for each agent, tool and minute."""
    minutes = Counter(
        (int(seconds // 60), each.agent, each.tool, each.session) for each in file.touches for seconds in each.seconds
    )
    agents = min(18, max(cell_len(one_line(each.agent)) for each in file.touches))
    tools = min(18, max(cell_len(one_line(each.tool)) for each in file.touches))
    digits = len(str(max(minutes.values())))
    lines, day = [one_line(tilde(copy), 1000) for copy in sorted({each.file for each in file.touches})], None
    for (minute, agent, tool, session), edits in sorted(minutes.items(), reverse=True):
        at = datetime.fromtimestamp(minute * 60)
        if at.date() != day:
            day = at.date()
            lines += ["", f"# {short_day(day)}"]
        often = tr(f"{edits:>{digits}}x", f"{edits:>{digits}}回")
        task = one_line(tasks.get(session, session[:8]), 60)
        lines.append(f"{at:%H:%M}  {often}  {fit(agent, agents)}  {fit(tool, tools)}  {task}")
    if sessions := sorted({each.session for each in file.touches if len(each.session) > 8}):
        lines += [
            "",
            tr("# Sessions", "# セッション"),
            *(one_line(f"{each}  {tasks.get(each, '')}") for each in sessions),
        ]
    return "\n".join(lines)


TAB = Ledger
