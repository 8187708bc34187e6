"""Codex, as version 0.177.4 behaves."""

import os
import uuid
from pathlib import Path
from typing import ClassVar

from tests.agents.simulated import Simulated


class SimulatedCodex(Simulated):
    name = command = "codex"
    version_line, version, unfit_versions = "codex-cli {}", "0.177.4", ("0.120.0", "1.0.0")
    users_settings: ClassVar = {
        ".codex/hooks.json": '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}',
        ".codex/config.toml": '# Mine\nmodel = "x"\n\n[mcp_servers.docs]\ncommand = "docs"  # quick\n\n[tui]\na = 1',
    }

    def __init__(self, cwd, session=None, at=None, parent=None):
        super().__init__(cwd, session, at)
        self.folder, self.parent, self.turn, self.tokens = Path.home() / ".codex", parent, "", 0
        self.history = self.folder / f"sessions/{self.at:%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S}-{self.id}.jsonl"

    def line(self, kind, **payload):
        self.append({"timestamp": self.stamp(), "type": kind, "payload": payload})

    def event(self, kind, **fields):
        self.line("event_msg", type=kind, turn_id=self.turn, **fields)

    def item(self, kind, **fields):
        item = {"type": kind, "id": str(uuid.uuid4()), **fields}
        self.event("item_completed", item=item, started_at_ms=int(self.at.timestamp() * 1000))

    def hook(self, event, **fields):
        who = {"session_id": self.parent.id, "agent_id": self.id} if self.parent else {"session_id": self.id}
        payload = {**who, "transcript_path": str(self.history), "cwd": str(self.cwd), "hook_event_name": event}
        return (self.parent or self).run_hooks(self.folder / "hooks.json", payload | fields)

    def title(self, text):
        self.append({"id": self.id, "thread_name": text}, self.folder / "session_index.jsonl")

    def start(self):
        family = {"session_id": self.parent.id, "parent_thread_id": self.parent.id} if self.parent else {}
        self.line("session_meta", **family, id=self.id, cwd=str(self.cwd), git={"branch": "main"}, source="cli")
        return "" if self.parent else self.hook("SessionStart", source="startup")

    def prompt(self, text):
        self.turn = str(uuid.uuid4())
        self.event("task_started")
        context = self.hook("UserPromptSubmit", prompt=text)
        self.item("UserMessage", content=[{"type": "text", "text": text}])
        return context

    def _count(self):
        self.tokens += 1
        total = {"input_tokens": 100 * self.tokens, "output_tokens": 20 * self.tokens}
        info = {"total_token_usage": total, "last_token_usage": {"input_tokens": 100, "output_tokens": 20}}
        self.event("token_count", info=info)

    def call(self):
        self.line("response_item", type="custom_tool_call", name="exec", call_id="call", input="await tools")

    def output(self, text="Script completed"):
        output = [{"type": "input_text", "text": text}]
        self.line("response_item", type="custom_tool_call_output", call_id="call", output=output)
        self._count()

    def edit(self, name):
        self.call()
        self.item("FileChange", status="completed", changes={os.path.join(self.cwd, name): {"type": "add"}})
        patch = f"*** Begin Patch\n*** Add File: {name}\n+x\n*** End Patch"
        self.hook("PostToolUse", tool_name="apply_patch", tool_input={"command": patch})
        self.output()

    def failed_edit(self, name):
        self.call()
        self.item("FileChange", status="declined", changes={os.path.join(self.cwd, name): {"type": "add"}})
        self.output("Script failed")

    def subagent(self):
        child = SimulatedCodex(self.cwd, at=self.at + self.at.resolution * 10**6, parent=self)
        child.at, child._is_past = self.at, self._is_past
        child.start()
        child.prompt("Do your part")
        return child

    def subagent_edit(self, name, report):
        child = self.subagent()
        child.edit(name)
        child.item("AgentMessage", content=[{"type": "Text", "text": report}])
        paths = {"transcript_path": str(self.history), "agent_transcript_path": str(child.history)}
        child.hook("SubagentStop", agent_type="default", last_assistant_message=report, **paths)
        child.event("task_complete")
        self.at = child.at

    def shell(self, command, output=""):
        self.call()
        self.ran(command, output)
        self.hook("PostToolUse", tool_name="Bash", tool_input={"command": command})
        self.output()

    def ran(self, command, output=""):
        details = {"cwd": self.cwd.as_uri(), "status": "completed", "aggregated_output": output}
        self.item("CommandExecution", command=["/bin/bash", "-lc", command], **details)

    def ask(self, command):
        self.call()
        self.hook("PermissionRequest", tool_name="Bash", tool_input={"command": command})

    def reply(self, text):
        self.item("AgentMessage", content=[{"type": "Text", "text": text}])
        self._count()
        self.hook("Stop", last_assistant_message=text)
        self.event("task_complete", last_agent_message=text)

    def fail(self, error):
        self.event("task_complete", error={"message": f'{{"error": {{"code": 400, "message": "{error}"}}}}'})

    def interrupt(self):
        self.event("turn_aborted")
        self.hook("Interrupt")

    def end(self):
        self.hook("SessionEnd")
        self.kill()
