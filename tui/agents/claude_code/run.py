"""Running the `claude` command with no hooks, no saved history and only the tools that are named."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from tui.agents.claude_code.program import PROGRAM
from tui.agents.guarded import GuardedRun
from tui.agents.program import is_older
from tui.base.json_text import to_json
from tui.base.problem import Problem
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
    return PROGRAM.find()


def checked_claude() -> tuple[str, str]:
    """The command's path and version. One that is missing or too old is a Problem."""
    path, version = PROGRAM.path(), PROGRAM.version() or "0"
    if is_older(version, OLDEST):
        raise Problem(
            tr(
                f"claude: version {version} is older than {OLDEST}; run `claude update`",
                f"claude: バージョン {version} は {OLDEST} より古いため使えません。`claude update` で更新してください",
            )
        )
    return path, version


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
