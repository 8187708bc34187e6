"""`itako-tui logs`."""

from itertools import islice

import click

from tui.base import clock
from tui.base.files import FILE_LIMIT, read_text
from tui.base.problem import Problem, tilde
from tui.base.project import current_project
from tui.base.words import tr
from tui.cli.groups import DefaultGroup
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import read_input, say, table, warn
from tui.insight.log_owners import ProjectLogs
from tui.records.logs import logs_folder, save_log
from tui.records.scope import Scope


@click.group(cls=DefaultGroup, subcommand_metavar="[N | PREFIX | COMMAND]")
def command() -> None:
    """List, read and save this project's agent logs."""


@command.command("list")
@click.argument("words", nargs=-1, metavar="[N] [PREFIX]")
@pass_invocation
def list_(call: Invocation, words: tuple[str, ...]) -> None:
    """The N newest logs (10), or those named PREFIX after their stamp. This is the default."""
    # `0314` and `20260314` are the starts of stamps.
    numbers = [word for word in words if word.isdecimal() and len(word) < 8 and (word == "0" or word[0] != "0")]
    prefixes = [word for word in words if word not in numbers]
    if len(numbers) > 1 or len(prefixes) > 1:
        raise click.UsageError(tr("give at most one number and one prefix", "件数と接頭辞は1つずつまでです"))
    own = _own_logs(call)
    logs = list(islice(own.newest("".join(prefixes)), int(numbers[0]) if numbers else 10))
    table((tr("log", "ログ"), tr("title", "題")), ((log.name, title) for log, title in logs))
    if not logs:
        place = tilde(own.folder)
        warn(tr(f"no such logs of this project in {place}", f"{place} に、このプロジェクトの該当するログはありません"))


@command.command()
@click.argument("name")
@pass_invocation
def read(call: Invocation, name: str) -> None:
    """Print a log. NAME is its name, its path, or a prefix."""
    say(read_text(_own_logs(call).find(name)).removesuffix("\n"))


def _own_logs(call: Invocation) -> ProjectLogs:
    """It may be an agent that asks."""
    return ProjectLogs(Scope(call.settings, "agent", current_project()))


@command.command("dir")
def dir_() -> None:
    """Print this project's log folder."""
    say(str(logs_folder(current_project())))


@command.command(context_settings={"ignore_unknown_options": True})
@click.argument("pattern")
@click.argument("text", required=False)
def save(pattern: str, text: str | None) -> None:
    """Save TEXT, or standard input, and print the path.

    PATTERN may hold {logdir}, {timestamp}, {date}, {time} and {datetime}.
    """
    text = read_input(FILE_LIMIT) if text is None else text
    if not text.strip():
        raise Problem(tr("nothing to save; give TEXT or pipe it in", "内容が空です。TEXT か標準入力で渡してください"))
    say(str(save_log(pattern, text, current_project(), clock.now())))
