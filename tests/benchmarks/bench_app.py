"""The app on a pseudo-terminal: first paint, idle cost, and how soon the screen answers."""

import json
import signal
import sys
import threading
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from statistics import median, quantiles

from tests.benchmarks.harness import Row
from tests.benchmarks.terminal import ONE_LINE_APP, Terminal, first_paints
from tests.support.charts import ENGLISH, make_root, text_of
from tests.support.home import CHECKOUT, ITAKO, configure, repository, write
from tests.support.year import fill_home
from tui.base import clock, places

RIVALS = {"posting": "Collection", "harlequin": "Query Editor", "dooit": "NORMAL"}
"""With a text of each one's first screen. `make bench` installs them under .tools."""
QUIET = "[notify]\ndesktop = false\n"
IDLE_SECONDS = 120


def rows(home):
    configure(QUIET)
    root = fill_home(home, clock.now(), 30)
    write(root / "chart.md", ENGLISH)
    ours = [ITAKO, "--root", root], "Write the login tests"
    apps = {"a one-line Textual app": (ONE_LINE_APP, "painted")}
    apps |= {name.title(): ([CHECKOUT / f".tools/{name}/bin/{name}"], text) for name, text in RIVALS.items()}
    mine, *theirs = first_paints(ours, *apps.values())
    for name, taken in zip(apps, theirs, strict=True):
        yield Row("first paint, with the next action", mine, "ms", name, taken, 0.5 if name.lower() in RIVALS else 1.4)
    yield from _idle(ours, apps)
    yield from _answering(home, root)
    yield from _at_the_slot(home)


def _idle(ours, others):
    with ExitStack() as stack:
        running = []
        for command, text in (ours, *others.values()):
            running.append(stack.enter_context(Terminal(*command)))
            running[-1].until(text)

        def wait(seconds):
            for _ in range(seconds * 2):
                time.sleep(0.5)
                for terminal in running:
                    terminal.drain(0)
            return [terminal.cpu_seconds() for terminal in running]

        before, after = wait(10), wait(IDLE_SECONDS)
        mine, *theirs = [(end - start) / IDLE_SECONDS * 100 for start, end in zip(before, after, strict=True)]
        yield Row("idle, share of a core", mine, "%", most=0.05)
        yield Row("idle, memory", running[0].megabytes(), "MB", most=80)
        for name, used, terminal in zip(others, theirs, running[1:], strict=True):
            yield Row("idle, share of a core", mine, "%", name, used)
            yield Row("idle, memory", running[0].megabytes(), "MB", name, terminal.megabytes())


def _answering(home, root):
    now = datetime.now()
    entry = f"- {now:%F} 00:00 set → {now:%F} 00:00 reviewed:\n  Tune the cache\n  → partly: still slow at the start\n"
    write(root / "chart.md", ENGLISH.replace("History\n", "History\n" + entry * (2**20 // len(entry))))
    with Terminal(ITAKO, "--root", root) as app:
        app.until("Write the login tests")
        app.drain(3)
        edits, saves = [], []
        for turn in range(7):
            text = text_of(root).replace("Memos\n", f"Memos\n- outside {turn}\n")
            app.mark()
            write(root / "buffer", text).replace(root / "chart.md")
            edits.append(app.until(f"outside {turn}"))
            app.send("\x14").drain(0.5)
            app.send(f"1\rStep {turn}\r").until("1 Save")
            app.drain(0.5)
            saves.append(app.send("1\r").until("Next check-in"))
            app.drain(0.5)
        yield Row("an outside edit on screen, 1 MB chart", median(edits), most=200)
        yield Row("Enter to saved and painted, 1 MB chart", median(saves), most=100)
        yield Row("key to paint, 1 MB chart, 95th percentile", quantiles(app.key_times(), n=20)[-1], most=30)
        stop = threading.Event()
        agent = threading.Thread(target=_flood, args=(repository(home / "busy"), stop))
        agent.start()
        times = app.key_times(100)
        stop.set()
        agent.join()
        yield Row("key to paint, 500 ledger lines a second, median", median(times), most=30)
        yield Row("key to paint, 500 ledger lines a second, 95th percentile", quantiles(times, n=20)[-1], most=30)


def _flood(project, stop):
    start, written = time.monotonic(), 0
    while not stop.wait(0.002):
        ts = f"{datetime.now(UTC):%FT%TZ}"
        with open(places.ledger_folder() / f"{ts[:10]}.jsonl", "a") as ledger:
            while written < (time.monotonic() - start) * 500:
                edit = {"ts": ts, "session": "s", "agent": "main", "tool": "Edit", "file": f"{project}/{written % 97}"}
                print(json.dumps(edit), file=ledger)
                written += 1


def _at_the_slot(home):
    root, times = make_root(name="slots"), []
    first = datetime.now().replace(hour=13, minute=0, second=0, microsecond=0).astimezone() + timedelta(days=1)
    for day in range(5):
        moment = write(home / "clock", (first + timedelta(days=day, seconds=-3)).isoformat())
        configure(QUIET + '[schedule]\ntimes = ["13:00"]')
        with Terminal(sys.executable, CHECKOUT / "tests/support/at_time.py", moment, "--root", root) as app:
            app.until("Next check-in")
            app.drain(1.5)
            app.mark().process.send_signal(signal.SIGUSR1)
            times.append(app.until("1 Done") - 3000)
    yield Row("the slot to its question on screen, a month of use", median(times), most=100)
