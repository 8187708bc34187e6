import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the completion script for a shell."""
    if completion := get_completion_class(shell):
        click.echo(completion(context.find_root().command, {}, "itako-tui", "_ITAKO_TUI_COMPLETE").source())
