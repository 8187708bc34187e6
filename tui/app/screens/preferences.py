"""The dialogs that change a setting: who speaks, what they may know, and the theme."""

from collections.abc import Callable, Iterable
from functools import partial

from msgspec.structs import replace

from tui.app.actions import BY_NAME
from tui.app.screens.dialogs import Dialogs
from tui.app.widgets.documents import Document
from tui.app.widgets.text import MUTED, line
from tui.base import clock
from tui.base.problem import tilde
from tui.base.settings import Model, Settings, change_setting
from tui.base.threads import off_loop
from tui.base.words import short_day, tr
from tui.companion.model import usage
from tui.companion.model.sharing import toggle_sharing
from tui.index.ledger import covered_projects
from tui.records.persona import persona_files
from tui.records.scope import shared_folders
from tui.voices.backends import BACKENDS, open_backend


async def choose_voice(dialogs: Dialogs, prompt: Callable[[], str]) -> None:
    names, present = list(BACKENDS), dialogs.context.settings.model
    usable = await off_loop(lambda: [name for name in names if BACKENDS[name].is_set_up(present)])
    rows = [
        line(str(BACKENDS[name].label), ("" if name in usable else tr("  not set up", "  未設定"), MUTED))
        for name in names
    ]
    picked = await dialogs.ask(
        tr("Who finds the words?", "話し手を選んでください。"), rows, names.index(present.backend)
    )
    if picked is None or names[picked] == present.backend:
        return
    model = replace(present, backend=names[picked])
    if present.backend != "builtin" and model.backend != "builtin":  # A model's name and address are one back end's.
        model = replace(model, name="", base_url="")
    if model.backend == "builtin" or await _agreed(dialogs, model, prompt):
        await _change(dialogs, lambda: _store(present, model))


async def _change(dialogs: Dialogs, store: Callable[[], Settings]) -> None:
    dialogs.context.take_settings(await off_loop(store))


def _store(present: Model, model: Model) -> Settings:
    for key in ("name", "base_url"):
        if getattr(model, key) != getattr(present, key):
            change_setting(f"model.{key}", getattr(model, key))
    return change_setting("model.backend", model.backend)


async def _agreed(dialogs: Dialogs, model: Model, prompt: Callable[[], str]) -> bool:
    to = await off_loop(lambda: open_backend(model, "").destination)
    projects = ", ".join(model.projects) or tr("none", "なし")
    question = tr(
        f"When you answer, and only then, this goes to {to}: the talk, the persona, CLAUDE.md, and your memos, "
        f"background, notes and recent history. Shared projects: {projects}.",
        f"あなたが答えたときにだけ、会話・ペルソナ・CLAUDE.md・メモ・基本情報・注意・最近の履歴を {to} に送ります。"
        f"見せるプロジェクト: {projects}",
    )
    choices = tr("Use it", "使う"), tr("Show the exact prompt", "送る内容をそのまま見る"), tr("Not now", "やめておく")
    while (picked := await dialogs.ask(question, choices)) == 1:
        await show_prompt(dialogs, prompt)
    return picked == 0


async def show_prompt(dialogs: Dialogs, prompt: Callable[[], str]) -> None:
    title = tr("The next request, before your answer", "次に送る内容（あなたの答えが加わります）")
    await dialogs.read(lambda: Document(title, prompt()))


async def choose_persona(dialogs: Dialogs) -> None:
    names, present = list(await off_loop(lambda: persona_files(dialogs.context.root))), dialogs.context.settings.persona
    cursor = names.index(present) if present in names else 0
    if (picked := await dialogs.ask(tr("Who comes to ask?", "ペルソナを選んでください。"), names, cursor)) is not None:
        await _change(dialogs, lambda: change_setting("persona", names[picked]))


async def choose_theme(dialogs: Dialogs, themes: Iterable[str], present: str) -> None:
    names = sorted(themes, key=lambda name: (not name.startswith("itako"), name))
    if (picked := await dialogs.ask(str(BY_NAME["theme"].label), names, names.index(present))) is not None:
        await _change(dialogs, lambda: change_setting("theme", names[picked]))


async def choose_shared(dialogs: Dialogs) -> None:
    question = tr(
        "A model sees file names, commits, plans, logs and results only of shared projects. Enter switches one.",
        "ファイル名・コミット・計画・ログ・結果をモデルに見せるのは、共有したプロジェクトだけです。"
        "Enter で切り替えます。",
    )
    context, states = dialogs.context, {True: tr("[shared]  ", "[共有]   "), False: tr("[private] ", "[非共有] ")}
    picked: int | None = 0
    projects = await off_loop(lambda: covered_projects(context.root, clock.now(), context.scope))
    covered = dict.fromkeys(project.main for project in projects)
    while picked is not None:
        shared = await off_loop(lambda: shared_folders(context.settings))
        folders = list(covered := covered | dict.fromkeys(shared))
        rows = [line(states[folder in shared], tilde(folder)) for folder in folders]
        if (picked := await dialogs.ask(question, rows, picked)) is not None:
            await _change(dialogs, partial(toggle_sharing, context.settings, folders[picked]))


async def show_usage(dialogs: Dialogs) -> None:
    def document() -> Document:
        lines = []
        for day, check_ins in usage.by_day().items():
            lines.append(f"# {short_day(day)}  {usage.in_words(usage.total(list(check_ins.values())))}")
            lines += [f"  {at.astimezone():%H:%M}  {usage.in_words(used)}" for at, used in check_ins.items()]
        text = "\n".join(lines) or tr("No request has been sent.", "リクエストはまだ送っていません。")
        return Document(tr("Requests and tokens", "リクエスト数とトークン数"), text)

    await dialogs.read(document)
