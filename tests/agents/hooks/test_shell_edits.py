import os
from datetime import timedelta

import pytest

from tests.support.home import git, repository
from tests.support.ledger import record, recorded, run_hook
from tui.base import clock


@pytest.fixture
def credited(home):
    """Runs the hook for a ten-minute command during which a.py and b.py changed."""
    tree = repository(home / "api")
    os.utime(tree / ".git/HEAD", (1e9, 1e9))

    def run(command, **flags):
        diff = {"changedFiles": [f"{tree}/a.py", f"{tree}/b.py"], **flags}
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": {"bashEditDiff": diff}}
        run_hook(call | {"session_id": "ours", "duration_ms": 600_000})
        return [os.path.basename(edit["file"]) for edit in recorded() if edit.get("tool") == "Bash"]

    return run


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("make generate", ["a.py", "b.py"]),
        ("black . && git add -A && git commit -m 'Checkout page'", ["a.py", "b.py"]),
        ("git checkout -qb fix 2>&1 && make generate", ["a.py", "b.py"]),
        ("git checkout main && ls", []),
        ("git checkout -b fix origin/main", []),
        ("cd api; X=1 /usr/bin/git -C . pull | cat a.py", []),
        ("git co main && pytest a.py", []),
        ("gh pr checkout 12", []),
        ("git stash pop && echo 1 >>src/b.py", ["b.py"]),
        ("git merge main && sed -i s/a/b/ 'a.py'", ["a.py"]),
    ],
)
def test_what_git_moved_is_nobodys_edit(credited, command, files):
    assert credited(command) == files


def test_a_checkout_by_a_script_or_by_someone_else_is_no_edit_either(credited, home):
    git(home / "api", "checkout", "-q", "--detach")
    assert credited("./update.sh") == []


@pytest.mark.parametrize("who", [{"session": "theirs"}, {"session": "ours", "agent": "ag-7"}])
def test_what_another_wrote_while_the_command_ran_is_theirs_alone(credited, home, who):
    record(clock.now() - timedelta(minutes=20), home / "api/b.py", **who)
    record(clock.now() - timedelta(minutes=1), home / "api/a.py", **who)
    assert credited("sleep 600; make") == ["b.py"]


def test_a_file_that_the_command_names_is_its_own_even_if_another_edited_it_too(credited, home):
    record(clock.now(), home / "api/a.py", session="theirs")
    assert credited("sleep 600; touch a.py") == ["a.py", "b.py"]


@pytest.mark.parametrize(("flag", "files"), [("shared", ["a.py"]), ("skipped", []), ("unavailable", [])])
def test_a_list_that_claude_code_itself_doubts_is_not_believed(credited, flag, files):
    assert credited("make > a.py", **{flag: True}) == files
