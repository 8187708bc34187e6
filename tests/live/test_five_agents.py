"""The real agents, set up by `install`, take turns at one task."""

import pytest

from tests.live.real import RealClaude, RealCodex, RealCopilot, RealGemini, RealOpenCode, real  # noqa: F401
from tests.support.home import itako, repository
from tests.support.ledger import recorded
from tests.support.sessions import listed
from tui.agents import failures
from tui.base import clock

pytestmark = pytest.mark.live

KINDS = (RealClaude, RealCodex, RealGemini, RealOpenCode, RealCopilot)


def test_each_agents_first_request_holds_a_true_account_of_the_one_before(real, home):  # noqa: F811
    agents, tree = list(map(real, KINDS)), repository(home / "my api")
    itako("install", "--yes")
    for agent in agents:
        agent.trust(tree)
    turns = list(enumerate([*agents, agents[0]]))
    for number, agent in turns:
        message = f"Part {number} is written, and {number + 2} tests still fail."
        first, _ = agent.run(
            tree, f"Write part {number} of the client", agent.write(tree / f"part{number}.txt"), message
        )
        if number:
            before = number - 1
            latest = first.partition("newest first:\n")[2].partition("\n- ")[0]
            for fact in (
                f"Write part {before} of the client",
                turns[before][1].name,
                "ended normally",
                f"1 edit in 1 file (part{before}.txt ×1)",
                f"Part {before} is written, and {before + 2} tests still fail.",
            ):
                assert fact in latest, agent.name
    files = [(agent.name, f"{tree}/part{number}.txt") for number, agent in turns]
    assert [(line["harness"], line["file"]) for line in recorded()] == files
    assert [(each["agent"], *each["files"], each["edits"], each["state"]) for each in reversed(listed().values())] == [
        (*each, 1, "ended") for each in files
    ]
    assert failures.recent(clock.now()) == []
