"""Running the `claude` command with no hooks, no saved history and only the tools that are named."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import lru_cache
from pathlib import Path
from typing import Self

from tui.base.files import Signature, signature
from tui.base.json_text import to_json
from tui.base.plain import encodable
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
# The first two name the user's folders; the rest would tie the run to a Claude Code session that started us.
_NOT_INHERITED = ("PWD", "OLDPWD", "CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SSE_PORT")
# Leads the run's process group and waits on a pipe that only we hold, which closes however we die.
_GUARD = 'trap "" TERM HUP; read -r _; kill -TERM 0; command -p rm -rf -- "$1"; command -p sleep 1; kill -KILL 0'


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


class ClaudeRun:
    """A started `claude`. `send` it a turn, and read `process.stdout` with the `stream` module.

    `settings` and `environment` win over the user's own settings, though not over an administrator's.
    Without `cwd` it runs in an empty private folder. Neither it nor its children outlive us, even after `kill -9`.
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
        inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
        variables = {**_VARIABLES, **environment}
        with naming("claude"), ExitStack() as undo:
            folder = Path(tempfile.mkdtemp(prefix="itako-"))
            undo.callback(shutil.rmtree, folder, ignore_errors=True)
            guard = subprocess.Popen(
                ["/bin/sh", "-c", _GUARD, "itako-guard", folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
            self._group = undo.enter_context(guard).pid
            undo.callback(self._signal, signal.SIGKILL)
            if system:  # In a file, because other users can read a command line.
                (folder / "system.md").write_text(encodable(system), "utf-8")
                options += ("--system-prompt-file", str(folder / "system.md"))
            # The variables go here too, because the `env` of the user's settings overrides the process's own.
            (folder / "settings.json").write_bytes(to_json({**_SETTINGS, **settings, "env": variables}))
            (folder / "empty").mkdir()
            self._stderr = undo.enter_context(open(folder / "stderr", "a+b"))
            self.process = subprocess.Popen(
                [path, *_OPTIONS, "--settings", folder / "settings.json", *options, "--tools", ",".join(tools)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._stderr,
                cwd=cwd or folder / "empty",
                env=inherited | variables,
                process_group=self._group,
            )
            undo.enter_context(self.process)
            undo.callback(self._stop)
            self._undo = undo.pop_all()

    def send(self, text: str) -> None:
        assert self.process.stdin
        with suppress(BrokenPipeError):  # Its output then ends too, and its complaint says why.
            self.process.stdin.write(user_turn(text))
            self.process.stdin.flush()

    def complaint(self) -> str:
        """The start of what it wrote to standard error. Ask before `close`."""
        return os.pread(self._stderr.fileno(), 2000, 0).decode(errors="replace").strip()

    def close(self) -> None:
        """End it and its children, and wait until they have gone."""
        with suppress(BrokenPipeError):
            self._undo.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _stop(self) -> None:
        self._signal(signal.SIGTERM)  # First, so that it can finish saving a refreshed login.
        try:
            self.process.wait(2)
        except subprocess.TimeoutExpired:
            self._signal(signal.SIGKILL)

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group whose members have all exited.
            os.killpg(self._group, number)
