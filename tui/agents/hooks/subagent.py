"""Filing a subagent's report as a log, unless it saved one itself."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from tui.agents.events import SubagentReport
from tui.base import places
from tui.base.project import project_at
from tui.records.logs import save_report

_LOG_NAME = re.compile(r"cclogs/([\w.-]+/[^\s`'\"()<>\[\]*\\]{1,255}\.\w+)", re.ASCII)
_UNKNOWN_RUN = timedelta(minutes=10)


def file_report(event: SubagentReport, now: datetime) -> Path | None:
    report, started = event.report.strip(), event.started or (now - _UNKNOWN_RUN).timestamp()
    named = (places.logs_home() / name for text in (report, *event.written) for name in _LOG_NAME.findall(text))
    # A log that the report only cites is older than the subagent.
    if not report or any(_changed_since(log, started) for log in named):
        return None
    project = project_at(Path(event.cwd))
    return save_report(event.kind, event.subagent, report, project, now, chart=event.saw_chart)


def _changed_since(log: Path, moment: float) -> bool:
    with suppress(OSError, ValueError):
        return log.stat().st_mtime >= moment
    return False
