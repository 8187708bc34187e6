"""Gemini CLI, as version 0.72.0 behaves."""

import os
import uuid
from pathlib import Path
from typing import ClassVar

from tests.agents.simulated import Simulated
from tests.support.home import write


class SimulatedGemini(Simulated):
    name = command = "gemini"
    version_line, version, unfit_versions = "{}", "0.72.0", ("0.20.0", "1.0.0")
    users_settings: ClassVar = {".gemini/settings.json": '{\n  // Mine\n  "mcpServers": { },\n  "ui": {} // last\n}\n'}

    def __init__(self, cwd, session=None, at=None):
        super().__init__(cwd, session, at)
        self.folder = Path.home() / ".gemini"
        project = write(self.folder / f"tmp/{cwd.name}/.project_root", str(cwd)).parent
        self.history = project / f"chats/session-{self.at:%Y-%m-%dT%H-%M}-{self.id[:8]}.jsonl"
        self.chat = self.history

    def message(self, kind, content, **fields):
        message = {"id": str(uuid.uuid4()), "timestamp": self.stamp(), "type": kind, "content": content, **fields}
        self.append(message, self.chat)
        self.append({"$set": {"lastUpdated": message["timestamp"]}}, self.chat)
        return message

    def from_model(self, text):
        return self.message("gemini", text, model="gemini", tokens={"input": 100, "output": 15, "thoughts": 5})

    def hook(self, event, **fields):
        payload = {"session_id": self.id, "transcript_path": str(self.history), "cwd": str(self.cwd)}
        return self.run_hooks(self.folder / "settings.json", payload | {"hook_event_name": event} | fields)

    def start(self):
        self.append({"sessionId": self.id, "startTime": self.stamp(), "kind": "main"})
        self.message("user", [{"text": "<session_context>\nToday is Monday.\n</session_context>"}])
        if context := self.hook("SessionStart", source="startup"):
            self.message("user", [{"text": f"<hook_context>{context}</hook_context>"}])
        return context

    def prompt(self, text):
        context = self.hook("BeforeAgent", prompt=text)
        self.message("user", [{"text": text}])
        return context

    def call(self, tool, **given):
        call = {"id": f"{tool}_0", "name": tool, "args": given, "status": "scheduled", "timestamp": self.stamp()}
        message = self.from_model("") | {"toolCalls": [call]}
        self.append(message, self.chat)
        return message

    def result(self, message, display, output="", status="success"):
        [call] = message["toolCalls"]
        response = {"returnDisplay": display} | ({} if status == "success" else {"error": {"message": display}})
        self.hook("AfterTool", tool_name=call["name"], tool_input=call["args"], tool_response=response)
        result = [{"functionResponse": {"id": call["id"], "response": {"output": f"Output: {output}"}}}]
        call |= {"status": status, "timestamp": self.stamp(), "result": result, "resultDisplay": display}
        self.append(message, self.chat)
        self.message("user", result)

    def edit(self, name):
        self.result(self.call("write_file", file_path=name), {"filePath": os.path.join(self.cwd, name)})

    def failed_edit(self, name):
        self.result(self.call("replace", file_path=name), "Error: no match", status="error")

    def subagent_edit(self, name, report):
        message, child = self.call("invoke_agent", agent_name="generalist"), str(uuid.uuid4())
        self.chat = self.history.parent / self.id / f"{child}.jsonl"
        self.append({"sessionId": child, "kind": "subagent"}, self.chat)
        self.message("user", [{"text": "Do your part"}])
        self.edit(name)
        self.chat = self.history
        self.result(message, {"result": f'{{"response": "{report}"}}'})

    def shell(self, command, output=""):
        self.result(self.call("run_shell_command", command=command), output, output)

    def ask(self, command):
        self.call("run_shell_command", command=command)
        self.hook("Notification", notification_type="ToolPermission", details={"type": "exec", "command": command})

    def reply(self, text):
        self.from_model(text)
        self.hook("AfterAgent", prompt_response=f"All that it said before. {text}")

    def fail(self, error):
        self.message("error", f'[API Error: {{"error":{{"code":400,"message":"{error}"}}}}]')
        self.message("info", "This request failed.")
        self.hook("AfterAgent", prompt_response="[no response text]")

    def interrupt(self):
        self.message("info", "Request cancelled.")

    def end(self):
        self.hook("SessionEnd")
        self.hook("SessionEnd")
        self.kill()
