"""An agent's command that we start for a job of our own."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from tui.base.masking import masked
from tui.base.plain import encodable
from tui.base.problem import Problem, naming
from tui.base.words import tr

# Leads the run's process group and waits on a pipe that only we hold, which closes however we die.
_GUARD = 'trap "" TERM HUP; read -r _; kill -TERM 0; command -p rm -rf -- "$1"; command -p sleep 1; kill -KILL 0'


class GuardedRun:
    """Neither the command, its children nor its private `folder` outlive us, even after `kill -9`."""

    process: "subprocess.Popen[bytes]"

    def __init__(self, name: str) -> None:
        self._name = name
        with naming(name), ExitStack() as undo:
            self.folder = Path(os.path.realpath(tempfile.mkdtemp(prefix="itako-")))
            undo.callback(shutil.rmtree, self.folder, ignore_errors=True)
            guard = subprocess.Popen(
                ["/bin/sh", "-c", _GUARD, "itako-guard", self.folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
            self._group = undo.enter_context(guard).pid
            undo.callback(self._signal, signal.SIGKILL)
            self.empty_folder = self.folder / "empty"
            self.empty_folder.mkdir()
            self._stderr = undo.enter_context(open(self.folder / "stderr", "a+b"))
            self._undo = undo.pop_all()

    def write(self, name: str, content: str | bytes) -> Path:
        """For what must not be on a command line, which other users can read."""
        path = self.folder / name
        with naming(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else encodable(content).encode())
        return path

    def start(
        self,
        command: Sequence[str | Path],
        variables: Mapping[str, str] = {},
        *,
        cwd: Path | None = None,
        without: Sequence[str] = (),
    ) -> None:
        """In `empty_folder`, unless told another. `without` names variables of ours that it must not inherit."""
        dropped = ("PWD", "OLDPWD", *without)  # The first two name the user's folders.
        with naming(self._name):
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._stderr,
                cwd=cwd or self.empty_folder,
                env={name: value for name, value in os.environ.items() if name not in dropped} | dict(variables),
                process_group=self._group,
            )
        self._undo.enter_context(self.process)
        self._undo.callback(self._stop)

    def output(self, text: str) -> bytes:
        """Gives it the text as its whole input, and blocks until its output ends. Closing the run ends the wait."""
        assert self.process.stdin and self.process.stdout
        with suppress(BrokenPipeError), self.process.stdin as given:  # If it has ended, its complaint says why.
            given.write(encodable(text).encode())
        return self.process.stdout.read()

    def complaint(self) -> str:
        """The start of what it wrote to standard error. Ask before `close`."""
        return os.pread(self._stderr.fileno(), 2000, 0).decode(errors="replace").strip()

    def no_answer(self, reason: str = "") -> Problem:
        cause = masked(reason or self.complaint()) or tr("it ended without an answer", "回答せずに終了しました")
        return Problem(f"{self._name}: {cause}")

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
