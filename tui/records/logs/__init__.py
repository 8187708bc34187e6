"""Agent logs: Markdown files under `~/cclogs/SLUG/`."""

from tui.records.logs.read import (
    Listed,
    find_log,
    head_of,
    listed,
    log_folders,
    logs_folder,
    project_of,
    title_of,
    unstamped,
)
from tui.records.logs.save import save_log, save_report

__all__ = [
    "Listed",
    "find_log",
    "head_of",
    "listed",
    "log_folders",
    "logs_folder",
    "project_of",
    "save_log",
    "save_report",
    "title_of",
    "unstamped",
]
