"""Search, the review and the list of logs on a year of use and on ten, beside an empty home."""

import os
import shutil
import subprocess
import time
from datetime import timedelta
from itertools import islice

from tests.benchmarks.harness import Row, process, side_by_side
from tests.support.charts import make_root
from tests.support.home import ITAKO, write
from tests.support.scope import scope_of
from tests.support.year import RARE, fill_home
from tui.base import clock, places
from tui.companion.root import remember_root
from tui.insight.logs import Logs


def rows(home):
    now, homes = clock.now(), {days: home / f"days-{days}" for days in (0, 365, 3650)}
    for days, folder in homes.items():
        folder.mkdir()
        os.environ["HOME"] = str(folder)
        remember_root(fill_home(folder, now, days) if days else make_root("### Next action\n- Begin\n"))
    time.sleep(2)  # The index trusts no file that has only just changed.

    def command(days, *words):
        return process([ITAKO, *words], env=os.environ | {"HOME": str(homes[days])}, stderr=subprocess.DEVNULL)

    def after(change, job):
        return lambda: (change(), job())

    def check_in():
        with open(homes[3650] / "itako" / places.ARCHIVE, "a") as archive:
            archive.write("\n")
        write(places.logs_home() / "project-00" / f"{time.time()}.md", "# A new log\n")

    for words, most in ((["search", RARE], 4), (["search", "jitter"], 4), (["review"], 1.5)):
        empty, full = side_by_side(command(0, *words), command(3650, *words), rounds=7)
        yield Row(f"`{' '.join(words)}`, ten years", full, "ms", "an empty home", empty, most)
    (page,) = side_by_side(lambda: list(islice(Logs(None, scope_of()).newest(), 60)))
    yield Row("the newest 60 of 50,000 logs", page)
    changed = side_by_side(
        *(after(check_in, command(3650, *words)) for words in (["search", RARE], ["review"])), rounds=3
    )
    yield Row("`search`, ten years, after the archive and a log folder changed", changed[0])
    yield Row("`review`, the same", changed[1])

    week = ["review", "--week", str(now.date() - timedelta(days=7))]
    private, shared = side_by_side(command(365, *week), command(365, *week, "--share"), rounds=7)
    yield Row("a week's review, a year", private, most=500)
    yield Row("the same, `--share`", shared, most=500)
    for words in (week, ["search", RARE]):
        (cold,) = side_by_side(after(lambda: shutil.rmtree(homes[365] / ".cache"), command(365, *words)), rounds=1)
        yield Row(f"`{words[0]}`, a year, with no index", cold)
