"""Asking Codex whether the user has trusted our hooks. It keeps a hash of each, which only it can work out."""

import os
import threading
from contextlib import suppress

from tui.agents.codex.program import PROGRAM
from tui.agents.codex.rollout import json_in
from tui.agents.guarded import GuardedRun
from tui.agents.install.commands import is_ours
from tui.agents.payload import field
from tui.base.json_text import to_json
from tui.base.problem import Problem

_TIMEOUT = 20


def hooks_that_do_not_run() -> int | None:
    """How many of ours are untrusted, changed since, or switched off. None if Codex cannot be asked."""
    with suppress(Problem, OSError), GuardedRun(PROGRAM.command) as run:
        run.start([PROGRAM.path(), "app-server", "--disable=plugins"])  # It would start to fetch their catalogue.
        assert run.process.stdin and run.process.stdout
        requests = (
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "itako-tui", "version": "1"}}},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(run.empty_folder)]}},
        )
        os.write(run.process.stdin.fileno(), b"".join(to_json(request) + b"\n" for request in requests))
        deadline = threading.Timer(_TIMEOUT, run.process.terminate)
        deadline.start()
        try:
            answers = (json_in(line.decode(errors="replace")) for line in run.process.stdout)
            folders = field(next((each for each in answers if field(each, "id") == 2), None), "result", "data")
        finally:
            deadline.cancel()
        hooks = field(folders[0], "hooks") if isinstance(folders, list) and folders else None
        if isinstance(hooks, list) and (ours := list(filter(is_ours, hooks))):
            return sum(hook.get("trustStatus") != "trusted" or hook.get("enabled") is False for hook in ours)
    return None
