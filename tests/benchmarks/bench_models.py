"""Check-ins through each back end, in the app, against a loopback server. `claude-code` needs the real command."""

import os
import shutil
import time
from datetime import timedelta
from statistics import median

from tests.benchmarks.harness import Row
from tests.benchmarks.terminal import ONE_LINE_APP, Terminal, first_paints
from tests.support.charts import chart_of
from tests.support.home import ITAKO, OUTER_ENVIRONMENT, configure
from tests.support.model_server import ModelServer
from tests.support.year import fill_home
from tui.base import clock
from tui.voices.forms import FORMS

BLANK = {"string": "", "boolean": False, "array": []}
READING_SECONDS = 1.5


def reply(request):
    form = FORMS["next" if "opener" in request.schema["properties"] else "progress"]
    fields = {name: kind.get("enum", [BLANK[kind["type"]]])[0] for name, kind in form.schema["properties"].items()}
    return fields | {"say": "And then?"} | ({"opener": "Any news?"} if "opener" in fields else {})


def rows(home):
    root, backends = fill_home(home, clock.now(), 30), ["anthropic", "openai"]
    if claude := shutil.which(OUTER_ENVIRONMENT.get("ITAKO_TEST_CLAUDE") or "claude"):
        (home / "claude").symlink_to(os.path.realpath(claude))
        os.environ["PATH"] = f"{home}{os.pathsep}{os.environ['PATH']}"
        backends.append("claude-code")
    for backend in backends:
        with ModelServer(reply) as server:
            os.environ.update(server.environment())
            address = "" if backend == "claude-code" else server.url
            configure(f'[notify]\ndesktop = false\n[model]\nbackend = "{backend}"\nbase_url = "{address}"')
            yield from check_ins(root, backend, server)
    shown = chart_of(root).next_action.body
    ours, base = first_paints(([ITAKO, "--root", root], shown), (ONE_LINE_APP, "painted"))
    yield Row("first paint with a model chosen", ours, "ms", "a one-line Textual app", base, 1.4)


def check_ins(root, backend, server, rounds=4):
    delays, openings = [], []
    with Terminal(ITAKO, "--root", root) as app:
        app.drain(3)
        app.send("\x13").drain(0.5)
        for turn in range(rounds):
            openings.append(app.send("\x14").until("1 Done"))
            for answer, then in (("1", "Nothing for now"), (f"{backend} {turn}", "1 Save")):
                app.drain(READING_SECONDS)
                app.send(answer).drain(0.2)
                pressed = time.monotonic()
                app.send("\r").until(then)
                delays.append((server.requests[-1].arrived - pressed) * 1000)
            app.send("1\r").until("Next check-in")
            app.drain(0.5)
        memory = app.megabytes()
    week = (clock.now() - timedelta(days=7)).replace(tzinfo=None)
    recent = [past for past in chart_of(root).history() if past.reviewed_at > week][1:]
    assert all(past.action in server.requests[-1].user for past in recent)
    yield Row(f"{backend}: opening to the tailored question", median(openings[1:]), most=100)
    yield Row(f"{backend}: Enter to the request, the very first", delays[0])
    yield Row(f"{backend}: Enter to a check-in's first request", median(delays[2::2]), most=100)
    yield Row(f"{backend}: Enter to its second request", median(delays[1::2]), most=100)
    yield Row(f"{backend}: requests in a check-in", len(server.requests) / rounds, "", most=3)
    yield Row(f"{backend}: largest request", max(each.size for each in server.requests) / 1000, "KB", most=30)
    yield Row(f"{backend}: memory afterwards", memory, "MB", most=80)
