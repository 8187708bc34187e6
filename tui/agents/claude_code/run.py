"""Running the `claude` command with no hooks, no saved history and only the tools that are named."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import lru_cache
from pathlib import Path

from tui.agents.guarded import GuardedRun
from tui.base.files import Signature, signature
from tui.base.json_text import to_json
from tui.base.problem import Problem, naming
from tui.base.words import tr

# Older versions ignore `client_composed`, and would send any file that a text names as `@path`.
OLDEST = "2.1.248"
READ_ONLY_TOOLS = ("Read", "Glob", "Grep")

_OPTIONS = (
    *("--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"),
    *("--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"),
    # A repository's own settings could otherwise choose the endpoint, or a command that supplies the key.
    *("--setting-sources", "user", "--permission-mode", "dontAsk"),
)
# The second would have it wait out an overloaded API for ever, whatever the limit on retries.
_VARIABLES = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_RETRY_WATCHDOG": "0"}
# The user's settings are read for their login and provider. These two would add orders to our prompt.
_SETTINGS = {"language": "", "outputStyle": "default"}
# These would tie the run to a Claude Code session that started us.
_NOT_INHERITED = ("CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT")


def find_claude() -> str | None:
    """On PATH, or where its installers put it: a tmux server often has a shorter PATH than the user's shell."""
    usual = os.pathsep.join(os.path.expanduser(folder) for folder in ("~/.local/bin", "~/.claude/local"))
    found = shutil.which("claude") or shutil.which("claude", path=usual)
    return os.path.abspath(found) if found else None


def installed_version() -> str | None:
    """None without the command. One that does not tell its version is a Problem."""
    path = find_claude()
    return path and _version(path, signature(path))


def checked_claude() -> tuple[str, str]:
    """The command's path and version. One that is missing or too old is a Problem."""
    path = find_claude()
    if not path:
        raise Problem(
            tr(
                "claude: command not found; install Claude Code, or put it on PATH",
                "claude: コマンドが見つかりません。Claude Code をインストールするか、PATH を通してください",
            )
        )
    version = _version(path, signature(path))
    if [*map(int, version.split("."))] < [*map(int, OLDEST.split("."))]:
        raise Problem(
            tr(
                f"claude: version {version} is older than {OLDEST}; run `claude update`",
                f"claude: バージョン {version} は {OLDEST} より古いため使えません。`claude update` で更新してください",
            )
        )
    return path, version


@lru_cache(maxsize=1)
def _version(path: str, _changes_with_the_file: Signature) -> str:
    with naming(path), suppress(subprocess.TimeoutExpired):
        done = subprocess.run([path, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=15)
        if match := re.search(rb"(?m)^\d{1,9}\.\d{1,9}\.\d{1,9}", done.stdout):
            return match[0].decode()
    raise Problem(
        tr(
            "claude: it does not tell its version; check that `claude --version` works",
            "claude: バージョンを確認できません。`claude --version` が動くか確かめてください",
        )
    )


def user_turn(text: str) -> bytes:
    """One line of input, in which `@path` and `/command` are only text."""
    message = {"role": "user", "content": text}
    return to_json({"type": "user", "client_composed": True, "message": message}) + b"\n"


class ClaudeRun(GuardedRun):
    """A started `claude`. `send` it a turn, and read `process.stdout` with the `stream` module.

    `settings` and `environment` win over the user's own settings, though not over an administrator's.
    """

    def __init__(
        self,
        *options: str,
        system: str = "",
        tools: Sequence[str] = (),
        cwd: Path | None = None,
        environment: Mapping[str, str] = {},
        settings: Mapping[str, object] = {},
    ) -> None:
        path, _ = checked_claude()
        variables = {**_VARIABLES, **environment}
        super().__init__("claude")
        with ExitStack() as undo:
            undo.callback(self.close)
            if system:
                options += ("--system-prompt-file", str(self.write("system.md", system)))
            # The variables go here too, because the `env` of the user's settings overrides the process's own.
            file = self.write("settings.json", to_json({**_SETTINGS, **settings, "env": variables}))
            words = [path, *_OPTIONS, "--settings", str(file), *options, "--tools", ",".join(tools)]
            self.start(words, variables, cwd=cwd, without=_NOT_INHERITED)
            undo.pop_all()

    def send(self, text: str) -> None:
        assert self.process.stdin
        with suppress(BrokenPipeError):  # Its output then ends too, and its complaint says why.
            self.process.stdin.write(user_turn(text))
            self.process.stdin.flush()
