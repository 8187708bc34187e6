"""A year in one app: `make soak`."""

import asyncio
import gc
import json
import os
import random
import re
import threading
import time
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from pathlib import Path

import pytest
import time_machine
from textual.strip import Strip

from tests.support.app import open_app
from tests.support.charts import make_root, text_of
from tests.support.home import configure, repository, write
from tests.support.sessions import Agent, Transcript
from tui.app.main import Itako
from tui.base import places

HOURS = (9, 13, 16, 20)


def resources():
    gc.collect()
    files = list(Path("/proc/self/fdinfo").iterdir())
    watches = sum(file.read_text().count("inotify wd:") for file in files if file.exists())
    memory = int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024
    return {
        "MB": memory,
        "threads": threading.active_count(),
        "watches": watches,
        "open files": len(files),
        "objects": len(gc.get_objects()),
    }


class Year:
    def __init__(self, root, project, clock):
        self.root, self.project, self.clock = root, project, clock
        self.chance = random.Random(3)
        self.typed, self.due, self.heard = [], [], []

    def word(self):
        self.typed.append(f"w{len(self.typed)}.")
        return self.typed[-1]

    async def move_to(self, user, moment):
        self.clock.move_to(moment.timestamp())
        await user.notices_the_time()

    async def run_a_session(self, user):
        """It works, and is killed or ends by itself."""
        talk = Transcript(self.project, f"s{len(self.due)}").prompt("Go on").edit("a.py").reply("Done.")
        agent = Agent(talk).is_("busy")
        await user.until(lambda: user.pane("agents"), "the session")
        agent.kill()
        if self.chance.random() < 0.8:
            agent.file.unlink()
        await user.until(lambda: not user.pane("agents"), "its end")

    async def live_through(self, user, day):
        slept_through = self.chance.choice([0] * 18 + [1, 2])
        for hour in HOURS[slept_through:]:
            slot = datetime(day.year, day.month, day.day, hour).astimezone()
            await self.move_to(user, slot - timedelta(minutes=1))
            if slept_through and hour == HOURS[slept_through]:
                self.due.append((day, hour - 1))
                await user.until(lambda: len(self.heard) == len(self.due), "the catch-up")
            self.edit_files(slot)
            self.due.append((day, hour))
            await self.move_to(user, slot)
            await user.until(lambda: len(self.heard) >= len(self.due), "the bell")
            await self.check_in(user)
        await self.run_a_session(user)

    def edit_files(self, now):
        ts = f"{now.astimezone(UTC) - timedelta(minutes=5):%FT%TZ}"
        edit = {"ts": ts, "session": "s", "agent": "main", "tool": "Edit"}
        with open(places.ledger_folder() / f"{ts[:10]}.jsonl", "a") as ledger:
            for _ in range(20):
                print(json.dumps(edit | {"file": f"{self.project}/{self.chance.randrange(9)}.py"}), file=ledger)
        if self.chance.random() < 0.05:
            write(self.root / "buffer", text_of(self.root) + f"- {self.word()}\n").replace(self.root / "chart.md")

    async def check_in(self, user):
        if self.chance.random() < 0.3:
            user.send("ctrl+n", *(memo := self.word()), "enter")
            await user.until(lambda: memo in text_of(self.root))
        await user.checks_in(self.word())


@pytest.mark.skipif(not os.path.isdir("/proc/self/fdinfo"), reason="needs /proc")
@pytest.mark.parametrize(
    ("first", "days"), [(date(2026, 3, 6), 4), pytest.param(date(2026, 1, 1), 392, marks=pytest.mark.soak)]
)
async def test_no_slot_or_word_is_lost_and_resources_stay_flat(home, monkeypatch, first, days):
    os.environ["TZ"] = "America/New_York"
    time.tzset()
    configure("[notify]\ndesktop = false")
    places.ledger_folder().mkdir(parents=True)
    root, samples = make_root("### Next action\n- Begin\n\n### Conversation notes\n"), []
    # One long run in the middle, over both changes of daylight saving, and short ones around it.
    restarts = sorted({0, days // 40, days // 20, days - days // 20 - 1, days - days // 40 - 1, days})
    with time_machine.travel(datetime(first.year, first.month, first.day).timestamp()) as clock:
        year = Year(root, repository(home / "api"), clock)
        monkeypatch.setattr(Itako, "bell", lambda app: year.heard.append((date.today(), datetime.now().hour)))
        for start, end in pairwise(restarts):
            async with open_app(root) as user:
                for day in range(start, end):
                    await year.live_through(user, first + timedelta(days=day))
                    if day and day % 50 == 0:
                        await asyncio.sleep(1.5)
                        samples.append(resources())
    assert year.heard == year.due
    kept = Counter(re.findall(r"w\d+\.", text_of(root) + text_of(root, "chart-archive.md")))
    assert [word for word in year.typed if word not in kept] == []
    print(f"\n{text_of(root).count('reviewed:') + text_of(root, 'chart-archive.md').count('reviewed:')} check-ins,")
    print(f"{len(year.heard)} bells, {len(year.typed)} texts; every 50 days:", *samples, sep="\n")
    for sample in samples[1:]:
        growth = {name: value - samples[0][name] for name, value in sample.items()}
        assert growth.pop("MB") < 10
        assert growth.pop("objects") < samples[0]["objects"] / 100
        assert max(growth.values()) <= 2


async def test_closed_screens_leave_nothing_of_what_they_drew():
    configure("[notify]\ndesktop = false")

    async def lines_kept_after(times):
        for _ in range(times):
            await user.press("f1")
            await user.sees("Write a memo")
            await user.press("escape")
        gc.collect()
        return sum(isinstance(each, Strip) for each in gc.get_objects())

    async with open_app(make_root()) as user:
        before = await lines_kept_after(2)
        assert await lines_kept_after(20) - before < 10 * 36
