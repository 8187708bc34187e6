"""A month or a year of use, the same every time.

A year at scale 1 has 1,500 check-ins, 500,000 ledger lines, 5,000 logs and 20 git repositories, each with a plan,
commits and requests. The chart holds the last 30 days of history, the archive the rest. All lies before `now`.
"""

import random
from collections import defaultdict
from datetime import UTC, datetime, timedelta

from tests.support.home import write
from tests.support.plans import save
from tui.base import places, words
from tui.companion.demo.repository import DemoCommit, make_repository
from tui.records.chart.chart import Chart
from tui.records.chart.edits import add_all, blank_chart
from tui.records.chart.entries import Entry
from tui.records.chart.history import OUTCOMES, past_entry
from tui.records.chart.layout import TITLES
from tui.records.chart.stamps import NOTED, SET
from tui.records.cowork.brief import STAMP, compose, result_name
from tui.records.cowork.writing import set_fields

PER_YEAR = {"check-ins": 1_500, "edits": 500_000, "logs": 5_000, "commits": 3_000, "requests": 300}
PROJECTS = 20
RARE = "ゆらぎ"
"""In about one history entry, log and result in a hundred."""
COMMON = "cache"
"""In nearly every log."""

_ENGLISH = "cache retry parser header token schema index queue worker timeout client build the of and is with".split()  # noqa: SIM905
_JAPANESE = "認証 設計 実験 再試行 キャッシュ テスト 図３ 論文 ＡＰＩ 検証 （仮） 付録 移行 性能".split()  # noqa: SIM905
_VERBS = ("を書く", "を直す", "を調べる", "を見直す")


def fill_home(home, now, days, scale=1):
    """Returns the root. `home` must be the current HOME. The chart is in the current language."""
    chance = random.Random(7)

    def moments(kind):
        number = max(2, round(PER_YEAR[kind] * scale * days / 365))
        return sorted(now.timestamp() - 1 - chance.random() * (days * 86400 - 1) for _ in range(number))

    def dated(kind):
        return [datetime.fromtimestamp(seconds).astimezone() for seconds in moments(kind)]

    trees = [home / "projects" / f"project-{number:02}" for number in range(PROJECTS)]
    _repositories(trees, dated("commits"), now - timedelta(days=days), chance)
    _ledger(trees, moments("edits"), chance)
    _logs(trees, dated("logs"), chance)
    _requests(trees, dated("requests"), chance)
    return _chart(home / "itako", dated("check-ins"), now, chance)


def _sentence(chance):
    if chance.random() < 0.5:
        return " ".join(chance.choices(_ENGLISH, k=9)).capitalize() + "."
    return "の".join(chance.choices(_JAPANESE, k=4)) + chance.choice(_VERBS) + "。"


def _text(chance, lines):
    body = "".join(f"- {_sentence(chance)}\n" for _ in range(lines))
    return f"# {_sentence(chance)}\n\n{body}" + (f"- {RARE}\n" if chance.random() < 0.01 else "")


def _repositories(trees, moments, start, chance):
    for number, tree in enumerate(trees):
        own = moments[number :: len(trees)]
        items = [f"{_sentence(chance)} ({item})" for item in range(len(own) // 4 + 5)]
        changes = []
        for turn, at in enumerate([start, *own]):
            boxes = "".join(f"- [{'x' if index < turn // 4 else ' '}] {item}\n" for index, item in enumerate(items))
            plan = f"# Plan\n\n## Purpose\nShip it.\n\n## How to verify\n`true`\n\n## Checklist\n{boxes}"
            files = {f"src/part{turn % 5}/file{turn % 40}.py": f"{turn}\n"} | ({} if turn % 4 else {"PLAN.md": plan})
            changes.append(DemoCommit(at, _sentence(chance), files))
        make_repository(tree, changes)


def _ledger(trees, moments, chance):
    days = defaultdict(list)
    for seconds in moments:
        ts = datetime.fromtimestamp(int(seconds), UTC).isoformat()[:19]
        hour, file = int(seconds // 3600), int(40 * chance.random() ** 3)
        path = f"{trees[(hour // 4 + chance.randrange(2)) % len(trees)]}/src/part{file % 5}/file{file}.py"
        days[ts[:10]].append(f'{{"ts":"{ts}Z","session":"s{hour}","agent":"main","tool":"Edit","file":"{path}"}}\n')
    for day, lines in days.items():
        write(places.ledger_folder() / f"{day}.jsonl", "".join(lines))


def _logs(trees, moments, chance):
    for number, at in enumerate(moments):
        tree = chance.choice(trees)
        front = f'---\nproject: "{tree}"\n---\n' if number % 2 else ""
        path = places.logs_home() / tree.name / f"{at:%m%d_%H%M}-reviewer-{number}.md"
        save(path, front + _text(chance, chance.randrange(10, 90)), at)


def _requests(trees, moments, chance):
    for number, at in enumerate(moments):
        tree, identifier = trees[number % len(trees)], f"{at:%Y%m%d-%H%M}-{number:04x}"
        text, remaining = compose(identifier, _sentence(chance), tree, [], False, at), len(moments) - number
        if remaining > 2:
            ended = {"status": "completed", "completed_at": f"{at:{STAMP}}", "review_output": result_name(identifier)}
            text = set_fields(text, ended)
            save(tree / result_name(identifier), _text(chance, 30), at)
        save(tree / "ops" / ("active" if remaining < 6 else "archive") / f"cowork-pending-{identifier}.md", text, at)


def _chart(root, talks, now, chance):
    language = words.language()
    chart = Chart(blank_chart("chart", [part for part in TITLES if part != "away"], language), root / places.CHART)
    archive = Chart(blank_chart("chart-archive", ("memos", "history"), language), root / places.ARCHIVE)
    recent, old = [], []
    for set_at, at in zip(talks[-2::-1], talks[::-1], strict=False):
        account = RARE if chance.random() < 0.01 else _sentence(chance) * (chance.random() < 0.4)
        action = chart.stamped(_sentence(chance), set_at, SET)
        entry = past_entry(action, chance.choice(list(OUTCOMES)), account, at, language)
        (recent if now - at < timedelta(days=30) else old).append(entry)
    chart = add_all(add_all(chart, "history", recent), "next", [chart.stamped(_sentence(chance), talks[-1], SET)])
    chart = add_all(chart, "candidates", [Entry("", _sentence(chance)) for _ in range(8)])
    memos = [chart.stamped(_sentence(chance), at, NOTED) for at in talks[-2::-4]]
    write(archive.path, add_all(add_all(archive, "history", old), "memos", memos).text)
    write(chart.path, chart.text)
    return root
