"""What install or uninstall would do, worked out first so that it can be shown, and then carried out."""

import difflib
import os
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tui.agents.install.skills import SkillChange
from tui.base.files import edit_text, free_name, locked, make_private_folder, read_bytes, write_atomic
from tui.base.masking import masked
from tui.base.problem import file_problem, naming, tilde
from tui.base.words import tr


class FileChange(NamedTuple):
    """Of a file in any format. An empty text stands for no file."""

    path: Path
    before: str
    after: str
    keep_receipt: Callable[[Path | None], object] = lambda _: None
    """Is given the backup, and called before the file is written, so that a crash cannot lose what was set aside."""
    finish: Callable[[], object] = lambda: None
    notes: Sequence[str] = ()

    def describe(self) -> list[str]:
        name = tilde(self.path)
        lines = difflib.unified_diff(self.before.splitlines(), self.after.splitlines(), name, name, lineterm="")
        return [*map(masked, lines), *self.notes]  # A neighbour of our lines may hold a key.

    def apply(self, now: datetime) -> Path | None:
        """Returns the backup, if one was needed."""
        make_private_folder(Path(os.path.realpath(self.path)).parent)
        backup = self._back_up(now) if self.before else None
        self.keep_receipt(backup)
        edit_text(self.path, self._if_unchanged, private=True)
        if not self.after:
            with naming(self.path):
                self.path.unlink()
        return backup

    def _if_unchanged(self, text: str) -> str:
        if text != self.before:
            cause = tr(
                "changed while you were reading; run this again", "確認中に変更されました。もう一度実行してください"
            )
            raise file_problem(self.path, cause)
        return self.after or text

    def _back_up(self, now: datetime) -> Path:
        with locked(self.path.parent):
            backup = free_name(Path(f"{self.path}.backup-{now:%Y%m%d-%H%M%S}"), keep_suffix=False)
            write_atomic(backup, read_bytes(self.path), private=True)  # Settings can hold keys.
        return backup


class Change(NamedTuple):
    """For one agent."""

    files: Sequence[FileChange] = ()
    skills: SkillChange = SkillChange()
    notes: Sequence[str] = ()
    """What was left out."""
    left_to_do: Sequence[str] = ()
    """By the user, afterwards: trust is theirs to give."""

    @property
    def is_empty(self) -> bool:
        return self.skills.is_empty and all(file.before == file.after for file in self.files)

    def describe(self) -> list[str]:
        return [*(line for file in self.files for line in file.describe()), *self.skills.describe(), *self.notes]

    def apply(self, now: datetime) -> list[Path]:
        """Returns the backups."""
        backups = [file.apply(now) for file in self.files if file.before != file.after]
        self.skills.apply()
        for file in self.files:
            file.finish()
        return list(filter(None, backups))
