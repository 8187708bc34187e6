"""Check-ins through each back end, in the app, against a loopback server. `claude-code` needs the real command."""

import json
import os
import re
import shutil
import time
from statistics import median

from tests.benchmarks.harness import Row
from tests.benchmarks.terminal import ONE_LINE_APP, Terminal, first_paints
from tests.support.charts import chart_of
from tests.support.home import ITAKO, OUTER_ENVIRONMENT, configure
from tests.support.model_server import ModelServer
from tests.support.year import fill_home
from tui.base import clock

BLANK = {"string": "", "boolean": False, "array": []}
HUMAN_GAP = 0.15
"""Seconds from a digit to Enter, for a quick hand."""
READING_SECONDS = 1.5


def reply(request):
    fields = {
        name: "" if "enum" in kind else BLANK[kind["type"]] for name, kind in request.schema["properties"].items()
    }
    action = re.findall(r"action \d+ by [\w-]+", json.dumps(json.loads(request.user)["conversation"]))
    decided = {"ask": "confirm", "action": action[-1], "opener": "Any news?"} if action else {"ask": "next"}
    return fields | {"say": "And then?"} | decided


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


def first_request(root, server, gap):
    """Milliseconds from Enter, in an app that has only been waiting with a check-in open."""
    with Terminal(ITAKO, "--root", root) as app:
        app.drain(3)
        app.send("\x14").until("1 Done")
    with Terminal(ITAKO, "--root", root) as app:
        app.until("1 Done")
        app.drain(3)
        server.requests.clear()
        if gap:
            app.send("1").drain(gap)
        pressed = time.monotonic()
        app.send("\r" if gap else "1\r").until("Nothing for now")
        app.send("\x13").drain(0.5)
    return (server.requests[0].arrived - pressed) * 1000


def check_ins(root, backend, server, rounds=4):
    at_once, by_hand = (median(first_request(root, server, gap) for _ in range(3)) for gap in (0, HUMAN_GAP))
    delays, openings = [], []
    server.requests.clear()
    with Terminal(ITAKO, "--root", root) as app:
        app.drain(3)
        for turn in range(rounds):
            openings.append(app.send("\x14").until("1 Done"))
            for answer, then in (("1", "Nothing for now"), (f"action {turn} by {backend}", "1 Save")):
                app.drain(READING_SECONDS)
                app.send(answer).drain(HUMAN_GAP)
                pressed = time.monotonic()
                app.send("\r").until(then)
                delays.append((server.requests[-1].arrived - pressed) * 1000)
            app.send("1\r").until("Next check-in")
            app.drain(0.5)
        memory = app.megabytes()
    yield Row(f"{backend}: opening to the tailored question", median(openings[1:]), most=100)
    yield Row(f"{backend}: the very first request, Enter in one burst with the first key", at_once, most=200)
    yield Row(f"{backend}: the very first request, Enter {HUMAN_GAP} s after the first key", by_hand, most=200)
    yield Row(f"{backend}: Enter to a check-in's first request", median(delays[2::2]), most=100)
    yield Row(f"{backend}: Enter to its second request", median(delays[1::2]), most=100)
    yield Row(f"{backend}: requests in a check-in", len(server.requests) / rounds, "", most=3)
    yield Row(f"{backend}: largest request", max(each.size for each in server.requests) / 1000, "KB", most=30)
    yield Row(f"{backend}: memory afterwards", memory, "MB", most=80)
