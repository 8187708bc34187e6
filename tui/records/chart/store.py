"""The chart and its archive on disk."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from tui.base import places, words
from tui.base.files import TextFile, locked, open_text, read_bytes, rewrite_text, write_atomic
from tui.base.problem import Problem, file_problem
from tui.base.words import tr
from tui.records.chart import edits
from tui.records.chart.backups import Backup, keep_backup
from tui.records.chart.chart import Chart
from tui.records.chart.edits import ChartEdit
from tui.records.chart.entries import Entry, Placed
from tui.records.chart.layout import FIRST_PARTS, Part
from tui.records.chart.stamps import Stamp, dates_in, read_head

_CONFLICT_COPY = re.compile(r"(?i)chart(?:-archive)?(?:.*(?:conflict|競合).*| ?\(\d+\)| \d|-(?:desktop|laptop)-.+)\.md")


class OpenChart:
    """Both files, under the lock of the chart's folder."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def change(self, change: Callable[[Chart], Chart]) -> Chart:
        """Apply `change` to the chart as it is on disk. It is called again if an editor saves meanwhile."""
        path = self._root / places.CHART

        def rewrite(text: str) -> str:
            keep_backup(self._root, text.encode())
            return change(Chart(text or edits.blank_chart("chart", FIRST_PARTS, words.language()), path)).text

        text = rewrite_text(path, rewrite, private=not path.exists())
        keep_backup(self._root, text.encode())
        return Chart(text, path)

    def change_archive(self, like: Chart, change: Callable[[Chart], Chart]) -> None:
        path = self._root / places.ARCHIVE
        blank = edits.blank_chart("chart-archive", ("memos", "history"), like.language)
        rewrite_text(path, lambda text: change(Chart(text or blank, path)).text, private=not path.exists())

    def move_to_archive(
        self, chart: Chart, leaving: Mapping[Part, Sequence[Placed]]
    ) -> tuple[Chart, dict[Placed, str]]:
        """Write the archive, and give the chart without those entries, with the exact lines of each.

        The caller writes that chart afterwards, so a crash between the two repeats an entry and never loses one.
        """

        def receive(archive: Chart) -> Chart:
            for part, found in leaving.items():
                archive = edits.add_all(archive, part, [placed.entry for placed in found])
            return archive

        ordered = sorted((placed for found in leaving.values() for placed in found), key=lambda placed: placed.start)
        if ordered:
            self.change_archive(chart, receive)
        chart, lines = edits.remove_all(chart, ordered)
        return chart, dict(zip(ordered, lines, strict=True))


@contextmanager
def open_chart(root: Path) -> Iterator[OpenChart]:
    with locked(Path(os.path.realpath(root / places.CHART)).parent):
        yield OpenChart(root)


def edit_chart(root: Path, wanted: Callable[[Chart], Sequence[ChartEdit]]) -> Chart:
    with open_chart(root) as files:
        return files.change(lambda chart: edits.apply(chart, wanted(chart))[0])


def restore(root: Path, backup: Backup) -> None:
    """Works on a chart that cannot be read, too. It is refused unless the present bytes could be kept first."""
    path, text = root / places.CHART, open_text(backup.path).text
    with open_chart(root):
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


def history_before(chart: Chart, cutoff: datetime) -> list[Placed]:
    """An entry with no date is never old."""
    naive, section = cutoff.replace(tzinfo=None), chart.sections.get("history")

    def is_old(stamp: Stamp | None) -> bool:
        return stamp is not None and stamp.at + stamp.precision <= naive

    # Most saves find nothing, and a look at the early dates alone tells so.
    last_day, text = naive.timetuple()[:3], chart.text
    early = (at for at, day in (dates_in(text, section.start, section.end) if section else ()) if day <= last_day)
    heads = (read_head(text[at : at + 200].partition("\n")[0].rstrip()) for at in early)
    if not any(head and is_old(head.last) for head in heads):
        return []
    return [placed for placed in chart.placed("history") if is_old(placed.entry.last_stamp)]


def find_memos(chart: Chart, memos: Sequence[Entry]) -> dict[int, Placed]:
    """By position. Of identical memos the lowest are the oldest, so a twin that came later stays."""
    wanted, found = Counter(memos), {}
    for index, placed in reversed(list(enumerate(chart.placed("memos")))):
        if wanted[placed.entry] > 0:
            wanted[placed.entry] -= 1
            found[index] = placed
    return dict(reversed(found.items()))


def conflict_copies(root: Path) -> list[Path]:
    """What Dropbox, Syncthing, Nextcloud, iCloud, Google Drive and OneDrive leave when two machines disagree."""
    with suppress(OSError):
        return sorted(root / name for name in os.listdir(root) if _CONFLICT_COPY.fullmatch(name))
    return []
