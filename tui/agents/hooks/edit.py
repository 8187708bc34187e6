"""The edit hook: one ledger line for each file that a tool changed. `start_edit.py` is the quick way in.

Each adapter has a module `edits`, whose `edited(payload)` gives the session, the subagent, the tool and the files.
"""

import sys
import time

from tui.agents.payload import calling_agent_name, read_payload
from tui.records.ledger.append import append, ledger_folder


def main() -> None:
    try:
        agent = calling_agent_name()
        module = f"tui.agents.{agent.replace('-', '_')}.edits"
        __import__(module)  # Not through the table of adapters, which takes longer to load than all the rest.
        session, subagent, tool, files = sys.modules[module].edited(read_payload())
        if files:
            append(ledger_folder(), time.time(), session, subagent, tool, files, agent)
    except Exception as error:
        _note(error)


def _note(error: Exception) -> None:
    from contextlib import suppress

    with suppress(Exception):
        import site

        site.main()  # We started without site-packages, and need them only now.
        from tui.agents import failures

        failures.note("PostToolUse", error)


if __name__ == "__main__":
    main()
