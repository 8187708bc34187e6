"""Monday 10 August 2026 in Tokyo, where the ledger's file changes at 09:00."""

from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import time_machine

from tests.support.home import configure, git, write
from tests.support.plans import at, checklist, commit, edited, save
from tui.base.project import project_at
from tui.companion.cowork import requests as cowork
from tui.records.chart.chart import read_chart
from tui.records.logs import save_log

CHART = """# chart

### Memos

### Background

### Next action
- 2026-08-10(Mon) 08:00 set:
  Write the retry tests

### Candidates
- Tidy the appendix

### History
- 2026-08-09(Sun) 20:00 set → 2026-08-10(Mon) 08:00 reviewed:
  Profile the client
  → done: the header parser is the slow part
- 2026-08-09(Sun) 13:00 set → 2026-08-09(Sun) 20:00 reviewed:
  Read the RFC
  → partly

### Conversation notes
"""


class Day(NamedTuple):
    root: Path
    api: Path
    web: Path
    worktree: Path


def project(folder, plan=None):
    write(folder / "README.md", f"# {folder.name}\n")
    if plan:
        save(folder / "PLAN.md", checklist(plan), at(10, day=1))
    commit(folder, at(10, day=1), "Start")
    return folder


def change(tree, name, when, subject):
    write(tree / name, subject)
    return commit(tree, when, subject)


def log(tree, name, text, when):
    return save(save_log(name, text, project_at(tree), when), text, when)


def finished_request(tree, title, asked, ended, result="# Findings\n\nThe cache never expires.\n"):
    request = cowork.new_request(tree, title, asked)
    write(tree / f"ops/active/cowork-result-{request.id}.md", result)
    return cowork.finish(request, ended)


def play(home):
    """From 08:00 to 13:00: 24 edits in api and its worktree, 7 in web, 3 commits, a tick, a log and a result."""
    root = write(home / "notes/chart.md", CHART).parent
    api, web = project(home / "api", "x   "), project(home / "web")
    worktree = home / "api-retry"
    git(api, "worktree", "add", "-q", "-b", "retry", worktree)

    edited(api / "src/client.ts", at(23, 59, day=9), times=5)
    edited(api / "src/client.ts", at(8, 30), times=6)
    edited(web / "index.html", at(8, 59), times=3)
    edited(web / "index.html", at(9, 0), times=4)
    edited(api / "src/retry.ts", at(9, 15), times=10)
    edited(worktree / "src/client.ts", at(10, 5), times=8)
    edited(root / "chart.md", at(10, 6))

    change(web, "index.html", at(8, 59), "Align the header")
    change(worktree, "src/client.ts", at(10, 30), "Retry on 429")
    save(api / "PLAN.md", checklist("xx  "), at(11))
    commit(api, at(11, 5), "Cache replies")
    log(api, "0810_1110-reviewer.md", "# Retry review\n\nBack-off has no jitter.\n", at(11, 10))
    finished_request(api, "Review the cache", at(11, 20), at(12, 40))
    cowork.new_request(web, "Check the README", at(12, 50))
    return Day(root, api, web, worktree)


@contextmanager
def at_one_o_clock(home):
    configure("[notify]\ndesktop = false\n")
    day = play(home)
    with time_machine.travel(at(13).timestamp()):
        yield day


def chart_of(day):
    return read_chart(day.root / "chart.md")


async def kept_as_memo(user, day):
    """The words of the row under the cursor, as ctrl+y writes them to the chart."""
    before = len(chart_of(day).memos)
    await user.press("ctrl+y")
    await user.until(lambda: len(chart_of(day).memos) > before, "a new memo")
    return chart_of(day).memos[0].body


def offered(user):
    return user.offered()


async def sees_choice(user, label):
    await user.until(lambda: label in offered(user), f"the choice {label!r}")


async def pick(user, *labels):
    """Answer with the number of each choice in turn, once it is offered."""
    for label in labels:
        await sees_choice(user, label)
        await user.replies_with(str(offered(user).index(label) + 1))


async def saves(user):
    await pick(user, "Save")
    await user.until(lambda: not offered(user), "the end of the check-in")
