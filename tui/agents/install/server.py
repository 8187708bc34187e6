"""Our MCP server, as it goes into an agent's settings."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress

from tui.agents.install.checks import RUN_INSTALL
from tui.base.findings import Finding
from tui.base.words import tr

SERVER_NAME = "itako"
CALL_SECONDS = 3900
"""A limit on one tool call in which the usual wait for a request, an hour, fits."""
VARIABLES = (
    "ITAKO_ROOT",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "XDG_CACHE_HOME",
    "XDG_DATA_HOME",
    "CLAUDE_LEDGER_DIR",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "COPILOT_HOME",
    "LC_MESSAGES",
    "TZ",
)
"""Without them the server would look for settings, records and histories in other places than the commands do."""


def server_command(call_seconds: int = CALL_SECONDS) -> list[str]:
    """For an agent that allows a tool call so long. Neither the project's folder nor PYTHONPATH may supply a module."""
    return [os.path.abspath(sys.executable), "-EP", "-m", "tui.mcp", str(call_seconds)]


def is_our_server(words: Sequence[object]) -> bool:
    """As some installation of ours wrote it. One that the user registered by hand is theirs."""
    return list(words[1:4]) == server_command()[1:4]


def server_findings(words: Sequence[str]) -> Iterator[Finding]:
    output = b""
    with suppress(OSError, ValueError, subprocess.TimeoutExpired):
        asked = b'{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}\n'
        output = subprocess.run(words, input=asked, capture_output=True, timeout=15).stdout
    if b'"save_log"' in output:
        yield Finding("ok", "MCP", tr("the server listed its tools", "サーバーはツールの一覧を返しました"))
    else:
        yield Finding("fault", "MCP", tr("the server does not start", "サーバーが起動しません"), str(RUN_INSTALL))
