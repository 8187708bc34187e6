"""Where things are kept."""

import os
import zlib
from pathlib import Path

import platformdirs

APP = "itako-tui"
CHART = "chart.md"
ARCHIVE = "chart-archive.md"


def _from_environment(name: str, default: str) -> Path:
    return Path(os.path.expanduser(os.environ.get(name) or default))


def settings_file() -> Path:
    return platformdirs.user_config_path(APP) / "config.toml"


def state_folder() -> Path:
    return platformdirs.user_state_path(APP)


def cache_folder() -> Path:
    """For what can always be worked out again."""
    return platformdirs.user_cache_path(APP)


def folder_key(folder: Path) -> str:
    """A file name that stands for one root or project."""
    real = Path(os.path.realpath(folder))
    return f"{real.name[:40]}-{zlib.crc32(os.fsencode(real)):08x}"


def root_state(root: Path) -> Path:
    """The slot journal, drafts and chart backups of one root."""
    return state_folder() / "roots" / folder_key(root)


def ledger_folder() -> Path:
    return _from_environment("CLAUDE_LEDGER_DIR", "~/.claude/ledger")


def logs_home() -> Path:
    return Path.home() / "cclogs"


def claude_config_folder() -> Path:
    return _from_environment("CLAUDE_CONFIG_DIR", "~/.claude")
