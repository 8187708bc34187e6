"""Agent logs: Markdown files under `~/cclogs/SLUG/`."""

from tui.records.logs.read import Log, find_log, logs_folder, newest_logs, project_of, title_of
from tui.records.logs.save import save_log, save_report

__all__ = ["Log", "find_log", "logs_folder", "newest_logs", "project_of", "save_log", "save_report", "title_of"]
