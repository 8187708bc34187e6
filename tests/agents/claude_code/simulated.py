"""Claude Code, as version 2.1.358 behaves."""

import os
from typing import ClassVar

from tests.agents.simulated import Simulated
from tests.support.sessions import Transcript, write_status
from tui.base import places


class SimulatedClaude(Simulated):
    name, command = "claude-code", "claude"
    version_line, version = "{} (Claude Code)", "2.1.358"
    unfit_versions = ()  # Each version gets the hooks that it knows.
    users_settings: ClassVar = {
        ".claude/settings.json": '{"model": "opus"}\n',
        ".claude.json": '{\n  "numStartups": 3\n}',
    }

    def __init__(self, cwd, session=None, at=None):
        super().__init__(cwd, session, at)
        self.transcript = Transcript(cwd, self.id, self.at)
        self.history = self.transcript.path

    @property
    def talk(self):
        self.at = self.transcript.at
        self.stamp()
        self.transcript.at = self.at
        return self.transcript

    def hook(self, event, **fields):
        payload = {"session_id": self.id, "transcript_path": str(self.history), "cwd": str(self.cwd)}
        settings = places.claude_config_folder() / "settings.json"
        return self.run_hooks(settings, payload | {"hook_event_name": event} | fields)

    def _is(self, *status):
        self.file = None if self._is_past else write_status(self.host.pid, self.transcript, *status)

    def start(self):
        self._is("idle")
        return self.hook("SessionStart", source="startup")

    def prompt(self, text):
        self.talk.prompt(text)
        self._is("busy")
        return ""

    def edit(self, name, talk=None, **fields):
        (talk or self.talk).edit(name)
        self.hook("PostToolUse", tool_name="Edit", tool_input={"file_path": os.path.join(self.cwd, name)}, **fields)

    def failed_edit(self, name):
        self.talk.call("Edit", file_path=os.path.join(self.cwd, name)).result(is_error=True)

    def subagent_edit(self, name, report):
        child = Transcript(self.cwd, self.id, self.talk.at, subagent="a1").prompt("Do your part")
        self.edit(name, child, agent_id="a1")
        who = {"agent_id": "a1", "agent_type": "general-purpose", "agent_transcript_path": str(child.path)}
        self.hook("SubagentStop", last_assistant_message=report, **who)

    def shell(self, command, output=""):
        self.talk.bash(command, output=output)

    def ask(self, command):
        self.talk.call("Bash", command=command)
        self._is("waiting", "permission prompt")

    def allow(self, command):
        self._is("busy")

    def reply(self, text):
        self.talk.reply(text)
        self.hook("Stop", last_assistant_message=text)
        self._is("idle")

    def fail(self, error):
        self.talk.error(error)
        self.hook("StopFailure", last_assistant_message=error)
        self._is("idle")

    def interrupt(self):
        self.talk.prompt("[Request interrupted by user]")
        self._is("idle")

    def end(self):
        self.hook("SessionEnd")
        if self.file:
            self.file.unlink()
        self.kill()
