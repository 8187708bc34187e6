"""The palette and the help, both made from the table of actions, and the lines that set up tmux."""

from tui.app.actions import ACTIONS, FIXED_KEYS, Action, Keys, available
from tui.app.screens.dialogs import Dialogs
from tui.app.widgets.documents import Document
from tui.app.widgets.text import ACCENT, FAINT, MUTED, STRONG, Paragraph, fit, line
from tui.base.words import tr

TMUX_LINES = """\
set -g status-right '#(itako-tui status --tmux)' ; set -g status-right-length 90
bind m display-popup -E -h 5 'itako-tui memo'
bind k display-popup -E -w 80% -h 80% 'itako-tui checkin'
bind j run-shell 'itako-tui jump'
"""


async def show_tmux_lines(dialogs: Dialogs) -> None:
    about = tr(
        "For ~/.tmux.conf: a status line, and after the prefix m for a memo, k to check in, j to the agent that waits.",
        "~/.tmux.conf 用の設定です。ステータス行のほか、プレフィックスに続けて m でメモ、k でチェックイン、"
        "j で応答待ちのエージェントへ移れます。",
    )
    if (
        await dialogs.ask(f"{about}\n\n{TMUX_LINES.strip()}", [tr("Copy them", "コピーする"), tr("Close", "閉じる")])
        == 0
    ):
        await dialogs.copy(TMUX_LINES)


async def pick_action(dialogs: Dialogs, tab: str) -> Action | None:
    actions, keys = [action for action in available(tab) if action.name != "palette"], dialogs.context.keys
    # With its English name, so that it can be found with the IME off.
    rows = [line((fit(keys.of(each.name), 8), ACCENT), f"{each.label}  ", (each.name, FAINT)) for each in actions]
    picked = await dialogs.ask(tr("What would you like to do?", "何をしますか？"), rows, numbered=False)
    return None if picked is None else actions[picked]


def help_page(keys: Keys) -> Document:
    def entry(key: str, label: object, name: str = "") -> Paragraph:
        return Paragraph(line(f"{label}  ", (name, FAINT)), lead=line((fit(key, 11), ACCENT if key[:1] else MUTED)))

    text = [entry(key, label) for key, label in FIXED_KEYS]
    for limited, title in ((False, tr("Everywhere", "どこでも")), (True, tr("In a pane or a tab", "ペインやタブで"))):
        text += [Paragraph(""), Paragraph(title, STRONG)]
        for action in (action for action in ACTIONS if bool(action.tabs) == limited):
            text.append(entry(keys.of(action.name) or tr("palette", "パレット"), action.label, action.name))
    rebind = tr(
        "To change a key, give its name: itako-tui config keys.skip f9",
        "キーの変更は名前で指定します: itako-tui config keys.skip f9",
    )
    return Document(tr("Help", "ヘルプ"), rebind, facts=text)
