"""What the files in a folder are: a chart of ours, somebody else's, a sync conflict, or a drive that is away."""

import os
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from tui.base import places
from tui.base.files import Signature, open_text, signature
from tui.base.problem import Problem, file_problem
from tui.base.words import tr
from tui.records.chart.backups import list_backups
from tui.records.chart.chart import chart_with
from tui.records.chart.layout import Part, part_named

_IN_ANY_MANUAL: set[Part | None] = {None, "background", "history", "waiting", "findings", "talks"}
_CONFLICT_COPY = (
    r"(?i)chart(?:-archive)?"
    r"(?:.*(?:conflict|競合).*| ?\(\d+\)| \d|-(?:(?:desktop|laptop)-.+|.*(?:macbook|imac|safebackup).*))\.md"
)


def is_someone_elses(path: Path) -> bool:
    """Whether a file has none of our sections, or only such as a manual has too.

    One that cannot be opened may be ours, and whatever uses it names the cause.
    """
    try:
        text = open_text(path).text
    except Problem:
        return False
    try:
        chart = chart_with(text, path)
    except Problem:
        return set(map(part_named, text.splitlines())) <= _IN_ANY_MANUAL
    if chart.sections.keys() <= _IN_ANY_MANUAL:
        # A change log has dates too, but no word after them such as `reviewed` or `時点`.
        return not any(re.search("(?i)set|reviewed|記録|時点", entry.head) for entry in chart.entries("history"))
    return False


def chart_folder(root: Path) -> Path:
    """Where the chart really is, since it may be a symlink."""
    return Path(os.path.realpath(root / places.CHART)).parent


def drive_problem(root: Path) -> Problem | None:
    """A folder that had a chart, and shows nothing now, is what a drive leaves behind when it is not mounted."""
    folder = chart_folder(root)
    with suppress(OSError, Problem):
        if os.path.exists(root / places.CHART) or any(name[0] != "." for name in os.listdir(folder)):
            return None
        if list_backups(root):
            cause = tr(
                "the chart is gone and the folder is empty; mount its drive, "
                f"or to start again here, create an empty {places.CHART}",
                "カルテがなく、フォルダが空です。ドライブをマウントしてください。"
                f"ここで新しく始める場合は、空の {places.CHART} を作ってください",
            )
            return file_problem(folder, cause)
    return None


def conflict_copies(root: Path) -> list[Path]:
    """What Dropbox, Syncthing, Nextcloud, iCloud, Google Drive and OneDrive leave when two machines disagree."""
    with suppress(OSError):
        paths = (root / name for name in os.listdir(root) if name[:5].lower() == "chart")
        return sorted(path for path in paths if path.name not in (places.CHART, places.ARCHIVE) and _is_copy(path))
    return []


def _is_copy(path: Path) -> bool:
    if re.fullmatch(_CONFLICT_COPY, path.name):
        return True
    # OneDrive adds only the computer's name. Windows and macOS give it capitals, and `chart-old.md` has none.
    added = re.fullmatch(r"chart(?:-archive)?-(.+?)(?:-\d+)?\.md", path.name)
    if added and (added[1] != added[1].lower() or added[1] == os.uname().nodename.partition(".")[0]):
        return _could_be_a_chart(path, signature(path))
    return False


@lru_cache
def _could_be_a_chart(path: Path, version: Signature) -> bool:
    """A file that the sync client has not filled yet could be."""
    return version is not None and not (version[1] and is_someone_elses(path))
