"""Charts to start from, and a desk to hold check-ins at."""

from datetime import datetime
from pathlib import Path

from tests.support.home import write
from tui.base import words
from tui.base.settings import load_settings
from tui.companion.checkin.steps import Steps
from tui.companion.root import language_for
from tui.records.chart.chart import Chart, read_chart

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


class Sitting:
    """One run of the app without its screen."""

    def __init__(self, root, now="13:00"):
        settings = load_settings()
        words.speak(language_for(settings, root))
        self.desk, self.now = Steps(root, settings), at(now)
        self.do(self.desk.start)

    def do(self, step):
        self.view = self.desk.do(step, self.now)
        return self.view

    def wait(self, until=None):
        self.now = at(until) if isinstance(until, str) else until or self.now
        return self.do(lambda now: None)

    def answer(self, *texts):
        for text in texts:
            self.do(lambda now, text=text: self.desk.answer(self.question, text, now))
        return self.view

    def pick(self, label):
        return self.answer(str(self.labels.index(label) + 1))

    @property
    def question(self):
        return self.view.check_in and self.view.check_in.question

    @property
    def step(self):
        return self.view.check_in and self.view.check_in.answers.step

    @property
    def labels(self):
        return [choice.label for choice in self.question.choices]
