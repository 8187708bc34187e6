"""The actions that choose who speaks, and what they may know."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from tui.app.widgets.text import MUTED, line
from tui.base import clock
from tui.base.problem import tilde
from tui.base.settings import BackendName, Model, Settings, change_setting
from tui.base.words import Phrase, short_day, tr
from tui.companion.model import usage
from tui.companion.model.sharing import toggle_sharing
from tui.records.persona import persona_files
from tui.records.scope import shared_folders
from tui.voices.backends import available_backends, open_backend

if TYPE_CHECKING:
    from tui.app.main import Itako

_VOICES: dict[BackendName, Phrase] = {
    "builtin": Phrase("Built-in: nothing leaves this machine", "内蔵（何も外部に送りません）"),
    "claude-code": Phrase("Claude Code, with its login", "Claude Code（ログイン済みのもの）"),
    "anthropic": Phrase("The Anthropic API", "Anthropic API"),
    "openai": Phrase("OpenAI, or a compatible server", "OpenAI または互換サーバー"),
}


async def do_voice(app: "Itako") -> None:
    names, present = list(_VOICES), app.settings.model
    usable = ["builtin", *await app.host.work(lambda: available_backends(present))]
    rows = [
        line(str(_VOICES[name]), ("" if name in usable else tr("  not set up", "  未設定"), MUTED)) for name in names
    ]
    picked = await app.host.ask(
        tr("Who finds the words?", "話し手を選んでください。"), rows, names.index(present.backend)
    )
    if picked is None or names[picked] == present.backend:
        return
    model = replace(present, backend=names[picked])
    if present.backend != "builtin" and model.backend != "builtin":  # A model's name and address are one back end's.
        model = replace(model, name="", base_url="")
    if model.backend == "builtin" or await _agreed(app, model):
        app.take_settings(await app.host.work(lambda: _store(present, model)))


def _store(present: Model, model: Model) -> Settings:
    for key in ("name", "base_url"):
        if getattr(model, key) != getattr(present, key):
            change_setting(f"model.{key}", getattr(model, key))
    return change_setting("model.backend", model.backend)


async def _agreed(app: "Itako", model: Model) -> bool:
    to = open_backend(model, "").destination
    projects = ", ".join(model.projects) or tr("none", "なし")
    question = tr(
        f"When you answer, and only then, this goes to {to}: the talk, the persona, CLAUDE.md, and your memos, "
        f"background, notes and recent history. Shared projects: {projects}.",
        f"あなたが答えたときにだけ、会話・ペルソナ・CLAUDE.md・メモ・基本情報・注意・最近の履歴を {to} に送ります。"
        f"見せるプロジェクト: {projects}",
    )
    choices = tr("Use it", "使う"), tr("Show the exact prompt", "送る内容をそのまま見る"), tr("Not now", "やめておく")
    while (picked := await app.host.ask(question, choices)) == 1:
        await do_prompt(app)
    return picked == 0


async def do_prompt(app: "Itako") -> None:
    await app.session.started.wait()
    title = tr("The next request, before your answer", "次に送る内容（あなたの答えが加わります）")
    await app.host.read(title, lambda: app.session.service.prompt(clock.now()))


async def do_persona(app: "Itako") -> None:
    files = await app.host.work(lambda: persona_files(app.root))
    names = list(files)
    if (picked := await app.host.ask(tr("Who comes to ask?", "ペルソナを選んでください。"), names)) is not None:
        app.take_settings(await app.host.work(lambda: change_setting("persona", names[picked])))


async def do_share(app: "Itako") -> None:
    question = tr(
        "A model sees file names, commits, plans, logs and results only of shared projects. Enter switches one.",
        "ファイル名・コミット・計画・ログ・結果をモデルに見せるのは、共有したプロジェクトだけです。"
        "Enter で切り替えます。",
    )
    picked: int | None = 0
    covered = dict.fromkeys(project.main for project in (app.agents.projects if app.agents else ()))
    while picked is not None:
        shared = await app.host.work(lambda: shared_folders(app.settings))
        folders = list(covered := covered | dict.fromkeys(shared))
        states = {True: tr("[shared]  ", "[共有]   "), False: tr("[private] ", "[非共有] ")}
        rows = [line(states[folder in shared], tilde(folder)) for folder in folders]
        if (picked := await app.host.ask(question, rows, picked)) is not None:
            folder = folders[picked]
            app.take_settings(await app.host.work(lambda: toggle_sharing(app.settings, folder)))  # noqa: B023


async def do_usage(app: "Itako") -> None:
    def text() -> str:
        lines = []
        for day, check_ins in usage.by_day().items():
            lines.append(f"# {short_day(day)}  {usage.in_words(usage.total(list(check_ins.values())))}")
            lines += [f"  {at.astimezone():%H:%M}  {usage.in_words(used)}" for at, used in check_ins.items()]
        return "\n".join(lines) or tr("No request has been sent.", "リクエストはまだ送っていません。")

    await app.host.read(tr("Requests and tokens", "リクエスト数とトークン数"), text)
