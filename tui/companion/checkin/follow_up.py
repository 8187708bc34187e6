"""What a saved check-in does outside the chart."""

from datetime import datetime
from pathlib import Path

from tui.base.problem import Problem
from tui.base.words import tr
from tui.checkin.state import CheckIn
from tui.companion.checkin.suggestions import note_passes
from tui.companion.cowork.requests import new_request
from tui.records.cowork.brief import paste_line


def follow_up(root: Path, check_in: CheckIn, now: datetime) -> str:
    """A line for the user when a second opinion was asked for. The request holds the action, and none of the chart."""
    note_passes(root, check_in)
    draft = check_in.draft
    for item in draft.items:
        if item.kind == "opinion" and draft.asked:
            action = draft.asked.body
            task = tr(
                f"Second opinion: {action}\n\nThis has stayed open for several days. "
                "Look at the project with fresh eyes. Say what may be in the way, "
                "and name the smallest step that would move it.",
                f"相談: {action}\n\nこの作業が数日止まっています。プロジェクトを新しい目で見て、"
                "妨げになっていそうな点と、前に進めるための最小の一歩を挙げてください。",
            )
            try:
                line = paste_line(new_request(Path(item.text), task, now, private=True))
            except Problem as problem:
                return tr(
                    f"Saved, but no request was written: {problem}",
                    f"保存しましたが、依頼は作れませんでした: {problem}",
                )
            return tr(
                f"Saved. Give the worker this line: {line}", f"保存しました。相談先にこの一行を渡してください: {line}"
            )
    return ""
