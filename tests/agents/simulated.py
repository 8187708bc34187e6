"""An agent as we meet it: the history that it writes, and the hooks that it runs from its own settings."""

import json
import os
import re
import subprocess
import sys
import uuid
from datetime import UTC, timedelta
from pathlib import Path

from tests.support.home import write
from tui.base import clock

_HOST = """
import json, subprocess, sys
for line in sys.stdin:
    command, given = json.loads(line)
    if given is None:
        running = subprocess.Popen(["sh", "-c", command], stdin=subprocess.PIPE)
        print("[0, \\"\\", \\"\\"]", flush=True)
    else:
        done = subprocess.run(command, shell=True, input=given, capture_output=True, encoding="utf-8")
        print(json.dumps([done.returncode, done.stdout, done.stderr]), flush=True)
"""


class Simulated:
    """One session. A subclass has these steps, each of which does what the real agent does:

    start() and prompt(text), which return what our hooks gave the model; edit(name), failed_edit(name) and
    subagent_edit(name, report); shell(command, output); ask(command), for permission to run it; reply(text), which ends
    the turn; fail(error), by the API; interrupt(); and end().
    """

    name: str
    command: str
    version_line: str
    """What `--version` prints, with `{}` for the number."""
    version: str
    unfit_versions: tuple
    history: Path
    """The file that holds the session."""
    users_settings: dict
    """By path under the home folder: text that a user may have in each file that `install` changes."""
    host_arguments = ()

    def __init__(self, cwd, session=None, at=None):
        """With `at`, it is a session of the past, in which each step takes a millisecond."""
        self.cwd, self.id, self.at, self._is_past = cwd, session or str(uuid.uuid4()), at or clock.now(), bool(at)
        self._host = None

    @classmethod
    def put_on_path(cls, monkeypatch, version=None):
        folder = Path.home().parent / "bin"
        line = cls.version_line.format(version or cls.version)
        write(folder / cls.command, f"#!/bin/sh\n[ \"$1\" = --version ] && echo '{line}'\n").chmod(0o755)
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)

    def stamp(self):
        self.at = max(self.at + timedelta(milliseconds=1), self.at if self._is_past else clock.now())
        return self.at.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")

    def append(self, record, path=None):
        path = path or self.history
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "a") as file:
            print(json.dumps(record, separators=(",", ":")), file=file)

    @property
    def host(self):
        """The agent's process: the parent of its hooks and commands."""
        if not self._host:
            command = [sys.executable, "-IS", "-c", _HOST, *self.host_arguments]
            self._host = subprocess.Popen(command, stdin=-1, stdout=-1, text=True, cwd=self.cwd)
        return self._host

    def _in_host(self, command, given):
        print(json.dumps([command, given]), file=self.host.stdin, flush=True)
        return json.loads(self.host.stdout.readline())

    def run_hook(self, command, payload):
        """Returns what it printed. Any other status than 0 would steer or stop some agent."""
        status, output, complaint = self._in_host(command, json.dumps(payload))
        assert (status, complaint) == (0, "")
        return output

    def run_hooks(self, settings, payload):
        """Those in a JSON file with a list of groups for each event. Returns the context that they give."""
        event, contexts = payload["hook_event_name"], []
        for group in json.loads(settings.read_text())["hooks"].get(event, []) if settings.exists() else ():
            if re.search(group.get("matcher", ""), payload.get("tool_name", "")):
                answers = [json.loads(self.run_hook(hook["command"], payload) or "{}") for hook in group["hooks"]]
                contexts += [each["hookSpecificOutput"] for each in answers if "hookSpecificOutput" in each]
        assert all(each["hookEventName"] == event for each in contexts)
        return "".join(each["additionalContext"] for each in contexts)

    def allow(self, command):
        """The user says yes, and the command starts. Give one that lasts as long as its input, such as `cat`."""
        self._in_host(command, None)

    def kill(self):
        if self._host:
            with self._host:
                self._host.kill()
