"""Where Copilot CLI keeps things."""

import os


def own_folder() -> str:
    return os.path.abspath(os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot"))


def is_moved() -> bool:
    return own_folder() != os.path.abspath(os.path.expanduser("~/.copilot"))


def sessions_folder() -> str:
    return f"{own_folder()}/session-state"


def events_file(session: str) -> str:
    return f"{sessions_folder()}/{os.path.basename(session)}/events.jsonl"
