"""Every hook but the edit hook: `python -m tui.agents.hooks`. It always exits 0, since 2 would steer the agent."""

import gc
import sys
from contextlib import suppress

from tui.agents.hooks.payload import read_payload, text


def _answer(event: str, payload: dict[str, object]) -> str:
    from tui.base import clock

    if event == "SubagentStop":
        from tui.agents.hooks.subagent import file_report

        file_report(payload, clock.now())
        return ""
    from tui.agents.hooks.session import handle

    return "ready" if event == "Doctor" else handle(payload, clock.now())


def main() -> None:
    gc.disable()
    event = "Claude Code"
    try:
        from tui.agents.hooks.language import speak_as_set

        speak_as_set()
        payload = read_payload()
        event = text(payload, "hook_event_name") or event
        if answer := _answer(event, payload):
            sys.stdout.buffer.write(answer.encode(errors="replace") + b"\n")
            sys.stdout.flush()
    except Exception as error:
        with suppress(Exception):
            from tui.agents import failures

            failures.note(event, error)


if __name__ == "__main__":
    main()
