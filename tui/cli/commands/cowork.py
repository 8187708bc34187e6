"""`itako-tui cowork`: hand work to a second agent through a file, and hear back at once."""

import math
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

import click

from tui.agents.adapters import ADAPTERS
from tui.base import clock
from tui.base.masking import MASK, masked
from tui.base.plain import one_line, shorten
from tui.base.problem import Problem
from tui.base.project import current_project
from tui.base.words import span, tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import read_input, say, say_json, table, warn
from tui.companion.cowork import requests as cowork
from tui.companion.cowork.wait import SETTLING, wait_for
from tui.records.cowork import writing
from tui.records.cowork.brief import paste_line
from tui.records.cowork.request import Request, read_requests
from tui.records.cowork.result import read_result, result_path
from tui.records.cowork.shown import every_request, shown_requests
from tui.records.cowork.windows import closed_to_the_desktop
from tui.records.scope import Scope

USUAL_MINUTES = "60"
MOST_MINUTES = 366 * 24 * 60
FIRST_LINES = 20
EXIT_STATUS = {"COMPLETED": 0, "CANCELLED": 3, "TIMEOUT": 124}

_which = click.argument("name", required=False, metavar="[ID | PATH]")
_timeout = click.option("--timeout", metavar="MIN", default=USUAL_MINUTES, help="Give up after this long (60).")


@click.group()
def command() -> None:
    """Hand work to a second agent, and hear back."""


@command.command()
@click.argument("text", nargs=-1)
@click.option("--file", "files", multiple=True, type=Path, metavar="FILE", help="A file for the worker to read.")
@click.option("--review", is_flag=True, help="Ask for a review from four viewpoints.")
@click.option("--wait", "minutes", is_flag=False, flag_value=USUAL_MINUTES, metavar="[MIN]", help="Then wait (60).")
@pass_invocation
def new(call: Invocation, text: tuple[str, ...], files: tuple[Path, ...], review: bool, minutes: str | None) -> None:
    """Write a request; print its path and the line to paste. With no TEXT, read standard input."""
    if minutes and not text and any(map(str.isalpha, minutes)) and not minutes[0].isdigit():
        text, minutes = (minutes,), USUAL_MINUTES  # `new --wait "Review this"`
    limit = None if minutes is None else _length(minutes)
    if not text and sys.stdin.isatty():
        raise click.UsageError(tr("say what the worker is to do", "頼む内容を書いてください"))
    task = read_input(cowork.TASK_LIMIT) if text in ((), ("-",)) else " ".join(text)
    scope, now = call.scope, clock.now()
    deadline = None if limit is None else now + limit
    _unwind_on_signals()
    request = cowork.new_request(
        current_project().tree, task, now, files=files, review=review, deadline=deadline, scope=scope
    )
    say(f"{request.path}\n{paste_line(request)}")
    if masked(task) != task:
        warn(tr(f"a key or token was written as {MASK}", f"キーやトークンは {MASK} に置き換えました"))
    if closed := closed_to_the_desktop(request.tree):
        warn(closed)
    if deadline:
        _answer(request, deadline, scope)


@command.command("list")
@click.option("--all", "everything", is_flag=True, help="Also the dismissed ones.")
@click.option("--json", "as_json", is_flag=True, help="For scripts.")
@pass_invocation
def list_(call: Invocation, everything: bool, as_json: bool) -> None:
    """This project's open requests, and results that have not been dismissed."""
    tree, scope = current_project().tree, call.scope
    requests, problems = every_request(tree, scope) if everything else shown_requests([tree], scope)
    for problem in problems:
        warn(str(problem))
    now = clock.now()
    if as_json:
        say_json([_for_scripts(request, now) for request in requests])
    elif requests:
        status: Callable[[Request], str] = (lambda r: r.label) if sys.stdout.isatty() else (lambda r: r.status)
        table(
            ("ID", tr("Status", "状態"), tr("Age", "経過"), tr("Time left", "期限"), tr("Title", "件名")),
            ((r.id, status(r), span(now - r.created), r.time_left(now) or "-", r.title) for r in requests),
        )
    elif not problems:
        say(tr("no requests; write one with `cowork new`", "依頼はありません。`cowork new` で書けます"))


@command.command()
@_which
@pass_invocation
def show(call: Invocation, name: str | None) -> None:
    """Print a request, and its result if it has one."""
    request = cowork.find_request(current_project().tree, name)
    cowork.check_not_excluded(request, call.scope)
    say(f"{request.path}\n" + "".join(f"{key}: {one_line(value, 2000)}\n" for key, value in request.fields.items()))
    say(request.body.strip("\n"))
    if not request.is_open and result_path(request):
        _print_result(request, call.scope, None, "\n")


@command.command()
@_which
@_timeout
@pass_invocation
def wait(call: Invocation, name: str | None, timeout: str) -> None:
    """Wait for one request: COMPLETED (status 0), CANCELLED (3) or TIMEOUT (124)."""
    deadline, tree = clock.now() + _length(timeout), current_project().tree
    _unwind_on_signals()
    settled_by = time.monotonic() + SETTLING
    while read_requests(tree)[1] and time.monotonic() < settled_by:  # One of them may be in the middle of a save.
        with suppress(Problem):
            if name and cowork.find_request(tree, name):
                break
        time.sleep(0.1)
    _answer(cowork.find_request(tree, name), deadline, call.scope)


@command.command()
@_which
def start(name: str | None) -> None:
    """Mark a request as in progress."""
    _report(cowork.start(cowork.find_request(current_project().tree, name)))


@command.command()
@_which
@click.option("--output", type=Path, metavar="FILE", help="The result. Default: the file that the request asked for.")
@click.option("--by", default="", metavar="NAME", help="Who did the work.")
def done(name: str | None, output: Path | None, by: str) -> None:
    """Mark a request as completed."""
    _report(cowork.finish(cowork.find_request(current_project().tree, name), clock.now(), output, by))


@command.command()
@_which
@click.option("--reason", default="", metavar="TEXT", help="Told to whoever is waiting.")
def cancel(name: str | None, reason: str) -> None:
    """Mark a request as cancelled."""
    _report(cowork.cancel(cowork.find_request(current_project().tree, name), clock.now(), reason))


@command.command()
@_which
@pass_invocation
def dismiss(call: Invocation, name: str | None) -> None:
    """Put an ended request away in ops/archive/. With no id, all of them."""
    tree = current_project().tree
    ended = (
        [cowork.find_request(tree, name)]
        if name
        else [r for r in shown_requests([tree], call.scope)[0] if not r.is_open]
    )
    for request in ended:
        say(str(writing.dismiss(request)))
    if not ended:
        say(tr("no ended request to put away", "片付ける依頼はありません"))


@command.command()
@_which
@_timeout
@click.option("--agent", type=click.Choice(list(ADAPTERS)), help="Another worker than Claude Code.")
@pass_invocation
def run(call: Invocation, name: str | None, timeout: str, agent: str | None) -> None:
    """Have a fresh agent, which can only read, work on a request. Answers as `wait` does."""
    from tui.companion.cowork.run import USUAL_AGENT, run_request

    limit, scope, adapter = _length(timeout), call.scope, ADAPTERS[agent or USUAL_AGENT]
    _unwind_on_signals()
    request = cowork.find_request(current_project().tree, name)
    if sys.stderr.isatty() and request.is_open:
        warn(tr(f"asking {adapter.label}: {request.title}", f"{adapter.label} に依頼します: {request.title}"))
    _answer(run_request(request, scope, clock.now, agent=adapter.name, limit=limit), clock.now(), scope)


def _length(minutes: str) -> timedelta:
    number = math.nan
    with suppress(ValueError):
        number = float(minutes)
    if not 0 <= number <= MOST_MINUTES:
        raise click.UsageError(
            tr(
                f'"{one_line(minutes, 40)}" is not a number of minutes from 0 to {MOST_MINUTES}',
                f"「{one_line(minutes, 40)}」は 0〜{MOST_MINUTES} の分数ではありません",
            )
        )
    return timedelta(minutes=number)


def _unwind_on_signals() -> None:
    """So that a closed pane or a stopped background job still takes back what the file says about us."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda number, _: sys.exit(128 + number))


def _answer(request: Request, deadline: datetime, scope: Scope) -> None:
    ending = wait_for(request, deadline, clock.now, lambda news: warn(f"{request.id}: {news}"))
    line = f"{ending.word} {one_line(request.id)} {ending.request.title}"
    say(f"{line} ({one_line(ending.cause, 2000)})" if ending.cause else line)
    if ending.word == "COMPLETED":
        _print_result(ending.request, scope, FIRST_LINES)
    sys.exit(EXIT_STATUS[ending.word])


def _print_result(request: Request, scope: Scope, most: int | None, gap: str = "") -> None:
    result = read_result(request, scope)
    text = result.text.rstrip("\n")
    if most:
        lines = text.split("\n", most)
        text = "\n".join([shorten(line, 2000) for line in lines[:most]] + ["…"] * (len(lines) > most))
    say(gap + "\n".join(filter(None, (tr("result: ", "結果: ") + result.note, text))))


def _report(request: Request) -> None:
    say(f"{one_line(request.id)}  {request.status}  {request.title}")


def _for_scripts(request: Request, now: datetime) -> dict[str, object]:
    return {
        "id": request.id,
        "path": request.path,
        "title": request.title,
        "status": request.status,
        "open": request.is_open,
        "overdue": request.overdue(now),
        "created_at": request.created,
        "ended_at": request.ended,
        "due_at": request.deadline,
        "review_output": request.fields.get("review_output") or None,
        "reason": request.reason or None,
    }
