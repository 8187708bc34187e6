"""Claude Code's transcripts and status files, as version 2.1.358 writes them."""

import json
import os
import re
import subprocess
import sys
import uuid
from datetime import UTC, timedelta
from pathlib import Path

import pytest

from tests.support.home import itako, write
from tui.base import clock, places


class Transcript:
    """Each call appends at once, a millisecond after the last, unless `wait` has moved the time on."""

    def __init__(self, cwd, session="s1", at=None, subagent="", **fields):
        self.cwd, self.id, self.at = cwd, session, at or clock.now() - timedelta(minutes=1)
        self.path = (
            places.claude_config_folder() / "projects" / re.sub("[^A-Za-z0-9]", "-", str(cwd)) / f"{session}.jsonl"
        )
        self.fields = {"cwd": str(cwd), "sessionId": session, "gitBranch": "main", "version": "2.1.358"} | fields
        if subagent:
            self.path = self.path.with_suffix("") / f"subagents/agent-{subagent}.jsonl"
            self.fields |= {"isSidechain": True, "agentId": subagent}
        self.path.parent.mkdir(parents=True, exist_ok=True)

    def raw(self, data):
        with open(self.path, "ab") as file:
            file.write(data if isinstance(data, bytes) else data.encode())
        return self

    def add(self, kind, **fields):
        self.at += timedelta(milliseconds=1)
        stamp = self.at.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        record = {"type": kind, "uuid": str(uuid.uuid4()), "timestamp": stamp, **self.fields, **fields}
        return self.raw(json.dumps(record, separators=(",", ":")) + "\n")

    def wait(self, seconds):
        self.at += timedelta(seconds=seconds)
        return self

    def prompt(self, text):
        return self.add("user", message={"role": "user", "content": text}, promptSource="typed")

    def title(self, text):
        return self.add("ai-title", aiTitle=text)

    def _from_model(self, block, stop, **fields):
        usage = {"input_tokens": 100, "output_tokens": 20}
        message = {"id": f"msg_{uuid.uuid4().hex}", "content": [block], "stop_reason": stop, "usage": usage}
        return self.add("assistant", message=message, **fields)

    def reply(self, text):
        return self._from_model({"type": "text", "text": text}, "end_turn")

    def error(self, text):
        return self._from_model({"type": "text", "text": text}, "stop_sequence", isApiErrorMessage=True)

    def call(self, tool, **given):
        self.last_call = f"toolu_{uuid.uuid4().hex}"
        return self._from_model({"type": "tool_use", "id": self.last_call, "name": tool, "input": given}, "tool_use")

    def result(self, output="", is_error=False, **details):
        block = {"type": "tool_result", "tool_use_id": self.last_call, "content": output, "is_error": is_error}
        return self.add("user", message={"role": "user", "content": [block]}, toolUseResult=details)

    def edit(self, name):
        return self.call("Edit", file_path=os.path.join(self.cwd, name)).result()

    def bash(self, command, seconds=0, changed=(), output="", **details):
        if changed:
            details["bashEditDiff"] = {"changedFiles": [os.path.join(self.cwd, name) for name in changed]}
        return self.call("Bash", command=command).wait(seconds).result(output, **details)

    def fork(self, session):
        child = Transcript(self.cwd, session, self.at)
        for record in map(json.loads, self.path.read_bytes().splitlines()):
            origin = {"requestSessionId": self.id} if record["type"] == "assistant" else {}
            child.raw(json.dumps(record | {"sessionId": session} | origin) + "\n")
        return child


def write_status(pid, transcript, status="idle", waiting_for=None, since=None, **fields):
    at = int((since or clock.now()).timestamp() * 1000)
    file = {"pid": pid, "sessionId": transcript.id, "cwd": str(transcript.cwd), "entrypoint": "cli", "name": "api-06"}
    file |= {"nameSource": "derived", "status": status, "waitingFor": waiting_for, "statusUpdatedAt": at}
    if sys.platform == "linux":
        born = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[19]
        file |= {"procStart": born, "startedAt": at - 3_600_000}
    else:
        file |= {"startedAt": int(clock.now().timestamp() * 1000)}
    return write(places.claude_config_folder() / f"sessions/{pid}.json", json.dumps(file | fields))


class Agent:
    """A process that stands for a running session."""

    def __init__(self, transcript):
        self.transcript = transcript
        self.process = subprocess.Popen(["cat"], stdin=subprocess.PIPE)

    def is_(self, *status, **fields):
        self.file = write_status(self.process.pid, self.transcript, *status, **fields)
        return self

    def kill(self):
        with self.process:
            self.process.kill()


@pytest.fixture
def start_agent():
    """Import it into a test module to use it."""
    agents = []
    yield lambda transcript: agents.append(Agent(transcript)) or agents[-1]
    for agent in agents:
        agent.kill()


def listed(*options, **more):
    """`sessions --json`, by id and in order."""
    return {each["id"]: each for each in json.loads(itako("sessions", "--json", *options, **more).stdout)}


def stored_bytes():
    """All that we keep, wherever it is."""
    folders = (places.state_folder(), places.cache_folder(), places.logs_home())
    return b"".join(path.read_bytes() for folder in folders for path in folder.rglob("*") if path.is_file())
