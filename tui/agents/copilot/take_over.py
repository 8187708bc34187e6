"""Giving Copilot CLI a hand-over's account. `@path` would only tell the model the file's name."""

import shlex
from pathlib import Path

from tui.agents.copilot.payloads import reply
from tui.base.files import make_private_folder, read_text, write_atomic
from tui.base.json_text import to_json


def plugin_for(account: Path) -> Path:
    """For one run. Its hook answers once, so that a later `/clear` starts afresh."""
    folder = make_private_folder(account.with_name("plugin"))
    answer = shlex.quote(str(folder / "answer.json"))
    hook = {"type": "command", "bash": f"cat {answer} 2>/dev/null; rm -f {answer}"}
    files = {
        "plugin.json": to_json({"name": "itako-hand-over"}),
        "hooks.json": to_json({"version": 1, "hooks": {"sessionStart": [hook]}}),
        "answer.json": reply(read_text(account)).encode(),
    }
    for name, content in files.items():
        write_atomic(folder / name, content, private=True, sync=False)
    return folder
