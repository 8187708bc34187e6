"""What a new user has not set up yet. Each offer is made once, between check-ins, in words that take no key."""

from tui.app.contract import Context, LivePart, OffersChanged
from tui.base.threads import off_loop
from tui.base.words import tr
from tui.companion.checkin.view import View
from tui.companion.notices.once import first_time


class LiveOffers(LivePart):
    def __init__(self, context: Context) -> None:
        self._context, self._made = context, False

    def view_changed(self, view: View) -> None:
        if not (view.conversation or self._made):
            self._made = True
            self._context.start(self._offer())

    def settings_changed(self) -> None:
        self._context.post(OffersChanged(()))

    async def _offer(self) -> None:
        if offer := await off_loop(self._a_model):
            self._context.post(OffersChanged([offer]))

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
