"""The question, the digest, search and the review, on a year of use."""

import asyncio
import shutil
import statistics
import subprocess
import time
from datetime import time as clock_time
from datetime import timedelta

import time_machine

from tests.benchmarks.harness import Row, process, side_by_side
from tests.support.app import open_app
from tests.support.home import ITAKO, configure, write
from tests.support.year import COMMON, RARE, fill_home
from tui.base import clock, places

ONLY_IN_A_LOG = "heisenbug"
SLOTS = (13, 14, 15)
TIME_TO_START = timedelta(seconds=4)


def rows(home):
    now = clock.local(clock.now().date() - timedelta(days=1), clock_time(12))
    root = fill_home(home, now, 365)
    configure(f"[schedule]\ntimes = {[f'{hour}:00' for hour in SLOTS]}\n[notify]\ndesktop = false\n")
    write(places.logs_home() / "project-00/notes.md", ONLY_IN_A_LOG)
    command = [ITAKO, "--root", root]

    def with_no_cache():
        shutil.rmtree(places.cache_folder(), ignore_errors=True)
        process([*command, "search", RARE])()

    (cold,) = side_by_side(with_no_cache, rounds=1)
    jobs = {
        "search command, a rare Japanese word": [*command, "search", RARE],
        "search command, an English word that is nowhere": [*command, "search", "jitter"],
        "review command, a full week": [*command, "review", "--week", now.date() - timedelta(days=7)],
    }
    times = side_by_side(*(process(job, stderr=subprocess.DEVNULL) for job in jobs.values()), rounds=5)
    runs = [asyncio.run(_in_the_app(root, now.replace(hour=hour))) for hour in SLOTS]
    question, digest, common, rare, last = map(statistics.median, zip(*runs, strict=True))
    return [
        Row("the slot to its question, in the app", question, most=100),
        Row("the slot to its digest, in the app", digest),
        Row("first results in the app, a common word", common, most=100),
        Row("first results in the app, a rare Japanese word", rare, most=100),
        Row("a whole search in the app, a word that is in one log only", last, most=500),
        *(Row(what, taken, most=500) for what, taken in zip(jobs, times, strict=True)),
        Row("search command, the very first, with no cache", cold),
    ]


async def _in_the_app(root, slot):
    with time_machine.travel((slot - TIME_TO_START).timestamp()):
        async with open_app(root) as user:
            assert clock.now() < slot, "the app took too long to start"
            question = await _drawn(user, user.offered, "1 Done") - slot.timestamp()
            digest = await _drawn(user, lambda: user.conversation.notes, " edits") - slot.timestamp()
            await user.press("ctrl+s")
            searches = [await _first_results(user, word) for word in (COMMON, RARE, ONLY_IN_A_LOG)]
    return [seconds * 1000 for seconds in (question, digest, *searches)]


async def _first_results(user, word):
    await user.press("ctrl+f")
    await user.sees("Type to search the chart")
    start, pasting = time.time(), asyncio.ensure_future(user.paste(word))
    taken = await _drawn(user, lambda: user.row, "> 20") - start
    await pasting
    await user.sees(" line")
    return taken


async def _drawn(user, is_there, text):
    """The screen is read only once a cheap test has passed, so that looking does not slow the app."""
    await user.until(is_there)
    await user.sees(text)
    return time.time()
