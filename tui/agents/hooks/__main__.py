"""Every hook but the edit hook: `python -m tui.agents.hooks [AGENT]`. It always exits 0, since 2 steers an agent."""

import gc
import sys
from contextlib import suppress

from tui.agents.payload import calling_agent_name, read_payload, text

_WAITING = 0.4
"""Seconds for all locks on folders. With the wait for the index it stays under one."""


def main() -> None:
    gc.disable()
    event = agent = calling_agent_name()
    try:
        from tui.agents.hooks.language import speak_as_set
        from tui.agents.hooks.session import handle
        from tui.base import clock, files

        files.limit_waiting(_WAITING)
        speak_as_set()
        payload = read_payload()
        event = text(payload, "hook_event_name") or event
        if answer := "ready" if event == "Doctor" else handle(payload, clock.now(), agent):
            sys.stdout.buffer.write(answer.encode(errors="replace") + b"\n")
            sys.stdout.flush()
    except Exception as error:
        with suppress(Exception):
            from tui.agents import failures

            failures.note(event, error)


if __name__ == "__main__":
    main()
