"""What is typed on the main screen: an answer or a memo, which take turns in one box."""

from collections.abc import Callable

from tui.app.contract import CheckIns, Context, DraftKind, Drafts, Seen
from tui.app.widgets.box import Box
from tui.base.problem import Problem
from tui.companion.checkin import commands


class Composer:
    def __init__(
        self, context: Context, box: Box, check_ins: CheckIns, drafts: Drafts, switched: Callable[[DraftKind], None]
    ) -> None:
        self._context, self._box, self._check_ins, self._drafts = context, box, check_ins, drafts
        self._switched = switched
        self._texts: dict[DraftKind, str] = {"answer": "", "memo": ""}
        self._arrivals = 0
        """As they were when the answer was begun."""
        self.kind: DraftKind = "answer"

    def typed(self, seen: Seen) -> None:
        if self.kind == "answer":
            self._arrivals = self._arrivals if self._texts["answer"] else seen.arrivals
            if self._box.text:
                self._check_ins.engage()
        self._keep(self.kind, self._box.text)

    def take_returned(self, seen: Seen) -> None:
        for kind, present in self._texts.items():
            if returned := self._drafts.take_returned(kind):
                self._arrivals = seen.arrivals if kind == "answer" else self._arrivals
                self._keep(kind, f"{returned}\n{present}" if present else returned)
                if kind == self.kind:
                    self._box.put(self._texts[kind])

    def switch(self, kind: DraftKind) -> None:
        if kind != self.kind:
            self.kind = kind
            self._box.put(self._texts[kind])
            self._switched(kind)

    def send(self, seen: Seen) -> None:
        if self._box.text.strip():
            self._context.start(self._deliver(self.kind, self._box.take(), seen._replace(arrivals=self._arrivals)))
            self._texts[self.kind] = ""
        self.switch("answer")

    async def _deliver(self, kind: DraftKind, text: str, seen: Seen) -> None:
        with self._drafts.holding(kind, text) as hold:
            self._drafts.keep(kind, self._texts[kind])
            if kind == "answer":
                await self._check_ins.answer(text, seen, lambda: hold(""))
                return
            try:
                await self._check_ins.apply(commands.Memo(text))
            except Problem:
                self.switch("memo")
                raise

    def _keep(self, kind: DraftKind, text: str) -> None:
        self._texts[kind] = text
        self._drafts.keep(kind, text)
