"""`itako-tui checkin`: the check-in as plain lines."""

import asyncio
import sys
from collections.abc import Iterator
from contextlib import suppress

import click

from tui.base import clock
from tui.base.files import decode, too_big
from tui.base.problem import Problem
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say, warn
from tui.companion.checkin import commands
from tui.companion.checkin.service import CheckInService
from tui.companion.checkin.view import Conversation, StepResult
from tui.companion.root import make_root
from tui.records.chart.entries import TEXT_LIMIT

_STEERING: dict[str, commands.Command] = {
    "/back": commands.Back(),
    "/skip": commands.Skip(),
    "/later": commands.Later(),
}


@click.command("checkin")
@pass_invocation
def command(invocation: Invocation) -> None:
    """Hold the check-in as plain lines, one answer a line. /back, /skip and /later do what they say.

    At the end of input it stops, and keeps the answers.
    """
    make_root(invocation.root)
    service = CheckInService(invocation.root, invocation.settings)
    was_open = service.look(clock.now()).is_asking
    with asyncio.Runner() as runner:
        try:
            _converse(service, runner)
        finally:
            runner.run(service.rest())
            if not was_open:
                service.apply(commands.Leave(), clock.now())
            if unstored := service.unstored():
                say("\n".join([tr("These answers could not be stored:", "次の回答は保存できませんでした:"), *unstored]))


def _converse(service: CheckInService, runner: asyncio.Runner) -> None:
    result, said = service.apply(commands.Talk(), clock.now()), set[object]()
    for problem in result.view.problems:
        warn(problem)
    while True:
        view = service.catch_up(clock.now()).view if result.work_is_due else result.view
        if not (conversation := view.conversation):
            return
        say("\n".join(_lines(conversation, said)))
        runner.run(service.prepare())
        if (typed := _read(result.returned)) is None:
            return
        try:
            result = _answered(service, runner, _STEERING.get(typed.strip()) or commands.Answer(typed, conversation.id))
        except Problem as problem:
            warn(str(problem))
            result = StepResult(service.look(clock.now()))


def _answered(service: CheckInService, runner: asyncio.Runner, answer: commands.Command) -> StepResult:
    result = service.apply(answer, clock.now())
    if result.notice:
        say(result.notice)
    return runner.run(service.hear(lambda _: None)) if result.model_is_next else result


def _lines(conversation: Conversation, said: set[object]) -> Iterator[str]:
    """What was said before is not said again, but for the question."""
    opening = [
        conversation.greeting,
        *conversation.notes,
        *(tr("Memo: ", "メモ: ") + m.body for m in conversation.memos),
    ]
    earlier = [] if said else [f"> {exchange.said}" for exchange in conversation.earlier]
    yield from [""] if said else []
    yield from (line for line in (*opening, *earlier, *conversation.recalled) if line and line not in said)
    said.update(opening, conversation.recalled)
    yield conversation.question
    yield from (f"  {label}: " + text.replace("\n", "\n    ") for label, text in conversation.details)
    for number, option in enumerate(conversation.options, 1):
        yield f"{number} {option.label}" + (tr(f" ({option.reason})", f"（{option.reason}）") if option.reason else "")


def _read(ready: str) -> str | None:
    """None at the end of input. On a terminal, `ready` is in the line already."""
    if not sys.stdin.isatty():
        if len(line := sys.stdin.buffer.readline(TEXT_LIMIT + 3)) > TEXT_LIMIT + 2:
            raise too_big("stdin", TEXT_LIMIT)
        return decode(line, "stdin").text.rstrip("\r\n") if line else None
    import readline

    readline.set_startup_hook(lambda: readline.insert_text(ready))
    with suppress(EOFError, KeyboardInterrupt):
        return input("> ")
    say("")
    return None
