"""What lasts of sessions, in the state folder: a short record of each, and the marks of those that were forgotten."""

import os
import re
import zlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from tui.base import places
from tui.base.files import make_private_folder, write_atomic
from tui.base.json_text import to_exact_json
from tui.base.problem import naming
from tui.base.state import StateFile
from tui.records.sessions.session import Session, Turn

Key = tuple[str, str]
"""The agent's name and the session's id."""


def folder(name: str) -> Path:
    return places.state_folder() / "agents" / name


def released_folder() -> Path:
    """Where version 0.1 kept sessions."""
    return places.state_folder() / "sessions"


@lru_cache(maxsize=1000)
def file_name(key: Key) -> str:
    agent, session = key
    return f"{agent}-{re.sub(r'[^A-Za-z0-9]', '', session)[:40]}-{zlib.crc32(ascii(session).encode()):08x}.json"


def files_in(place: Path) -> list[Path]:
    with naming(place), suppress(FileNotFoundError):
        return [place / name for name in os.listdir(place) if name.endswith(".json")]
    return []


class Store:
    def __init__(self) -> None:
        self.records, self.forgotten, self.texts = map(folder, ("records", "forgotten", "texts"))

    def record(self, key: Key) -> StateFile[Session]:
        return StateFile(self.records / file_name(key), Session)

    def keep(self, session: Session, *, sync: bool = False) -> None:
        """Not synced unless asked: a first read writes thousands, and each can be worked out again for weeks."""
        path = make_private_folder(self.records) / file_name(session.key)
        write_atomic(path, to_exact_json(session), private=True, sync=sync)

    def text(self, key: Key) -> StateFile[list[Turn]]:
        """Only under `sessions.keep_text`."""
        return StateFile(self.texts / file_name(key), list[Turn])

    def keep_text(self, key: Key, turns: list[Turn]) -> None:
        path = make_private_folder(self.texts) / file_name(key)
        write_atomic(path, to_exact_json(turns), private=True, sync=False)

    def is_forgotten(self, key: Key) -> bool:
        return os.path.lexists(f"{self.forgotten}/{file_name(key)}")

    def forget(self, key: Key) -> None:
        write_atomic(make_private_folder(self.forgotten) / file_name(key), b"", private=True)
        self.record(key).remove()
        self.text(key).remove()
