"""Where OpenCode keeps things. It follows XDG on macOS too."""

import os
from pathlib import Path


def config_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "opencode"


def data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "opencode"


def database_file() -> str:
    """A build that is not the makers' own names it after its channel, as `opencode-stable.db`."""
    usual = data_folder() / (os.environ.get("OPENCODE_DB") or "opencode.db")
    is_settled = os.environ.get("OPENCODE_DB") or os.path.lexists(usual)
    return str(usual if is_settled else min(data_folder().glob("opencode-*.db"), default=usual))
