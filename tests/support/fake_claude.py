"""A small `claude` for the default tests. Like the real one, it turns each line of input into a Messages request.

tests/live/test_backends.py holds the real command to the same contract.
"""

import json
import os
import shlex
import sys
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit


def install_fake_claude(folder, version="2.1.358"):
    """Write the command into `folder`, which the caller puts on PATH along with `ModelServer.environment()`."""
    folder.mkdir(parents=True, exist_ok=True)
    command = folder / "claude"
    run = shlex.join([sys.executable, "-IS", __file__])
    tell_version = f'[ "$1" = --version ] && echo "{version} (Claude Code)" && exit'
    command.write_text(f'#!/bin/sh\n{tell_version}\nexec {run} "$@"\n')
    command.chmod(0o755)
    return command


def _option(name, default=None):
    words = [part for word in sys.argv for part in (word.split("=", 1) if word.startswith("--") else [word])]
    return words[words.index(name) + 1] if name in words else default


def _say(kind, **fields):
    print(json.dumps({"type": kind, **fields}), flush=True)


def _request(text):
    tools = [{"name": name, "input_schema": {}} for name in _option("--tools").split(",") if name]
    if schema := _option("--json-schema"):
        tools.append({"name": "StructuredOutput", "input_schema": json.loads(schema)})
    with open(_option("--system-prompt-file", os.devnull), encoding="utf-8") as file:
        system = f"{file.read()}\nWorking directory: {os.getcwd()}"
    messages = [{"role": "user", "content": text}]
    body = {"model": _option("--model", "default"), "system": system, "messages": messages, "tools": tools}
    connection = HTTPConnection(urlsplit(os.environ["ANTHROPIC_BASE_URL"]).netloc)
    headers = {"Authorization": f"Bearer {os.environ['ANTHROPIC_API_KEY']}"}
    connection.request(
        "POST", "/v1/messages", json.dumps({**body, "stream": True}, ensure_ascii=False).encode(), headers
    )
    return connection.getresponse()


def _turn(text):
    if "ANTHROPIC_API_KEY" not in os.environ:
        return {"is_error": True, "result": "Not logged in · Please run /login"}
    try:
        response = _request(text)
    except OSError:
        return {"is_error": True, "result": "API Error: Unable to connect to API"}
    if response.status != 200:
        message = f"API Error: {response.status} {json.load(response)['error']['message']}"
        return {"is_error": True, "api_error_status": response.status, "result": message}
    prose, call, ended = "", "", False
    try:
        for event in (json.loads(line[5:]) for line in response if line.startswith(b"data:")):
            if "--include-partial-messages" in sys.argv:
                _say("stream_event", event=event)
            prose += event.get("delta", {}).get("text", "")
            call += event.get("delta", {}).get("partial_json", "")
            ended = event["type"] == "message_stop"
    except ValueError:
        return {"is_error": True, "result": "API Error: Stream event unreadable"}
    except HTTPException:
        pass
    if not ended:
        return {"is_error": True, "result": "API Error: Connection to the API was lost"}
    try:
        return {"result": call, "structured_output": json.loads(call)} if call else {"result": prose}
    except (ValueError, RecursionError):
        return {"is_error": True, "subtype": "error_max_structured_output_retries"}


if __name__ == "__main__":
    _say("system", subtype="ui_invalidate")
    for line in sys.stdin.buffer:
        _say("system", subtype="status", status="requesting")
        _say("result", **{"subtype": "success", "is_error": False, **_turn(json.loads(line)["message"]["content"])})
