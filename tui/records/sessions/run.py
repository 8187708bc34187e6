"""What the hooks have seen of a session that is running, or has only just ended. One small file each."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec import Struct

from tui.base.files import locked, make_private_folder, write_atomic
from tui.base.json_text import to_exact_json
from tui.base.problem import Problem
from tui.base.state import StateFile
from tui.records.sessions.process import Process
from tui.records.sessions.session import State
from tui.records.sessions.store import Key, file_name, files_in, folder


class Run(Struct, frozen=True):
    agent: str = ""
    id: str = ""
    cwd: str = ""
    history: str = ""
    """Where the agent says that its history is."""
    started: float = 0
    watched: bool = False
    """Whether a hook saw that start."""
    earlier_commits: tuple[str, ...] = ()
    """Made in the second in which it started, but before it."""
    seen: float = 0
    """Its last hook."""
    process: Process | None = None
    own_process: bool = True
    pane: str = ""
    state: State = "unknown"
    since: float = 0
    question: str = ""
    asked: str = ""
    """What it waits for permission to do, with `children` as the processes that it had by then."""
    children: tuple[int, ...] = ()
    prompt: str = ""
    message: str = ""
    error: str = ""
    answered: float = 0
    """When a turn last ended, well or badly."""
    ended: bool = False
    logs: tuple[str, ...] = ()

    @property
    def key(self) -> Key:
        return self.agent, self.id


def runs_folder() -> Path:
    return folder("runs")


def run_file(key: Key) -> StateFile[Run]:
    return StateFile(runs_folder() / file_name(key), Run)


def all_runs() -> list[Run]:
    return [run for path in files_in(runs_folder()) if (run := StateFile(path, Run).read()).id]


def change_run(key: Key, change: Callable[[Run], Run]) -> Run:
    """The lock matters only between two hooks of one session, so one that another session has stuck is passed by."""
    file = run_file(key)
    make_private_folder(file.path.parent)
    with ExitStack() as held:
        with suppress(Problem):
            held.enter_context(locked(file.path.parent, timeout=0.1))
        run = change(file.read())
        write_atomic(file.path, to_exact_json(run), private=True, sync=False)
    return run
