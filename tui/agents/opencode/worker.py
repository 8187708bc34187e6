"""OpenCode as a worker: with the user's providers and model, none of their other settings, and only our tools."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path

from tui.agents.guarded import GuardedRun
from tui.agents.install.json_file import json_file
from tui.agents.install.json_patch import plain_json
from tui.agents.install.json_settings import Json
from tui.agents.opencode.folders import config_folder
from tui.agents.opencode.program import PROGRAM
from tui.agents.payload import field, text
from tui.agents.worker import SERVER_NAME, SERVER_TOOLS, Job, json_lines
from tui.base.json_text import from_json, to_json
from tui.base.nesting import parse_json

COMMAND = "opencode"
_KEPT = ("provider", "model", "enabled_providers", "disabled_providers")
_FILES = ("config.json", "opencode.json", "opencode.jsonc")
_RELATIVE_FILE = re.compile(r"\{file:(?!~?/)")
_ALONE = {
    "OPENCODE_DB": ":memory:",
    "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
    "OPENCODE_DISABLE_CLAUDE_CODE": "1",
    "OPENCODE_DISABLE_EXTERNAL_SKILLS": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_PURE": "1",
    "npm_config_offline": "true",  # It would fetch a package for plugins into the new folder.
}
_NOT_INHERITED = (
    *("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION"),
    *("OPENCODE_AUTO_SHARE", "OPENCODE_EXPERIMENTAL", "OPENCODE_EXPERIMENTAL_CODE_MODE"),
)


def check() -> None:
    PROGRAM.path()
    PROGRAM.check()


@contextmanager
def working(job: Job) -> Iterator[Callable[[], str]]:
    permission = {"*": "deny"} | {f"{SERVER_NAME}_{tool}": "allow" for tool in SERVER_TOOLS}
    with GuardedRun(COMMAND) as run:
        config = reduce(_merged, _users_models()) | {
            "permission": permission,
            "agent": {"worker": {"mode": "primary", "prompt": job.system, "permission": permission}},
            "mcp": {SERVER_NAME: {"type": "local", "command": job.server(run)}},
            "share": "disabled",
            "snapshot": False,
        }
        home = run.write("config/opencode/opencode.json", to_json(config)).parents[1]
        command = [PROGRAM.path(), "run", "--agent", "worker", "--title", "cowork", "--format", "json"]
        # The second is all that keeps it from the settings and tools in `~/.opencode`.
        places = {"XDG_CONFIG_HOME": str(home), "OPENCODE_TEST_HOME": str(home)}
        run.start(command, _ALONE | places, without=_NOT_INHERITED)
        yield lambda: _answer(run, job.text)


def _users_models() -> Iterator[Json]:
    """From each of their settings, in OpenCode's order. `opencode debug config` would hide the keys."""
    paths = [config_folder() / name for name in _FILES]
    paths += [Path(file).absolute()] if (file := os.environ.get("OPENCODE_CONFIG")) else []
    for folder in filter(None, (os.path.expanduser("~/.opencode"), os.environ.get("OPENCODE_CONFIG_DIR"))):
        paths += (Path(folder, name).absolute() for name in _FILES[1:])
    sources: list[tuple[Path, object]] = [(path.parent, json_file(path, comments=True).read()) for path in paths]
    if content := os.environ.get("OPENCODE_CONFIG_CONTENT"):
        sources.append((Path.cwd(), parse_json(plain_json(content), "OPENCODE_CONFIG_CONTENT")))
    for place, settings in sources:
        kept = to_json({key: value for key in _KEPT if (value := field(settings, key)) is not None}).decode()
        anchor = "{file:" + to_json(f"{place}/").decode()[1:-1]
        yield from_json(_RELATIVE_FILE.sub(anchor.replace("\\", "\\\\"), kept).encode(), Json)


def _merged(old: Json, new: Json) -> Json:
    both = (key for key in new if isinstance(old.get(key), dict) and isinstance(new[key], dict))
    return old | new | {key: _merged(old[key], new[key]) for key in both}


def _answer(run: GuardedRun, request: str) -> str:
    said, error = list[str](), ""
    for line in json_lines(run.output(request)):
        if text(line, "type") == "step_start":
            said, error = [], ""
        elif text(line, "type") == "text":
            said.append(text(line, "part", "text"))
        elif text(line, "type") == "error":
            error = text(line, "error", "data", "message") or text(line, "error", "name")
    if error or not (answer := "\n".join(said).strip()):
        raise run.no_answer(error)
    return answer
