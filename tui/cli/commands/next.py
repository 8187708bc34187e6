import click

from tui.base import clock
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say, warn
from tui.cli.text_command import TextCommand


@click.command("next", cls=TextCommand)
@click.argument("text", nargs=-1)
@click.option("--fix", is_flag=True, help="Reword it in place, with no history entry.")
@pass_invocation
def command(invocation: Invocation, text: tuple[str, ...], fix: bool) -> None:
    """Print the next action, or set it to TEXT. An unfinished one goes to the history and the candidates."""
    words, old = " ".join(text).strip(), invocation.chart.next_action
    if not (text or fix):
        say(old.body) if old else warn(tr("no next action", "次のアクションはありません"))
        return
    if not words:
        raise click.UsageError(tr("give the words of the action", "アクションの内容を指定してください"))
    from tui.companion.checkin.commands import Reword, SaveNext

    if not (old and old.body == words):
        invocation.apply(Reword(words) if fix else SaveNext(words), clock.now())
    if old and old.body != words and not fix:
        say(tr("For later: ", "候補へ: ") + old.body)
    say(tr("Next: ", "次: ") + words)
