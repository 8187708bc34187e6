"""The sessions that came to an end in a stretch of activity, each in a few words."""

import re
from datetime import datetime
from typing import NamedTuple

from tui.base.plain import one_line
from tui.base.project import Project
from tui.base.words import tr
from tui.insight.activity import Activity
from tui.records.sessions.session import Session

_DECORATION = re.compile(r"(?m)^\s*(?:#{1,6} .*|```.*|[-*_=]{3,}\s*$|[-*>] )|\*\*|`")


class FinishedSession(NamedTuple):
    key: tuple[str, str]
    task: str
    result: str
    """The start of its last message, or why it has none. It may be empty."""
    project: Project
    at: datetime

    @property
    def account(self) -> str:
        """As the answer to how an action went."""
        return f"{self.task}: {self.result}" if self.result else self.task


def finished_sessions(activity: Activity) -> list[FinishedSession]:
    """Those that failed or changed something first, and then the latest first."""
    ended = [(session, work.project) for work in activity.work for session in work.ended]
    ended.sort(key=lambda pair: (pair[0].ending == "failed" or pair[0].did_work, pair[0].last_at), reverse=True)
    return [
        FinishedSession(
            session.key,
            task_of(session),
            result_of(session),
            project,
            datetime.fromtimestamp(session.last_at).astimezone(),
        )
        for session, project in ended
    ]


def task_of(session: Session) -> str:
    return one_line(session.task, 100)


def result_of(session: Session, limit: int = 200) -> str:
    """A message from before an error or an interruption says nothing of how it ended."""
    if session.ending == "failed":
        return tr("failed", "失敗") + (f" ({one_line(session.error, limit)})" if session.error else "")
    if session.ending != "finished":
        return "" if session.live else tr("ended mid-turn", "途中で終了")
    return one_line(_DECORATION.sub("", session.message[: limit * 8]), limit)
