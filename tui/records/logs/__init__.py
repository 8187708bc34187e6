"""Agent logs: Markdown files under `~/cclogs/SLUG/`."""

from tui.records.logs.read import (
    Listed,
    find_log,
    listed,
    logs_folder,
    newest_logs,
    project_of,
    title_of,
    unstamped,
)
from tui.records.logs.save import save_log, save_report

__all__ = [
    "Listed",
    "find_log",
    "listed",
    "logs_folder",
    "newest_logs",
    "project_of",
    "save_log",
    "save_report",
    "title_of",
    "unstamped",
]
