"""Reading what is new in the agents' histories, before a command answers from them."""

import sys
import time
from collections.abc import Callable
from typing import TypeVar

import click

from tui.agents.refresh import after_refresh, refresh
from tui.base import clock
from tui.base.files import MB
from tui.base.problem import Problem
from tui.base.settings import Settings
from tui.base.words import tr
from tui.cli.output import warn

T = TypeVar("T")
_WIDTH = 20


def with_histories(settings: Settings, read: Callable[[], T]) -> T:
    """`read` may be called twice. On a terminal, a first read that takes long shows a progress bar."""
    problems: list[Problem] = []
    result = after_refresh(read, lambda: problems.extend(_refresh(settings)))
    for line in list(dict.fromkeys(map(str, problems)))[:3]:
        warn(line)
    return result


def _refresh(settings: Settings) -> list[Problem]:
    next_draw, drawn = time.monotonic() + 0.3, False

    def progress(done: int, total: int) -> None:
        nonlocal next_draw, drawn
        if time.monotonic() >= next_draw and sys.stderr.isatty():
            next_draw, drawn = time.monotonic() + 0.1, True
            bar = ("#" * (_WIDTH * done // max(total, 1))).ljust(_WIDTH, "-")
            what = tr("Reading agents' histories", "エージェントの履歴を読み込み中")
            click.echo(f"\r{what} [{bar}] {done // MB}/{total // MB} MB", nl=False, err=True)

    problems = refresh(settings, clock.now(), progress=progress).problems
    if drawn:
        click.echo("\r\x1b[K", nl=False, err=True)
    return problems
