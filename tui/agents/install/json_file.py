"""An agent's settings in JSON."""

import json
from collections.abc import Iterable
from pathlib import Path

from tui.agents.install.json_patch import patched, plain_json
from tui.agents.install.json_settings import Json
from tui.agents.install.settings_file import R, Receipt, SettingsFile, receipt_for
from tui.base.nesting import parse_json
from tui.base.problem import file_problem
from tui.base.state import StateFile
from tui.base.words import tr


class JsonSettings(SettingsFile[R]):
    def __init__(
        self, path: Path, receipt: StateFile[R], events: Iterable[str] = (), servers: str = "", comments: bool = False
    ) -> None:
        super().__init__(path, receipt, events, servers)
        self._comments = comments

    def parse(self, text: str) -> object:
        def refuse_constant(name: str) -> None:
            """Python takes NaN and Infinity for JSON; the agents do not."""
            raise file_problem(self.path, tr(f"{name} is not valid JSON", f"{name} は JSON では使えません"))

        plain = plain_json(text) if self._comments else text
        if not plain.strip():
            return {}
        parse_json(plain, self.path)
        return json.loads(plain, parse_constant=refuse_constant)

    def patched(self, text: str, value: Json) -> str:
        return patched(text if plain_json(text).strip() else text.lstrip() + "\n" * bool(text.strip()) + "{}\n", value)


def json_file(
    path: Path, events: Iterable[str] = (), servers: str = "", *, comments: bool = False
) -> JsonSettings[Receipt]:
    return JsonSettings(path, receipt_for(path, Receipt), events, servers, comments)
