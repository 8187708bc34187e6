"""Copilot CLI, as version 1.0.102 behaves."""

import json
import os
import re
import uuid
from pathlib import Path
from typing import ClassVar

from tests.agents.simulated import Simulated
from tests.support.home import write
from tui.agents.copilot.folders import events_file
from tui.agents.copilot.setup import hooks_file


class SimulatedCopilot(Simulated):
    name = command = "copilot"
    version_line, version = "GitHub Copilot CLI {}.", "1.0.102"
    unfit_versions = ("0.0.420", "2.0.0")
    users_settings: ClassVar = {
        ".copilot/mcp-config.json": '{\n  // Mine\n  "mcpServers": {"notes": {"command": "notes"}}\n}\n',
        ".copilot/hooks/mine.json": '{"version": 1, "hooks": {"sessionStart": []}}\n',
    }

    def __init__(self, cwd, session=None, at=None):
        super().__init__(cwd, session, at)
        self.history, self._has_begun = Path(events_file(self.id)), False

    def add(self, kind, by=None, **data):
        who = {"agentId": by} if by else {}
        self.append({"type": kind, "data": data, "id": str(uuid.uuid4()), "timestamp": self.stamp()} | who)

    def name_it(self, name):
        write(
            self.history.with_name("workspace.yaml"), f"id: {self.id}\ncwd: {self.cwd}\nname: {name}\nfork_count: 0\n"
        )

    def hook(self, event, **fields):
        payload, told = {"hook_event_name": event, "session_id": self.id, "cwd": str(self.cwd)} | fields, ""
        for group in hooks_file().read().get("hooks", {}).get(event, []):
            if re.fullmatch(group.get("matcher", ".*"), fields.get("tool_name", "")):
                answer = json.loads(self.run_hook(group["hooks"][0]["command"], payload) or "{}")
                told += answer.get("additionalContext", "")
        return told

    def start(self):
        self.add("session.start", sessionId=self.id, context={"cwd": str(self.cwd), "branch": "main"})
        return ""

    def prompt(self, text):
        told = "" if self._has_begun else self.name_it(json.dumps(text[:60])) or self.hook("SessionStart")
        self._has_begun = True
        self.hook("UserPromptSubmit", prompt=text)
        self.add("user.message", content=text)
        return told

    def say(self, text, *requests, by=None):
        self.add("session.usage_record", by, usage={"inputTokens": 100, "outputTokens": 20})
        self.add("assistant.message", by, content=text, toolRequests=requests)

    def call(self, tool, given, by=None):
        self.say("", {"name": tool}, by=by)
        self.add("tool.execution_start", by, toolCallId=(key := uuid.uuid4().hex), toolName=tool, arguments=given)
        return key

    def edit(self, name, by=None, parent=None):
        key, changed = self.call("edit", {"path": name}, by), [{"path": os.path.join(self.cwd, name)}]
        who = {"session_id": by, "agent_id": by, "parent_agent_id": parent or self.id} if by else {}
        self.hook("PostToolUse", tool_name="Edit", tool_input={"path": name}, **who)
        self.add("tool.execution_complete", by, toolCallId=key, success=True, fileEdits=changed)

    def failed_edit(self, name):
        self.add("tool.execution_complete", toolCallId=self.call("edit", {"path": name}), success=False)

    def subagent_edit(self, name, report, parent=None):
        child = str(uuid.uuid4())
        who = {"agent_id": child, "agent_type": "general-purpose", "parent_agent_id": parent or self.id}
        self.hook("UserPromptSubmit", session_id=child, prompt="Do your part", **who)
        self.add("user.message", child, content="Do your part", source=f"agent-{self.id}")
        self.edit(name, child, parent)
        self.say(report, by=child)
        self.hook("Stop", session_id=child, transcript_path=str(self.history), **who)
        self.hook("SubagentStop", last_assistant_message=report, transcript_path=str(self.history), **who)

    def shell(self, command, output=""):
        key = self.call("bash", {"command": command})
        self.add("tool.execution_complete", toolCallId=key, success=True, result={"content": output})

    def notify(self, kind, message):
        self.hook("Notification", session_id=None, sessionId=self.id, notification_type=kind, message=message)

    def ask(self, command):
        self._asked = self.call("bash", {"command": command})
        asked = {"kind": "shell", "fullCommandText": command}
        self.add("permission.requested", requestId=f"for {self._asked}", permissionRequest=asked)
        self.notify("permission_prompt", f"Run command: {command}")

    def allow(self, command):
        self.add("permission.completed", requestId=f"for {self._asked}", result={"kind": "approved"})

    def reply(self, text):
        self.say(text)
        self.hook("Stop", transcript_path=str(self.history))

    def fail(self, error):
        self.add("session.error", errorType="quota", message=error)

    def interrupt(self):
        self.add("abort", reason="user_abort")

    def end(self):
        self.hook("SessionEnd")
        self.add("session.shutdown", shutdownType="routine")
        self.kill()
