import click

from tui.base import clock
from tui.base.problem import Problem
from tui.base.words import tr
from tui.cli.invocation import Invocation, pass_invocation
from tui.cli.output import say
from tui.cli.text_command import TextCommand
from tui.companion.checkin.commands import SaveDone


@click.command("done", cls=TextCommand)
@click.argument("text", nargs=-1)
@pass_invocation
def command(invocation: Invocation, text: tuple[str, ...]) -> None:
    """Close the next action as done, with TEXT as the account."""
    if not (action := invocation.chart.next_action):
        raise Problem(
            tr(
                "there is no next action; set one with `itako-tui next TEXT`",
                "次のアクションがありません。`itako-tui next 内容` で決められます",
            )
        )
    invocation.apply(SaveDone(" ".join(text)), clock.now())
    say(tr("Done: ", "完了: ") + action.body)
