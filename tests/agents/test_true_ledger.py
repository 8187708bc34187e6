import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.home import git, itako, write
from tests.support.ledger import record, recorded
from tests.support.plans import commit
from tests.support.scope import scope_of
from tests.support.sessions import Transcript, listed
from tui.agents.hooks.session import handle
from tui.agents.refresh import refresh
from tui.base import clock
from tui.base.settings import Settings
from tui.index.sessions import history_edits
from tui.records.ledger.hotspots import TodaysHotspots


def edits():
    rows = json.loads(itako("ledger", "--since", "3d", "--json").stdout)
    return {row["file"].rpartition("/")[2]: row["edits"] for row in rows}


def subjects():
    return {name: [commit["subject"] for commit in each["commits"]] for name, each in listed().items()}


def test_an_edit_in_both_the_ledger_and_a_history_counts_once_whichever_comes_first(tree):
    talk = Transcript(tree).prompt("Go").edit("a.py").wait(20).edit("a.py").edit("b.py")
    record(talk.at, tree / "a.py")
    record(talk.at, tree / "only-in-ledger.py")
    assert edits() == {"a.py": 2, "b.py": 1, "only-in-ledger.py": 1}
    record(talk.at, tree / "b.py")
    assert edits() == {"a.py": 2, "b.py": 1, "only-in-ledger.py": 1}
    assert listed()["s1"]["edits"] == 4 and len(recorded()) == 3
    assert itako("ledger", "--utc", talk.at.astimezone(UTC).date()).stdout.count("1x") == 3


def test_an_edit_that_the_two_date_on_either_side_of_midnight_counts_once(tree):
    midnight = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=1)
    Transcript(tree, at=midnight).prompt("Go").edit("a.py")
    record(midnight - timedelta(seconds=1), tree / "a.py")
    assert edits() == {"a.py": 1}


def test_hotspots_follow_histories_and_drop_an_edit_that_the_ledger_takes_over(tree):
    noon = clock.now().replace(hour=12)
    today, talk = TodaysHotspots(scope_of(["*.pem"]), history=history_edits), Transcript(tree, at=noon).prompt("Go")

    def counts():
        refresh(Settings(), noon)
        return [(spot.path, spot.count) for spot in today.refresh(noon)]

    talk.edit("a.py").edit("key.pem")
    assert counts() == counts() == [("a.py", 1)]
    talk.edit("a.py")
    assert counts() == [("a.py", 2)]
    record(noon, tree / "a.py")
    assert counts() == [("a.py", 2)]


def test_a_history_credits_no_checkout_and_no_edit_of_another_session(tree):
    waits = Transcript(tree, "waits").prompt("Go")
    Transcript(tree, "writes", at=waits.at).prompt("Go").wait(5).edit("theirs.py")
    record(waits.at + timedelta(seconds=5), tree / "hooked.py", session="hooked")
    waits.bash("sleep 9; make", 9, ["theirs.py", "hooked.py", "made.py"])
    waits.bash("git checkout main && echo 1 > VERSION", 1, ["moved.py", "VERSION"])
    assert listed()["waits"]["files"] == [f"{tree}/VERSION", f"{tree}/made.py"]
    assert edits() == {"theirs.py": 1, "hooked.py": 1, "made.py": 1, "VERSION": 1}


def test_what_the_edit_hook_refused_does_not_come_back_from_the_history(tree):
    handle({"hook_event_name": "SessionStart", "cwd": str(tree), "session_id": "s1"}, clock.now() - timedelta(hours=1))
    Transcript(tree).prompt("Go").bash("./checkout.sh", 1, ["moved.py"])
    assert edits() == {}


@pytest.fixture
def talk(tree):
    """It begins after the repository's first commit."""
    return Transcript(tree, at=clock.now() + timedelta(seconds=5)).prompt("Go")


def test_a_commit_by_a_command_that_went_to_the_background_is_the_sessions(tree, talk):
    talk.bash("make && git commit -qam Built", 2, backgroundTaskId="b1")
    notice = f"<task-notification><tool-use-id>{talk.last_call}</tool-use-id>"
    assert subjects() == {"s1": []}
    commit(tree, talk.wait(1800).at, "Built")
    talk.wait(1).add("queue-operation", content=notice).reply("Built it")
    commit(tree, talk.wait(60).at, "By the user")
    talk.wait(60).prompt("Look").bash("git status")
    assert subjects() == {"s1": ["Built"]}


@pytest.mark.parametrize("by_subagent", [False, True])
@pytest.mark.parametrize("removed", [False, True])
def test_a_commit_in_a_worktree_entered_later_is_the_sessions(home, tree, talk, by_subagent, removed):
    worktree = tree / ".claude/worktrees/fix"
    git(tree, "worktree", "add", "-q", worktree)
    inside = Transcript(tree, at=talk.at, subagent="a7").prompt("Help") if by_subagent else talk
    inside.fields["cwd"] = str(worktree)
    commit(worktree, inside.wait(5).at + timedelta(seconds=1), "In the worktree")
    inside.bash("git commit -qm 'In the worktree'", 2)
    if removed:
        git(tree, "worktree", "remove", worktree)
    assert subjects() == {"s1": ["In the worktree"]}


def test_a_commit_while_a_session_runs_something_else_is_not_its_own_unless_a_script_committed_its_files(tree, talk):
    other = Transcript(tree, "other", at=talk.at).prompt("Go").edit("a.py")
    talk.edit("a.py").edit("b.py")
    for seconds, name in enumerate(("a.py", "users.py", "b.py"), 1):
        commit(write(tree / name, "").parent, talk.at + timedelta(seconds=10 * seconds), name)
    other.wait(9).bash("git commit -qa", 2)
    talk.bash("./test-and-ship.sh", 60)
    assert subjects() == {"s1": ["b.py"], "other": ["a.py"]}


def test_commits_of_a_deleted_repository_are_known_from_what_git_printed(home):
    talk = Transcript(home / "gone").prompt("Go").bash("git commit -m x", output="[main (root-commit) e94b809] Draft\n")
    talk.wait(5).bash("git commit --amend", output="[main 1234abc] Final\n 1 file changed")
    talk.bash("cat notes", output="[main 7654321] Only quoted")
    assert listed()["s1"]["commits"] == [{"sha": "1234abc", "subject": "Final"}]
