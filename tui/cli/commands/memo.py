import sys
from datetime import date

import click
from msgspec.structs import replace

from tui.base import clock, places
from tui.base.problem import Problem, tilde
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import read_input, say
from tui.cli.text_command import TextCommand
from tui.companion.checkin.drafts import drafts_of
from tui.companion.checkin.memos import add_memo
from tui.companion.root import make_root
from tui.records.chart.entries import TEXT_LIMIT, tidy


@click.command("memo", cls=TextCommand)
@click.argument("text", nargs=-1)
@click.option("--on", metavar="DAY", help="Raise it on that day: thu, tomorrow, 2026-08-13.")
@pass_invocation
def command(invocation: Invocation, text: tuple[str, ...], on: str | None) -> None:
    """Add a memo for the next check-in. With no TEXT, read standard input or ask."""
    root, day = invocation.root, None if on is None else _coming_day(on)
    body = tidy(" ".join(text) if text else _asked() if sys.stdin.isatty() else read_input(TEXT_LIMIT))
    try:
        make_root(root)
        add_memo(root, body, clock.now(), day=day)
    except Problem as problem:
        # A tmux popup closes on the error, and what was typed there is in no shell history.
        drafts = drafts_of(root)
        if body and not text:
            drafts.update(lambda old: replace(old, memo=f"{old.memo}\n{body}".strip("\n")))
            if not drafts.problem:
                kept = tr("the text is kept as the app's memo draft", "本文はアプリのメモの下書きに残しました")
                raise Problem(f"{problem} ({kept})") from problem
        raise
    chart = tilde(root / places.CHART)
    say(tr(f"Memo added to {chart}", f"{chart} にメモを追加しました"))


def _coming_day(typed: str) -> date:
    today = clock.now().date()
    if (day := clock.parse_day(typed, today, ahead=True)) < today:
        raise Problem(
            tr(f"{day} is over; give today or a later day", f"{day} は過ぎています。今日以降の日を指定してください")
        )
    return day


def _asked() -> str:
    import readline  # noqa: F401  Without it, Backspace leaves half of a Japanese character behind.

    return input(tr("memo> ", "メモ> "))
