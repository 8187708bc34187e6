"""What a new user has not set up yet. Each offer is made once, between check-ins, in words that take no key."""

import os

from tui.agents.adapters import ADAPTERS
from tui.app.contract import Context, LivePart, OffersChanged
from tui.base.problem import Problem
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.companion.checkin.view import View
from tui.companion.notices.once import first_time


class LiveOffers(LivePart):
    def __init__(self, context: Context) -> None:
        self._context = context
        self._made = self._showing = False

    def view_changed(self, view: View) -> None:
        if not (view.conversation or self._made):
            self._made = True
            self._context.start(self._offer())
        elif view.conversation and view.conversation.earlier:
            self.settings_changed()

    def settings_changed(self) -> None:
        if self._showing:
            self._showing = False
            self._context.post(OffersChanged(()))

    async def _offer(self) -> None:
        offers = await off_loop(lambda: list(filter(None, (self._hooks(), self._tmux(), self._a_model()))))
        self._showing = bool(offers)
        self._context.post(OffersChanged(offers))

    def _hooks(self) -> str:
        try:
            used = [each for each in ADAPTERS.values() if os.path.isdir(each.history().folder())]
            names = tr(", ", "、").join(each.label for each in used if not each.setup().hook_commands())
        except Problem:  # `doctor` names a settings file that cannot be read.
            return ""
        if not (names and first_time("offer-install")):
            return ""
        return tr(
            f"`itako-tui install` gives {names} a briefing at each start, and files subagents' reports. It asks first.",
            f"`itako-tui install` を実行すると、{names} の開始時に引き継ぎが渡り、サブエージェントの報告も残ります"
            "（変更の前に確認します）。",
        )

    def _tmux(self) -> str:
        if "TMUX" not in os.environ or not first_time("offer-tmux"):
            return ""
        key = self._context.keys.hint("palette")
        return tr(
            f"tmux can show your action and who needs you, from any pane: {key}, then “tmux”.",
            f"tmux のどのペインからでも、アクションや応答待ちを確認できます。設定は {key} から「tmux」です。",
        )

    def _a_model(self) -> str:
        from tui.voices.backends import available_backends

        model, key = self._context.settings.model, self._context.keys.hint("palette")
        if model.backend != "builtin" or not (found := available_backends(model)) or not first_time("offer"):
            return ""
        return tr(
            f"A model could find the words instead ({found[0]} is here). When you answer, it would be sent your "
            f"memos and recent history. To see exactly what, or to switch: {key}, then “voice”.",
            f"モデルと会話することもできます（{found[0]} が使えます）。答えるたびに、メモや最近の履歴が送られます。"
            f"送る内容の確認と切り替えは、{key} から「話し手」を選んでください。",
        )
