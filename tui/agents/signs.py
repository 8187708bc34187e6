"""Correcting what the hooks last said of a running session, where no hook tells of the change."""

import re

from tui.agents.adapter import Adapter, Sign, Status
from tui.records.sessions.facts import Outline
from tui.records.sessions.process import arguments_of, children_of
from tui.records.sessions.session import Ending, State

_STATES: dict[Ending, State] = {"open": "working", "failed": "failed"}


def sign_of(outline: Outline) -> Sign:
    """From what a reader made of the end of a history. Its question is one that needs no permission."""
    if outline.question:
        return Sign(outline.question.at, "waiting", outline.question.text)
    return Sign(outline.last_at, _STATES.get(outline.ending, "idle"))


def corrected(status: Status, adapter: Adapter) -> Status:
    sign = adapter.last_sign(status)
    if sign and sign.state == status.state == "waiting":
        return status._replace(question=sign.text or status.question)
    if sign and sign.at > status.since:
        since = status.since if sign.state == status.state else sign.at
        return status._replace(state=sign.state, since=since, question=sign.text, heard=max(status.heard, sign.at))
    if status.state == "waiting" and status.alive and _runs_what_it_asked(status):
        return status._replace(state="working", question="")
    return status


def _runs_what_it_asked(status: Status) -> bool:
    """An agent writes nothing between the user's yes and the end of the command, which may take many minutes."""
    if not (status.asked and (started := set(children_of(status.pid)).difference(status.children))):
        return False
    steps = [step for step in map(_words, re.split(r"[;&|]", status.asked)) if step]
    # A shell gives its place to the last command that it runs, so one step may be all that is left to see.
    running = [f" {' '.join(_words(arguments_of(child)))} " for child in started]
    return any(f" {' '.join(step[:3])} " in line for step in steps for line in running)


def _words(command: str) -> list[str]:
    return [word.rpartition("/")[2] for word in re.findall(r"[\w./=-]+", command) if "=" not in word]
