"""The MCP server as a client meets it: a real process, spoken to line by line."""

import json
import subprocess
from itertools import count

from tui.agents.install.server import server_command

STATELESS = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}


def request(method, identifier=1, /, **params):
    return {"jsonrpc": "2.0", "id": identifier, "method": method, "params": params}


class Connection:
    def __init__(self, folder=None, command=None):
        pipe, self._ids = subprocess.PIPE, count(1000)
        self.process = subprocess.Popen(command or server_command(), cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.stdin.close()
            errors = self.process.stderr.read().decode()
        assert not errors, errors

    def send(self, message):
        self.process.stdin.write((message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, message):
        self.send(message)
        return self.receive()

    def start(self, tool, **arguments):
        """Returns the request's id."""
        self.send(request("tools/call", identifier := next(self._ids), name=tool, arguments=arguments))
        return identifier

    def result(self):
        """Whether it is an error, and its text."""
        result = self.receive()["result"]
        return result["isError"], result["content"][0]["text"]

    def call(self, tool, **arguments):
        self.start(tool, **arguments)
        failed, text = self.result()
        assert not failed, text
        return text

    def refusal(self, tool, **arguments):
        self.start(tool, **arguments)
        failed, text = self.result()
        assert failed, text
        return text

    def new_request(self, task="Review the cache", **arguments):
        return self.call("cowork_new", task=task, **arguments).split()[1]
