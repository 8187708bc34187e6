"""The chart and its archive on disk."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from tui.base import places, words
from tui.base.files import TextFile, locked, open_text, read_bytes, rewrite_text, write_atomic
from tui.base.problem import Problem, file_problem, naming
from tui.base.words import tr
from tui.records.chart import edits
from tui.records.chart.backups import Backup, keep_backup
from tui.records.chart.chart import Chart, chart_with, remember
from tui.records.chart.edits import ChartEdit
from tui.records.chart.entries import Entry, Placed
from tui.records.chart.folder import chart_folder, drive_problem
from tui.records.chart.layout import FIRST_PARTS, Part
from tui.records.chart.stamps import Stamp, after_bullet, dates_in, read_head
from tui.records.chart.written import Record, after_our_save, after_their_save, record_of


class OpenChart:
    """Both files, under the lock of the chart's folder."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def change(self, change: Callable[[Chart], Chart]) -> Chart:
        """Apply `change` to the chart as it is on disk. It is called again if an editor saves meanwhile."""
        path = self._root / places.CHART
        before = after = Chart("", path)

        def rewrite(text: str) -> str:
            nonlocal before, after
            if not text and (problem := drive_problem(self._root)):
                raise problem
            before = chart_with(text or edits.blank_chart("chart", FIRST_PARTS, words.language()), path)
            if text:
                keep_backup(self._root, before.data)
            after = change(before)
            return after.text

        rewrite_text(path, rewrite, private=not path.exists())
        keep_backup(self._root, after.data, ours=after.text != before.text)
        _note_save(self._root, before, after)
        return remember(after)

    def change_archive(self, like: Chart, change: Callable[[Chart], Chart]) -> None:
        if problem := drive_problem(self._root):
            raise problem
        path = self._root / places.ARCHIVE
        blank = edits.blank_chart("chart-archive", ("memos", "history"), like.language)
        rewrite_text(path, lambda text: change(Chart(text or blank, path)).text, private=not path.exists())

    def move_to_archive(
        self, chart: Chart, leaving: Mapping[Part, Sequence[Placed]], talks: Sequence[Entry] = ()
    ) -> tuple[Chart, dict[Placed, str]]:
        """Write the archive, `talks` too, and give the chart without those entries, with the exact lines of each.

        The caller writes that chart afterwards, so a crash between the two repeats an entry and never loses one.
        """

        def receive(archive: Chart) -> Chart:
            for part, found in leaving.items():
                archive = edits.add_all(archive, part, [placed.entry for placed in found])
            return edits.add_all(archive, "talks", talks)

        ordered = sorted((placed for found in leaving.values() for placed in found), key=lambda placed: placed.start)
        if ordered or talks:
            self.change_archive(chart, receive)
        chart, lines = edits.remove_all(chart, ordered)
        return chart, dict(zip(ordered, lines, strict=True))


def _note_save(root: Path, before: Chart, after: Chart) -> None:
    def noted(record: Record) -> Record:
        return replace(after_our_save(after_their_save(record, before), before, after), folder=_folder_number(root))

    with suppress(Problem):  # The chart is saved, whatever becomes of our notes about it.
        record_of(root).update(noted)


def _folder_number(root: Path) -> int:
    folder = chart_folder(root)
    with naming(folder):
        return folder.stat().st_ino


@contextmanager
def open_chart(root: Path) -> Iterator[OpenChart]:
    with locked(chart_folder(root)):
        yield OpenChart(root)


def edit_chart(root: Path, wanted: Callable[[Chart], Sequence[ChartEdit]]) -> Chart:
    with open_chart(root) as files:
        return files.change(lambda chart: edits.apply(chart, wanted(chart))[0])


def restore(root: Path, backup: Backup) -> None:
    """Works on a chart that cannot be read, too. It is refused unless the present bytes could be kept first."""
    path, text = root / places.CHART, open_text(backup.path).text
    with open_chart(root):
        # The very folder that we last wrote to is empty because the chart was deleted, and that is what this is for.
        if (problem := drive_problem(root)) and record_of(root).read().folder not in (0, _folder_number(root)):
            raise problem
        if path.exists() and not keep_backup(root, read_bytes(path)):
            cause = tr(
                "cannot keep the present chart here first; check the disk",
                "現在の内容をここに退避できません。ディスクを確認してください",
            )
            raise file_problem(backup.path.parent, cause)
        try:
            present = open_text(path)
        except Problem:
            present = TextFile("")
        write_atomic(path, present.encode(text))
        with suppress(Problem):
            _note_save(root, Chart(present.text, path), Chart(text, path))


def history_before(chart: Chart, cutoff: datetime, part: Part = "history") -> list[Placed]:
    """An entry with no date is never old."""
    naive, section = cutoff.replace(tzinfo=None), chart.sections.get(part)

    def is_old(stamp: Stamp | None) -> bool:
        return stamp is not None and stamp.at + stamp.precision <= naive

    # Most saves find nothing, and a look at the early dates alone tells so.
    last_day, text = naive.timetuple()[:3], chart.text
    days = dates_in(text, section.start, section.end) if section else ()
    lines = (text.rfind("\n", 0, at) + 1 for at, day in days if day <= last_day)
    heads = (read_head(after_bullet(text[at : at + 400].partition("\n")[0])) for at in lines)
    if not any(head and is_old(head.last) for head in heads):
        return []
    return [placed for placed in chart.placed(part) if is_old(placed.entry.last_stamp)]


def find_memos(chart: Chart, memos: Sequence[Entry]) -> dict[int, Placed]:
    """By position. Of identical memos the lowest are the oldest, so a twin that came later stays."""
    wanted, found = Counter(memos), {}
    for index, placed in reversed(list(enumerate(chart.placed("memos")))):
        if wanted[placed.entry] > 0:
            wanted[placed.entry] -= 1
            found[index] = placed
    return dict(reversed(found.items()))
