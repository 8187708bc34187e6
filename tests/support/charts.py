"""Charts to start from, and a front end to hold check-ins with."""

import asyncio
from datetime import datetime
from pathlib import Path

import msgspec
import time_machine

from tests.support.home import write
from tui.base import words
from tui.base.settings import load_settings
from tui.base.state import StateFile
from tui.companion.checkin.commands import Answer
from tui.companion.checkin.open_check_ins import OpenCheckIns, check_ins_path
from tui.companion.checkin.service import CheckInService
from tui.companion.root import language_for
from tui.records.chart.chart import Chart, read_chart
from tui.voices.form import Said

JAPANESE = """\
# chart

### 伝言メモ
- 2026-08-10(月) 11時記入:
  15時から会議

### 基本情報
10月に新しい認証を公開する。

### 次のアクション
- 2026-08-10(月) 9時記録:
  認証のテストを書く

### 今後のアクション候補
- 手順書を直す

### これまでのアクション
- 2026-08-09(日) 20時記録 → 2026-08-10(月) 9時時点:
  仕様を読む
  → 完了: 期限切れの扱いが抜けている

### ユーザとの会話で気を付けること
- 夜は短めに
"""
ENGLISH = """\
# chart

### Memos
- 2026-08-10(Mon) 11:00 noted:
  Meeting at three

### Background
The new login ships in October.

### Next action
- 2026-08-10(Mon) 09:00 set:
  Write the login tests

### Candidates
- Mend the runbook

### History
- 2026-08-09(Sun) 20:00 set → 2026-08-10(Mon) 09:00 reviewed:
  Read the spec
  → done: expiry is not covered

### Conversation notes
- Keep evenings short
"""


def at(text):
    """`13:00` on the charts' Monday, or `08-11 13:00`, or a whole date and time."""
    return datetime.fromisoformat(("2026-08-10 ", "2026-", "")[text.count("-")] + text).astimezone()


def make_root(text=ENGLISH, name="notes"):
    return write(Path.home() / name / "chart.md", text).parent


def text_of(root, name="chart.md"):
    return (root / name).read_bytes().decode()


def chart_of(root, name="chart.md"):
    return read_chart(root / name)


def parsed(text):
    return Chart(text, Path("chart.md"))


def bodies(chart, part):
    return [entry.body for entry in chart.entries(part)]


def filled_form(**fields):
    """A model's reply with every field, as a server that holds it to the schema would send it."""
    return msgspec.to_builtins(Said(**fields)) | {"choices": list(fields.get("choices", ())), "additions": []}


class Sitting:
    """A front end with no screen. With a model in the settings, an answer includes the model's turn."""

    def __init__(self, root, now="13:00"):
        settings = load_settings()
        words.speak(language_for(settings, root))
        self.root, self.service, self.now = root, CheckInService(root, settings), at(now)
        self.wait()

    def _took(self, result):
        self.result, self.view = result, result.view
        return result

    def wait(self, until=None):
        self.now = at(until) if isinstance(until, str) else until or self.now
        return self._took(self.service.tick(self.now))

    def catch_up(self):
        return self._took(self.service.catch_up(self.now))

    def do(self, command):
        result = self._took(self.service.apply(command, self.now))
        if result.model_is_next:
            with time_machine.travel(self.now.timestamp(), tick=False):
                self._took(asyncio.run(self._heard()))
        return self.result

    async def _heard(self):
        try:
            return await self.service.hear(lambda _: None)
        finally:
            await self.service.rest()

    def answer(self, *texts):
        for text in texts:
            self.do(Answer(text, self.conversation.id if self.conversation else ""))
        return self.result

    def pick(self, *labels):
        for label in labels:
            assert label in self.labels
            self.answer(str(self.labels.index(label) + 1))
        return self.result

    @property
    def conversation(self):
        return self.view.conversation

    @property
    def question(self):
        return self.conversation and self.conversation.question

    @property
    def details(self):
        return dict(self.conversation.details)

    @property
    def draft(self):
        kept = StateFile(check_ins_path(self.root), OpenCheckIns).read()
        return (kept.aside or kept.check_in).draft

    @property
    def step(self):
        return self.conversation and self.draft.step

    @property
    def labels(self):
        return [option.label for option in self.conversation.options]
