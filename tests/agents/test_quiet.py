import os
import time
from datetime import timedelta

import pytest

from tests.agents.test_contract import KINDS
from tui.agents.refresh import refresh
from tui.base import clock
from tui.base.settings import Settings


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
@pytest.mark.parametrize("is_new", [True, False], ids=["a new session", "the last one goes on"])
def test_the_quiet_holds_until_an_agent_writes(kind, is_new, tree, home):
    def begin(days):
        agent = kind(tree, at=clock.now() - timedelta(days=days))
        agent.start()
        agent.prompt("Go")
        return agent

    old = begin(40)
    refresh(Settings(), clock.now())
    quiet = refresh(Settings(), clock.now()).quiet
    for path in (home, *home.rglob("*")):
        os.utime(path, (time.time() - 60,) * 2)
    assert quiet.holds()
    assert not quiet._replace(since=quiet.since + 86400).holds()
    begin(0) if is_new else old.reply("Done")
    assert not quiet.holds()
