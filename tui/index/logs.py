from tui.records.logs import log_folders

__all__ = ["log_folders"]
