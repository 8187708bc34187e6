"""Our plugin in OpenCode's user folder. It registers our server too, so none of the user's settings is changed."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tui.agents.install import checks
from tui.agents.install.change import Change, FileChange
from tui.agents.install.commands import edit_command, session_command
from tui.agents.install.server import CALL_SECONDS, SERVER_NAME, server_command, server_findings
from tui.agents.opencode.edits import TOOLS
from tui.agents.opencode.folders import config_folder
from tui.agents.opencode.program import PROGRAM
from tui.agents.payload import field, listed, text
from tui.base.files import open_text, read_text
from tui.base.findings import Finding
from tui.base.problem import file_problem
from tui.base.words import Phrase, tr

_OURS = re.compile(r"(?m)^const OURS = (\{.*\})\r?$")
_NEEDS_THE_NETWORK = Phrase(
    "start `opencode` once while online: with any plugin, it waits at start-up until it has fetched a package",
    "一度オンラインで `opencode` を起動してください。プラグインがあると、パッケージの取得が済むまで起動が待たされます",
)


def plugin_file() -> Path:
    return config_folder() / "plugins/itako-tui.js"


def is_found() -> bool:
    return bool(PROGRAM.find()) or os.path.isdir(config_folder())


def rival_hooks() -> list[str]:
    return []


def _installed() -> object:
    """What `install` filled in. None if the file is not ours."""
    with suppress(ValueError, RecursionError):
        if found := _OURS.search(open_text(plugin_file()).text):
            return json.loads(found[1])
    return None


def hook_commands() -> list[str]:
    ours = _installed()
    return list(filter(None, (text(ours, "edit"), text(ours, "session"))))


def _wired() -> FileChange:
    entry = {"type": "local", "command": server_command(), "timeout": CALL_SECONDS * 1000}
    hooks = {"edit": edit_command("opencode"), "session": session_command("opencode"), "tools": TOOLS}
    ours = json.dumps(hooks | {"server": SERVER_NAME, "entry": entry})
    before = open_text(plugin_file()).text
    if before.strip() and not hook_commands():
        cause = tr("that name is yours; rename the file", "同名のファイルがすでにあります。名前を変えてください")
        raise file_problem(plugin_file(), cause)
    shipped = read_text(Path(__file__).with_name("plugin.js"))
    return FileChange(plugin_file(), before, _OURS.sub(lambda _: f"const OURS = {ours}", shipped))


def _waits_for_a_package() -> bool:
    return not os.path.isdir(config_folder() / "node_modules")


def installation(*, replace: bool) -> Change:
    PROGRAM.check()
    return Change([_wired()], left_to_do=[f"OpenCode: {_NEEDS_THE_NETWORK}"] if _waits_for_a_package() else [])


def removal() -> Change:
    return Change([FileChange(plugin_file(), open_text(plugin_file()).text, "")] if hook_commands() else [])


def findings() -> Iterator[Finding]:
    PROGRAM.check()
    if not (commands := hook_commands()):
        yield checks.not_installed(plugin_file())
        return
    yield from checks.tried(commands, {"tool": "write", "metadata": {"filepath": checks.TEST_FILE}})
    if not Change([_wired()]).is_empty:
        yield checks.out_of_date()
    if os.environ.get("OPENCODE_PURE", "").lower() in ("1", "true"):
        detail = tr("OPENCODE_PURE switches all plugins off", "OPENCODE_PURE により、プラグインがすべて無効です")
        yield Finding("fault", str(checks.HOOKS), detail, tr("unset it", "この環境変数を外してください"))
    if _waits_for_a_package():
        detail = tr("its package for plugins is not there yet", "プラグイン用のパッケージがまだありません")
        yield Finding("note", str(checks.HOOKS), detail, str(_NEEDS_THE_NETWORK))
    if server := list(map(str, listed(field(_installed(), "entry", "command")))):
        yield from server_findings(server)
