"""What each action that works everywhere does. `do_NAME` answers to NAME in the table of actions."""

from functools import partial
from typing import TYPE_CHECKING

from textual.content import Content

from tui.app.actions import ACTIONS, BY_NAME, FIXED_KEYS, available
from tui.app.screens.dialogs import Picker, Reader
from tui.app.widgets.rows import Row
from tui.app.widgets.text import ACCENT, MUTED, STRONG, Paragraph, fit, line
from tui.base import clock
from tui.base.problem import Problem
from tui.base.settings import change_setting
from tui.base.words import tr
from tui.companion.checkin import commands

if TYPE_CHECKING:
    from tui.app.main import Itako


async def do_talk(app: "Itako") -> None:
    app.go_home()
    await app.session.apply(commands.Talk())


async def do_memo(app: "Itako") -> None:
    app.go_home()
    app.composer.open_memo()


async def do_skip(app: "Itako") -> None:
    if app.home.writing_memo and app.screen is app.home:
        app.composer.send()
    else:
        await app.session.apply(commands.Skip())


async def do_later(app: "Itako") -> None:
    await app.session.apply(commands.Later())


async def do_undo(app: "Itako") -> None:
    if (box := app.surface.box) and (box.text or app.home.writing_memo):
        box.undo()
        app.composer.typed()
    else:
        app.go_home()
        await app.session.apply(commands.Undo())


async def do_browse(app: "Itako", tab: str = "") -> None:
    from tui.app.screens.browse import Browse

    browsing = any(isinstance(screen, Browse) for screen in app.screen_stack)
    app.go_home()
    if tab or not browsing:
        app.push_screen(Browse(tab or "history"))


do_search = partial(do_browse, tab="search")


def _words(app: "Itako") -> tuple[str, str]:
    row: Row | None = app.surface.row
    if not (row and (text := row.said())):
        raise Problem(
            tr("Move to a row first: Tab goes through the panes.", "先に行を選んでください。Tab でペインを移れます。")
        )
    return text, str(row.project.main) if row.project else ""


async def do_row_action(app: "Itako") -> None:
    text, project = _words(app)
    app.go_home()
    await app.session.apply(commands.SetAction(text, project))


async def do_row_memo(app: "Itako") -> None:
    text, project = _words(app)
    await app.session.apply(commands.Memo(text, project))


async def do_away(app: "Itako") -> None:
    from tui.companion.checkin.timekeeping import go_away, split_dates

    question = tr(
        "Until when? For example: fri, tomorrow 15:00, or 8/13 ~ 8/16",
        "いつまで不在ですか？ 例: 金曜、明日 15時、8/13 〜 8/16",
    )
    if said := await app.host.write(question, lambda text: go_away(app.root, split_dates(text), clock.now())):
        app.say(said)


async def do_come_back(app: "Itako") -> None:
    from tui.companion.checkin.timekeeping import come_back

    app.say(await app.host.work(lambda: come_back(app.root, clock.now())))


async def do_theme(app: "Itako") -> None:
    names = sorted(app.available_themes, key=lambda name: (not name.startswith("itako"), name))
    if (picked := await app.host.ask(str(BY_NAME["theme"].label), names, names.index(app.theme))) is not None:
        app.take_settings(await app.host.work(lambda: change_setting("theme", names[picked])))


async def do_palette(app: "Itako") -> None:
    actions = [action for action in available(app.surface.tab) if action.name != "palette"]
    # With its English name, so that it can be found with the IME off.
    rows = [line((fit(app.keys.of(each.name), 8), ACCENT), f"{each.label}  ", (each.name, MUTED)) for each in actions]
    picked = await app.host.open(Picker(tr("What would you like to do?", "何をしますか？"), rows, numbered=False))
    if picked is not None:
        await app.perform(actions[picked])


async def do_help(app: "Itako") -> None:
    def entry(key: str, label: object, name: str = "") -> Paragraph:
        return Paragraph(line(f"{label}  ", (name, MUTED)), lead=line((fit(key, 11), ACCENT)))

    text = [entry(key, label) for key, label in FIXED_KEYS]
    for in_tabs, title in ((False, tr("Everywhere", "どこでも")), (True, tr("In the browse screen", "記録の画面で"))):
        text += [Paragraph(Content()), Paragraph(title, STRONG)]
        for action in (action for action in ACTIONS if bool(action.tabs) == in_tabs):
            text.append(entry(app.keys.of(action.name) or tr("palette", "パレット"), action.label, action.name))
    rebind = tr(
        "To change a key, give its name: itako-tui config keys.skip f9",
        "キーの変更は名前で指定します: itako-tui config keys.skip f9",
    )
    await app.host.open(Reader(tr("Help", "ヘルプ"), [*text, Paragraph(Content()), Paragraph(rebind, MUTED)]))


async def do_quit(app: "Itako") -> None:
    await app.leave()
