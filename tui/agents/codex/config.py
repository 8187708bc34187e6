"""Codex's `config.toml`, of which we change only our server's table."""

import re
import tomllib
from contextlib import suppress

from tui.agents.codex.history import folder
from tui.agents.install.json_settings import Json
from tui.agents.install.server import SERVER_NAME
from tui.agents.install.settings_file import Receipt, SettingsFile, receipt_for
from tui.base.files import newline_of
from tui.base.nesting import too_deep
from tui.base.problem import Problem, file_problem
from tui.base.words import tr

SERVERS = "mcp_servers"
_HEADER = re.compile(r"[ \t]*\[")
_OURS = re.compile(rf"""[ \t]*\[ *{SERVERS}\.["']?{SERVER_NAME}["']? *[.\]]""")


class Config(SettingsFile[Receipt]):
    def __init__(self) -> None:
        path = folder() / "config.toml"
        super().__init__(path, receipt_for(path, Receipt), servers=SERVERS)

    def parse(self, text: str) -> Json:
        try:
            return tomllib.loads(text)
        except ValueError as error:
            raise file_problem(
                self.path, tr(f"not valid TOML ({error})", f"TOML として読めません ({error})")
            ) from error
        except RecursionError as error:
            raise too_deep(self.path) from error

    def patched(self, text: str, value: Json) -> str:
        """Line by line: tomlkit would take the comments below our table, which are about the next, as part of it."""
        entry, newline = value.get(SERVERS, {}).get(SERVER_NAME), newline_of(text)
        new = _without_ours(text)
        if entry:
            import tomlkit  # The app loads this module too, only to read.

            table = tomlkit.dumps({SERVERS: {SERVER_NAME: entry}}).replace("\n", newline)
            new += newline * (bool(new) + bool(new and not new.endswith("\n"))) + table
        with suppress(Problem):
            if self.parse(new) == value:
                return new
        cause = tr(
            f"write `{SERVERS}` as tables, like `[{SERVERS}.NAME]`, and try again; nothing was changed",
            f"`{SERVERS}` を `[{SERVERS}.NAME]` の形に書き直してからやり直してください。何も変更していません",
        )
        raise file_problem(self.path, cause)


def _without_ours(text: str) -> str:
    kept: list[str] = []
    is_ours = False
    for line in text.splitlines(keepends=True):
        if _HEADER.match(line) and (is_ours := bool(_OURS.match(line))) and kept and not kept[-1].strip():
            kept.pop()
        if not is_ours or line.lstrip()[:1] in ("", "#"):
            kept.append(line)
    return "".join(kept)
