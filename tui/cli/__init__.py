"""The `itako-tui` command."""

import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

gc.disable()  # Start-up only allocates. Whatever runs for long turns the collector on again.

import click  # noqa: E402

from tui import __version__  # noqa: E402
from tui.cli import commands  # noqa: E402

if TYPE_CHECKING:
    from tui.base.words import Language

_ROOT_VARIABLE = "ITAKO_ROOT"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        files = os.listdir(commands.__path__[0])
        return sorted(name.removesuffix(".py") for name in files if name.endswith(".py") and name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        known = cmd_name in self.list_commands(ctx)
        return import_module(f"{commands.__name__}.{cmd_name}").command if known else None


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--root",
    envvar=_ROOT_VARIABLE,
    is_eager=True,  # `--help` speaks this chart's language.
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder that holds chart.md.",
)
@click.version_option(__version__, prog_name="itako-tui", message="%(prog)s %(version)s")
@click.pass_context
def itako(context: click.Context, root: Path | None) -> None:
    """A companion that checks in on your one next action. With no command, open the app."""
    from tui.cli.invocation import Invocation

    context.obj = Invocation(root)
    if context.invoked_subcommand is None:
        from tui.cli.launch import open_app

        open_app(context.obj)
    else:
        gc.enable()


def _language_before_a_command() -> "Language":
    from tui.base.words import language
    from tui.cli.invocation import Invocation

    context = click.get_current_context(silent=True)
    root = (context and context.params.get("root")) or os.environ.get(_ROOT_VARIABLE)
    Invocation(Path(root) if root else None)
    return language()


def main() -> None:
    from tui.base.problem import Problem, system_problem
    from tui.base.words import speak
    from tui.cli.japanese import teach_click
    from tui.cli.output import warn

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # The locale's encoding may lack a character.
    speak(_language_before_a_command)
    teach_click()
    try:
        itako(prog_name="itako-tui")
    except (Problem, OSError) as error:
        warn(str(error if isinstance(error, Problem) else system_problem(error)))
        with suppress(OSError):
            sys.stdout.close()  # Or output that could not be written is tried again at exit, with a second error.
        sys.exit(1)
