"""An agent's command: where it is, and whether its adapter fits its version."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack, suppress
from functools import lru_cache
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tui.base.files import Signature, signature
from tui.base.problem import Problem, naming
from tui.base.words import tr

_TIMEOUT = 30


def is_older(version: str | None, than: str) -> bool:
    """With no command to ask, it is taken to be new: it may be an editor's own copy, or be installed later."""
    return version is not None and [*map(int, version.split("."))] < [*map(int, than.split("."))]


class Unsupported(Problem):
    """An agent that the user has, but whose adapter does not fit it."""


class Program(NamedTuple):
    command: str
    label: str
    oldest: str = "0"
    too_new: str = ""
    """The first version whose formats we cannot count on."""
    usual: tuple[str, ...] = ()
    """Where its installers put it: a tmux server often has a shorter PATH than the user's shell."""
    home_variable: str = ""
    """Moves its folder, for one that leaves files there even when it only tells its version."""

    def find(self) -> str | None:
        usual = os.pathsep.join(map(os.path.expanduser, self.usual))
        found = shutil.which(self.command) or shutil.which(self.command, path=usual)
        return os.path.abspath(found) if found else None

    def path(self) -> str:
        if path := self.find():
            return path
        raise Problem(
            tr(
                f"{self.command}: command not found; install {self.label}, or put it on PATH",
                f"{self.command}: コマンドが見つかりません。{self.label} をインストールするか、PATH を通してください",
            )
        )

    def version(self) -> str | None:
        """None without the command. One that does not tell its version is a Problem."""
        path, name = self.find(), self.command
        if (version := path and _version(path, self.home_variable, signature(path))) != "":
            return version
        raise Unsupported(
            tr(
                f"{name}: it does not tell its version; check that `{name} --version` works",
                f"{name}: バージョンを確認できません。`{name} --version` が動くか確かめてください",
            )
        )

    def check(self) -> None:
        """A Problem if it is too old or too new. A missing command passes."""
        version, label = self.version(), self.label
        if is_older(version, self.oldest):
            raise Unsupported(
                tr(
                    f"{label} {version} is too old; update it to {self.oldest} or later",
                    f"{label} {version} は古すぎます。{self.oldest} 以降に更新してください",
                )
            )
        if version and self.too_new and not is_older(version, self.too_new):
            raise Unsupported(
                tr(
                    f"{label} {version} is too new: this itako-tui knows it below {self.too_new}; upgrade itako-tui",
                    f"{label} {version} には未対応です ({self.too_new} 未満に対応)。itako-tui を更新してください",
                )
            )


@lru_cache(maxsize=10)
def _version(path: str, home_variable: str, _changes_with_the_file: Signature) -> str:
    with naming(path), suppress(subprocess.TimeoutExpired), ExitStack() as stack:
        moved = {home_variable: stack.enter_context(TemporaryDirectory())} if home_variable else {}
        command, environment = [path, "--version"], os.environ | moved
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=environment, timeout=_TIMEOUT)
        if match := re.search(rb"(?m)^(?:[A-Za-z-]+ ){0,3}v?(\d{1,9}\.\d{1,9}\.\d{1,9})", done.stdout):
            return match[1].decode()
    return ""
