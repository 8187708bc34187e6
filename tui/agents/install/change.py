"""What install or uninstall would do, worked out first so that it can be shown, and then carried out."""

import difflib
import json
import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import msgspec

from tui.agents.install import commands, skills, wiring
from tui.agents.install.json_patch import patched
from tui.agents.install.wiring import Json, Receipt
from tui.base import places
from tui.base.files import edit_text, free_name, locked, make_private_folder, open_text, read_bytes, write_atomic
from tui.base.nesting import parse_json
from tui.base.problem import Problem, file_problem, naming, tilde
from tui.base.state import StateFile
from tui.base.words import tr


def settings_path() -> Path:
    return places.claude_config_folder() / "settings.json"


def _receipt() -> StateFile[Receipt]:
    key = places.folder_key(places.claude_config_folder())
    return StateFile(places.state_folder() / "installs" / f"{key}.json", Receipt)


def _or_empty(text: str) -> str:
    return text if text.strip() else "{}\n"


def _refuse_constant(name: str) -> None:
    """Python takes NaN and Infinity for JSON; Claude Code does not."""
    raise file_problem(settings_path(), tr(f"{name} is not valid JSON", f"{name} は JSON では使えません"))


def read_settings() -> tuple[str, Json]:
    """The text and its value. Settings that we could not add to without harm are refused."""
    path = settings_path()
    text = open_text(path).text
    way_out = tr("mend it and try again; nothing was changed", "直してからやり直してください。何も変更していません")
    try:
        settings = parse_json(_or_empty(text), path)
        json.loads(_or_empty(text), parse_constant=_refuse_constant)
    except Problem as problem:
        raise Problem(f"{problem}; {way_out}") from problem
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict):
        what = "`hooks`" if isinstance(settings, dict) else tr("the file", "ファイル全体")
        raise file_problem(
            path, tr(f"{what} is not an object; {way_out}", f"{what} がオブジェクトではありません。{way_out}")
        )
    for event in (commands.EDIT_EVENT, *commands.OTHER_EVENTS):
        if not isinstance(hooks.get(event, []), list):
            raise file_problem(
                path,
                tr(f"`hooks.{event}` is not a list; {way_out}", f"`hooks.{event}` が配列ではありません。{way_out}"),
            )
    return text, settings


class Change(NamedTuple):
    before: str
    after: str
    """Empty when the settings file is one that we made, and is to go."""
    receipt: Receipt | None
    skills_to_write: dict[Path, str]
    skills_to_remove: list[Path]
    skills_left_alone: list[Path]

    @property
    def is_empty(self) -> bool:
        return self.before == self.after and not self.skills_to_write and not self.skills_to_remove

    def describe(self) -> list[str]:
        name = tilde(settings_path())
        lines = list(difflib.unified_diff(self.before.splitlines(), self.after.splitlines(), name, name, lineterm=""))
        for paths, words in (
            (self.skills_to_write, tr("write skill", "スキルを書き込み")),
            (self.skills_to_remove, tr("remove skill", "スキルを削除")),
            (self.skills_left_alone, tr("left alone, since that name is yours", "同名のものがあるため変更しません")),
        ):
            lines += [f"{words}: {tilde(path.parent)}" for path in paths]
        return lines

    def apply(self, now: datetime) -> Path | None:
        """Returns the backup of the settings, if one was needed."""
        path, backup = settings_path(), None
        if self.before != self.after:
            make_private_folder(Path(os.path.realpath(path)).parent)
            backup = _back_up(path, now) if self.before else None
            if self.receipt:  # Before the settings, so that a crash cannot lose a hook that is set aside.
                _receipt().write(msgspec.structs.replace(self.receipt, backup=self.receipt.backup or str(backup or "")))
            edit_text(path, self._settings_if_unchanged, private=True)
            if not self.after:
                with naming(path):
                    path.unlink()
        if not self.receipt:
            _receipt().remove()
        for skill, text in self.skills_to_write.items():
            skills.write(skill, text)
        for skill in self.skills_to_remove:
            skills.remove(skill)
        return backup

    def _settings_if_unchanged(self, text: str) -> str:
        if text != self.before:
            raise file_problem(
                settings_path(),
                tr(
                    "changed while you were reading; run this again", "確認中に変更されました。もう一度実行してください"
                ),
            )
        return self.after or _or_empty("")


def _back_up(path: Path, now: datetime) -> Path:
    with locked(path.parent):
        backup = free_name(Path(f"{path}.backup-{now:%Y%m%d-%H%M%S}"), keep_suffix=False)
        write_atomic(backup, read_bytes(path), private=True)  # Settings can hold keys.
    return backup


def installation(*, replace: bool) -> Change:
    text, settings = read_settings()
    receipt = _receipt().read()
    if not any(wiring.our_hooks(settings, event) for event in settings.get("hooks", {})):
        # Ours were taken out by hand, if they were ever there: what is empty now is what counts.
        receipt = msgspec.structs.replace(
            receipt, were_empty=frozenset(), backup="", made_file=not settings_path().exists()
        )
    new, receipt = wiring.wired(settings, receipt, replace=replace)
    shipped, ours = skills.shipped(), skills.installed()
    taken = [path for path in shipped if path not in ours and skills.is_taken(path)]
    to_write = {path: skill for path, skill in shipped.items() if path not in taken and ours.get(path) != skill}
    after = patched(_or_empty(text), new)
    return Change(text, after, receipt, to_write, [path for path in ours if path not in shipped], taken)


def removal() -> Change:
    text, settings = read_settings()
    receipt = _receipt().read()
    new = wiring.unwired(settings, receipt)
    after = text if new == settings else patched(_or_empty(text), new)
    with suppress(Problem):  # Only the backup knows the white space that an empty list or object had in it.
        original = open_text(Path(receipt.backup)).text if receipt.backup else ""
        if (
            original
            and parse_json(_or_empty(original), receipt.backup) == new
            and patched(_or_empty(original), settings) == text
        ):
            after = original
    if not new and receipt.made_file and not settings_path().is_symlink():
        after = ""
    return Change(text, after, None, {}, list(skills.installed()), [])
