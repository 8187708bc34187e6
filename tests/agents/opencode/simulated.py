"""OpenCode, as version 1.19.5 behaves, with what our plugin sends for it."""

import json
import os
import sqlite3
import uuid
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import ClassVar

from tests.agents.simulated import Simulated
from tui.agents.opencode.folders import database_file
from tui.agents.opencode.setup import hook_commands

_TABLES = """PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, parent_id text, directory text, title text,
    time_created integer, time_updated integer);
CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer,
    data text);
CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id text, session_id text, time_created integer,
    time_updated integer, data text);
CREATE TABLE IF NOT EXISTS credential (value text);
CREATE INDEX IF NOT EXISTS by_parent ON session (parent_id);
CREATE INDEX IF NOT EXISTS by_session ON message (session_id, time_created, id);
CREATE INDEX IF NOT EXISTS by_message ON part (message_id, id);"""
TOKENS = {"input": 60, "output": 15, "reasoning": 5, "cache": {"read": 30, "write": 10}}
_numbers = count()


def connect():
    Path(database_file()).parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(database_file(), isolation_level=None)
    database.executescript(_TABLES)
    return closing(database)


class SimulatedOpenCode(Simulated):
    name = command = "opencode"
    version_line, version = "{}", "1.19.5"
    unfit_versions = ("1.2.0", "2.0.1")
    users_settings: ClassVar = {
        ".config/opencode/opencode.jsonc": '{\n  // Mine\n  "mcp": {},\n}\n',
        ".config/opencode/plugins/mine.js": "export const Mine = async () => ({})\n",
    }

    def __init__(self, cwd, session=None, at=None, parent=None):
        super().__init__(cwd, session or f"ses_{uuid.uuid4().hex[:26]}", at)
        self.history, self.parent, self._is_open, self._running = Path(database_file()), parent, False, None

    def now(self):
        self.stamp()
        return int(self.at.timestamp() * 1000)

    def hook(self, name, **fields):
        commands, who = hook_commands(), {"session": self.id, "cwd": str(self.cwd)}
        return self.run_hook(commands[name != ""], who | {"hook_event_name": name} | fields) if commands else ""

    def message(self, role, *parts, key=None, **fields):
        """With a `key`, it takes that message's place. Returns its key."""
        at, key = self.now(), key or (f"msg_{next(_numbers):09}", self.now())
        if role == "assistant":
            parts, fields = ({"type": "step-start"}, *parts), {"time": {"completed": at}, "tokens": TOKENS} | fields
        with connect() as database:
            row = (key[0], self.id, key[1], at, json.dumps({"role": role} | fields))
            database.execute("REPLACE INTO message VALUES (?, ?, ?, ?, ?)", row)
            for number, part in enumerate(parts):
                row = (f"prt_{key[0]}{number}", key[0], self.id, at, at, json.dumps(part))
                database.execute("REPLACE INTO part VALUES (?, ?, ?, ?, ?, ?)", row)
        return key

    def call(self, tool, status="completed", **state):
        times = {"start": self.now()} | ({} if status == "running" else {"end": self.now()})
        return {"type": "tool", "tool": tool, "state": {"status": status, "time": times} | state}

    def step(self, *parts, changed=()):
        patch = [{"type": "patch", "files": [os.path.join(self.cwd, name) for name in changed]}] if changed else []
        return self.message("assistant", *parts, *patch, finish="tool-calls")

    def start(self):
        with connect() as database:
            row = (self.id, self.parent, str(self.cwd), f"New session - {self.stamp()}", self.now(), self.now())
            database.execute("INSERT INTO session VALUES (?, ?, ?, ?, ?, ?)", row)
        return ""

    def prompt(self, text):
        first, self._is_open = not self._is_open, True
        told = self.hook("prompt", prompt=text, first=first)
        self.message("user", {"type": "text", "text": text})
        return told

    def edit(self, name, by=None):
        metadata, talk = {"filediff": {"file": os.path.join(self.cwd, name)}}, by or self
        talk.step(talk.call("edit", input={"filePath": name}, metadata=metadata), changed=[name])
        self.hook("", tool="edit", metadata=metadata, subagent=by.id if by else "")

    def failed_edit(self, name):
        self.step(self.call("edit", "error", input={"filePath": name}, error="Could not find oldString in the file."))

    def subagent(self):
        child = SimulatedOpenCode(self.cwd, at=self._is_past and self.at, parent=self.id)
        child.start()
        child.message("user", {"type": "text", "text": "Do your part"})
        return child

    def subagent_edit(self, name, report):
        self.edit(name, child := self.subagent())
        child.message("assistant", {"type": "text", "text": report}, finish="stop")
        self.at, output = child.at, f'<task state="completed">\n<task_result>\n{report}\n</task_result>\n</task>'
        self.step(self.call("task", output=output), changed=[name])
        self.hook("task", kind="general", child=child.id, output=output)

    def shell(self, command, output="", changed=()):
        self.step(self.call("bash", input={"command": command}, output=output), changed=changed)

    def ask(self, command):
        self._running = self.message("assistant", self.call("bash", "running", input={"command": command}), time={})
        self.hook("asking", permission="bash", patterns=[command])

    def allow(self, command):
        self.hook("busy")

    def reply(self, text):
        self.message("assistant", {"type": "text", "text": text}, finish="stop")
        self.hook("idle", finish="stop", message=text)

    def _stop(self, name, message):
        self.message("assistant", key=self._running, error={"name": name, "data": {"message": message}}, tokens={})
        self._running = None
        self.hook("idle", error={"name": name, "message": message})

    def fail(self, error):
        self._stop("APIError", error)

    def interrupt(self):
        self._stop("MessageAbortedError", "Aborted")

    def end(self):
        self.hook("end")
        self.kill()
