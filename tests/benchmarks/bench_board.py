"""The app beside agents' sessions: the first read, idling, and how soon a change of state is on screen."""

from statistics import median, quantiles

from tests.benchmarks.harness import Row
from tests.benchmarks.histories import write_history
from tests.benchmarks.terminal import ONE_LINE_APP, Terminal, first_paints
from tests.support.charts import make_root
from tests.support.home import ITAKO, configure, repository
from tests.support.sessions import Agent, Transcript
from tui.base import clock

IDLE_SECONDS = 330
"""The app looks over all histories every five minutes."""


def rows(home):
    configure("[schedule]\ntimes = []\n[notify]\ndesktop = false\n")
    app_command, api = [ITAKO, "--root", make_root()], repository(home / "api")
    write_history(home, 200, clock.now())
    agents = [Agent(Transcript(api, f"live{n}").prompt(f"Task {n}").reply("Done.")).is_("idle") for n in range(10)]
    try:
        with Terminal(*app_command) as app:
            app.until("Reading agents")
            times = app.key_times(20)
            yield Row("key to paint during the first read of 200 MB, median", median(times), most=30)
            yield Row("the same, 95th percentile", quantiles(times, n=20)[-1], most=30)
            app.settled()
            yield Row("memory after that read", app.megabytes(), "MB", most=100)
            yield Row("ten idle sessions", app.share_of_a_core(IDLE_SECONDS), "% of a core", most=0.05)
            busy = [agent.is_("busy") for agent in agents[:6]]

            def work():
                for agent in busy:
                    agent.transcript.bash("ls", output="a line\n" * 300).edit(f"{agent.transcript.id}.py")

            yield Row("six of them busy, an edit each in 5 s", app.share_of_a_core(60, work), "% of a core", most=1)
            yield Row("a change of state on screen", median(_changes(app, agents[-1])), most=200)
        ours, base = first_paints((app_command, "Write the login tests"), (ONE_LINE_APP, "painted"))
        yield Row("first paint beside those histories", ours, "ms", "a one-line Textual app", base, 1.4)
    finally:
        for agent in agents:
            agent.kill()


def _changes(app, agent):
    for _ in range(7):
        app.mark()
        agent.is_("waiting", "permission prompt")
        yield app.until("needs you")
        agent.is_("idle")
        app.drain(2)
